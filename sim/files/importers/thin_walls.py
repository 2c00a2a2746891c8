"""Maps whose walls are drawn as lines: which squares lie on the scene, and the walls and doors on them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.board.board import Board
from sim.board.ground import FLOOR
from sim.board.walls import Door, Line, Wall
from sim.files.importers.doorways import Barrier, widen_doorways
from sim.files.importers.imported import Imported, count_note, listed, square_at
from sim.files.importers.parsing import check_size
from sim.files.importers.segments import ends_of, line_between, within_box
from sim.files.limits import check_walls

Box = tuple[float, float, float, float]  # left, top, width and height, in squares
_EDGE = 1e-4 + 1e-4j  # exporters round, so a wall on the map's edge can lie a hair outside it


def squares_within(start: float, length: float) -> range:
    """The columns, or the rows, that lie at least half on a scene. A route could leave the scene by any other.

    >>> squares_within(0, 4.3), squares_within(0.8, 4), squares_within(-0.5, 4)
    (range(0, 4), range(1, 5), range(0, 4))
    """
    first = math.ceil(start - 0.5) if start > 0 else math.floor(start + 0.5)
    return range(first, math.floor(start + length + 0.5 + 1e-9))


def edge_seals(walls: Sequence[Wall], scene: Box, board: Board) -> list[Wall]:
    """Short walls that carry on to the board's edge those that end less than half a square from the scene's.

    Where the outer squares are only partly on the scene, a step could otherwise slip round such an end.
    """
    seals = set()
    for wall in (wall for wall in walls if wall.stops_movement):
        for end in (complex(*wall.line[:2]), complex(*wall.line[2:])):
            for axis, at, start, length, size in (
                (1, end.real, scene[0], scene[2], board.width),
                (1j, end.imag, scene[1], scene[3], board.height),
            ):
                for edge, gap in ((0, at - start), (size, start + length - at)):
                    # Nearer to the board's edge than this, the end already stops steps between the outer centres.
                    if gap < 0.499 and 0.35 < at < size - 0.35 and gap < abs(edge - at) - 0.01:
                        seals.add(line_between(end, end + axis * (edge - at)))
    return [Wall(line, stops_sight=False) for line in sorted(seals)]


def open_floor(columns: int, rows: int) -> Board:
    check_size(columns, rows)
    return Board(np.zeros((rows, columns), np.intp), (FLOOR,))


def with_thin_walls(
    kind: str, board: Board, walls: Sequence[Wall], doors: Sequence[Door], uncounted: Sequence[Wall] = ()
) -> Imported:
    """Put walls and doors on a board, cropped to it and with passable doorways. `uncounted` walls are not reported."""
    check_walls(len(walls) + len(doors) + len(uncounted))
    kept_walls, kept_doors = _cropped(walls, board), _cropped(doors, board)
    board = replace(board, walls=_effective([*kept_walls, *_cropped(uncounted, board)]), doors=_effective(kept_doors))
    check_walls(len(board.walls) + len(board.doors), (*board.walls, *board.doors))
    result = widen_doorways(board)

    def at(lines: Sequence[Line]) -> str:
        return listed(sorted({square_at(line, board) for line in lines}))

    notes = count_note("Walls off the map, left out", len(walls) - len(kept_walls))
    notes += count_note("Doors off the map, left out", len(doors) - len(kept_doors))
    if result.shifted:
        notes.append("All walls were moved by a tenth of a square, to open passages whose sides ran over centres.")
    if result.widened:
        notes.append(f"Doorways that no step fitted were widened a little, at {at(result.widened)}.")
    if result.blocked:
        notes.append(f"No step fits the doorway at {at(result.blocked)}; if it is a way through, move the walls there.")
    notes += count_note("Doorways not checked for a step, as the walls are too tangled", result.unchecked)
    return Imported(kind, result.board, len(kept_walls), len(kept_doors), tuple(notes))


def _cropped(walls: Sequence[Barrier], board: Board) -> list[Barrier]:
    starts, ends = ends_of(wall.line for wall in walls)
    size = complex(board.width, board.height)
    enters, leaves = within_box(starts, ends, -_EDGE, size + _EDGE)
    # A wall that only pokes the edge from outside does not lie on the map.
    on_map = (enters <= leaves) & ((leaves - enters == 1) | ((leaves - enters) * abs(ends - starts) > 1e-3))

    def point(number: int, fraction: float) -> complex:
        at = starts[number] + fraction * (ends[number] - starts[number])
        return complex(min(max(at.real, 0), size.real), min(max(at.imag, 0), size.imag))

    return [
        replace(walls[number], line=line_between(point(number, enters[number]), point(number, leaves[number])))
        for number in np.flatnonzero(on_map).tolist()
    ]


def _effective(walls: Sequence[Barrier]) -> tuple[Barrier, ...]:
    """Without those that have no length, or stop nothing."""
    return tuple(wall for wall in walls if wall.line[:2] != wall.line[2:] and (wall.stops_movement or wall.stops_sight))
