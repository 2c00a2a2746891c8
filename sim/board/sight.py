"""Lines between squares, for compiled code: what can be struck, and what can be seen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board import straight
from sim.board.board import Board, Mask
from sim.board.square import DIRECTIONS
from sim.compiled import inlined

NOBODY = -1
OUT_OF_REACH, PAST_COVER, CLEAR = range(3)
_INSET = 0.01  # against thin walls, lines are drawn from this far inside the corners
_ROUNDING = 1e-9
_DIRECTION_OF = np.array([[DIRECTIONS.index((x, y)) if x or y else 0 for x in (-1, 0, 1)] for y in (-1, 0, 1)])

grid_distance = inlined(straight.grid_distance)
on_line = inlined(straight.on_line)


class View(NamedTuple):
    solid: Mask  # these two have a border of one square, so that no look-up leaves them
    occupants: NDArray[np.int32]  # who stands on each square; filled by the caller
    steps: Mask  # that no cover is in the way of
    lines: NDArray[np.float64]  # thin walls that stop sight: their ends, then 1 if they give cover too
    nearby: NDArray[np.float64]  # those of `lines` that `look_near` has picked

    @classmethod
    def of(cls, board: Board) -> "View":
        cover = board.lines(lambda wall: wall.stops_sight and wall.stops_movement)
        curtains = board.lines(lambda wall: wall.stops_sight and not wall.stops_movement)
        lines = np.array([(*line, 1) for line in cover] + [(*line, 0) for line in curtains], np.float64).reshape(-1, 5)
        solid: NDArray[Any] = np.zeros((board.height + 2, board.width + 2), np.bool_)
        solid[1:-1, 1:-1] = board.solid
        _join_to_walls(lines[:, :4], solid)
        return cls(solid, np.full(solid.shape, NOBODY, np.int32), board.steps_past(cover), lines, np.empty_like(lines))


def _join_to_walls(lines: NDArray[np.float64], solid: Mask) -> None:
    """Lengthen each line that runs on into or along a solid square, so that no sight slips between the two."""
    along = lines[:, 2:] - lines[:, :2]
    along *= 0.5 / np.maximum(np.hypot(*along.T), _ROUNDING)[:, None]
    for ends, onward in ((lines[:, :2], -along), (lines[:, 2:], along)):
        beside = (ends + onward)[:, None] + _INSET * np.array(DIRECTIONS)
        x, y = np.clip(np.floor(beside).astype(int) + 1, 0, np.array(solid.shape[::-1]) - 1).T
        ends += onward * solid[y, x].any(axis=0)[:, None]


@inlined
def look_near(view: View, left: int, top: int, right: int, bottom: int) -> int:
    """Pick the thin walls that a line within this box can meet, and count them."""
    count = 0
    for index in range(len(view.lines)):
        line = view.lines[index]
        outside = (max(line[0], line[2]) < left) | (min(line[0], line[2]) > right)
        if not (outside | (max(line[1], line[3]) < top) | (min(line[1], line[3]) > bottom)):
            for part in range(5):
                view.nearby[count, part] = line[part]
            count += 1
    return count


@inlined
def _is_filled(view: View, x: int, y: int, attacker: int, target: int, glimpse: bool) -> bool:
    occupant = view.occupants[y + 1, x + 1]
    in_the_way = (occupant != NOBODY) & (occupant != attacker) & (occupant != target) & (not glimpse)
    return bool(view.solid[y + 1, x + 1] | in_the_way)


@inlined
def _is_pinched(view: View, x: int, y: int) -> bool:
    """Whether two walls touch only corner to corner at this point."""
    north_west, north_east = view.solid[y, x], view.solid[y, x + 1]
    return bool(
        (north_west != north_east) & (north_west == view.solid[y + 1, x + 1]) & (north_east == view.solid[y + 1, x])
    )


@inlined
def _squares_break(view: View, x: int, y: int, to_x: int, to_y: int, attacker: int, target: int, glimpse: bool) -> bool:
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
        one = _is_filled(view, cell_x, cell_y, attacker, target, glimpse)
        other = _is_filled(view, cell_x + (across == 0), cell_y + (down == 0), attacker, target, glimpse)
        if (one | other) if glimpse else (one & other):  # a mere glimpse may not graze a wall
            return True
        lead = (done_x + 1) * down - (done_y + 1) * across
        done_x += lead <= 0
        done_y += lead >= 0


@inlined
def _lines_break(view: View, count: int, x: float, y: float, to_x: float, to_y: float, glimpse: bool) -> bool:
    for index in range(count):
        line = view.nearby[index]
        x1, y1, x2, y2 = line[0], line[1], line[2], line[3]
        turn = (to_x - x) * (y2 - y1) - (to_y - y) * (x2 - x1)
        along_sight = ((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / turn
        along_wall = ((x1 - x) * (to_y - y) - (y1 - y) * (to_x - x)) / turn
        crosses = (abs(along_sight - 0.5) <= 0.5 + _ROUNDING) & (abs(along_wall - 0.5) <= 0.5 + _ROUNDING)
        if crosses & (glimpse | (line[4] > 0)):
            return True
    return False


@inlined
def has_lines(view: View, count: int, left: int, top: int, side: int, x: int, y: int, who: int, glimpse: bool) -> bool:
    """Whether some corner of creature `who`, placed so, has clear lines to the corners of the square at x, y.

    For a `glimpse` one line is enough, and creatures break none. `count` is from `look_near`.
    """
    target = view.occupants[y + 1, x + 1]
    for origin in range(4 * side * side):
        east, south = origin & 1, origin >> 1 & 1
        from_x, from_y = left + (origin >> 2) % side + east, top + (origin >> 2) // side + south
        inset_x, inset_y = from_x + _INSET * (1 - 2 * east), from_y + _INSET * (1 - 2 * south)
        clear = 0
        for corner in range(4):
            east, south = corner & 1, corner >> 1
            to_x, to_y = x + east, y + south
            if not _squares_break(view, from_x, from_y, to_x, to_y, who, target, glimpse) and not _lines_break(
                view, count, inset_x, inset_y, to_x + _INSET * (1 - 2 * east), to_y + _INSET * (1 - 2 * south), glimpse
            ):
                clear += 1
            elif not glimpse:
                break
        if clear >= (1 if glimpse else 4):
            return True
    return False


@inlined
def _touches(view: View, left: int, top: int, side: int, x: int, y: int) -> bool:
    for row in range(max(top, y - 1), min(top + side, y + 2)):
        for column in range(max(left, x - 1), min(left + side, x + 2)):
            if view.steps[row, column, _DIRECTION_OF[y - row + 1, x - column + 1]]:
                return True
    return False


@inlined
def _centres_join(view: View, count: int, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether the line between two squares' centres passes through no wall, and between no two that touch."""
    across, down = abs(to_x - x), abs(to_y - y)
    step_x, step_y = (1 if to_x > x else -1), (1 if to_y > y else -1)
    done_x = done_y = 0
    while done_x < across or done_y < down:
        column, row = x + done_x * step_x + 1, y + done_y * step_y + 1
        lead = (2 * done_x + 1) * down - (2 * done_y + 1) * across
        if lead == 0 and view.solid[row, column + step_x] and view.solid[row + step_y, column]:
            return False
        done_x += lead <= 0
        done_y += lead >= 0
        if view.solid[y + done_y * step_y + 1, x + done_x * step_x + 1]:
            return False
    return not _lines_break(view, count, x + 0.5, y + 0.5, to_x + 0.5, to_y + 0.5, False)


