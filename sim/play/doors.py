"""Which doors a step opens, and the board once they are open. Doors go by their place in `Board.doors`."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask
from sim.board.shapes import EXTRA_COLUMN, squares_of
from sim.board.sight import View
from sim.board.square import DIRECTIONS, Square
from sim.board.walls import come_close
from sim.model.rules import Melee
from sim.play.squeezing import STRAIGHT_THROUGH

DoorSet = frozenset[int]
_SQUARES_KEPT = 2_000_000


def _centre(square: Square) -> complex:
    return complex(square.column + 0.5, square.row + 0.5)


class Doors:
    def __init__(self, board: Board, melee: Melee) -> None:
        self.board = board
        self.open_at_first = frozenset(number for number, door in enumerate(board.doors) if door.open)
        self.closed = np.array([n for n, door in enumerate(board.doors) if not (door.open or door.locked)], np.intp)
        self.all_open = self.open_at_first.union(self.closed.tolist())
        self._lines = np.array([board.doors[number].line for number in self.closed], np.float64).reshape(-1, 4)
        self.view = lru_cache(max(4, _SQUARES_KEPT // board.kinds.size))(
            lambda opened: View.of(self.left(opened), melee.creatures_cover, melee.even_diagonals)
        )

    def left(self, opened: DoorSet) -> Board:
        """The board with those doors open."""
        if opened == self.open_at_first:
            return self.board
        doors = (replace(door, open=True) if n in opened else door for n, door in enumerate(self.board.doors))
        return replace(self.board, doors=tuple(doors))

    def near(self, square: Square, side: int, squares: int) -> DoorSet:
        """Those that start closed and come within so many squares of a space."""
        xs, ys = self._lines[:, ::2] - square.column, self._lines[:, 1::2] - square.row
        within = (np.minimum(xs.max(axis=1), ys.max(axis=1)) >= -squares) & (
            np.maximum(xs.min(axis=1), ys.min(axis=1)) <= side + squares
        )
        return frozenset(self.closed[within].tolist())

    def beside(self, squares: Mask) -> DoorSet:
        """Those that start closed and have one of these squares next to them."""
        boxes = zip(self.closed.tolist(), self._lines.astype(np.intp).tolist(), strict=True)
        return frozenset(
            number
            for number, (x1, y1, x2, y2) in boxes
            if squares[max(min(y1, y2) - 1, 0) : max(y1, y2) + 2, max(min(x1, x2) - 1, 0) : max(x1, x2) + 2].any()
        )

    def crossed(self, origin: Square, direction: int, shape: int, shape_after: int) -> DoorSet:
        """Of those that start closed, the ones in the way of a step, or across the space that it leads to."""
        there = origin.shifted(*DIRECTIONS[direction])
        side, after = shape % EXTRA_COLUMN, shape_after % EXTRA_COLUMN
        if abs(side - after) == 1 and direction in STRAIGHT_THROUGH:
            origin, direction = (origin, direction) if side < after else (there, (direction + 4) % 8)
            direction = STRAIGHT_THROUGH[direction]
        space = [_centre(each) for each in squares_of(there, shape_after)]
        links = [
            (each, each + complex(*DIRECTIONS[direction])) for each in map(_centre, origin.space(min(side, after)))
        ]
        links += [(each, each + way) for each in space for way in (1, 1j) if each + way in space]
        near = sorted(self.near(there, max(side, after), 2))
        starts, ends = self._lines[self.closed.searchsorted(near)].view(np.complex128).T
        one, other = np.array(links, np.complex128).reshape(-1, 2, 1).swapaxes(0, 1)
        stopped = come_close(one, other, starts, ends).any(axis=0)
        return frozenset(number for number, stops in zip(near, np.ravel(stopped), strict=True) if stops)


class DoorSteps:
    """One kind of creature's steps through doors. Those that open the same doors are one *doorway*."""

    def __init__(self, doors: Doors, has_door: Mask, shapes: NDArray[np.integer]) -> None:
        """`has_door` is [position, direction], and `shapes` is flat."""
        self.at = np.zeros(has_door.shape, np.int16)  # which doorway, counted from 1
        found: dict[DoorSet, int] = {frozenset(): 0}
        for position, direction in np.argwhere(has_door).tolist():
            origin = doors.board.square(position)
            after = shapes[doors.board.number(origin.shifted(*DIRECTIONS[direction]))]
            crossed = doors.crossed(origin, direction, int(shapes[position]), int(after))
            self.at[position, direction] = found.setdefault(crossed, len(found))
        self.doorways = list(found)

    def are_open(self, opened: DoorSet) -> Mask:
        """The steps whose doors have all been opened."""
        return np.array([bool(doors) and doors <= opened for doors in self.doorways])[self.at]
