"""The search within one turn: from many starts, the best way to end it on each square."""

from collections.abc import Callable
from typing import Any

from sim.compiled import compiled, inlined
from sim.engine.kernel.answers import harvest, offer
from sim.engine.kernel.dominance import admit
from sim.engine.kernel.prospects import has_prospects, is_hopeless, is_open
from sim.engine.kernel.queue import pop, push
from sim.engine.kernel.records import (
    EXPANDED,
    LABELS,
    NONE,
    QUEUED,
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
        job, label.target, label.odds, _paid(grid, _least_length(grid, label)) + 1
    )


@inlined
def _enqueue(space: Space, grid: Grid, job: Job) -> None:
    """Keep the label that has been written just past the last one, if it is worth it."""
    number = space.counts[LABELS]
    label = space.labels[number]
    label.trail, label.dead = NONE, False
    if label.odds >= job.floor and not _misses_target(grid, job, label) and admit(space, job, number):
        space.counts[LABELS] += 1
        space.counts[WORDS] += label.size
        push(space, number, label.odds, _least_length(grid, label))


@inlined
def _is_full(space: Space, job: Job) -> bool:
    words = space.counts[WORDS] + _MOST_CHILDREN * job.longest_memory
    return bool((space.counts[LABELS] + _MOST_CHILDREN >= len(space.labels)) | (words >= len(space.words)))


@compiled
def sow(space: Space, grid: Grid, job: Job) -> bool:
    """Empty the space and queue the seeds. False if they do not fit."""
    space.counts[LABELS] = space.counts[WORDS] = space.counts[QUEUED] = 0
    for index in range(len(job.seeds)):
        if _is_full(space, job):
            return False
        seed, label = job.seeds[index], space.labels[space.counts[LABELS]]
        label.odds, label.length, label.left, label.fuss = max(seed.odds, _FAINTEST), seed.length, seed.left, seed.fuss
        label.node, label.target, label.rank = seed.node, seed.target, seed.rank
        label.parent, label.direction, label.lockstep = -1 - index, NONE, True
        label.at, label.size = space.counts[WORDS], job.memories.shape[1]
        for word in range(label.size):
            space.words[label.at + word] = job.memories[index, word]
        if seed.odds > 0:
            _enqueue(space, grid, job)
    return True


def wave_search(
    options: Callable[..., int], step: Callable[..., int], finish: Callable[..., float]
) -> Callable[[Any, Space, Grid, Job], float]:
    """Compile the search around three `inlined` functions of a ruleset. A label's memory is `words[at:at + size]`.

    `options(tables, words, label, node, direction)`: a bit for each way worth trying to step to `node`.

    `step(tables, words, label, child, option)`: the cost of that step, or 0 if it cannot be made. The child comes
    as a copy of the label on its new square. Lower its `left` and `odds`, write its memory and `size`, and
    set its `rank`, `lockstep` and `fuss` if they change.

    `finish(tables, words, label)`: 0 if the turn cannot end so, or else the share of the wave's `stay` that it gets.

    The search returns 0 when it is done. If it runs out of room, it returns odds that no unfinished route can beat.
    """

    def search(tables: Any, space: Space, grid: Grid, job: Job) -> float:
        floor, unfinished = job.floor, 0.0
        last_odds, last_length = 2.0, 0
        space.counts[STAMP] += 1
        while space.counts[QUEUED]:
            # 1. Take the best label, unless it can no longer win anywhere.
            number = pop(space)
            label = space.labels[number]
            if label.odds < floor:
                break
            if label.dead or _misses_target(grid, job, label):
                continue
            length, halves_left = _paid(grid, label.length), label.left // HALF
            if label.target == ANYWHERE:
                if length < last_length and label.odds >= last_odds * (1 - TOLERANCE):
                    space.counts[STAMP] += 1  # rounding upset the queue's order, which `prospects` relies on
                last_odds, last_length = label.odds, length
                if not has_prospects(space, grid, job, label.node, halves_left, label.odds, length):
                    continue
            if _is_full(space, job):
                unfinished = label.odds
                break
            space.counts[EXPANDED] += 1

            # 2. Offer it as the end of the turn.
            may_end = (label.target == ANYWHERE) | (label.target == label.node)
            share = finish(tables, space.words, label) * may_end
            if share > 0 and job.wanted[label.node]:
                offer(job.arrivals[label.node], label.odds, length, label.fuss, job.turn, number)
                if job.any_goal:
                    floor = max(floor, label.odds * (1 - TOLERANCE))
            if share > 0 and job.stay[label.node] > 0:
                resting = max(label.odds * job.stay[label.node] * share, _FAINTEST)
                offer(job.rests[label.node], resting, length, label.fuss, job.turn, number)

            # 3. Take each step from it.
            for direction in range(len(grid.offsets)):
                least, node = grid.halves[label.node, direction], label.node + grid.offsets[direction]
                if least == 0 or is_hopeless(space, node, halves_left - least):
                    continue
                ways, option = options(tables, space.words, label, node, direction), 0
                while ways >> option:
                    if ways >> option & 1:
                        child = space.labels[space.counts[LABELS]]
                        child.odds, child.left, child.rank, child.lockstep = label.odds, label.left, label.rank, False
                        child.node, child.target, child.parent = node, label.target, number
                        child.option, child.direction, child.at = option, direction, space.counts[WORDS]
                        child.fuss = label.fuss + ((label.direction != direction) & (label.direction != NONE))
                        cost = step(tables, space.words, label, child, option)
                        if cost > 0 and child.odds > 0 and not is_hopeless(space, node, child.left // HALF):
                            child.odds, child.length = max(child.odds, _FAINTEST), label.length + cost
                            _enqueue(space, grid, job)
                    option += 1
        harvest(space, job)
        return unfinished

    return compiled(search)
