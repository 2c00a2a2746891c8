"""The cut between labels: drop one if another on its square can do all that it can, as well."""

import numpy as np

from sim.compiled import inlined
from sim.engine.kernel.records import FILED, LABELS, NONE, TOLERANCE, Job, Record, Space
from sim.model.movement import HALF

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@inlined
def bucket_of(space: Space, label: Record) -> int:
    return np.int64(label.key >> np.uint64(32)) & len(space.buckets) - 1  # type: ignore[return-value]


@inlined
def _compared_words(job: Job, label: Record) -> int:
    return 1 if job.rough else label.size


@inlined
def _are_alike(space: Space, job: Job, one: Record, other: Record) -> bool:
    size = _compared_words(job, one)
    alike = (one.node == other.node) & (one.target == other.target) & (size == _compared_words(job, other))
    for word in range(size):
        alike &= space.words[one.at + word] == space.words[other.at + word]
    return bool(alike)


@inlined
def _outdoes(job: Job, one: Record, other: Record) -> bool:
    """Whether `one`, with the same memory, can copy each way on from `other` for no worse an answer."""
    can_follow = (one.rank <= other.rank) & ((not other.lockstep) | ((one.left ^ other.left) & HALF == 0))
    is_neater = (one.length < other.length) | ((one.length == other.length) & (one.fuss <= other.fuss))
    is_better = (one.odds > other.odds * (1 + TOLERANCE)) | ((one.odds >= other.odds * (1 - TOLERANCE)) & is_neater)
    return bool((one.left >= other.left) & (can_follow | job.rough) & is_better)


@inlined
def admit(space: Space, job: Job, number: int) -> bool:
    """File a new label unless it is outdone, and retire those that it outdoes."""
    label = space.labels[number]
    key = np.uint64(label.node + (np.int64(label.target) << 32)) * _MIXER
    for word in range(_compared_words(job, label)):
        key = ((key ^ key >> np.uint64(29)) + np.uint64(space.words[label.at + word])) * _MIXER
    label.key = key
    bucket = bucket_of(space, label)
    before, rival_number = NONE, space.buckets[bucket]
    while rival_number != NONE:
        rival = space.labels[rival_number]
        if rival.key == key:
            loses = _outdoes(job, rival, label)
            if (loses or _outdoes(job, label, rival)) and _are_alike(space, job, label, rival):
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
