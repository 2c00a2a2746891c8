"""The source of chance that rules are written against.

One table throws dice and another follows every branch, so the animation and the exact odds share one set of rules.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import Die, Roll
from sim.model.check import Check
from sim.model.events import Checked, Event, Outcome


@dataclass(unsafe_hash=True)
class RouteEnds(Exception):
    """Raised by a rule to end the route short."""

    outcome: Outcome
    square: Square | None = None  # where, if not where the mover stood: the square that it fell from
    posture: str | None = None  # if the failure changes it
    ends_turn: bool = True  # false where the mover may do something else at once

    @property
    def is_setback(self) -> bool:
        """Whether the mover is only stopped, and can go on from where it is."""
        return self.outcome in ("stalled", "blocked")


class Table(ABC):
    @abstractmethod
    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        """Roll `die`, or look again at a `held` roll, well enough to tell which of the `cuts` it meets."""

    @abstractmethod
    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Literal["unharmed", "hurt", "downed"]:
        """Roll damage and add it to what the mover has taken. The caller ends the route."""

    @abstractmethod
    def report(self, event: Event) -> None: ...

    @abstractmethod
    def tally(self, name: str, amount: float = 1) -> None:
        """Count towards the figure `expected_<name>`."""

    def test(self, check: Check, held: Roll | None = None, cuts: Iterable[int] = ()) -> Roll:
        """Roll a check and report it. `cuts` are further results that matter, such as failing by 5."""
        roll = self.draw(check.die, check.title, (check.cut, *cuts), held)
        self.report(Checked(check, roll, held is not None))
        return roll

    def pass_or_stall(self, check: Check) -> None:
        if not check.passes(self.test(check)):
            raise RouteEnds("stalled")


@dataclass(frozen=True)
class Beat:
    """One moment of a route at which chance has a say.

    `play(table, memory)` carries it out and returns the new memory. Beats of one turn with the same `slot` share
    that memory, which starts as None and must be hashable; it is how a roll is held. Exact odds track every
    combination of live slots, so two memories that would behave alike should be equal.
    """

    play: Callable[[Table, Any], Any]
    slot: Hashable = None
    check: Check | None = None  # what the player is asked to roll; of a slot's like checks, the hardest is listed
    warning: str = ""  # harm that is risked whatever the player rolls: "Ogre attacks: +8 against AC 17, hits 60%"
    foe: str | None = None  # who is to blame; if nobody, the square is

    @classmethod
    def once(cls, play: Callable[[Table], object], **details: Any) -> "Beat":
        """A beat that remembers nothing."""

        def forgetful(table: Table, _: None) -> None:
            play(table)

        return cls(forgetful, **details)
