"""Every score that a chase can stand at, as one array, and what a test does to all of them at once.

An array's last axes are the runners, the quarry first; along each, index 0 is `OUT` and the last is `WON`.
"""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sim.chance.die import D100
from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.chase.scoring import OUT, WON, after, changes, ending, target_of

Chances = NDArray[np.float64]
POINTS = range(OUT, WON + 1)
SETTLED = 1e-14  # a few times the rounding of a float


def index(points: Iterable[int]) -> tuple[int, ...]:
    return tuple(each - OUT for each in points)


@cache
def _test(target: int, throws: bool) -> Chances:
    """The chance that one test takes a runner from some points to others, as [from, to]."""
    table = np.zeros((len(POINTS), len(POINTS)))
    table[0, 0] = 1  # a pursuer that is out stays out, and one that has won ends the chase
    for roll in D100.weights:
        faces = changes(target, roll, throws)
        for points in range(WON):
            for change in faces:
                table[index((points, after(points, change)))] += 1 / (D100.sides * len(faces))
    return table


class Scores:
    def __init__(self, chase: Chase) -> None:
        self.chase = chase
        self.pursuers = range(1, len(chase.runners))
        self.shape = (len(POINTS),) * len(chase.runners)
        points = np.indices(self.shape) + OUT
        self.leader = points[1:, 0].max(axis=0)  # the best pursuer's points, on the pursuers' axes
        escaped, caught = ending(points[QUARRY], self.leader)
        self.escaped: Chances = escaped * 1.0
        self.caught: Chances = caught * 1.0
        self.running: Chances = ~(escaped | caught) * 1.0

    def expect(self, values: Chances, runners: Iterable[int], obstacle: bool) -> Chances:
        """From what each score is worth after these runners' tests, what it is worth before them."""
        for runner in runners:
            values = self._along(runner, self._table(runner, obstacle), values)
        return values

    def next_lap(self, values: Chances, throws: bool) -> Chances:
        """`expect` over a lap, from one of the quarry's turns to its next. An ended chase must be worth nothing."""
        return self.expect(values, range(len(self.shape)), throws)

    def this_lap(self, ended: Chances, throws: bool) -> Chances:
        """The chance that a lap ends the chase in the way that `ended` marks."""
        return self.expect(ended + self.running * self.expect(ended, self.pursuers, throws), [QUARRY], throws)

    def _table(self, runner: int, obstacle: bool) -> Chances:
        return _test(target_of(self.chase, runner, obstacle), obstacle and runner == QUARRY)

    def _along(self, runner: int, table: Chances, values: Chances) -> Chances:
        later = len(POINTS) ** (len(self.shape) - runner - 1)
        if later == 1:
            return (values.reshape(-1, len(POINTS), len(POINTS)) @ table.T).reshape(values.shape)
        return (table @ values.reshape(-1, len(POINTS), later)).reshape(values.shape)


def settle(improve: Callable[[Chances], Chances], values: Chances) -> Chances:
    """Look one lap further ahead until nothing changes. It soon does: most chases end within a few laps."""
    while True:
        values, before = improve(values), values
        if np.abs(values - before).max() < SETTLED:
            return values
