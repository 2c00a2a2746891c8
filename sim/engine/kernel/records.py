"""The arrays that the kernel works in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Record = Any  # one element of a structured array; compiled code reads its fields as attributes
Records = NDArray[np.void]

TOLERANCE = 1e-12  # odds that differ by less than this share are equal
NONE = -1

# One way to be somewhere in the middle of a turn.
LABEL = np.dtype(
    [
        ("odds", "f8"),
        ("held", "f8"),  # the share of its odds that went on a roll which later squares' tolls may use again
        ("length", "i8"),  # of the whole route so far
        ("left", "i8"),  # movement left in this turn
        ("note", "i8"),  # the ruleset's own, and never compared
        ("key", "u8"),  # a hash of node, target and memory
        ("node", "i4"),  # its position
        ("target", "i4"),
        ("parent", "i4"),  # a label, or for a seed -1 less its place among the seeds
        ("next", "i4"),  # in its hash bucket
        ("at", "i4"),  # its memory is words[at:at + size]
        ("trail", "i4"),
        ("fuss", "i4"),  # marks, checks and bends: the last tie-break
        ("size", "i2"),
        ("rank", "i2"),  # the ruleset's own count; a lower one is never worse
        ("option", "i1"),
        ("direction", "i1"),
        ("lockstep", "?"),  # whether a diagonal count that differs could change its odds
        ("hasty", "?"),  # as in `Wave`
        ("doubtful", "?"),  # its odds may be too high, because of that haste
        ("dead", "?"),
    ],
    align=True,
)
SEED = np.dtype(
    [(name, LABEL[name]) for name in ("odds", "length", "left", "node", "target", "trail", "fuss", "rank")], align=True
)

# The best way found to end a turn on a position.
ANSWER = np.dtype(
    [("odds", "f8"), ("length", "i8"), ("fuss", "i4"), ("turn", "i4"), ("trail", "i4"), ("label", "i4")], align=True
)

# Answers' routes, as a tree that outlives the labels. A code is a step's option, or -1 less the number of a wave.
TRAIL = np.dtype([("node", "i4"), ("parent", "i4"), ("code", "i4")])

# What is known, in half squares, of the way from a position to the nearest one whose answer can still be beaten.
PROSPECT = np.dtype([("stamp", "i4"), ("at_least", "i4"), ("witness", "i4"), ("at_most", "i4")])
FRAME = np.dtype([("node", "i4"), ("left", "i4"), ("direction", "i4"), ("nearest", "i4")])
FARTHEST_PROSPECT = 128


class Grid(NamedTuple):
    halves: NDArray[np.int16]
    offsets: NDArray[np.int64]  # from a position to its neighbour in each direction
    width: int
    diagonal: int  # the cost of a plain diagonal step
    grain: int  # these two are those of `Diagonals`
    bias: int


class Job(NamedTuple):
    """One wave's work."""

    seeds: Records
    memories: NDArray[np.int64]
    wanted: NDArray[np.bool_]  # where an arrival is of interest
    stay: NDArray[np.float64]  # 0 where a rest is of no interest
    tolls: NDArray[np.float64]  # as in `Wave`
    arrivals: Records
    rests: Records
    turn: int
    wave: int
    floor: NDArray[np.float64]  # one number: lower odds are of no interest
    any_goal: bool  # one arrival is enough, so each raises the floor
    hasty: bool
    doubts: NDArray[np.float64]  # for each position, the best odds of a doubtful label that would have been an answer
    rough: bool  # keep one label where the exact search would keep one per memory
    longest_memory: int
    budget: int  # of labels


class Space(NamedTuple):
    labels: Records
    words: NDArray[np.int64]
    buckets: NDArray[np.int32]
    heap: NDArray[np.int64]  # rows of priority and label
    prospects: Records
    frames: Records
    trail: Records
    counts: NDArray[np.int64]


# What `Space.counts` holds.
SOWN, LABELS, FILED, WORDS, QUEUED, TRAILED, STAMP, EXPANDED = COUNTS = range(8)
