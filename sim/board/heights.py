"""How high creatures stand, and what the ground between two of them hides, for compiled code. Heights are in feet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board import shapes, straight
from sim.board.board import Board
from sim.compiled import inlined

# As [row + 1, column + 1, layer]. The layers are where a creature on the square stands, how high the ground there
# reaches, and the top of the head of whoever is on it.
Heights = NDArray[np.int64]
FEET, GROUND, HEAD = range(3)

SQUARE_FEET = 5
LOW_COVER_SQUARES = 6  # a low obstacle covers nobody who is farther from it
_NO_GROUND = -1 << 30
_ROUNDING = 1e-9

grid_distance = inlined(straight.grid_distance)
columns_of, rows_of = inlined(shapes.columns_of), inlined(shapes.rows_of)


class Space(NamedTuple):
    """A creature's space, which is `side` squares tall."""

    left: int
    top: int
    side: int
    feet: int
    columns: int
    rows: int


def heights_of(board: Board) -> Heights:
    """Empty for a level map."""
    if len({ground.elevation for ground in board.grounds if not ground.is_wall}) <= 1:
        return np.empty((0, 0, 3), np.int64)
    heights = np.full((board.height + 2, board.width + 2, 3), _NO_GROUND, np.int64)
    heights[1:-1, 1:-1, FEET] = board.table(lambda ground: ground.elevation)
    heights[1:-1, 1:-1, GROUND] = board.table(lambda each: _NO_GROUND if each.is_chasm else each.elevation)
    return heights


@inlined
def space_on(heights: Heights, left: int, top: int, shape: int) -> Space:
    """A big creature stands on the highest ground under it."""
    feet, columns, rows = 0, columns_of(shape), rows_of(shape)
    if len(heights):
        feet = heights[top + 1, left + 1, FEET]
        for index in range(columns * rows):
            feet = max(feet, heights[top + index // columns + 1, left + index % columns + 1, GROUND])
    return Space(left, top, min(columns, rows), feet, columns, rows)


@inlined
def risen(space: Space, other: Space, flies: bool) -> Space:
    """One that flies fights a higher creature from the air, at that one's height."""
    feet = max(space.feet, other.feet) if flies else space.feet
    return Space(space.left, space.top, space.side, feet, space.columns, space.rows)


@inlined
def head(space: Space) -> int:
    return space.feet + SQUARE_FEET * space.side


@inlined
def squares_up(one: Space, other: Space) -> int:
    """From the nearest part of one space to that of the other; negative for down."""
    up, down = (other.feet - head(one)) // SQUARE_FEET + 1, (one.feet - head(other)) // SQUARE_FEET + 1
    return max(up, 0) - max(down, 0)


@inlined
def _offsets_to(space: Space, x: int, y: int) -> tuple[int, int]:
    """Squares across and down, from the nearest of the space."""
    return max(space.left - x, x - space.left - space.columns + 1, 0), max(
        space.top - y, y - space.top - space.rows + 1, 0
    )


@inlined
def longest_offsets(one: Space, other: Space, x: int, y: int) -> tuple[int, int]:
    """To the other's square at x, y. Of across, down and up, only the longest two add to a distance."""
    (across, down), up = _offsets_to(one, x, y), abs(squares_up(one, other))
    return max(across, down), max(min(across, down), up)


@inlined
def squares_beside(one: Space, other: Space) -> int:
    """A bit for each square of the other that is next to the first."""
    found = 0
    for index in range(other.columns * other.rows):
        longer, shorter = longest_offsets(
            one, other, other.left + index % other.columns, other.top + index // other.columns
        )
        found |= (max(longer, shorter) <= 1) << index
    return found


@inlined
def is_far_above(one: Space, other: Space) -> int:
    """1 if the first is more than a step above the second, -1 if that far below, and else 0."""
    up = squares_up(other, one)
    return 1 if up > 1 else -1 if up < -1 else 0


@inlined
def squares_to(space: Space, x: int, y: int) -> int:
    """As on a level map."""
    across, down = _offsets_to(space, x, y)
    return grid_distance(across, down)


@inlined
def _is_over(height: int, start: int, end: int, enters: float, leaves: float) -> bool:
    """Whether it is higher than some of a line from `start` to `end`, between those shares of the line's length."""
    return height > start + min((end - start) * enters, (end - start) * leaves) + _ROUNDING


@inlined
def ground_breaks(
    heights: Heights, one: Space, other: Space, x: int, y: int, enters: float, leaves: float, glimpse: bool
) -> bool:
    """Whether the ground at x, y gives the other cover from the first or, for a `glimpse`, hides even its head."""
    ground = heights[y + 1, x + 1, GROUND]
    if ground <= min(max(one.feet, other.feet), min(one.feet, other.feet) + SQUARE_FEET):
        return False  # at most a step from the one to the other
    from_attacker, from_target = squares_to(one, x, y), squares_to(other, x, y)
    if from_attacker == 0 or from_target == 0:
        return False
    if _is_over(ground, head(one), head(other), enters, leaves):
        return True
    is_near = from_target <= min(from_attacker, LOW_COVER_SQUARES)
    return is_near and not glimpse and _is_over(ground, head(one), other.feet, enters, leaves)


@inlined
def creature_breaks(heights: Heights, one: Space, other: Space, x: int, y: int, enters: float, leaves: float) -> bool:
    """Whether the creature at x, y is tall enough to be in the way: it reaches the line between the two's feet."""
    rise = other.feet - one.feet
    return bool(heights[y + 1, x + 1, HEAD] + _ROUNDING >= one.feet + max(rise * enters, rise * leaves))
