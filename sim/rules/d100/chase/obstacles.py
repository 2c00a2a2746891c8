"""When the quarry should throw an obstacle.

Each pursuer tests once between two of the quarry's turns, and which of them goes first changes nothing about who
wins. So one set of choices is the best for every order.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.chase.scores import Chances, Scores, index, settle

MOST_SOLVED = 3  # pursuers
WORTH_THROWING = 1e-9


class Choice(NamedTuple):
    """The chance of escape at one score, by what the quarry does now."""

    keeping: float
    throwing: float


class Choices:
    """The quarry's best choice at every score."""

    def __init__(self, chase: Chase) -> None:
        self.scores = scores = Scores(chase)
        self.keeping: list[Chances] = []  # by obstacles left
        self.throwing: list[Chances] = []
        self.throws: list[NDArray[np.bool_]] = []
        self._escapes = {throws: scores.this_lap(scores.escaped, throws) for throws in (False, True)}
        best = np.zeros(scores.shape)
        for left in range(chase.course.obstacles + 1):
            throwing = self._worth(best, throws=True) * (left > 0)
            best = settle(partial(self._better_of, throwing), best)
            self.keeping.append(self._worth(best, throws=False))
            self.throwing.append(throwing)
            self.throws.append(throwing - self.keeping[left] > WORTH_THROWING)

    def _worth(self, later: Chances, throws: bool) -> Chances:
        return self.scores.running * (self._escapes[throws] + self.scores.next_lap(later, throws))

    def _better_of(self, throwing: Chances, best: Chances) -> Chances:
        return np.maximum(throwing, self._worth(best, throws=False))

    def at(self, points: Sequence[int], left: int) -> Choice:
        return Choice(float(self.keeping[left][index(points)]), float(self.throwing[left][index(points)]))

    def should_throw(self, points: Sequence[int], left: int) -> bool:
        return bool(self.throws[left][index(points)])

    def spans(self) -> list[range]:
        """The numbers of obstacles left, from 1 up, in runs that have the same choices."""
        runs = [list(run) for _, run in groupby(range(1, len(self.throws)), lambda left: self.throws[left].tobytes())]
        return [range(run[0], run[-1] + 1) for run in runs]


class CrowdChoices:
    """A rule for more pursuers than can be solved: choose as if the three in the lead were the three fastest."""

    def __init__(self, chase: Chase) -> None:
        self.fastest_first = sorted(range(1, len(chase.runners)), key=lambda runner: -chase.targets[runner])
        fastest = [chase.runners[runner] for runner in self.fastest_first[:MOST_SOLVED]]
        self.solved = Choices(replace(chase, runners=(chase.quarry, *fastest)))

    def should_throw(self, points: Sequence[int], left: int) -> bool:
        leaders = sorted(self.fastest_first, key=points.__getitem__, reverse=True)[:MOST_SOLVED]
        leaders.sort(key=self.fastest_first.index)
        return self.solved.should_throw([points[runner] for runner in (QUARRY, *leaders)], left)


def choices_for(chase: Chase) -> Choices | CrowdChoices:
    return Choices(chase) if len(chase.pursuers) <= MOST_SOLVED else CrowdChoices(chase)
