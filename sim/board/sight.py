"""Which squares an attacker can strike or see."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask
from sim.board.square import DIRECTIONS, Square
from sim.board.straight import grid_distance
from sim.compiled import compiled, inlined

NOBODY = -1
_INSET = 0.01  # against thin walls, lines are drawn from this far inside the corners
_ROUNDING = 1e-9
_DIRECTION_OF = np.array([[DIRECTIONS.index((x, y)) if x or y else 0 for x in (-1, 0, 1)] for y in (-1, 0, 1)])


class Attacker(NamedTuple):
    at: Square
    side: int
    reach_band: tuple[int, int]  # the nearest and farthest distance outside its space, in squares


class _View(NamedTuple):
    solid: Mask  # these two have a border of one square, so that no look-up leaves them
    occupants: NDArray[np.int32]
    steps: Mask
    targets: Mask
    lines: NDArray[np.float64]
    nearby: NDArray[np.float64]  # scratch: the lines within one attacker's reach
    glimpse: bool


def strikes(
    board: Board, attackers: Sequence[Attacker], occupants: NDArray[np.int32], targets: Mask | None = None
) -> NDArray[np.int32]:
    """Rows of (attacker, square number): its own space, and each square in reach that has no cover.

    `occupants` numbers the creature in each square. Only `targets` are tried, if given.
    """
    lines = board.lines(lambda wall: wall.stops_movement and wall.stops_sight)
    return _pairs(board, attackers, occupants, targets, lines, glimpse=False)


def sees(board: Board, attackers: Sequence[Attacker]) -> NDArray[np.int32]:
    """As `strikes`, but one clear line is enough, and creatures break none."""
    lines = board.lines(lambda wall: wall.stops_sight)
    return _pairs(board, attackers, np.full(board.shape, NOBODY, np.int32), None, lines, glimpse=True)


def _pairs(
    board: Board,
    attackers: Sequence[Attacker],
    occupants: NDArray[np.int32],
    targets: Mask | None,
    lines: Sequence[tuple[float, float, float, float]],
    glimpse: bool,
) -> NDArray[np.int32]:
    if not attackers:
        return np.empty((0, 2), np.int32)
    rows = np.array([(*each.at, each.side, *each.reach_band) for each in attackers], np.int64)
    segments = np.array(lines, np.float64).reshape(-1, 4)
    view = _View(
        _bordered(board.solid, False),
        _bordered(occupants, NOBODY),
        board.steps_past(lines),
        ~board.solid if targets is None else targets,
        segments,
        np.empty_like(segments),
        glimpse,
    )
    most = np.minimum((rows[:, 2] + 2 * rows[:, 4]) ** 2, board.kinds.size).sum()
    found = np.empty((most, 2), np.int32)
    return found[: _find_pairs(view, rows, found)]


def _bordered(values: NDArray[Any], border: int) -> NDArray[Any]:
    bordered = np.full((values.shape[0] + 2, values.shape[1] + 2), border, values.dtype)
    bordered[1:-1, 1:-1] = values
    return bordered


@inlined
def _is_filled(view: _View, x: int, y: int, attacker: int, target: int) -> bool:
    occupant = view.occupants[y + 1, x + 1]
    return bool(view.solid[y + 1, x + 1] | ((occupant != NOBODY) & (occupant != attacker) & (occupant != target)))


@inlined
def _is_pinched(view: _View, x: int, y: int) -> bool:
    """Whether two walls touch only corner to corner at this point."""
    north_west, north_east = view.solid[y, x], view.solid[y, x + 1]
    return bool(
        (north_west != north_east) & (north_west == view.solid[y + 1, x + 1]) & (north_east == view.solid[y + 1, x])
    )


@inlined
def _squares_break(view: _View, x: int, y: int, to_x: int, to_y: int, attacker: int, target: int) -> bool:
    """Whether walls and creatures break the line between two corners."""
    across, down = abs(to_x - x), abs(to_y - y)
    step_x, step_y = (1 if to_x > x else -1), (1 if to_y > y else -1)
    done_x = done_y = 0
    while True:
        here_x, here_y = x + done_x * step_x, y + done_y * step_y
        arrived = done_x == across and done_y == down
        at_corner = done_x * down == done_y * across
        if at_corner and (done_x + done_y == 0 or not arrived) and _is_pinched(view, here_x, here_y):
            return True
        if arrived:
            return False
        # A line along the grid has a square on each hand, and only a seam between two filled ones breaks it.
        cell_x, cell_y = here_x - (step_x < 0), here_y - (step_y < 0)
        one = _is_filled(view, cell_x, cell_y, attacker, target)
        other = _is_filled(view, cell_x + (across == 0), cell_y + (down == 0), attacker, target)
        if (one | other) if view.glimpse else (one & other):  # a mere glimpse may not graze a wall
            return True
        lead = (done_x + 1) * down - (done_y + 1) * across
        done_x += lead <= 0
        done_y += lead >= 0


@inlined
def _lines_break(view: _View, count: int, x: float, y: float, to_x: float, to_y: float) -> bool:
    for index in range(count):
        line = view.nearby[index]
        x1, y1, x2, y2 = line[0], line[1], line[2], line[3]
        turn = (to_x - x) * (y2 - y1) - (to_y - y) * (x2 - x1)
        along_sight = ((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / turn
        along_wall = ((x1 - x) * (to_y - y) - (y1 - y) * (to_x - x)) / turn
        if (abs(along_sight - 0.5) <= 0.5 + _ROUNDING) & (abs(along_wall - 0.5) <= 0.5 + _ROUNDING):
            return True
    return False


@inlined
def _has_lines(view: _View, count: int, left: int, top: int, side: int, x: int, y: int) -> bool:
    """Whether some corner of the attacker's squares has clear lines to the corners of the square at x, y."""
    attacker, target = view.occupants[top + 1, left + 1], view.occupants[y + 1, x + 1]
    for origin in range(4 * side * side):
        east, south = origin & 1, origin >> 1 & 1
        from_x, from_y = left + (origin >> 2) % side + east, top + (origin >> 2) // side + south
        inset_x, inset_y = from_x + _INSET * (1 - 2 * east), from_y + _INSET * (1 - 2 * south)
        clear = 0
        for corner in range(4):
            east, south = corner & 1, corner >> 1
            to_x, to_y = x + east, y + south
            if not _squares_break(view, from_x, from_y, to_x, to_y, attacker, target) and not _lines_break(
                view, count, inset_x, inset_y, to_x + _INSET * (1 - 2 * east), to_y + _INSET * (1 - 2 * south)
            ):
                clear += 1
            elif not view.glimpse:
                break
        if clear >= (1 if view.glimpse else 4):
            return True
    return False


