"""How near to the goal each position is, at best."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.distances import UNREACHABLE, distances_to
from sim.model.movement import HALF
from sim.play.threats import POSITION, SIDE
from sim.search.positions import Placings


class Way(NamedTuple):
    """By position."""

    halves: NDArray[np.int32]  # half squares
    to_go: NDArray[np.int32]  # the fewest turns
    distance: NDArray[np.int64]  # the least movement that the mover itself has to spend
    away: NDArray[np.float64]  # turns, unrounded


class Nearness:
    def __init__(self, placings: Placings) -> None:
        self.placings, self.encounter, self.tables = placings, placings.encounter, placings.search.tables
        self._known: dict[Hashable, Way] = {}
        encounter = self.encounter
        self._quarry = encounter.around(encounter.start).quarry if encounter.mover.goal.foe else None
        self._comes_nearer = 0  # half squares a round
        if self._quarry is not None and not encounter.is_static:
            foe = encounter.creatures[self._quarry]
            self._comes_nearer = int(max(foe["at_most"], foe["charging"]) // HALF * 2)

    def way(self, placing: int, passed: int) -> Way:
        """By way of the waypoints still to pass."""
        place = None
        if self._quarry is not None:
            place = tuple(self.placings.places(placing)[self._quarry, [POSITION, SIDE]].tolist())
        if (key := (place, passed, self.tables.version)) not in self._known:
            halves = self._halves(placing, place, passed)
            to_go = np.maximum(-(-halves // (self.tables.stride + self._comes_nearer)), 1)
            distance = np.maximum(halves - to_go, 0).astype(np.int64) * HALF * (not self._comes_nearer)
            to_go[halves >= UNREACHABLE] = np.iinfo(np.int32).max
            self._known[key] = Way(halves, to_go, distance, halves / self.tables.stride)
            self.placings.other_work += len(halves) / 10
        return self._known[key]

    def _halves(self, placing: int, place: tuple[int, ...] | None, passed: int) -> NDArray[np.int32]:
        board, mover, waypoints = self.encounter.board, self.encounter.mover, self.placings.waypoints
        ends: Mask = np.zeros(board.shape, np.bool_)
        onward, steps = 0, self.tables.arrays.halves
        if passed < len(waypoints):
            ends.flat[waypoints[passed]] = True
            onward = int(self.way(placing, passed + 1).halves[waypoints[passed]])
        elif place:
            (top, left), side, reach = board.square(place[0]), place[1], mover.reach_band[1]
            before = reach + mover.side - 1
            ends[max(top - before, 0) : top + side + reach, max(left - before, 0) : left + side + reach] = True
            if self._comes_nearer:  # it may cross what the mover cannot
                steps = board.steps_past(()).reshape(-1, 8) * np.int16(2)
        elif mover.goal.reach:
            ends = self.encounter.surroundings(
                self.encounter.places_of(self.encounter.start.foes), self.encounter.doors.all_open
            ).beside_friend.reshape(board.shape)
        elif mover.goal.away:
            ends[:] = True
        else:
            ends[tuple(np.array(list(map(self.encounter.layout.position_for, mover.goal.squares))).T)] = True
        return np.minimum(distances_to(ends, steps).astype(np.int64) + onward, UNREACHABLE).astype(np.int32)
