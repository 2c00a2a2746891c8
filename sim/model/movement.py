"""What steps cost, under each way of counting diagonals."""

import math
from dataclasses import dataclass
from typing import Literal

Pace = Literal["move", "double", "run"]
DiagonalRule = Literal["5-10-5", "10-5-10", "5", "10", "exact"]

SQUARE = 1 << 32  # movement is counted in whole units, this many to a square: fine enough for √2
HALF = SQUARE // 2


@dataclass(frozen=True)
class Diagonals:
    """A way of counting. Alternating rules charge a square and a half, and round the turn's running total.

    >>> rule = DIAGONALS["5-10-5"]
    >>> [rule.paid(steps * rule.cost(1, diagonal=True)) // SQUARE for steps in (1, 2, 3)]
    [1, 3, 4]
    """

    length: float  # of a diagonal, in squares
    grain: int = 1  # the running total is rounded down to a multiple of this...
    bias: int = 0  # ...after this is added

    def cost(self, factor: int, diagonal: bool) -> int:
        if not diagonal:
            return factor * SQUARE
        units = round(factor * self.length * SQUARE)
        return units if factor == 1 else units // self.grain * self.grain

    def paid(self, spent: int) -> int:
        return (spent + self.bias) // self.grain * self.grain

    def allowance(self, budget: int) -> int:
        """The highest running total that `budget` pays for."""
        return budget // self.grain * self.grain + self.grain - 1 - self.bias


DIAGONALS: dict[DiagonalRule, Diagonals] = {
    "5-10-5": Diagonals(1.5, SQUARE),
    "10-5-10": Diagonals(1.5, SQUARE, HALF),
    "5": Diagonals(1),
    "10": Diagonals(2),
    "exact": Diagonals(math.sqrt(2)),
}


def units_of_feet(feet: int) -> int:
    return feet * SQUARE // 5