@inlined
def _touches(view: _View, left: int, top: int, side: int, x: int, y: int) -> bool:
    for row in range(max(top, y - 1), min(top + side, y + 2)):
        for column in range(max(left, x - 1), min(left + side, x + 2)):
            if view.steps[row, column, _DIRECTION_OF[y - row + 1, x - column + 1]]:
                return True
    return False


@inlined
def _gather_lines(view: _View, left: int, top: int, right: int, bottom: int) -> int:
    count = 0
    for index in range(len(view.lines)):
        line = view.lines[index]
        outside = (max(line[0], line[2]) < left) | (min(line[0], line[2]) > right)
        if not (outside | (max(line[1], line[3]) < top) | (min(line[1], line[3]) > bottom)):
            for end in range(4):
                view.nearby[count, end] = line[end]
            count += 1
    return count


@compiled
def _find_pairs(view: _View, attackers: NDArray[np.int64], found: NDArray[np.int32]) -> int:
    height, width = view.targets.shape
    size = 0
    for index in range(len(attackers)):
        row = attackers[index]
        top, left, side, nearest, farthest = row[0], row[1], row[2], row[3], row[4]
        count = _gather_lines(view, left - farthest, top - farthest, left + side + farthest, top + side + farthest)
        for y in range(max(0, top - farthest), min(height, top + side + farthest)):
            for x in range(max(0, left - farthest), min(width, left + side + farthest)):
                across, down = max(left - x, x - left - side + 1, 0), max(top - y, y - top - side + 1, 0)
                distance = 2 if across == down == 2 else grid_distance(across, down)
                if not view.targets[y, x] or not (distance == 0 or nearest <= distance <= farthest):
                    continue
                if distance == 1 and not view.glimpse:
                    struck = _touches(view, left, top, side, x, y)
                else:
                    struck = distance == 0 or _has_lines(view, count, left, top, side, x, y)
                if struck:
                    found[size, 0], found[size, 1] = index, y * width + x
                    size += 1
    return size
