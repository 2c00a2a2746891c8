"""The interface that a ruleset fills. Nothing outside `sim.rules` asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.board.board import Mask
from sim.board.square import Square
from sim.model.check import Check
from sim.model.creatures import Foe, Mover
from sim.model.events import Gait
from sim.model.movement import DIAGONALS
from sim.model.route import Step, Turn
from sim.model.scenario import Scenario
from sim.model.table import Beat
from sim.model.values import Record

if TYPE_CHECKING:
    from sim.model.layout import Layout
    from sim.model.tactics import Tactics, Taste


class Unit(NamedTuple):
    name: str  # the figure's name in JSON
    short: str
    per_square: int


FEET = Unit("feet", "ft", 5)
METRES = Unit("metres", "m", 1)


class Boost(NamedTuple):
    """Something that a player might get, such as "+2 AC", and the mover's keys with it."""

    name: str
    changes: Callable[[Any], Mapping[str, Any]]


@dataclass(frozen=True)
class Answer:
    """One check, away from any map."""

    check: Check
    results: Mapping[str, float]  # the chance of each thing that can happen
    time: str
    notes: tuple[str, ...] = ()  # take 10, take 20, trying again

    @classmethod
    def either(cls, check: Check, passed: str, failed: str, time: str, notes: tuple[str, ...] = ()) -> "Answer":
        """For a check that goes one of two ways."""
        return cls(check, {passed: float(check.odds), failed: float(1 - check.odds)}, time, notes)


class Question(Record):
    """A kind of check that the `check` command can be asked. Its fields are the command's options."""

    def answer(self, options: Any) -> Answer:
        """`options` is the ruleset's own table."""
        raise NotImplementedError


@dataclass(frozen=True)
class Ruleset:
    name: str
    mover: type[Mover]
    foe: type[Foe]
    options_key: str  # the name of its own table in a scenario, such as "house"
    options: type[Record]
    encounter: Callable[[Scenario, Any], "Encounter"]  # from a scenario and one of its movers
    unit: Unit
    skill_values: Sequence[int]  # the values of `acrobatics` that a designer would sweep
    boosts: Sequence[Boost] = ()
    questions: Mapping[str, type[Question]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Ruleset({self.name!r})"


class Stance(NamedTuple):
    """All that carries from one turn into the next, damage aside."""

    square: Square
    posture: str = "standing"


class Move(ABC):
    """One turn, taken a step at a time. It checks each step and says what it risks, but rolls nothing.

    So a step's cost and DCs cannot depend on the dice; what does depend on them lives in its beats' slots.
    Each method raises IllegalRoute where the rules forbid it.
    """

    def __init__(self, stance: Stance, words: tuple[str, ...], last: bool) -> None:
        self.square, self.posture = stance
        self.words = words
        self.last = last
        self.spent = 0  # the running total of movement, before `Diagonals.paid`
        self.rounds = 1
        self.gaits: tuple[Gait, ...] = ()  # of the latest step

    def open(self) -> list[Beat]:
        """What comes before the first step."""
        return []

    @abstractmethod
    def step(self, step: Step) -> list[Beat]:
        """Move to the step's square, a neighbour on the map, and give what it takes to get there."""

    @abstractmethod
    def stop(self) -> None:
        """Check that the turn may end here, a square that is free."""


Memory = Mapping[Hashable, Any]  # what each slot of the current turn holds


class Encounter(ABC):
    """A ruleset applied to one mover of one scenario."""

    words: tuple[str, ...]  # that may open a turn
    marks: tuple[str, ...]  # that a step may have
    tallies: tuple[str, ...] = ("opportunity_attacks",)

    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        self.scenario = scenario
        self.board = scenario.board
        self.mover = mover
        self.diagonals = DIAGONALS[scenario.diagonals]
        self.start = Stance(mover.at, mover.posture)

    @cached_property
    def layout(self) -> "Layout":
        """Where the mover fits, who threatens it there, and where its goal is."""
        from sim.model.layout import Layout  # loads Numba, which reading a file does not need

        return Layout(self.scenario, self.mover)

    @abstractmethod
    def begin(self, stance: Stance, turn: Turn, last: bool) -> Move:
        """Start a turn whose steps are all known."""

    def readings(self, stance: Stance, turn: Turn) -> list[Callable[[], Move]]:
        """Each way to start a turn of which only these first steps are known, the likeliest first."""
        return [partial(self.begin, stance, turn, last) for last in self.lasts]

    @property
    def lasts(self) -> tuple[bool, ...]:
        """The values of `last` that make a difference: only a goal with a foe in it changes the last turn."""
        return (False, True) if self.mover.goal.foe else (False,)

    @abstractmethod
    def attacks(self, move: Any, stance: Stance) -> list[Beat]:
        """What foes do to a mover that ends a `Move` so: where it got to, or where it was stopped short.

        The move says only what the turn did to the mover's defence, so it may be from before the foes moved.
        """

    @abstractmethod
    def tactics(self, taste: "Taste") -> "Tactics":
        """The same rules as tables for the search."""

    @abstractmethod
    def checks_set_by(self, foe: Any) -> list[Check]:
        """What it takes to get past or through this foe alone, on open floor."""

    @cached_property
    def stops(self) -> Mask:
        """The positions where a turn may end."""
        return self.layout.free

    def hindrance(self) -> str:
        """What about the mover rules some routes out, to explain an unreachable goal."""
        return ""
