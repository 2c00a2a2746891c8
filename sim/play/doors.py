"""Which doors a step opens, and the board once they are open. Doors go by their place in `Board.doors`."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask
from sim.board.sight import View
from sim.board.square import DIRECTIONS, Square
from sim.board.walls import come_close
from sim.model.rules import Melee

DoorSet = frozenset[int]
_SQUARES_KEPT = 2_000_000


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

    def crossed(self, origin: Square, direction: int, side: int) -> DoorSet:
        """Of those that start closed, by the step of a creature that is so many squares across."""
        near = sorted(self.near(origin, side, 2))
        starts, ends = self._lines[self.closed.searchsorted(near)].view(np.complex128).T
        centres = np.array([[complex(each.column + 0.5, each.row + 0.5)] for each in origin.space(side)])
        stopped = come_close(centres, centres + complex(*DIRECTIONS[direction]), starts, ends).any(axis=0)
        return frozenset(number for number, stops in zip(near, np.ravel(stopped), strict=True) if stops)


class DoorSteps:
    """One kind of creature's steps through doors. Those that open the same doors are one *doorway*."""

    def __init__(self, doors: Doors, has_door: Mask, sides: NDArray[np.integer]) -> None:
        """`has_door` is [position, direction], and `sides` is flat."""
        self.at = np.zeros(has_door.shape, np.int16)  # which doorway, counted from 1
        found: dict[DoorSet, int] = {frozenset(): 0}
        for position, direction in np.argwhere(has_door).tolist():
            origin = doors.board.square(position)
            side = min(sides[position], sides[doors.board.number(origin.shifted(*DIRECTIONS[direction]))])
            self.at[position, direction] = found.setdefault(doors.crossed(origin, direction, int(side)), len(found))
        self.doorways = list(found)

    def are_open(self, opened: DoorSet) -> Mask:
        """The steps whose doors have all been opened."""
        return np.array([bool(doors) and doors <= opened for doors in self.doorways])[self.at]