@inlined
def squares_apart(left: int, top: int, side: int, x: int, y: int) -> int:
    """From the nearest square of a creature's space, as reach is counted."""
    across, down = max(left - x, x - left - side + 1, 0), max(top - y, y - top - side + 1, 0)
    return 2 if across == down == 2 else grid_distance(across, down)


@inlined
def reach(view: View, count: int, left: int, top: int, side: int, x: int, y: int, who: int, near: int, far: int) -> int:
    """How creature `who`, placed so, can strike the square at x, y with a reach from `near` to `far` squares."""
    distance = squares_apart(left, top, side, x, y)
    if distance == 0:
        return CLEAR
    if not near <= distance <= far:
        return OUT_OF_REACH
    if (
        _touches(view, left, top, side, x, y)
        if distance == 1
        else has_lines(view, count, left, top, side, x, y, who, False)
    ):
        return CLEAR
    for index in range(side * side):
        if _centres_join(view, count, left + index % side, top + index // side, x, y):
            return PAST_COVER
    return OUT_OF_REACH


@inlined
def _crosses_both(a: int, a_aside: int, b: int, b_aside: int, low: int, low_aside: int, size: int) -> bool:
    """Whether the line from a to b crosses the two sides of a square that lie across their axis."""
    if a > b:
        a, a_aside, b, b_aside = b, b_aside, a, a_aside
    crosses = (a < low) & (low + size < b)
    for edge in (low, low + size):
        aside = (a_aside - low_aside) * (b - a) + (edge - a) * (b_aside - a_aside)
        crosses &= 0 <= aside <= size * (b - a)
    return crosses


@inlined
def are_opposite(x: int, y: int, other_x: int, other_y: int, left: int, top: int, side: int) -> bool:
    """Whether a line crosses opposite sides of a space. Its ends are in half squares, so they can be centres."""
    left, top, side = 2 * left, 2 * top, 2 * side
    return _crosses_both(x, y, other_x, other_y, left, top, side) or _crosses_both(
        y, x, other_y, other_x, top, left, side
    )
