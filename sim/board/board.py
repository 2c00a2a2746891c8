"""A battle map."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from sim.board.ground import MARKS, Ground
from sim.board.square import DIRECTIONS, Square
from sim.board.walls import Door, Line, Wall, blocked_steps

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Artwork:
    """A picture to draw under the grid."""

    picture: bytes  # the contents of an image file
    box: tuple[float, float, float, float]  # left, top, width and height, in squares


@dataclass(frozen=True, eq=False)
class Board:
    """A map that never changes: `kinds[row, column]` picks each square's ground from `grounds`.

    >>> Board.parse("..#").can_enter(Square.parse("C1"))
    False
    """

    kinds: NDArray[np.intp]
    grounds: tuple[Ground, ...]
    walls: tuple[Wall, ...] = ()
    doors: tuple[Door, ...] = ()
    artwork: Artwork | None = None

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Ground]]) -> "Board":
        numbers: dict[Ground, int] = {}
        kinds = [[numbers.setdefault(ground, len(numbers)) for ground in row] for row in rows]
        return cls(np.array(kinds, np.intp), tuple(numbers))

    @classmethod
    def parse(cls, grid: str, legend: Mapping[str, Ground] = MARKS) -> "Board":
        """A board from a grid that is known to be clean; `sim.files` reads those that people type."""
        return cls.from_rows([[legend[mark] for mark in row] for row in grid.split()])

    @property
    def height(self) -> int:
        return int(self.kinds.shape[0])

    @property
    def width(self) -> int:
        return int(self.kinds.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def last_square(self) -> Square:
        return Square(self.height - 1, self.width - 1)

    def __contains__(self, square: Square) -> bool:
        return 0 <= square.row < self.height and 0 <= square.column < self.width

    def __getitem__(self, square: Square) -> Ground:
        return self.grounds[int(self.kinds[square])]

    def can_enter(self, square: Square) -> bool:
        return square in self and self[square].can_enter

    def number(self, square: Square) -> int:
        """The square's place in a flattened array."""
        return square.row * self.width + square.column

    def square(self, number: SupportsIndex) -> Square:
        return Square(*divmod(int(number), self.width))

    def table(self, feature: Callable[[Ground], Any]) -> NDArray[Any]:
        """A feature of every square's ground, as [row, column]."""
        return np.array([feature(ground) for ground in self.grounds])[self.kinds]

    def with_ground(self, squares: Iterable[Square], ground: Ground) -> "Board":
        grounds = self.grounds if ground in self.grounds else (*self.grounds, ground)
        kinds = self.kinds.copy()
        kinds[tuple(np.array(list(squares), np.intp).reshape(-1, 2).T)] = grounds.index(ground)
        return replace(self, kinds=kinds, grounds=grounds)

    @cached_property
    def solid(self) -> Mask:
        """The squares that are walls."""
        return self.table(lambda ground: ground.is_wall)

    @cached_property
    def hides_hazards(self) -> bool:
        return any(ground.hidden and ground.is_hazard for ground in self.grounds)

    @cached_property
    def enterable(self) -> Mask:
        return self.table(lambda ground: ground.can_enter)

    def lines(self, wanted: Callable[[Wall], bool]) -> list[Line]:
        """The lines of the thin walls and closed doors that are wanted."""
        closed = (door for door in self.doors if not door.open)
        return [wall.line for wall in (*self.walls, *closed) if wanted(wall)]

    def steps_past(self, lines: Sequence[Line]) -> Mask:
        """The steps that stay on the map, cut no wall's corner and cross no line, as [row, column, direction].

        What the square entered is made of is left to the caller.
        """
        return self._steps_round_corners & ~blocked_steps(lines, self.shape) if lines else self._steps_round_corners

    @cached_property
    def steps(self) -> Mask:
        """`steps_past` all that stops movement."""
        return self.steps_past(self.lines(lambda wall: wall.stops_movement))

    @cached_property
    def _steps_round_corners(self) -> Mask:
        steps = neighbours(np.ones(self.shape, np.bool_))
        beside = neighbours(self.solid)[..., ::2]
        steps[..., 1::2] &= ~(beside | beside[..., [1, 2, 3, 0]])
        return steps


def neighbours(values: NDArray[Any]) -> NDArray[Any]:
    """What each square's neighbours hold, as [row, column, direction]; zero off the map."""
    height, width = values.shape
    padded = np.zeros((height + 2, width + 2), values.dtype)
    padded[1:-1, 1:-1] = values
    around = np.empty((height, width, len(DIRECTIONS)), values.dtype)
    for direction, (across, down) in enumerate(DIRECTIONS):
        around[..., direction] = padded[1 + down : 1 + down + height, 1 + across : 1 + across + width]
    return around
