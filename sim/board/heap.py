"""A binary heap for compiled code: rows of a priority and an item, of which the first `size` are in use."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import inlined


@inlined
def push(heap: NDArray[np.int64], size: int, priority: int, item: int) -> None:
    # The newest of equals goes first, so one straight line is finished before its equals are begun.
    while size > 0 and priority <= heap[(size - 1) >> 1, 0]:
        above = (size - 1) >> 1
        heap[size, 0], heap[size, 1] = heap[above, 0], heap[above, 1]
        size = above
    heap[size, 0], heap[size, 1] = priority, item


@inlined
def pop(heap: NDArray[np.int64], size: int) -> int:
    """The item with the lowest priority."""
    first, size = heap[0, 1], size - 1
    priority, item = heap[size, 0], heap[size, 1]
    place, below = 0, 1
    while below < size:
        below += heap[below + 1, 0] < heap[below, 0]
        if heap[below, 0] >= priority:
            break
        heap[place, 0], heap[place, 1] = heap[below, 0], heap[below, 1]
        place, below = below, 2 * below + 1
    heap[place, 0], heap[place, 1] = priority, item
    return first  # type: ignore[no-any-return]
