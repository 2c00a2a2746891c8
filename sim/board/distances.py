"""Lower bounds on movement, for deciding what is out of reach."""

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.square import DIRECTIONS
from sim.compiled import compiled

UNREACHABLE = 1 << 30


def offsets(width: int) -> NDArray[np.int64]:
    """From a square's number to its neighbour's, in each direction."""
    return np.array([down * width + across for across, down in DIRECTIONS], np.int64)


def distances_to(ends: Mask, costs: NDArray[np.int16], within: int = UNREACHABLE - 1) -> NDArray[np.int32]:
    """For each square's number, the least cost to any of `ends`, a [row, column] mask; UNREACHABLE past `within`.

    `costs` is [square's number, direction], and 0 where there is no step.
    """
    distances = np.where(ends.ravel(), 0, UNREACHABLE).astype(np.int32)
    ring = np.empty(ends.size + 1, np.int32)
    _spread(distances, costs, offsets(ends.shape[1]), within, ring, ends.ravel().copy())
    return distances


@compiled
def _spread(
    distances: NDArray[np.int32],
    costs: NDArray[np.int16],
    offsets: NDArray[np.int64],
    within: int,
    ring: NDArray[np.int32],
    queued: Mask,
) -> None:
    head = tail = 0
    for node in range(len(distances)):
        ring[tail] = node
        tail += queued[node]
    while head != tail:
        node = ring[head]
        head, queued[node] = (head + 1) % len(ring), False
        for direction in range(len(offsets)):
            origin = node - offsets[direction]
            if 0 <= origin < len(distances) and costs[origin, direction]:
                distance = distances[node] + costs[origin, direction]
                if distance <= within and distance < distances[origin]:
                    distances[origin] = distance
                    if not queued[origin]:
                        ring[tail], queued[origin] = origin, True
                        tail = (tail + 1) % len(ring)
