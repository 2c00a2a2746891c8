"""From the walls and doors that a file draws to those of a board."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim.board.board import Board
from sim.board.ground import FLOOR
from sim.board.walls import Door, Line, Wall
from sim.files.importers.fitting.passable import Barrier, keep_doorways
from sim.files.importers.fitting.segments import ends_of, line_between, within_box
from sim.files.importers.imported import Imported
from sim.files.importers.limits import check_size
from sim.files.importers.wording import listed, square_at, tally
from sim.files.limits import check_walls

_EDGE = 1e-4 + 1e-4j  # exporters round, so a wall on the map's edge can lie a hair outside it


def bare_floor(width: float, height: float) -> Board:
    """A board that covers a size in squares, a part square at the right or the bottom too."""
    columns, rows = (int(np.ceil(side - 1e-3)) for side in (width, height))
    check_size(columns, rows)
    return Board(np.zeros((rows, columns), np.intp), (FLOOR,))


def with_thin_walls(
    kind: str, board: Board, walls: Sequence[Wall], doors: Sequence[Door], outlines: Sequence[Wall] = ()
) -> Imported:
    """Crop the walls, count them and keep their doorways passable. Objects' `outlines` are not counted as walls."""
    check_walls(len(walls) + len(doors) + len(outlines))
    kept_walls, kept_doors = _cropped(walls, board), _cropped(doors, board)
    board = replace(board, walls=_of_use([*kept_walls, *_cropped(outlines, board)]), doors=_of_use(kept_doors))
    check_walls(len(board.walls) + len(board.doors), (*board.walls, *board.doors))
    fitted = keep_doorways(board)

    def at(lines: Sequence[Line]) -> str:
        return listed(sorted({square_at(line, board) for line in lines}))

    notes = tally("Walls off the map, left out", len(walls) - len(kept_walls))
    notes += tally("Doors off the map, left out", len(doors) - len(kept_doors))
    if fitted.shifted:
        notes.append("All walls were moved by a tenth of a square, to open passages whose sides ran over centres.")
    if fitted.widened:
        notes.append(f"Doorways that no step fitted were widened a little, at {at(fitted.widened)}.")
    if fitted.lost:
        notes.append(f"No step fits the doorway at {at(fitted.lost)}; if it is a way through, move the walls there.")
    notes += tally("Doorways not checked for a step, as the walls are too tangled", fitted.unchecked)
    return Imported(kind, fitted.board, len(kept_walls), len(kept_doors), tuple(notes))


def _cropped(walls: Sequence[Barrier], board: Board) -> list[Barrier]:
    starts, ends = ends_of(wall.line for wall in walls)
    size = complex(board.width, board.height)
    enters, leaves = within_box(starts, ends, -_EDGE, size + _EDGE)
    # A wall that only pokes the edge from outside does not lie on the map.
    on_map = (enters <= leaves) & ((leaves - enters == 1) | ((leaves - enters) * abs(ends - starts) > 1e-3))

    def point(number: int, share: float) -> complex:
        at = starts[number] + share * (ends[number] - starts[number])
        return complex(min(max(at.real, 0), size.real), min(max(at.imag, 0), size.imag))

    return [
        replace(walls[number], line=line_between(point(number, enters[number]), point(number, leaves[number])))
        for number in np.flatnonzero(on_map).tolist()
    ]


def _of_use(walls: Sequence[Barrier]) -> tuple[Barrier, ...]:
    """Without those that have no length, or stop nothing."""
    return tuple(wall for wall in walls if wall.line[:2] != wall.line[2:] and (wall.stops_movement or wall.stops_sight))
