"""Lines between squares, for compiled code: what can be struck, and what can be seen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board import straight
from sim.board.board import Board, Mask
from sim.board.heights import (
    GROUND,
    Heights,
    Space,
    columns_of,
    creature_breaks,
    grid_distance,
    ground_breaks,
    heights_of,
    longest_offsets,
    rows_of,
    space_on,
    squares_to,
)
from sim.board.square import DIRECTIONS
from sim.compiled import called, inlined

NOBODY = -1
OUT_OF_REACH, BLIND_PAST_COVER, BLIND, PAST_COVER, CLEAR = range(5)  # a blind blow is through a curtain
_INSET = 0.01  # against thin walls, lines are drawn from this far inside the corners
_ROUNDING = 1e-9
_DIRECTION_OF = np.array([[DIRECTIONS.index((x, y)) if x or y else 0 for x in (-1, 0, 1)] for y in (-1, 0, 1)])

on_line = inlined(straight.on_line)


class View(NamedTuple):
    solid: Mask  # these two have a border of one square, so that no look-up leaves them
    occupants: NDArray[np.int32]  # who stands on each square; filled by the caller
    steps: Mask  # that no cover is in the way of
    lines: NDArray[np.float64]  # thin walls that stop sight: their ends, then 1 if they give cover too
    nearby: NDArray[np.float64]  # those of `lines` that `look_near` has picked
    heights: Heights
    creatures_cover: bool
    even_diagonals: bool  # each counts as one square

    @classmethod
    def of(cls, board: Board, creatures_cover: bool = True, even_diagonals: bool = False) -> "View":
        cover = board.lines(lambda wall: wall.stops_sight and wall.stops_movement)
        curtains = board.lines(lambda wall: wall.stops_sight and not wall.stops_movement)
        lines = np.array([(*line, 1) for line in cover] + [(*line, 0) for line in curtains], np.float64).reshape(-1, 5)
        solid: NDArray[Any] = np.zeros((board.height + 2, board.width + 2), np.bool_)
        solid[1:-1, 1:-1] = board.solid
        if len(lines):
            _join_to_walls(lines[:, :4], solid)
        occupants = np.full(solid.shape, NOBODY, np.int32)
        return cls(
            solid,
            occupants,
            board.steps_past(cover),
            lines,
            np.empty_like(lines),
            heights_of(board),
            creatures_cover,
            even_diagonals,
        )


class Look(NamedTuple):
    """One creature's look at another. Neither the numbered `attacker` nor the `target` is in its way."""

    one: Space
    other: Space
    attacker: int
    target: int
    glimpse: bool  # it asks only whether anything of the other shows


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
def space_at(view: View, position: int, shape: int) -> Space:
    top, left = divmod(position, view.steps.shape[1])
    return space_on(view.heights, left, top, shape)


@called
def _is_raised(heights: Heights, look: Look, x: int, y: int, enters: float, leaves: float, occupied: bool) -> bool:
    """Whether ground or a creature is in the way of a line, which is over x, y between those shares of its length."""
    return ground_breaks(heights, look.one, look.other, x, y, enters, leaves, look.glimpse) or (
        occupied and creature_breaks(heights, look.one, look.other, x, y, enters, leaves)
    )


@inlined
def _is_filled(view: View, look: Look, x: int, y: int, enters: float, leaves: float) -> bool:
    occupant = view.occupants[y + 1, x + 1]
    in_the_way = (occupant != NOBODY) & (occupant != look.attacker) & (occupant != look.target) & (not look.glimpse)
    in_the_way &= view.creatures_cover
    if len(view.heights):
        in_the_way = _is_raised(view.heights, look, x, y, enters, leaves, in_the_way)
    return bool(view.solid[y + 1, x + 1] | in_the_way)


@inlined
def _is_pinched(view: View, look: Look, x: int, y: int, share: float) -> bool:
    """Whether two walls, or two raised squares, touch only corner to corner at this point."""
    filled = view.solid[y, x] + 2 * view.solid[y, x + 1] + 4 * view.solid[y + 1, x] + 8 * view.solid[y + 1, x + 1]
    for corner in range(4 if len(view.heights) else 0):
        column, row = x - 1 + (corner & 1), y - 1 + (corner >> 1)
        filled |= _is_raised(view.heights, look, column, row, share, share, False) << corner
    return bool((filled == 0b1001) | (filled == 0b0110))


@inlined
def _squares_break(view: View, look: Look, x: int, y: int, to_x: int, to_y: int) -> bool:
    """Whether walls, creatures and raised ground break the line between two corners."""
    across, down = abs(to_x - x), abs(to_y - y)
    step_x, step_y = (1 if to_x > x else -1), (1 if to_y > y else -1)
    done_x = done_y = 0
    enters = leaves = 0.0
    while True:
        here_x, here_y = x + done_x * step_x, y + done_y * step_y
        arrived = done_x == across and done_y == down
        at_corner = done_x * down == done_y * across
        counts = look.glimpse or done_x + done_y == 0 or not arrived
        if at_corner and counts and _is_pinched(view, look, here_x, here_y, leaves):
            return True
        if arrived:
            return False
        lead = (done_x + 1) * down - (done_y + 1) * across
        if len(view.heights):
            enters, leaves = leaves, (done_x + 1) / across if lead < 0 else (done_y + 1) / down
        # A line along the grid has a square on each hand, and only a seam between two filled ones breaks it.
        cell_x, cell_y = here_x - (step_x < 0), here_y - (step_y < 0)
        one = other = _is_filled(view, look, cell_x, cell_y, enters, leaves)
        if across == 0 or down == 0:
            other = _is_filled(view, look, cell_x + (across == 0), cell_y + (down == 0), enters, leaves)
        if (one | other) if look.glimpse else (one & other):  # a mere glimpse may not graze a wall
            return True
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


