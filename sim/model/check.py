"""A roll that the player is asked to make, with all that is needed to explain it."""

from fractions import Fraction
from typing import NamedTuple

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import D20, Die, Roll, SumOfDice
from sim.chance.percent import percent


class Part(NamedTuple):
    """One term of a DC, such as 3 for "BAB"."""

    amount: int
    reason: str = ""


def total(parts: tuple[Part, ...]) -> int:
    return sum([part.amount for part in parts])


class Check(NamedTuple):
    """Passed if the die plus `bonus` meets the DC, or with `roll_under` if the die is at most the DC.

    >>> print(Check("tumble", "tumble past Ogre", (Part(10), Part(3, "BAB"), Part(4, "scree")), bonus=9))
    tumble past Ogre: DC 17 (10 + 3 BAB + 4 scree), roll 8+, 65%
    """

    kind: str
    title: str
    parts: tuple[Part, ...]
    bonus: int = 0
    failure: str = ""  # what failing costs
    foe: str | None = None
    die: Die = D20
    roll_under: bool = False
    dc_name: str = "DC"
    naturals: bool = False  # on a d20, a 1 always fails and a 20 always passes
    lowest: int | None = None  # the worst roll that passes, if the DC alone does not say
    degrees: tuple[str, ...] = ()  # what each roll from 1 up is called, in a game with degrees of success
    opposed: Dice | None = None  # in a contest: what the other side has yet to throw, and add to the DC
    turn: int = 0  # these three are set when the check takes its place in a route
    square: Square | None = None
    rolled_at: Square | None = None  # if earlier than `square`, for an easier check whose roll is held

    @property
    def dc(self) -> int:
        return total(self.parts)

    @property
    def needs(self) -> int:
        """The worst roll that passes."""
        if self.lowest is not None:
            return self.lowest
        return min(max(self.dc - self.bonus, 2), 20) if self.naturals else self.dc - self.bonus

    @property
    def cut(self) -> int:
        """The lower of the two runs of rolls, passing and failing, ends just below this."""
        return self.needs + self.roll_under

    def is_harder_than(self, other: "Check") -> bool:
        return self.dc < other.dc if self.roll_under else self.dc > other.dc

    def passes(self, roll: Roll) -> bool:
        return (roll.low >= self.cut) != self.roll_under

    @property
    def odds(self) -> Fraction:
        if self.opposed:
            rival = SumOfDice(sum(self.opposed.sides), self.opposed.sides)
            thrown = (
                (Part(self.dc + self.opposed.total(shown)), rival.chance(shown, shown)) for shown in rival.weights
            )
            return sum((chance * self._replace(parts=(dc,), opposed=None).odds for dc, chance in thrown), Fraction())
        high_roll = self.die.chance(self.cut, self.die.anything.high)
        return 1 - high_roll if self.roll_under else high_roll

    def chance_at(self, cut: int) -> float:
        """The chance of a roll on the passing side of some other cut."""
        return self.die.below(cut) if self.roll_under else self.die.at_least(cut)

    @property
    def target(self) -> str:
        """What it has to meet, in a word or two."""
        return "contest" if self.opposed else f"{self.dc_name} {self.dc}"

    @property
    def working(self) -> str:
        """How the DC adds up."""
        first, *rest = self.parts
        terms = [f"{first.amount} {first.reason}"]
        terms += [f"{'-' if amount < 0 else '+'} {abs(amount)} {reason}" for amount, reason in rest if amount]
        return " ".join(term.strip() for term in terms)

    @property
    def ask(self) -> str:
        """What to roll."""
        if self.odds in (0, 1):
            return "cannot fail" if self.odds else "cannot pass"
        if self.opposed:
            verb, to_beat = ("beat", self.dc - 1) if self.dc else ("meet", 0)
            return f"{Dice((self.die.sides,), self.bonus)} has to {verb} {self.opposed + Dice(bonus=to_beat)}"
        return f"{self.die.verb} {self.needs}{' or under' if self.roll_under else '+'}"

    def __str__(self) -> str:
        working = "" if self.opposed or self.working == str(self.dc) else f" ({self.working})"
        return f"{self.title}: {self.target}{working}, {self.ask}, {percent(float(self.odds))}"
