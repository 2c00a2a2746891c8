"""The search within one turn: from many starts, the best way to end it on each square."""

from collections.abc import Callable
from typing import Any

from sim.compiled import compiled, inlined
from sim.engine.kernel.answers import harvest, offer
from sim.engine.kernel.dominance import admit, refile
from sim.engine.kernel.prospects import HOLDING, could_improve, has_prospects, is_hopeless, is_open
from sim.engine.kernel.queue import pop, push
from sim.engine.kernel.records import (
    EXPANDED,
    LABELS,
    NONE,
    QUEUED,
    SOWN,
    STAMP,
    TOLERANCE,
    WORDS,
    Grid,
    Job,
    Record,
    Space,
)
from sim.model.movement import HALF, SQUARE
from sim.model.tactics import ANYWHERE

MOST_OPTIONS = 16
_MOST_CHILDREN = 8 * MOST_OPTIONS
_FAINTEST = 1e-280  # keeps a run of certain harms from rounding to no route at all


@inlined
def _hope(label: Record) -> float:
    return min(label.odds / label.held, 1.0) / (HOLDING if label.held < 1 else 1.0)


@inlined
def _least_length(grid: Grid, label: Record) -> int:
    """The shortest that the label's route can be when the turn ends."""
    if label.target == ANYWHERE:
        return label.length  # type: ignore[no-any-return]
    across = abs(label.node % grid.width - label.target % grid.width)
    down = abs(label.node // grid.width - label.target // grid.width)
    return label.length + abs(across - down) * SQUARE + min(across, down) * grid.diagonal  # type: ignore[no-any-return]


@inlined
def _paid(grid: Grid, length: int) -> int:
    return (length + grid.bias) & -grid.grain


@inlined
def _misses_target(grid: Grid, job: Job, label: Record) -> bool:
    # Many straight lines are equally good, so one that can only draw level is dropped too.
    return label.target != ANYWHERE and not is_open(
        job, label.target, _hope(label), _paid(grid, _least_length(grid, label)) + 1
    )


@inlined
def _enqueue(space: Space, grid: Grid, job: Job) -> None:
    """Keep the label that has been written just past the last one, if it is worth it."""
    number = space.counts[LABELS]
    label = space.labels[number]
    label.trail, label.dead = NONE, False
    if label.odds >= job.floor[0] and not _misses_target(grid, job, label) and admit(space, job, number):
        space.counts[LABELS] += 1
        space.counts[WORDS] += label.size
        push(space, number, _hope(label), _least_length(grid, label))


@inlined
def _is_full(space: Space, job: Job) -> bool:
    words = space.counts[WORDS] + _MOST_CHILDREN * job.longest_memory
    return bool((space.counts[LABELS] + _MOST_CHILDREN >= len(space.labels)) | (words >= len(space.words)))


@inlined
def _sow(space: Space, grid: Grid, job: Job) -> None:
    index = space.counts[SOWN]
    space.counts[SOWN] += 1
    seed, label = job.seeds[index], space.labels[space.counts[LABELS]]
    label.odds, label.held, label.length, label.left = max(seed.odds, _FAINTEST), 1.0, seed.length, seed.left
    label.node, label.target, label.rank, label.fuss = seed.node, seed.target, seed.rank, seed.fuss
    label.parent, label.direction, label.lockstep = -1 - index, NONE, not job.hasty
    label.note, label.hasty, label.doubtful = 0, job.hasty, False
    label.at, label.size = space.counts[WORDS], job.memories.shape[1]
    for word in range(label.size):
        space.words[label.at + word] = job.memories[index, word]
    if seed.odds > 0:
        _enqueue(space, grid, job)


@inlined
def _end_turn(job: Job, label: Record, number: int, length: int, share: float) -> None:
    if label.doubtful:
        if could_improve(job, label.node, label.odds, length):
            job.doubts[label.node] = max(job.doubts[label.node], label.odds)
        return
    if job.wanted[label.node]:
        offer(job.arrivals[label.node], label.odds, length, label.fuss, job.turn, number)
        if job.any_goal:
            job.floor[0] = max(job.floor[0], label.odds * (1 - TOLERANCE))
    if job.stay[label.node] > 0:
        resting = max(label.odds * job.stay[label.node] * share, _FAINTEST)
        offer(job.rests[label.node], resting, length, label.fuss, job.turn, number)


@inlined
def _start_child(space: Space, number: int, node: int, direction: int, option: int) -> Record:
    label, child = space.labels[number], space.labels[space.counts[LABELS]]
    child.odds, child.held, child.left, child.rank = label.odds, label.held, label.left, label.rank
    child.node, child.target, child.parent, child.lockstep = node, label.target, number, False
    child.option, child.direction, child.at = option, direction, space.counts[WORDS]
    child.note, child.hasty, child.doubtful = label.note, label.hasty, label.doubtful
    child.fuss = label.fuss + ((label.direction != direction) & (label.direction != NONE))
    return child


def wave_search(
    options: Callable[..., int], step: Callable[..., int], finish: Callable[..., float]
) -> Callable[[Any, Space, Grid, Job], float]:
    """Compile the search around three `inlined` functions of a ruleset. A label's memory is `words[at:at + size]`.

    `options(tables, words, label, node, direction)`: a bit for each way worth trying to step to `node`.

    `step(tables, words, label, child, option)`: the cost of that step, or 0 if it cannot be made. The child comes
    as a copy of the label on its new square. Lower its `left` and `odds`, write its memory and `size`, and
    set its `held`, `rank`, `lockstep`, `fuss`, `note` and `doubtful` if they change.

    `finish(tables, words, label)`: 0 if the turn cannot end so, or else the share of the wave's `stay` that it gets.

    The search returns 0 when it is done. Out of room, it returns odds that no unfinished route can beat; unless its
    budget is spent, it goes on where it was when called again with more.
    """

    def search(tables: Any, space: Space, grid: Grid, job: Job) -> float:
        last_hope, last_length = 1.0, 0
        space.counts[STAMP] += 1
        refile(space)
        while space.counts[SOWN] < len(job.seeds) or space.counts[QUEUED]:
            if _is_full(space, job):
                if len(space.labels) >= job.budget:
                    harvest(space, job)
                return last_hope * HOLDING
            if space.counts[SOWN] < len(job.seeds):
                _sow(space, grid, job)
                continue

            # 1. Take the most hopeful label.
            number = pop(space)
            label = space.labels[number]
            if label.dead or label.odds < job.floor[0] or _misses_target(grid, job, label):
                continue
            hope, length, halves_left = _hope(label), _paid(grid, label.length), label.left // HALF
            if length < last_length and hope >= last_hope * (1 - TOLERANCE):
                space.counts[STAMP] += 1  # rounding upset the queue's order, which `prospects` relies on
            last_hope, last_length = hope, length

            # 2. Offer it as the end of the turn.
            may_end = (label.target == ANYWHERE) | (label.target == label.node)
            share = finish(tables, space.words, label) * may_end
            if share > 0:
                _end_turn(job, label, number, length, share)

            # 3. Take each step from it, unless it can no longer win anywhere.
            if label.target == ANYWHERE and not has_prospects(space, grid, job, label.node, halves_left, hope, length):
                continue
            space.counts[EXPANDED] += 1
            for direction in range(len(grid.offsets)):
                least, node = grid.halves[label.node, direction], label.node + grid.offsets[direction]
                if least == 0 or is_hopeless(space, node, halves_left - least):
                    continue
                ways, option = options(tables, space.words, label, node, direction), 0
                while ways >> option:
                    if ways >> option & 1:
                        child = _start_child(space, number, node, direction, option)
                        cost = step(tables, space.words, label, child, option)
                        if cost > 0 and child.odds > 0 and not is_hopeless(space, node, child.left // HALF):
                            child.odds, child.length = max(child.odds, _FAINTEST), label.length + cost
                            _enqueue(space, grid, job)
                    option += 1
        harvest(space, job)
        return 0.0

    return compiled(search)
