"""The squares that a creature takes up, as one number that compiled code can carry.

A space's *shape* is its side, plus EXTRA_COLUMN or EXTRA_ROW if it is a square longer than it is wide.
"""

from sim.board.square import Square

EXTRA_COLUMN, EXTRA_ROW = 16, 32


def squeezed_side(side: int) -> int:
    """The narrowest gap that a creature gets through."""
    return (side + 1) // 2


def keeps_length(side: int) -> bool:
    """Whether it is as long as ever when squeezed. One that loses more than a square of width takes up a square."""
    return side - squeezed_side(side) == 1


def columns_of(shape: int) -> int:
    return shape % EXTRA_COLUMN + (shape & EXTRA_COLUMN > 0)


def rows_of(shape: int) -> int:
    return shape % EXTRA_COLUMN + (shape & EXTRA_ROW > 0)


def squares_of(corner: Square, shape: int) -> list[Square]:
    """From the top-left one.

    >>> [str(square) for square in squares_of(Square.parse("B2"), 1 + EXTRA_ROW)]
    ['B2', 'B3']
    """
    return [corner.shifted(column, row) for row in range(rows_of(shape)) for column in range(columns_of(shape))]
