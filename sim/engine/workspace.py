"""Room for the kernel, grown as a search needs it, up to a budget."""

import numpy as np

from sim.engine.kernel.records import (
    FARTHEST_PROSPECT,
    FRAME,
    LABEL,
    NONE,
    PROSPECT,
    TRAIL,
    TRAILED,
    Grid,
    Job,
    Space,
)
from sim.engine.kernel.wave import sow
from sim.model.tactics import Tactics

LABEL_BUDGET = 1 << 20  # for one kind of turn; past it the search settles for good routes and a bound
_FIRST_SIZE = 1 << 12
_GROWTH = 4
_WORDS_PER_LABEL = 12


class Workspace:
    def __init__(self, tactics: Tactics, grid: Grid) -> None:
        self.tactics, self.grid = tactics, grid
        self.budget = LABEL_BUDGET
        nothing = np.empty(0, np.int64)
        self.space = Space(
            labels=np.empty(0, LABEL),
            words=nothing,
            buckets=np.empty(0, np.int32),
            heap=nothing,
            prospects=np.zeros(len(tactics.halves), PROSPECT),
            frames=np.empty(FARTHEST_PROSPECT, FRAME),
            trail=np.empty(0, TRAIL),
            counts=np.zeros(6, np.int64),
        )
        self._resize(_FIRST_SIZE)

    def search(self, job: Job) -> float:
        """Run one wave. Returns 0 if its answers are the best, or else odds that no better route beats."""
        unfinished = self._search_within(job, self.budget)
        if unfinished:
            # Each overrun halves the budget, so a map that always overruns takes twice the time of one overrun.
            self.budget = max(self.budget // 2, _FIRST_SIZE)
            self._search_within(job._replace(rough=True), LABEL_BUDGET)
        return unfinished

    def _search_within(self, job: Job, budget: int) -> float:
        while True:
            self._make_room_for_trail()
            space = self.space._replace(labels=self.space.labels[:budget])
            all_sown = sow(space, self.grid, job)
            unfinished = float(self.tactics.kernel(self.tactics.tables, space, self.grid, job))
            if not all_sown:
                unfinished = float(job.seeds["odds"].max())
            if not unfinished or len(space.labels) >= budget:
                return unfinished
            # The answers found so far are kept, and cut the second try short.
            self._resize(len(space.labels) * _GROWTH)

    def _resize(self, size: int) -> None:
        self.space = self.space._replace(
            labels=np.empty(size, LABEL),
            words=np.empty(size * _WORDS_PER_LABEL, np.int64),
            buckets=np.full(size, NONE, np.int32),
            heap=np.empty((size, 2), np.int64),
        )

    def _make_room_for_trail(self) -> None:
        used = int(self.space.counts[TRAILED])
        needed = used + len(self.space.labels)
        if needed > len(self.space.trail):
            trail = np.empty(2 * needed, TRAIL)
            trail.view(np.uint8)[: used * TRAIL.itemsize] = self.space.trail[:used].view(np.uint8)
            self.space = self.space._replace(trail=trail)
