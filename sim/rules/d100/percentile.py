"""The percentile test: its target, its degrees, and a characteristic's bonus."""

from collections import Counter
from typing import Annotated, NamedTuple

from pydantic import Field

from sim.chance.die import D100
from sim.model.check import Check, Part
from sim.model.values import number_in
from sim.wording import counted

STEP = 10  # of difficulty, and the width of a degree

Characteristic = Annotated[int, Field(ge=0, le=200), number_in()]
Training = Annotated[int, Field(ge=0, le=20, multiple_of=STEP), number_in()]
Difficulty = Annotated[int, Field(ge=-30, le=30, multiple_of=STEP), number_in()]  # Very Hard to Easy


def bonus(characteristic: int) -> int:
    return characteristic // 10


class Result(NamedTuple):
    """How a roll went.

    >>> print(Result.of(roll=21, target=42), "|", Result.of(roll=51, target=42))
    success by 2 degrees | failure
    """

    success: bool
    degrees: int

    @classmethod
    def of(cls, roll: int, target: int) -> "Result":
        return cls(roll <= target, abs(target - roll) // STEP)

    def __str__(self) -> str:
        margin = f" by {counted(self.degrees, 'degree')}" if self.degrees else ""
        return ("success" if self.success else "failure") + margin


def results(target: int) -> dict[Result, float]:
    """The chance of each result, the best first."""
    faces = Counter(Result.of(roll, target) for roll in D100.weights)
    return {result: count / D100.sides for result, count in faces.items()}


def check(kind: str, title: str, *parts: Part, failure: str = "", foe: str | None = None) -> Check:
    """A test whose target is the sum of the parts.

    >>> print(check("sure", "keep sure footing", Part(42, "Agility"), Part(-10, "scree")))
    keep sure footing: target 32 (42 Agility - 10 scree), roll 32 or under, 32%
    """
    return Check(kind, title, parts, failure=failure, foe=foe, die=D100, roll_under=True, dc_name="target")
