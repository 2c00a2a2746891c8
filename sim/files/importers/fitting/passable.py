"""Keeping every doorway of a map passable.

A step is stopped by any wall within a twentieth of a square, so a doorway that is narrow, slanted or off the grid
may hold no step. Walls are changed only at such a doorway.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sim.board.board import Board, Mask, neighbours
from sim.board.square import DIRECTIONS
from sim.board.walls import CLEARANCE, Door, Line, Wall, blocked_steps
from sim.files.importers.fitting.doorway import AROUND, Doorway
from sim.files.importers.fitting.gaps import find_gaps
from sim.files.importers.fitting.segments import ends_of, line_between, near

# Looking at a doorway costs about one unit for each wall near it. This keeps a scribble of walls to seconds.
_EFFORT = 30_000
_WIDENING_EFFORT = 5
_NUDGE = CLEARANCE + 0.01


@dataclass(frozen=True)
class Fitted:
    board: Board
    widened: list[Line]
    lost: list[Line]  # doorways that still hold no step
    dead_ends: list[Line]  # gaps with no square on one side
    unchecked: int
    nudged: bool = False


def keep_doorways(board: Board) -> Fitted:
    fitted = _widen_doorways(board)
    # A corridor whose two walls run through centres holds no square at all, and no widening can give it one.
    moved = _off_the_centres(board, fitted.lost + fitted.dead_ends)
    if fitted.unchecked or moved.walls == board.walls:
        return fitted
    again = replace(_widen_doorways(moved), nudged=True)
    return min(fitted, again, key=lambda each: len(each.lost) + len(each.dead_ends) + each.unchecked)


def _widen_doorways(board: Board) -> Fitted:
    floor_steps = board.steps_past([]) & neighbours(board.enterable) & board.enterable[..., None]
    barriers = [wall for wall in (*board.walls, *board.doors) if wall.stops_movement]
    gaps = [Door(line) for line in find_gaps([wall.line for wall in barriers])]
    shut = [wall.line for wall in barriers if not isinstance(wall, Door) or wall.locked]
    free = floor_steps & ~blocked_steps(shut, board.shape)
    doors, remains = list(board.doors), [[wall] for wall in board.walls]
    wall_ends, door_ends = ends_of(wall.line for wall in board.walls), ends_of(door.line for door in doors)
    widened: list[Line] = []
    lost: list[Line] = []
    dead_ends: list[Line] = []
    unchecked = effort = 0
    for number, door in enumerate([*doors, *gaps]):
        if not door.stops_movement or _on_the_edge(door.line, board) or _crossed(door.line, free):
            continue
        if effort > _EFFORT:
            unchecked += 1
            continue
        middle, reach = complex(sum(door.line[::2]), sum(door.line[1::2])) / 2, 1.5 * (AROUND + 1)
        nearby = [each for each in near(*wall_ends, middle, reach) if board.walls[each].stops_movement]
        others = [doors[each] for each in near(*door_ends, middle, reach) if each != number]
        walls = [wall for each in nearby for wall in remains[each]]
        doorway = Doorway(door, walls, [other for other in others if other.stops_movement], floor_steps)
        effort += (cost := 10 + len(walls) + len(others)) // 2
        if doorway.passable:
            continue
        if not doorway.leads_somewhere:
            (lost if number < len(doors) else dead_ends).append(door.line)
            continue
        effort += _WIDENING_EFFORT * cost
        if (widening := doorway.widening()) is None:
            lost.append(door.line)
            continue
        widened.append(door.line)
        left = iter(widening.walls)
        for each in nearby:
            remains[each] = [wall for _ in remains[each] for wall in next(left)]
        if number < len(doors):
            doors[number] = widening.door
    walls = [wall for each in remains for wall in each]
    return Fitted(replace(board, walls=tuple(walls), doors=tuple(doors)), widened, lost, dead_ends, unchecked)


def _on_the_edge(line: Line, board: Board) -> bool:
    """Whether a doorway leads off the map."""
    across, down = line[::2], line[1::2]
    return min(max(across), max(down), board.width - min(across), board.height - min(down)) <= 0.5 + CLEARANCE


def _crossed(line: Line, free: Mask) -> bool:
    """The quick test that settles most doorways: a free step goes clean across the line."""
    start, end = complex(*line[:2]), complex(*line[2:])
    middle, margin = (start + end) / 2, CLEARANCE / abs(end - start)
    top, left = max(int(middle.imag) - 1, 0), max(int(middle.real) - 1, 0)
    for row, column, direction in np.argwhere(free[top : top + 3, left : left + 3]).tolist():
        first = (complex(left + column + 0.5, top + row + 0.5) - start) / (end - start)
        step = complex(*DIRECTIONS[direction]) / (end - start)
        if (
            first.imag > margin
            and (first + step).imag < -margin
            and 0 < (first - step * first.imag / step.imag).real < 1
        ):
            return True
    return False


def _off_the_centres(board: Board, doorways: Sequence[Line]) -> Board:
    """Move the walls just off each row or column of centres on which one of the doorways ends."""
    tracks = [{int(at) for line in doorways for at in line[axis::2] if _on_centres(at)} for axis in (0, 1)]

    def nudged(at: float, axis: int) -> float:
        if not (_on_centres(at) and int(at) in tracks[axis]):
            return at
        # Walls meant to be on the centres all go one way. None moves far enough to open a crack that a step fits.
        return int(at) + 0.5 + (_NUDGE if at % 1 > 0.48 else -_NUDGE)

    def moved(wall: Wall) -> Line:
        x1, y1, x2, y2 = (nudged(at, place % 2) for place, at in enumerate(wall.line))
        return line_between(complex(x1, y1), complex(x2, y2))

    if not any(tracks):
        return board
    walls = tuple(replace(wall, line=moved(wall)) for wall in board.walls)
    doors = tuple(replace(door, line=line) for door in board.doors if (line := moved(door))[:2] != line[2:])
    return replace(board, walls=walls, doors=doors)


def _on_centres(at: float) -> bool:
    return abs(at % 1 - 0.5) <= CLEARANCE + 1e-6
