"""Keeping every doorway of a map passable.

A step is stopped by any wall within a twentieth of a square, so a doorway that is narrow, slanted or off the grid
may hold no step. A map that loses no doorway is not changed.
"""

import math
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from sim.board.board import Board, Mask, neighbours
from sim.board.square import DIRECTIONS
from sim.board.walls import CLEARANCE, Door, Line, Wall, blocked_steps
from sim.files.importers.fitting.doorway import AROUND, Doorway
from sim.files.importers.fitting.gaps import find_gaps
from sim.files.importers.fitting.segments import ends_of, line_between, near

Barrier = TypeVar("Barrier", bound=Wall)

# A unit is about the time that one wall takes in one trial. The limit keeps a scribble of walls to seconds.
_MOST_EFFORT = 50_000
_TRIALS_TO_WIDEN = 10
# Under a tenth of a square, so that no square that was clear of a wall comes clear on its other side.
_SHIFTS = (0.07 + 0.07j, -0.07 - 0.07j, 0.07 - 0.07j, -0.07 + 0.07j)


@dataclass
class Fitted:
    board: Board
    shifted: bool = False
    widened: list[Line] = field(default_factory=list)
    lost: list[Line] = field(default_factory=list)  # doorways that still hold no step
    unchecked: int = 0
    effort: int = 0


def keep_doorways(board: Board) -> Fitted:
    best = _Widener(board).widen_all()
    # Where a passage's sides run over the centres, it holds no square that a wider doorway could lead to.
    for shift in _SHIFTS if best.effort * len(_SHIFTS) < _MOST_EFFORT and not board.solid.any() else ():
        if any(math.dist(line[:2], line[2:]) <= 1 + 2 * CLEARANCE for line in best.lost):  # wider, it is only a nook
            moved = replace(board, walls=_shifted(board.walls, shift), doors=_shifted(board.doors, shift))
            tried = replace(_Widener(moved).widen_all(), shifted=True)
            best = min(best, tried, key=lambda fitted: len(fitted.lost) + fitted.unchecked)
    return best


def _shifted(walls: tuple[Barrier, ...], shift: complex) -> tuple[Barrier, ...]:
    starts, ends = (points + shift for points in ends_of(wall.line for wall in walls))
    return tuple(replace(wall, line=line) for wall, line in zip(walls, map(line_between, starts, ends), strict=True))


class _Widener:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._floor_steps = board.steps_past([]) & neighbours(board.enterable) & board.enterable[..., None]
        self._doors = list(board.doors)
        self._remains = [[wall] for wall in board.walls]  # of each wall, as doorways are cut wider
        self._wall_ends = ends_of(wall.line for wall in board.walls)
        self._door_ends = ends_of(door.line for door in board.doors)
        self._fitted = Fitted(board, effort=(len(board.walls) + len(board.doors)) * 2)

    def widen_all(self) -> Fitted:
        board = self._board
        barriers = [wall for wall in (*board.walls, *board.doors) if wall.stops_movement]
        gaps = [(None, Door(line)) for line in find_gaps([wall.line for wall in barriers])]
        shut = [wall.line for wall in barriers if not isinstance(wall, Door) or wall.locked]
        # The quick test needs every step of the map, which among very long walls costs more than it saves.
        pays = sum(math.dist(line[:2], line[2:]) for line in shut) < 100 * (len(gaps) + len(board.doors))
        free = self._floor_steps & ~blocked_steps(shut, board.shape) if pays else np.zeros_like(self._floor_steps)
        most_effort = self._fitted.effort + _MOST_EFFORT
        for number, door in [*enumerate(board.doors), *gaps]:
            if not door.stops_movement or _leads_off(door.line, board) or _crossed(door.line, free):
                continue
            if self._fitted.effort > most_effort:
                self._fitted.unchecked += 1
            else:
                self._widen(door, number)
        walls = tuple(wall for remains in self._remains for wall in remains)
        return replace(self._fitted, board=replace(board, walls=walls, doors=tuple(self._doors)))

    def _widen(self, door: Door, number: int | None) -> None:
        """`number` is None for a plain gap."""
        middle, reach = complex(sum(door.line[::2]), sum(door.line[1::2])) / 2, 1.5 * (AROUND + 1)
        nearby = [each for each in near(*self._wall_ends, middle, reach) if self._board.walls[each].stops_movement]
        others = [self._doors[each] for each in near(*self._door_ends, middle, reach) if each != number]
        walls = [wall for each in nearby for wall in self._remains[each]]
        doorway = Doorway(door, walls, [other for other in others if other.stops_movement], self._floor_steps)
        self._fitted.effort += (trial := 30 + len(walls) + len(others))
        if doorway.passable or (number is None and doorway.is_niche):
            return
        self._fitted.effort += _TRIALS_TO_WIDEN * trial
        if (widening := doorway.widening()) is None:
            self._fitted.lost.append(door.line)
            return
        self._fitted.widened.append(door.line)
        left = iter(widening.walls)
        for each in nearby:
            self._remains[each] = [wall for _ in self._remains[each] for wall in next(left)]
        if number is not None:
            self._doors[number] = widening.door


def _leads_off(line: Line, board: Board) -> bool:
    across, down = line[::2], line[1::2]
    return min(max(across), max(down), board.width - min(across), board.height - min(down)) <= 0.5 + CLEARANCE


def _crossed(line: Line, free: Mask) -> bool:
    """The quick test that settles most doorways: free steps go across the line, or both ways from a centre on it."""
    start, end = complex(*line[:2]), complex(*line[2:])
    middle, margin = (start + end) / 2, CLEARANCE / abs(end - start)
    top, left = max(int(middle.imag) - 1, 0), max(int(middle.real) - 1, 0)
    exits = set()
    for row, column, direction in np.argwhere(free[top : top + 3, left : left + 3]).tolist():
        # Seen from the line, which then runs from 0 to 1.
        first = (complex(left + column + 0.5, top + row + 0.5) - start) / (end - start)
        step = complex(*DIRECTIONS[direction]) / (end - start)
        if margin < first.imag < -step.imag - margin and 0 < (first - step * first.imag / step.imag).real < 1:
            return True
        if abs(first.imag) <= margin < abs((first + step).imag) and 0 < first.real < 1:
            exits.add((first, step.imag > 0))
    return any((centre, not side) in exits for centre, side in exits)
