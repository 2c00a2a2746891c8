"""Where a creature is drawn: in the middle of the squares that it takes up, which are fewer where it squeezes."""

from math import floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import Vector2

from sim.board.shapes import columns_of, rows_of
from sim.board.square import Square
from sim.draw.tokens import Token
from sim.draw.view import View


class Spaces(NamedTuple):
    side: int = 1
    shapes: NDArray[np.integer] | None = None  # by its top-left square; without them it never squeezes

    def extent(self, square: Square) -> Vector2:
        """In squares, across and down."""
        shapes, shape = self.shapes, self.side
        if shapes is not None and 0 <= square.row < shapes.shape[0] and 0 <= square.column < shapes.shape[1]:
            shape = int(shapes[square]) or shape
        return Vector2(columns_of(shape), rows_of(shape))

    def middle(self, square: Square) -> Vector2:
        return Vector2(square.column, square.row) + self.extent(square) / 2

    def centre(self, view: View, square: Square) -> Vector2:
        return view.point(*self.middle(square))

    def fitted(self, token: Token) -> Token:
        """Narrowed to its space. Between squares it is a blend of theirs."""
        if self.side == 1:
            return token
        extent = Vector2()
        for square in Square(floor(token.y), floor(token.x)).space(2):
            extent += self.extent(square) * (1 - abs(token.x - square.column)) * (1 - abs(token.y - square.row))
        x, y = Vector2(token.x, token.y) + (extent - Vector2(self.side)) / 2
        return token._replace(x=x, y=y, scale=token.scale * min(extent) / self.side)
