"""The rules of a pursuit. The solver and the roller both read them from here."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from sim.chance.die import Die
from sim.rules.d100.chase.runners import QUARRY, Chase, Runner
from sim.rules.d100.percentile import STEP, Result, bonus

OUT, WON = -1, 10  # points go no lower and no higher
HEAD_START = 1
OBSTACLE_PENALTY = -STEP
INITIATIVE_DIE = Die(10)


@cache
def changes(target: int, roll: int, throws: bool = False) -> tuple[int, ...]:
    """What a test does to a runner's points. Several values are the faces of a further die.

    >>> changes(45, 21), changes(45, 21, throws=True), changes(45, 64), changes(45, 65), changes(45, 85)
    ((3,), (2,), (-1,), (-2,), (-1, -2, -3, -4, -5))
    """
    success, degrees = Result.of(roll, target)
    if success:
        return (1 + degrees - throws,)
    if degrees >= 4:
        return (-1, -2, -3, -4, -5)
    return (-2,) if degrees >= 2 else (-1,)


def target_of(chase: Chase, runner: int, obstacle: bool) -> int:
    """`obstacle` is whether the quarry threw one on its latest turn."""
    return chase.targets[runner] + OBSTACLE_PENALTY * (obstacle and runner != QUARRY)


def after(points: int, change: int) -> int:
    return min(max(points + change, OUT), WON)


def ending(quarry: Any, leader: Any) -> tuple[Any, Any]:
    """Whether the quarry has escaped, and whether it is caught, from its points and the best pursuer's, or arrays."""
    return (quarry == WON) | (leader == OUT), (quarry == OUT) | (leader == WON)


def initiative_order(runners: Sequence[Runner], rolls: Sequence[int]) -> tuple[int, ...]:
    """The runners' numbers as they act. Ties go to the higher Agility, then to the one listed first."""
    ranks = [(-roll - bonus(runner.agility), -runner.agility) for runner, roll in zip(runners, rolls, strict=True)]
    return tuple(sorted(range(len(runners)), key=ranks.__getitem__))


def starting_points(order: Sequence[int]) -> list[int]:
    return [HEAD_START * (runner == order[0]) for runner in range(len(order))]
