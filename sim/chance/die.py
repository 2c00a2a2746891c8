"""What a check is rolled on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from random import Random
from typing import ClassVar, Literal, NamedTuple

from sim.chance.dice import Dice
from sim.errors import BadInput

_NAMED_FACES = {"00": 100, "A": 1, "J": 11, "Q": 12, "K": 13}


class Roll(NamedTuple):
    """What is known of a roll: it lies between `low` and `high`.

    A real roll has one value. Exact odds split a roll only where the rules tell values apart, so rules that read
    `low` are right for both.
    """

    low: int
    high: int
    shown: tuple[int, ...] = ()  # all that lay on the table, such as each card of a flip


@dataclass(frozen=True)
class Die:
    """A fair die.

    >>> D20.chance(8, 20)
    Fraction(13, 20)
    """

    sides: int
    look: ClassVar[Literal["die", "cards"]] = "die"
    verb: ClassVar[str] = "roll"

    def __str__(self) -> str:
        return f"d{self.sides}"

    @cached_property
    def weights(self) -> dict[int, int]:
        """In how many ways each result comes up, lowest result first."""
        return dict.fromkeys(range(1, self.sides + 1), 1)

    @cached_property
    def anything(self) -> Roll:
        return Roll(min(self.weights), max(self.weights))

    def draw(self, random: Random) -> Roll:
        value = random.randint(1, self.sides)
        return Roll(value, value, (value,))

    def ways(self, low: int, high: int) -> int:
        ways = self._ways_below
        first, beyond = (min(max(end, 0), len(ways) - 1) for end in (low, high + 1))
        return max(ways[beyond] - ways[first], 0)

    def chance(self, low: int, high: int) -> Fraction:
        return Fraction(self.ways(low, high), sum(self.weights.values()))

    @cached_property
    def _ways_below(self) -> list[int]:
        return list(accumulate((self.weights.get(value, 0) for value in range(self.anything.high + 1)), initial=0))

    def below(self, cut: int) -> float:
        ways = self._ways_below
        return ways[min(max(cut, 0), len(ways) - 1)] / ways[-1]

    def at_least(self, cut: int) -> float:
        ways = self._ways_below
        return (ways[-1] - ways[min(max(cut, 0), len(ways) - 1)]) / ways[-1]

    def split(self, roll: Roll, cuts: Iterable[int]) -> list[tuple[Roll, float]]:
        """Part `roll` just below each cut, giving the pieces that can come up and the chance of each."""
        edges = [roll.low, *sorted({cut for cut in cuts if roll.low < cut <= roll.high}), roll.high + 1]
        if len(edges) == 2:
            return [(roll, 1.0)]
        pieces = [(Roll(low, above - 1), self.ways(low, above - 1)) for low, above in pairwise(edges)]
        total = sum(ways for _, ways in pieces)
        return [(piece, ways / total) for piece, ways in pieces if ways]


@dataclass(frozen=True)
class SumOfDice(Die):
    """Several dice, thrown as one. `sides` is the most that they can show."""

    each: tuple[int, ...]

    def __str__(self) -> str:
        return str(Dice(self.each))

    @cached_property
    def weights(self) -> dict[int, int]:
        ways = Counter({0: 1})
        for sides in self.each:
            ways = sum(
                (Counter({total + face: ways[total] for total in ways}) for face in range(1, sides + 1)), Counter()
            )
        return dict(sorted(ways.items()))

    def draw(self, random: Random) -> Roll:
        value = Dice(self.each).roll(random)
        return Roll(value, value, (value,))


@dataclass(frozen=True)
class OneOfTwo(Die):
    """Two dice, of which one is kept.

    >>> OneOfTwo(20, keeps_higher=True).chance(11, 20)
    Fraction(3, 4)
    """

    keeps_higher: bool

    def __str__(self) -> str:
        return f"the {'higher' if self.keeps_higher else 'lower'} of two d{self.sides}"

    @cached_property
    def weights(self) -> dict[int, int]:
        faces = range(1, self.sides + 1)
        return {face: 2 * (face if self.keeps_higher else self.sides + 1 - face) - 1 for face in faces}

    def draw(self, random: Random) -> Roll:
        shown = random.randint(1, self.sides), random.randint(1, self.sides)
        value = max(shown) if self.keeps_higher else min(shown)
        return Roll(value, value, shown)


def read_roll(text: str) -> int:
    """What a die or a card shows, as people type it.

    >>> [read_roll(text) for text in ("17", "07", "00", "q")]
    [17, 7, 100, 12]
    """
    text = text.strip()
    if text.upper() in _NAMED_FACES:
        return _NAMED_FACES[text.upper()]
    if not (text.isdecimal() and len(text) < 7):
        raise BadInput(f"{text!r} is not a number that a die shows")
    return int(text)


D20 = Die(20)
D100 = Die(100)
