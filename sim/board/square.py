"""Squares and their names."""

import re
from typing import NamedTuple

from sim.errors import BadInput

# Column and row offsets, clockwise from east: odd directions are diagonal, and opposites are four apart.
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
EAST, SOUTH_EAST, SOUTH, SOUTH_WEST, WEST, NORTH_WEST, NORTH, NORTH_EAST = range(8)

_NAME = re.compile(r"([A-Z]{1,3})0*([1-9][0-9]{0,4})")


def column_name(column: int) -> str:
    """
    >>> column_name(0), column_name(26)
    ('A', 'AA')
    """
    earlier, letter = divmod(column, 26)
    return (column_name(earlier - 1) if earlier else "") + chr(ord("A") + letter)


class Square(NamedTuple):
    """A square, counted from 0 at the top left. The row comes first, so a square indexes an array.

    >>> Square.parse("c4")
    Square(row=3, column=2)
    """

    row: int
    column: int

    @classmethod
    def parse(cls, name: str) -> "Square":
        match = _NAME.fullmatch(name.strip().upper())
        if not match:
            raise BadInput(f"{name!r} is not a square; write column letters, then the row, as in C4")
        column = 0
        for letter in match[1]:
            column = column * 26 + ord(letter) - ord("A") + 1
        return cls(int(match[2]) - 1, column - 1)

    def __str__(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"

    def shifted(self, columns: int, rows: int) -> "Square":
        return Square(self.row + rows, self.column + columns)

    def direction_to(self, other: "Square") -> int | None:
        """The index in DIRECTIONS of the step to `other`; None unless it is a neighbour."""
        offset = (other.column - self.column, other.row - self.row)
        return DIRECTIONS.index(offset) if offset in DIRECTIONS else None

    def space(self, side: int) -> list["Square"]:
        """The squares of a creature `side` squares across whose top-left square this is."""
        return [self.shifted(columns, rows) for rows in range(side) for columns in range(side)]
