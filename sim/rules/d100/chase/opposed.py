"""The short form of a chase: one opposed test."""

from itertools import product

from sim.chance.die import D100
from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.percentile import Result, bonus


def opposed_test(chase: Chase, pursuer: int) -> float | None:
    """The chance that the quarry beats this pursuer; None if neither can ever succeed."""
    wins = losses = 0
    for ours, theirs in product(_standings(chase, QUARRY), _standings(chase, pursuer)):
        wins += ours > theirs
        losses += ours < theirs
    # All else is rolled again.
    return wins / (wins + losses) if wins or losses else None


def _standings(chase: Chase, runner: int) -> list[tuple[int, ...]]:
    """For each roll, what is compared: degrees, the bonus, then the lower roll. Failures are all level, and lowest."""
    results = {roll: Result.of(roll, chase.targets[runner]) for roll in D100.weights}
    agility_bonus = bonus(chase.runners[runner].agility)
    return [(degrees, agility_bonus, -roll) if success else () for roll, (success, degrees) in results.items()]
