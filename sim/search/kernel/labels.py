"""Keeping labels: the queue of those that wait, and dropping one if another can do all that it can, as well."""

from typing import Any

import numpy as np

from sim.board.heap import push
from sim.compiled import inlined
from sim.model.movement import HALF
from sim.play.threats import Record, Records
from sim.search.kernel.records import EFFORT, FILED, LABELS, NONE, QUEUED, TOLERANCE, Job, Space, Tables

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LENGTH_BITS, _NEARBY_BITS = 15, 4
_DROPPED_BITS = 14  # of the hope, so that rounding error seldom decides the order
_CERTAIN = int(np.float64(1).view(np.int64))


@inlined
def enqueue(space: Space, label: int, hope: float, length: int) -> None:
    """The highest hope comes out first, and then the shortest."""
    # Positive floats sort as their bits do.
    shortfall: Any = _CERTAIN - np.float64(hope).view(np.int64) + (1 << _DROPPED_BITS - 1) >> _DROPPED_BITS
    push(
        space.heap,
        space.counts[QUEUED],
        shortfall << _LENGTH_BITS | min(length // HALF, (1 << _LENGTH_BITS) - 1),
        label,
    )
    space.counts[QUEUED] += 1


@inlined
def bucket_of(space: Space, label: Record) -> int:
    return label.key >> 32 & len(space.buckets) - 1  # type: ignore[no-any-return]


@inlined
def _summary(tables: Tables, job: Job, label: Record) -> tuple[int, int, int, int]:
    """All that two labels have to share to be compared, besides their memory."""
    heading = label.direction + 1 if tables.modes[label.mode].watches_heading else 0
    rolled = 0 if job.rough else label.rolled
    # More movement left is no advantage while a `Spring` has still to spend some before its attack.
    to_spend = max(label.left - job.strikes_from + HALF - 1, 0) // HALF if len(job.strikes) else 0
    return (
        label.position | np.int64(label.target) << 32,
        label.mode
        | np.int64(heading) << 20
        | np.int64(rolled) << 24
        | np.int64(label.waypoints) << 40
        | to_spend << 56,
        label.covered * (label.in_step & (not job.rough)) ^ label.triggered << 1,
        np.int64(label.origin) << 32 | (label.refuge * 8 + label.refuge_guard) * (job.setbacks & (not job.rough)),
    )


@inlined
def _are_alike(tables: Tables, space: Space, job: Job, one: Record, other: Record) -> bool:
    alike = _summary(tables, job, one) == _summary(tables, job, other) and (job.rough or one.size == other.size)
    for word in range(one.size * (alike & (not job.rough))):
        alike &= space.words[one.at + word] == space.words[other.at + word]
    return bool(alike)


@inlined
def odds_to_beat(setbacks: Records, one: Record, other: Record) -> float:
    """The `plain` odds that make `one` as good as `other`, setbacks included. They are both labels or both ends.

    A setback is worth going on from only if it is no better than stopping there on purpose. So `other` is worth at most
    its `odds`, in which they are forgiven. But its first few need no forgiving if `one` has them with as good a chance.
    """
    mine, its = one.setback, other.setback
    if mine == NONE or its == NONE:
        return other.odds  # type: ignore[no-any-return]
    while setbacks[mine].earlier > setbacks[its].earlier:
        mine = setbacks[mine].parent
    while setbacks[its].earlier > setbacks[mine].earlier:
        its = setbacks[its].parent
    shared = its
    while mine != its:
        this, that = setbacks[mine], setbacks[its]
        same = (this.position == that.position) & (this.guard == that.guard) & (this.stop == that.stop)
        same &= (this.triggered == that.triggered) & (this.waypoints == that.waypoints) & (this.dodged <= that.dodged)
        same &= (this.reacted == that.reacted) & (this.left == that.left)
        mine, its = this.parent, that.parent
        if not (same & (this.chance >= that.chance * (1 - TOLERANCE))):
            shared = its
    if shared == other.setback:
        return other.plain  # type: ignore[no-any-return]
    return other.odds if shared == NONE else other.odds / setbacks[shared].forgiven  # type: ignore[no-any-return]


@inlined
def is_as_good(odds: float, length: int, tie_break: int, to_beat: float, other: Record) -> bool:
    """Higher odds than `to_beat`; or equal ones, by a route that is as short and as plain as the other's."""
    is_neater = (length < other.length) | ((length == other.length) & (tie_break <= other.tie_break))
    return bool((odds > to_beat * (1 + TOLERANCE)) | ((odds >= to_beat * (1 - TOLERANCE)) & is_neater))


@inlined
def _outdoes(tables: Tables, space: Space, job: Job, one: Record, other: Record) -> bool:
    """Whether `one`, with the same memory, can copy each way on from `other` for no worse an answer."""
    can_follow = (one.dodged <= other.dodged) & ((not other.in_step) | ((one.left ^ other.left) & HALF == 0))
    if one.reserve != other.reserve:
        has_as_much = one.left - one.reserve >= other.left - other.reserve
        can_follow &= (one.reserve > other.reserve) & (has_as_much | tables.modes[one.mode].restarts)
    odds = one.odds if job.rough else one.plain
    if not ((one.left >= other.left) & (can_follow | job.rough) & (odds >= other.plain * (1 - TOLERANCE))):
        return False
    to_beat = other.odds if job.rough else odds_to_beat(space.setbacks, one, other)
    return is_as_good(odds, one.length, one.tie_break, to_beat, other)


@inlined
def admit(tables: Tables, space: Space, job: Job, number: int) -> bool:
    """File a new label unless it is outdone, and retire those that it outdoes."""
    label, key = space.labels[number], np.uint64(0)
    for part in _summary(tables, job, label):
        key = ((key ^ key >> np.uint64(29)) + np.uint64(part)) * _MIXER
    for word in range(label.size * (not job.rough)):
        key = ((key ^ key >> np.uint64(29)) + np.uint64(space.words[label.at + word])) * _MIXER
    label.key = np.int64((key ^ key >> np.uint64(29)) * _MIXER)
    if (label.size * (not job.rough) == 0) & (label.triggered == 0) & (label.target == NONE):
        # A square has few such labels. With those of its neighbours close by, they stay in the cache.
        label.key = label.key & (1 << 32 + _NEARBY_BITS) - 1 | np.int64(label.position) << 32 + _NEARBY_BITS
    bucket = bucket_of(space, label)
    before, rival_number = NONE, space.buckets[bucket]
    while rival_number != NONE:
        rival = space.labels[rival_number]
        space.counts[EFFORT] += 3
        if rival.key == label.key:
            loses = _outdoes(tables, space, job, rival, label)
            if (loses or _outdoes(tables, space, job, label, rival)) and _are_alike(tables, space, job, label, rival):
                if loses:
                    return False
                rival.dead = True
        if not rival.dead:
            before = rival_number
        elif before == NONE:
            space.buckets[bucket] = rival.next
        else:
            space.labels[before].next = rival.next
        rival_number = rival.next
    label.next = space.buckets[bucket]
    space.buckets[bucket] = number
    space.counts[FILED] += 1
    return True


@inlined
def refile(space: Space) -> None:
    """Put the labels into a new, larger hash table."""
    for number in range(space.counts[FILED], space.counts[LABELS]):
        label = space.labels[number]
        label.next = space.buckets[bucket_of(space, label)]
        space.buckets[bucket_of(space, label)] = number
    space.counts[FILED] = space.counts[LABELS]
