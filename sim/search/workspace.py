"""Room for the kernel, grown as a search needs it, up to a budget."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.play.threats import Records
from sim.search.kernel import records
from sim.search.kernel.records import (
    EFFORT,
    ENDS,
    EXPANDED,
    FILED,
    LABELS,
    NONE,
    QUEUED,
    SETBACKS,
    TRAILED,
    WORDS,
    Job,
    Scene,
    Space,
    Tables,
)
from sim.search.kernel.turn import search_turn

LABEL_BUDGET = 1 << 20  # for one job; past it the search settles for good routes and a bound
_FIRST_SIZE = 1 << 11
_GROWTH = 4
_SEEDS_AT_ONCE = 800
_WORDS_PER_LABEL = 12
_WORK_OF_EFFORT = 0.01
_EFFORT_AT_ONCE = 20_000_000  # compiled code cannot be interrupted, so it pauses now and then


class Workspace:
    def __init__(self) -> None:
        self.budget = LABEL_BUDGET
        self.deadline = np.inf  # as `work`. Past it too the search settles for good routes and a bound.
        self.space = Space(
            labels=np.empty(0, records.LABEL),
            words=np.empty(0, np.int64),
            buckets=np.empty(0, np.int32),
            heap=np.empty((0, 2), np.int64),
            prospects=np.zeros(0, records.PROSPECT),
            frames=np.empty(records.FARTHEST_PROSPECT, records.FRAME),
            trail=np.empty(0, records.TRAIL),
            ends=np.empty(0, records.END),
            setbacks=np.empty(0, records.SETBACK),
            counts=np.zeros(len(records.COUNTS), np.int64),
        )
        self.shrink()

    @property
    def labels_expanded(self) -> int:
        return int(self.space.counts[EXPANDED])

    @property
    def work(self) -> float:
        return _WORK_OF_EFFORT * int(self.space.counts[EFFORT])

    def search(self, tables: Tables, scene: Scene, job: Job) -> float:
        """Returns 0 if the job's answers are the best, or else odds that no better route beats."""
        if len(self.space.prospects) < len(job.wanted):
            self.space = self.space._replace(prospects=np.zeros(len(job.wanted), records.PROSPECT))
        if len(job.seeds) <= _SEEDS_AT_ONCE or job.seeds["target"][0] != NONE:
            return self._settle(tables, scene, job)
        # A wide front is searched a sector at a time. That costs a few labels more, but they stay in the cache.
        rows, columns = np.divmod(job.seeds["position"], tables.width)
        around = np.argsort(np.arctan2(rows - rows.mean(), columns - columns.mean()), kind="stable")
        sectors = np.array_split(around, len(around) // _SEEDS_AT_ONCE + 1)
        jobs = (job._replace(seeds=job.seeds.take(each)) for each in sectors)
        return max(self._settle(tables, scene, each) if self.work < self.deadline else 1.0 for each in jobs)

    def _settle(self, tables: Tables, scene: Scene, job: Job) -> float:
        job.doubts[:] = 0
        unfinished = self._search(tables, scene, job, self.budget, self.deadline)
        if job.relaxed and not unfinished and job.doubts.any():
            doubted = job.doubts > 0
            recheck = job._replace(relaxed=False, wanted=job.wanted & doubted, stay=job.stay * doubted)
            unfinished = self._search(tables, scene, recheck, self.budget, self.deadline)
        if not unfinished:
            return 0.0
        unfinished = max(unfinished, float(job.doubts.max()))
        budget = max(self.budget, _FIRST_SIZE * _GROWTH**2, LABEL_BUDGET // 4)
        if self.work < self.deadline:
            self.halve_budget()
        self._search(tables, scene, job._replace(relaxed=False, rough=True), budget, np.inf)
        return min(unfinished, float(job.seeds["odds"].max()))

    def halve_budget(self) -> None:
        """After each overrun, so that a map that always overruns takes twice the time of one overrun."""
        self.budget = max(self.budget // 2, _FIRST_SIZE)

    def _search(self, tables: Tables, scene: Scene, job: Job, budget: int, deadline: float) -> float:
        bound = np.inf
        while True:
            space, size = self._with_room_for_answers(job), len(self.space.labels)
            if size > budget:
                space = space._replace(labels=space.labels[:budget])
            pause_at = int(min(space.counts[EFFORT] + _EFFORT_AT_ONCE, deadline / _WORK_OF_EFFORT + 1))
            if not (bound := min(bound, search_turn(tables, scene, space, job._replace(pause_at=pause_at)))):
                return 0.0
            is_full = space.counts[EFFORT] < pause_at
            if self.work >= deadline or (is_full and size >= budget):
                search_turn(tables, scene, space, job._replace(gives_up=True))
                return bound
            if is_full:
                self._resize(min(size * _GROWTH, LABEL_BUDGET))

    def _with_room_for_answers(self, job: Job) -> Space:
        space = self.space
        counts, size = space.counts.tolist(), len(space.labels)
        if counts[TRAILED] + size > len(space.trail):
            space = space._replace(trail=_longer(space.trail, counts[TRAILED], 2 * (counts[TRAILED] + size)))
        if not len(job.stays) and counts[ENDS] + size > len(space.ends):
            space = space._replace(ends=_longer(space.ends, counts[ENDS], counts[ENDS] + 2 * size))
        if job.setbacks and counts[SETBACKS] + size > len(space.setbacks):
            space = space._replace(setbacks=_longer(space.setbacks, counts[SETBACKS], counts[SETBACKS] + 2 * size))
        self.space = space
        return space

    def take_ends(self) -> tuple[Records, Records]:
        """The ends that have been collected and still matter, and the setbacks that they point into."""
        space = self.space
        ends, setbacks = space.ends[: space.counts[ENDS]], space.setbacks[: space.counts[SETBACKS]]
        space.counts[ENDS] = space.counts[SETBACKS] = 0
        return ends.take(np.flatnonzero(ends["trail"] != NONE)), setbacks

    def shrink(self) -> None:
        """Give back all but the trail, which holds the routes."""
        if len(self.space.labels) != _FIRST_SIZE:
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


def _longer(array: NDArray[Any], used: int, length: int) -> NDArray[Any]:
    longer = np.empty((length, *array.shape[1:]), array.dtype)
    longer[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # far quicker than copying field by field
    return longer
