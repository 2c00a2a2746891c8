"""What a game offers to files, commands and the window. Nothing outside `sim.rules` asks which game it has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from sim.model.check import Check
from sim.model.creatures import Foe, Mover
from sim.model.movement import DiagonalRule
from sim.model.rules import Rules
from sim.model.values import IN_FEET, Record

Feet = Annotated[int, Field(ge=0, le=10_000), IN_FEET]
PART_OF_A_MOVE = "part of a move"  # the time that most checks take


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


class Skill(NamedTuple):
    """The mover's key that a designer would sweep, and its values."""

    key: str
    values: Sequence[int]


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


def pass_stall_or_fall(check: Check, bad_cut: int, stall: str = "stalls", fall: str = "falls") -> dict[str, float]:
    """`Answer.results` for a balance check. `bad_cut` is that of its `Risk`."""
    passes, stays_up = check.chance_at(check.cut), check.chance_at(bad_cut)
    return {"moves": passes, stall: stays_up - passes, fall: 1 - stays_up}


class Question(Record):
    """A kind of check that the `check` command can be asked. Its fields are the command's options."""

    def answer(self, options: Any) -> Answer:
        """`options` is the ruleset's own table."""
        raise NotImplementedError


def by_name(*questions: type[Question]) -> dict[str, type[Question]]:
    """`Ruleset.questions`: `check tumble` asks the class `Tumble`."""
    return {question.__name__.lower(): question for question in questions}


@dataclass(frozen=True, eq=False)
class Ruleset:
    name: str
    mover: type[Mover]
    foe: type[Foe]
    options_key: str  # the name of its own table in a scenario, such as "house"
    options: type[Record]
    rules: type[Rules]
    unit: Unit
    skill: Skill
    boosts: Sequence[Boost] = ()
    questions: Mapping[str, type[Question]] = field(default_factory=dict)
    diagonals: DiagonalRule = "5-10-5"  # unless a scenario says
    dc_step: int = 1  # added to a DC, it makes the check about 5% harder

    def __repr__(self) -> str:
        return f"Ruleset({self.name!r})"
