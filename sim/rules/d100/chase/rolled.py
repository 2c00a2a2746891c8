"""One chase, played with dice."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sim.chance.die import D100
from sim.rules.d100.chase.obstacles import Choices, CrowdChoices
from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.chase.scoring import (
    INITIATIVE_DIE,
    OUT,
    after,
    changes,
    ending,
    initiative_order,
    starting_points,
    target_of,
)


class Sprint(NamedTuple):
    """One runner's test."""

    round: int
    runner: int
    throws: bool
    target: int
    roll: int
    change: int
    points: int  # after it


@dataclass(frozen=True)
class Played:
    initiative: tuple[int, ...]  # each runner's d10; none if the order was given
    order: tuple[int, ...]
    sprints: list[Sprint]
    escaped: bool

    @property
    def rounds(self) -> int:
        return self.sprints[-1].round


def play(chase: Chase, choices: Choices | CrowdChoices, random: Random) -> Played:
    initiative = () if chase.order else tuple(random.randint(1, INITIATIVE_DIE.sides) for _ in chase.runners)
    order = chase.order or initiative_order(chase.runners, initiative)
    points, left, obstacle = starting_points(order), chase.course.obstacles, False
    sprints: list[Sprint] = []
    round_number = 0
    while True:
        round_number += 1
        for runner in order:
            if points[runner] == OUT:
                continue
            throws = False
            if runner == QUARRY:
                throws = obstacle = left > 0 and choices.should_throw(points, left)
                left -= throws
            target, roll = target_of(chase, runner, obstacle), random.randint(1, D100.sides)
            change = random.choice(changes(target, roll, throws))
            points[runner] = after(points[runner], change)
            sprints.append(Sprint(round_number, runner, throws, target, roll, change, points[runner]))
            escaped, caught = ending(points[QUARRY], max(points[1:]))
            if escaped or caught:
                return Played(initiative, order, sprints, escaped)
