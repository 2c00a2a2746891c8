"""The labels that wait to be expanded: highest hope first, then shortest."""

import numpy as np

from sim.compiled import inlined
from sim.engine.kernel.records import QUEUED, Space
from sim.model.movement import HALF

_LENGTH_BITS = 15
_DROPPED_BITS = 14  # of the hope, so that rounding error seldom decides the order
_CERTAIN = int(np.float64(1).view(np.int64))


@inlined
def push(space: Space, label: int, hope: float, length: int) -> None:
    # Positive floats sort as their bits do.
    shortfall = _CERTAIN - np.float64(hope).view(np.int64) + (1 << _DROPPED_BITS - 1) >> _DROPPED_BITS
    priority = shortfall << _LENGTH_BITS | min(length // HALF, (1 << _LENGTH_BITS) - 1)
    heap = space.heap
    place = space.counts[QUEUED]
    space.counts[QUEUED] += 1
    # The newest of equals goes first, so one straight line is finished before its equals are begun.
    while place > 0 and priority <= heap[(place - 1) >> 1, 0]:
        above = (place - 1) >> 1
        heap[place, 0], heap[place, 1] = heap[above, 0], heap[above, 1]
        place = above
    heap[place, 0], heap[place, 1] = priority, label


@inlined
def pop(space: Space) -> int:
    heap = space.heap
    first = heap[0, 1]
    space.counts[QUEUED] -= 1
    size = space.counts[QUEUED]
    priority, label = heap[size, 0], heap[size, 1]
    place, below = 0, 1
    while below < size:
        below += heap[below + 1, 0] < heap[below, 0]
        if heap[below, 0] >= priority:
            break
        heap[place, 0], heap[place, 1] = heap[below, 0], heap[below, 1]
        place, below = below, 2 * below + 1
    heap[place, 0], heap[place, 1] = priority, label
    return first  # type: ignore[no-any-return]
