"""Damage dice, such as 2d8+7."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.errors import BadInput

MOST_DICE = 100
HIGHEST_TOTAL = 1000

_TERM = r"(?:([0-9]{0,6})d([0-9]{1,6})|([0-9]{1,6}))"
_SUM = re.compile(rf"[+-]?{_TERM}(?:[+-]{_TERM})*")


@dataclass(frozen=True)
class Dice:
    """A sum of dice and a number.

    >>> str(Dice.parse("1D8 + 3")), str(Dice.parse("d6+2d6-1") * 2)
    ('1d8+3', '6d6-2')
    """

    sides: tuple[int, ...] = ()  # of each die
    bonus: int = 0
    is_half: bool = False  # rounded down
    is_doubled: bool = False

    @classmethod
    def parse(cls, text: str) -> "Dice":
        tidy = re.sub(r"(?<=[^0-9\s])\s+|\s(?=[^0-9])", "", text.strip().lower().replace("−", "-").replace("–", "-"))
        if not _SUM.fullmatch(tidy):
            raise BadInput(f"{text!r} is not dice; write them as in 2d6+4, 1d8+1d4 or 5")
        sides: list[int] = []
        bonus = 0
        for sign, count, faces, number in re.findall(rf"([+-]?){_TERM}", tidy):
            if number:
                bonus += int(sign + number)
            elif sign == "-" or int(faces) == 0 or int(count or 1) == 0:
                raise BadInput(f"{text!r} is not dice: a term needs a die or more, of a side or more, and is added")
            else:
                sides += [int(faces)] * int(count or 1)
            if len(sides) > MOST_DICE or sum(sides) + abs(bonus) > HIGHEST_TOTAL:
                raise BadInput(f"{text!r} is past the limit of {MOST_DICE} dice and a total of {HIGHEST_TOTAL}")
        return cls(tuple(sides), bonus)

    def __str__(self) -> str:
        dice = "+".join(f"{self.sides.count(sides)}d{sides}" for sides in dict.fromkeys(self.sides))
        whole = f"{dice}{self.bonus:+}" if dice and self.bonus else dice or str(self.bonus)
        return "half of " * self.is_half + "twice " * self.is_doubled + whole

    def __add__(self, other: "Dice") -> "Dice":
        return Dice(self.sides + other.sides, self.bonus + other.bonus)

    @property
    def halved(self) -> "Dice":
        return replace(self, is_half=True)

    @property
    def doubled(self) -> "Dice":
        return replace(self, is_doubled=True)

    def total(self, shown: Any) -> Any:
        """For what the dice show together, or for an array of that."""
        return (shown + self.bonus) * (1 + self.is_doubled) >> self.is_half

    def __mul__(self, times: int) -> "Dice":
        return Dice(self.sides * times, self.bonus * times)

    def __sub__(self, amount: int) -> "Dice":
        return Dice(self.sides, self.bonus - amount)

    @property
    def mean(self) -> float:
        return (sum(self.sides) + len(self.sides)) / 2 + self.bonus

    def roll(self, random: Random) -> int:
        """What the dice show together, without the bonus."""
        return sum(random.randint(1, sides) for sides in self.sides)

    def distribution(self, at_least: int = 0) -> NDArray[np.float64]:
        """The chance of each total from 0 up, a total under `at_least` counting as that.

        >>> Dice.parse("1d4-1").distribution(at_least=1).tolist()
        [0.0, 0.5, 0.25, 0.25]
        """
        return _distribution(self, at_least)


@lru_cache(maxsize=1024)
def _distribution(dice: Dice, at_least: int) -> NDArray[np.float64]:
    chances = np.ones(1)
    for sides in dice.sides:
        chances = np.convolve(chances, np.full(sides, 1 / sides))
    totals = dice.total(np.arange(len(chances)) + len(dice.sides))
    distribution = np.bincount(np.maximum(totals, at_least), chances).astype(np.float64)
    distribution.flags.writeable = False
    return distribution
