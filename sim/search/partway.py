"""Turns that end partway through a step, as on the face of a high ledge.

Each such end is a stance of its own, so it has a job of its own, from the starts that are near enough to that step.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.distances import distances_to
from sim.model.movement import HALF
from sim.model.state import Stance
from sim.search.tables import RuleTables


class Partway(NamedTuple):
    mode: int
    stance: Stance  # on the way there
    entries: frozenset[int] = frozenset()  # of the step; none if it has been begun already
    movement: int = 0  # the most that can come before it


class PartwayEnds:
    def __init__(self, tables: RuleTables) -> None:
        self.tables, self._halves = tables, cache(self._halves_to)

    def of(self, seeds: Iterable[tuple[int, int]], stance: Stance) -> list[Partway]:
        """For turns that begin in these modes, each with its reserve."""
        tables, seen = self.tables, set()
        waiting = [(mode, reserve, reserve) for mode, reserve in seeds if tables.partway]
        found = {mode: Partway(mode, stance) for mode, *_ in waiting if mode in tables.partway}
        while waiting:
            mode, reserve, movement = waiting.pop()
            for (after, spends), entries in tables.ways_on(mode).items():
                state = after, reserve - spends, movement - spends * (after in tables.partway)
                if spends <= reserve and after in tables.partway:
                    known = found.get(after, Partway(after, stance))
                    found[after] = Partway(after, stance, known.entries | entries, max(known.movement, state[2]))
                if spends <= reserve and state not in seen:
                    seen.add(state)
                    waiting.append(state)
        return list(found.values())

    def within(self, partway: Partway, movement: int = 0) -> Mask:
        """The positions from which so much movement gets to where the step begins."""
        if not partway.entries:
            return np.ones(self.tables.layout.board.kinds.size, np.bool_)
        return self._halves(partway.entries, self.tables.version) <= movement // HALF + 1

    def _halves_to(self, entries: frozenset[int], _: int) -> NDArray[np.int32]:
        layout, wanted = self.tables.layout, list(entries)
        steps = np.isin(layout.entry_at, wanted) | np.isin(layout.opened[layout.entry_at], wanted)
        return distances_to(np.reshape(steps.any(axis=1), layout.board.shape), self.tables.arrays.halves)
