"""Who is in a chase, and over what ground."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from pydantic import Field

from sim.model.values import Name, Record, number_in
from sim.rules.d100.percentile import Characteristic, Difficulty, Training, bonus

MOST_OBSTACLES = 100
MOST_PURSUERS = 12
QUARRY = 0  # its number among the runners


class Runner(Record):
    name: Name
    agility: Characteristic
    acrobatics: Training | None = Field(None, description="0, 10 or 20; left out, the skill cannot be tested")

    @property
    def metres_a_round(self) -> int:
        return 6 * bonus(self.agility)


class Course(Record):
    """The [chase] table."""

    difficulty: Difficulty = 0
    congested: bool = Field(False, description="lets Acrobatics replace Agility")
    obstacles: Annotated[int, Field(ge=0, le=MOST_OBSTACLES), number_in()] = 0
    order: tuple[Name, ...] | None = Field(None, description="every runner's name; initiative is rolled if left out")


@dataclass(frozen=True)
class Chase:
    course: Course
    runners: tuple[Runner, ...]  # the quarry, then the pursuers
    name: str = ""
    title: str = ""
    description: str = ""

    @property
    def quarry(self) -> Runner:
        return self.runners[QUARRY]

    @property
    def pursuers(self) -> tuple[Runner, ...]:
        return self.runners[1:]

    @cached_property
    def targets(self) -> tuple[int, ...]:
        """What each runner has to roll, or under."""
        course = self.course
        return tuple(
            each.agility + (each.acrobatics or 0) * course.congested + course.difficulty for each in self.runners
        )

    @cached_property
    def order(self) -> tuple[int, ...] | None:
        """The runners' numbers as they act; None if they roll for it."""
        numbers = {runner.name.casefold(): number for number, runner in enumerate(self.runners)}
        return None if self.course.order is None else tuple(numbers[name.casefold()] for name in self.course.order)
