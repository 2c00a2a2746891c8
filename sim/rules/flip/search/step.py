"""The compiled step. It follows only the attempts that are still unhurt; `move.py` has the rules in full.

A label remembers one word: the number of its last balance check, doubled, plus 1 if it is guarded.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import inlined
from sim.engine.kernel.records import Record, Records
from sim.engine.kernel.wave import wave_search
from sim.model.movement import HALF

OPTION_MARKS = ("vault", "fast-balance", "guarded")  # a bit each. Tumbling is free, so it is done wherever it helps.
NO_BALANCE = 0

SPOT = np.dtype(
    [
        ("leaving", "f8", 2),  # the odds left by a step out of here, by whether the mover is guarded
        ("through", "f8"),  # ...or instead by tumbling in here from outside the holder's space
        ("resting", "f8", 2),  # the share of the wave's `stay`
        ("holder", "i4"),
        ("kind", "i4"),
        ("to_balance", "i4"),  # half squares to the nearest square that can take a balance check
        ("options", "u1"),
        ("watched", "?"),
    ],
    align=True,
)
WAY = np.dtype(
    [
        ("odds", "f8"),  # of its vault and its squeeze
        ("balance_odds", "f8"),
        ("costs", "i8", 2),  # straight and diagonal
        ("balance", "i4"),
        ("fuss", "i4"),
        ("guarded", "?"),
    ],
    align=True,
)


class Tables(NamedTuple):
    spots: Records
    ways: Records  # [kind of ground, option]


@inlined
def options(tables: Tables, words: NDArray[np.int64], label: Record, node: int, direction: int) -> int:
    return int(tables.spots[node].options)


@inlined
def step(tables: Tables, words: NDArray[np.int64], label: Record, child: Record, option: int) -> int:
    here, there = tables.spots[label.node], tables.spots[child.node]
    way = tables.ways[there.kind, option]
    cost = way.costs[child.direction & 1]
    if cost > label.left:
        return 0
    balance, guarded = words[label.at] >> 1, words[label.at] & 1
    goes_through = (there.holder >= 0) & (there.holder != here.holder)
    child.odds *= way.odds * (there.through if goes_through else here.leaving[guarded])
    if way.balance != NO_BALANCE and way.balance != balance:
        child.odds *= way.balance_odds
        balance = way.balance
    child.left, child.fuss, child.size = label.left - cost, child.fuss + way.fuss, 1
    # What cannot matter again is forgotten, so that more labels are alike.
    words[child.at] = 2 * balance * (there.to_balance <= child.left // HALF) + (way.guarded & there.watched)
    return int(cost)


@inlined
def finish(tables: Tables, words: NDArray[np.int64], label: Record) -> float:
    return float(tables.spots[label.node].resting[words[label.at] & 1])


search = wave_search(options, step, finish)
