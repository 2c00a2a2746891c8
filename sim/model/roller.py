"""The source of chance that rules are written against.

One roller throws dice and another follows every branch, so the animation and the exact odds share one set of rules.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal

from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.model.check import Check
from sim.model.events import Checked, Event

Harm = Literal["unharmed", "hurt", "downed"]


class Roller(ABC):
    @abstractmethod
    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        """Roll `die`, or look again at a `held` roll, well enough to tell which of the `cuts` it meets."""

    @abstractmethod
    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Harm:
        """Roll damage and add it to what the mover has taken."""

    @abstractmethod
    def report(self, event: Event) -> None: ...

    @abstractmethod
    def tally(self, name: str, amount: float = 1) -> None:
        """Count towards the figure `expected_<name>`."""

    def test(self, check: Check, held: Roll | None = None, cuts: Iterable[int] = (), foe_rolls: bool = False) -> Roll:
        """Roll a check and report it. `cuts` are further results that matter, such as failing by 5."""
        roll = self.draw(check.die, check.title, (check.cut, *cuts), held)
        self.report(Checked(check, roll, held is not None, foe_rolls))
        return roll
