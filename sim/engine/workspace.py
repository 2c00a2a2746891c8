"""Room for the kernel, grown as a search needs it, up to a budget."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.kernel.records import (
    COUNTS,
    FARTHEST_PROSPECT,
    FILED,
    FRAME,
    LABEL,
    LABELS,
    NONE,
    PROSPECT,
    QUEUED,
    TRAIL,
    TRAILED,
    WORDS,
    Grid,
    Job,
    Space,
)
from sim.model.tactics import ANYWHERE, Tactics

LABEL_BUDGET = 1 << 20  # for one kind of turn; past it the search settles for good routes and a bound
_FIRST_SIZE = 1 << 12
_GROWTH = 4
_SEEDS_AT_ONCE = 800
_WORDS_PER_LABEL = 12


class Workspace:
    def __init__(self, tactics: Tactics, grid: Grid) -> None:
        self.tactics, self.grid = tactics, grid
        self.budget = LABEL_BUDGET
        self.space = Space(
            labels=np.empty(0, LABEL),
            words=np.empty(0, np.int64),
            buckets=np.empty(0, np.int32),
            heap=np.empty((0, 2), np.int64),
            prospects=np.zeros(len(tactics.halves), PROSPECT),
            frames=np.empty(FARTHEST_PROSPECT, FRAME),
            trail=np.empty(0, TRAIL),
            counts=np.zeros(len(COUNTS), np.int64),
        )
        self._resize(_FIRST_SIZE)

    def search(self, job: Job) -> float:
        """Run one wave. Returns 0 if its answers are the best, or else odds that no better route beats."""
        if len(job.seeds) <= _SEEDS_AT_ONCE or job.seeds["target"][0] != ANYWHERE:
            return self._settle(job)
        # A wide front is searched a sector at a time. That costs a few labels more, but they stay in the cache.
        rows, columns = np.divmod(job.seeds["node"], self.grid.width)
        around = np.argsort(np.arctan2(rows - rows.mean(), columns - columns.mean()), kind="stable")
        sectors = np.array_split(around, len(around) // _SEEDS_AT_ONCE + 1)
        return max(
            self._settle(job._replace(seeds=job.seeds.take(each), memories=job.memories[each])) for each in sectors
        )

    def _settle(self, job: Job) -> float:
        job.doubts[:] = 0
        unfinished = self._search(job)
        job = job._replace(hasty=False)
        if not unfinished and job.doubts.any():
            doubted = job.doubts > 0
            unfinished = self._search(job._replace(wanted=job.wanted & doubted, stay=job.stay * doubted))
        elif unfinished:
            unfinished = max(unfinished, float(job.doubts.max()))
        if unfinished:
            self.halve_budget()
            self._search(job._replace(rough=True, budget=LABEL_BUDGET))
        return min(unfinished, float(job.seeds["odds"].max()))

    def halve_budget(self) -> None:
        """After each overrun, so that a map that always overruns takes twice the time of one overrun."""
        self.budget = max(self.budget // 2, _FIRST_SIZE)

    def _search(self, job: Job) -> float:
        while True:
            self._make_room_for_trail()
            space = self.space._replace(labels=self.space.labels[: job.budget])
            unfinished = float(self.tactics.kernel(self.tactics.tables, space, self.grid, job))
            if not unfinished or len(space.labels) >= job.budget:
                return unfinished
            self._resize(len(space.labels) * _GROWTH)

    def shrink(self) -> None:
        """Give back all but the trail, which a field keeps for its routes."""
        self._resize(_FIRST_SIZE)

    def _resize(self, size: int) -> None:
        space = self.space
        space.counts[FILED] = 0
        self.space = space._replace(
            labels=_longer(space.labels, space.counts[LABELS], size),
            words=_longer(space.words, space.counts[WORDS], size * _WORDS_PER_LABEL),
            heap=_longer(space.heap, space.counts[QUEUED], size),
            buckets=np.full(size, NONE, np.int32),
        )

    def _make_room_for_trail(self) -> None:
        space = self.space
        needed = space.counts[TRAILED] + len(space.labels)
        if needed > len(space.trail):
            self.space = space._replace(trail=_longer(space.trail, space.counts[TRAILED], 2 * needed))


def _longer(array: NDArray[Any], used: int, length: int) -> NDArray[Any]:
    longer = np.empty((length, *array.shape[1:]), array.dtype)
    longer[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # far quicker than copying field by field
    return longer
