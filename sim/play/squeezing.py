"""Where a big creature fits, where it has to squeeze, and the steps between the two."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask, neighbours
from sim.board.shapes import EXTRA_COLUMN, EXTRA_ROW, keeps_length, squeezed_side
from sim.board.square import EAST, NORTH, NORTH_EAST, NORTH_WEST, SOUTH, SOUTH_WEST, WEST, Square

# A diagonal step out of a gap, and the way that the creature goes through it before it spreads out.
STRAIGHT_THROUGH = {NORTH_EAST: EAST, SOUTH_WEST: SOUTH}


def all_under(values: Mask, rows: int, columns: int) -> Mask:
    """Whether a block of that size, placed by its top-left square, lies on the map and on true values only."""
    height, width = values.shape[:2]
    result = np.zeros_like(values)
    if rows <= height and columns <= width:
        windows = np.lib.stride_tricks.sliding_window_view(values, (rows, columns), axis=(0, 1))
        result[: height - rows + 1, : width - columns + 1] = windows.all(axis=(-2, -1))
    return result


def _cracks(board: Board, side: int) -> Mask:
    """The chasm squares with ground on both sides, fewer than `side` squares apart."""
    chasm, cracks = board.table(lambda ground: ground.is_chasm), np.zeros(board.shape, np.bool_)
    for direction in (0, 2):
        for width in range(1, side):
            found = neighbours(board.enterable)[..., direction - 4]  # the first square of a crack
            wanted = board.enterable
            for _ in range(width):
                wanted = chasm & neighbours(wanted)[..., direction]
            found = found & wanted
            for _ in range(width):
                cracks |= found
                found = neighbours(found)[..., direction - 4]
    return cracks


def sides_on(board: Board, side: int, overhangs: bool = False, steps: Mask | None = None) -> NDArray[np.int64]:
    """How many squares across a creature is at each square: half its size where squeezed, 0 where it cannot be.

    Any big creature steps over a crack. One that `overhangs` can be over a wider gap, in part or whole.
    `steps` stand in for the board's own.
    """

    def fits(across: int) -> Mask:
        fitting = all_under(board.enterable | gaps, across, across)
        if across > 1:
            east, south = links[..., EAST], links[..., SOUTH]
            fitting &= all_under(east, across, across - 1) & all_under(south, across - 1, across)
        return fitting

    if side == 1:
        return (~board.solid).astype(np.int64)
    half, links = squeezed_side(side), board.steps if steps is None else steps
    gaps = board.table(lambda ground: ground.is_chasm) if overhangs else _cracks(board, side)
    return np.where(fits(side), side, np.where(fits(half), half, 0))


def _both_ways(steps: Mask) -> Mask:
    """Those steps, and each of them backwards."""
    backwards: Mask = np.stack([neighbours(steps[..., each - 4])[..., each] for each in range(8)], axis=-1)
    return steps | backwards


def _moved(squares: Mask, down: int, across: int) -> Mask:
    (height, width), margin = squares.shape, max(abs(down), abs(across))
    return np.pad(squares, margin)[margin - down :, margin - across :][:height, :width]


def _spread(squares: Mask, down: int, across: int) -> Mask:
    """Those squares, and all up to so far down and across from one of them."""
    rows, columns = (range(min(each, 0), max(each, 0) + 1) for each in (down, across))
    spread: Mask = np.any([_moved(squares, *offset) for offset in product(rows, columns)], axis=0)
    return spread


class Squeezing:
    """Masks are by a creature's top-left square, and steps are [row, column, direction].

    A squeezed creature keeps that square. Left at that, it could shrink along a bottom or a right wall but no other,
    and would have to line up its top or left side with a gap. So it squeezes only to go through a gap, and one that
    `keeps_length` may have either side in line with it.
    """

    def __init__(self, sides: NDArray[np.int64], side: int, steps: Mask) -> None:
        """`steps` are the board's, with every door open that can be."""
        self.sides, self.side, self.half = sides, side, squeezed_side(side)
        self.needless: Mask = np.zeros(sides.shape, np.bool_)  # it would be squeezed for nothing
        self.lining_up: Mask | None = None  # the diagonal steps between room and a squeeze
        self._roomy, self._squeezed = sides == side, (sides > 0) & (sides < side)
        if not self._squeezed.any():
            return
        if not keeps_length(side):
            self.needless = self._far_from_gaps(steps)
            return
        self._room_at = room_at = neighbours(self._roomy)
        self._in_room = self._squeezed & room_at[..., [WEST, NORTH_WEST, NORTH]].any(axis=-1)
        at_no_gap = self._in_room & ~self._gaps(steps).any(axis=-1)
        # It also squeezes between two spaces with room that share only a corner.
        corners = room_at[..., [SOUTH, WEST, NORTH]] & room_at[..., [WEST, NORTH, EAST]]
        self._at_corner = at_no_gap & (corners & ~room_at[..., [SOUTH_WEST, NORTH_WEST, NORTH_EAST]]).any(axis=-1)
        self.needless = at_no_gap & ~self._at_corner
        self.lining_up = _both_ways(self._squeezed[..., None] & room_at & (np.arange(8) % 2 == 1))

    def shapes(self, steps: Mask) -> NDArray[np.int64]:
        """Of its space at each square: in a gap it is narrower, and as long as ever."""
        if self.lining_up is None:
            return self.sides
        gaps = self._gaps(steps)
        east, south = gaps[..., EAST], gaps[..., SOUTH]
        shapes: NDArray[np.int64] = self.sides + EXTRA_COLUMN * (east & ~south) + EXTRA_ROW * (south & ~east)
        return shapes

    def with_room(self, square: Square) -> Square:
        """The square itself or, if a squeeze there is needless, the one from which its whole space covers it."""
        if not self.needless[square]:
            return square
        corners = square.shifted(self.half - self.side, self.half - self.side).space(self.side - self.half + 1)
        roomy = (each for each in corners if min(each) >= 0 and self._roomy[each])
        return max(roomy, key=lambda each: (sum(each), each.column))

    def open_steps(self, steps: Mask) -> Mask:
        """Of the board's steps, those that no wall is in the way of."""
        fitting: Mask = steps & neighbours(self.sides > 0)
        if self.side > 1:
            roomy = self._roomy[..., None] & neighbours(self._roomy)
            fitting &= np.where(roomy, all_under(steps, self.side, self.side), all_under(steps, self.half, self.half))
        return fitting

    def steps_within(self, steps: Mask) -> Mask:
        """Of the board's steps, those that the creature takes."""
        fitting = self.open_steps(steps)
        if self.lining_up is None:
            if self.needless.any():  # only one that starts squeezed goes through such squares
                fitting &= self.needless[..., None] | ~neighbours(self.needless)
            return fitting
        barred = self._in_room[..., None] & neighbours(self._in_room)
        barred[..., 1::2] |= self._at_corner[..., None]
        gaps, out_of_gap = self._gaps(steps), np.zeros_like(fitting)
        for diagonal, ahead in STRAIGHT_THROUGH.items():
            barred[..., diagonal] |= self._squeezed
            out_of_gap[..., diagonal] = gaps[..., ahead] & self._room_at[..., diagonal]
        fitting = fitting & ~_both_ways(barred) | _both_ways(out_of_gap)
        fitting &= ~neighbours(self.needless)
        return fitting

    def _far_from_gaps(self, steps: Mask) -> Mask:
        """For one that shrinks by several squares: where it has room, and is not on its way into a squeeze."""
        spare, roomy = self.side - self.half, self._roomy
        fitting = all_under(steps, self.half, self.half) & neighbours(self.sides > 0) & (self.sides > 0)[..., None]
        east = fitting[..., EAST] & ~_spread(roomy, spare, spare - 1)
        south = fitting[..., SOUTH] & ~_spread(roomy, spare - 1, spare)
        needed = _spread(_spread(east, 0, 1) | _spread(south, 1, 0), 1 - spare, 1 - spare)
        # It also squeezes between two spaces with room that share only a corner.
        for down, across, way in product(range(1, spare + 1), range(1, spare + 1), (1, -1)):
            at_corner = roomy & ~_moved(roomy, -1, 0) & ~_moved(roomy, 0, -way)
            needed |= _spread(at_corner & _moved(roomy, -down, -across * way), down, across * way)
        needless: Mask = self._squeezed & _spread(roomy, spare, spare) & ~needed
        return needless

    def _gaps(self, steps: Mask) -> Mask:
        """The steps east and south that it can only take squeezed."""
        gaps = np.zeros_like(steps)
        gaps[..., EAST], gaps[..., SOUTH] = ~self._room_at[..., NORTH], ~self._room_at[..., WEST]
        gaps &= self._squeezed[..., None] & neighbours(self.sides > 0) & all_under(steps, self.half, self.half)
        return gaps
