"""Where a map lies on a surface."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from sim.board.square import Square


class View(NamedTuple):
    """The map's top-left corner and the side of a square, in pixels.

    >>> str(View(10, 10, 20).square_at((55, 15)))
    'C1'
    """

    left: int
    top: int
    cell: int

    def point(self, x: float, y: float) -> Vector2:
        """The pixel of a point given in squares."""
        return Vector2(self.left + x * self.cell, self.top + y * self.cell)

    def centre(self, square: Square) -> Vector2:
        return self.point(square.column + 0.5, square.row + 0.5)

    def rect(self, square: Square) -> Rect:
        return Rect(self.point(square.column, square.row), (self.cell, self.cell))

    def bounds(self, shape: tuple[int, int]) -> Rect:
        return Rect(self.left, self.top, shape[1] * self.cell, shape[0] * self.cell)

    def in_squares(self, pixel: tuple[float, float]) -> tuple[float, float]:
        return (pixel[0] - self.left) / self.cell, (pixel[1] - self.top) / self.cell

    def square_at(self, pixel: tuple[int, int]) -> Square:
        return Square((pixel[1] - self.top) // self.cell, (pixel[0] - self.left) // self.cell)

    def stamp(self, surface: Surface, keys: NDArray[Any], sprite: Callable[[int], Surface]) -> None:
        """Draw `sprite(key)` on each square in sight whose key is not negative."""
        clip = surface.get_clip()
        top, left = (max(0, each) for each in self.square_at(clip.topleft))
        bottom, right = (max(0, each + 1) for each in self.square_at(clip.bottomright))
        seen = keys[top:bottom, left:right]
        rows, columns = np.nonzero(seen >= 0)
        wanted = seen[rows, columns].tolist()
        sprites = {key: sprite(key) for key in set(wanted)}
        xs, ys = self.left + (columns + left) * self.cell, self.top + (rows + top) * self.cell
        surface.fblits(zip(map(sprites.__getitem__, wanted), zip(xs.tolist(), ys.tolist(), strict=True), strict=True))


# The bit of each neighbour in `bits`, in the order of DIRECTIONS.
EAST, SOUTH, WEST, NORTH = (1 << each for each in range(0, 8, 2))
SIDES = {NORTH: ((0, 0), (1, 0)), EAST: ((1, 0), (1, 1)), SOUTH: ((0, 1), (1, 1)), WEST: ((0, 0), (0, 1))}


def bits(around: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Pack [row, column, direction] into a number for each square."""
    return np.packbits(around, axis=-1, bitorder="little")[..., 0].astype(np.int64)