@called
def has_lines(view: View, count: int, one: Space, other: Space, x: int, y: int, who: int, glimpse: bool) -> bool:
    """Whether some corner of creature `who`, in the first space, has clear lines to the corners of the other's x, y.

    For a `glimpse` one line is enough, and creatures break none. `count` is from `look_near`.
    """
    look, (left, top, _, _, columns, rows) = Look(one, other, who, view.occupants[y + 1, x + 1], glimpse), one
    for origin in range(4 * columns * rows):
        east, south = origin & 1, origin >> 1 & 1
        from_x, from_y = left + (origin >> 2) % columns + east, top + (origin >> 2) // columns + south
        inset_x, inset_y = from_x + _INSET * (1 - 2 * east), from_y + _INSET * (1 - 2 * south)
        clear = 0
        for corner in range(4):
            east, south = corner & 1, corner >> 1
            to_x, to_y = x + east, y + south
            if not _squares_break(view, look, from_x, from_y, to_x, to_y) and not _lines_break(
                view, count, inset_x, inset_y, to_x + _INSET * (1 - 2 * east), to_y + _INSET * (1 - 2 * south), glimpse
            ):
                clear += 1
            elif not glimpse:
                break
        if clear >= (1 if glimpse else 4):
            return True
    return False


@inlined
def _touches(view: View, one: Space, other: Space, x: int, y: int) -> bool:
    """Whether a square of the first is next to the other's x, y, with no corner or thin wall between."""
    for row in range(max(one.top, y - 1), min(one.top + one.rows, y + 2)):
        for column in range(max(one.left, x - 1), min(one.left + one.columns, x + 2)):
            corner = other.feet
            if len(view.heights):
                corner = max(view.heights[row + 1, x + 1, GROUND], view.heights[y + 1, column + 1, GROUND])
            if view.steps[row, column, _DIRECTION_OF[y - row + 1, x - column + 1]] and corner <= max(
                one.feet, other.feet
            ):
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
def _has_a_way(view: View, count: int, one: Space, other: Space, x: int, y: int) -> bool:
    """Whether a blow can get past the cover of the other's x, y at all."""
    for index in range(one.columns * one.rows):
        if _centres_join(view, count, one.left + index % one.columns, one.top + index // one.columns, x, y):
            return not len(view.heights) or has_lines(view, 0, one, other, x, y, NOBODY, True)
    return False


@inlined
def _has_curtains(view: View, count: int) -> bool:
    found = False
    for index in range(count):
        found |= view.nearby[index, 4] == 0
    return found


@inlined
def reach(view: View, count: int, one: Space, other: Space, x: int, y: int, who: int, near: int, far: int) -> int:
    """How creature `who`, in the first space, strikes the other's x, y with a reach from `near` to `far` squares."""
    apart = squares_to(one, x, y)
    if apart == 0:
        return CLEAR
    longer, shorter = longest_offsets(one, other, x, y)
    if not near <= (2 if longer == shorter == 2 else grid_distance(longer, shorter * (not view.even_diagonals))) <= far:
        return OUT_OF_REACH
    is_open = _touches(view, one, other, x, y) if apart == 1 else has_lines(view, count, one, other, x, y, who, False)
    if not (is_open or _has_a_way(view, count, one, other, x, y)):
        return OUT_OF_REACH
    if _has_curtains(view, count) and not has_lines(view, count, one, other, x, y, who, True):
        return BLIND if is_open else BLIND_PAST_COVER
    return CLEAR if is_open else PAST_COVER


@inlined
def best_reach(view: View, count: int, one: Space, other: Space, who: int, near: int, far: int) -> int:
    """`reach`, for the square of the other that is easiest to strike."""
    best = OUT_OF_REACH
    for y in range(other.top, other.top + other.rows):
        for x in range(other.left, other.left + other.columns):
            best = max(best, reach(view, count, one, other, x, y, who, near, far))
    return best


@inlined
def nearest_seen(view: View, count: int, one: Space, other: Space, who: int, squares: int, glimpse: bool) -> int:
    """The distance to the other's nearest square to which the first `has_lines`; NOBODY if over so many squares."""
    nearest = squares + 1
    for y in range(other.top, other.top + other.rows):
        for x in range(other.left, other.left + other.columns):
            longer, shorter = longest_offsets(one, other, x, y)
            shorter *= not view.even_diagonals
            if grid_distance(longer, shorter) < nearest and has_lines(view, count, one, other, x, y, who, glimpse):
                nearest = grid_distance(longer, shorter)
    return nearest if nearest <= squares else NOBODY


@inlined
def _crosses_both(
    a: int, a_aside: int, b: int, b_aside: int, low: int, low_aside: int, size: int, breadth: int
) -> bool:
    """Whether the line from a to b crosses the two sides of a space that lie across their axis."""
    if a > b:
        a, a_aside, b, b_aside = b, b_aside, a, a_aside
    crosses = (a < low) & (low + size < b)
    for edge in (low, low + size):
        aside = (a_aside - low_aside) * (b - a) + (edge - a) * (b_aside - a_aside)
        crosses &= 0 <= aside <= breadth * (b - a)
    return crosses


@inlined
def are_opposite(x: int, y: int, other_x: int, other_y: int, left: int, top: int, shape: int) -> bool:
    """Whether a line crosses opposite sides of a space. Its ends are in half squares, so they can be centres."""
    left, top, wide, deep = 2 * left, 2 * top, 2 * columns_of(shape), 2 * rows_of(shape)
    return _crosses_both(x, y, other_x, other_y, left, top, wide, deep) or _crosses_both(
        y, x, other_y, other_x, top, left, deep, wide
    )
