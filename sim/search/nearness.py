"""How near to the goal each position is, at best."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.distances import UNREACHABLE, distances_to
from sim.model.movement import HALF
from sim.play.threats import POSITION, SIDE, Records
from sim.search.kernel.records import record
from sim.search.positions import Placings

# `to_go` is the fewest turns, `away` the same unrounded, and `distance` the least movement that the mover has to spend.
NEARNESS = record(floats="away", longs="distance", ints="to_go")


class Nearness:
    def __init__(self, placings: Placings) -> None:
        self.placings, self.encounter, self.tables = placings, placings.encounter, placings.search.tables
        self._known: dict[Hashable, Records] = {}
        encounter = self.encounter
        self._quarry = encounter.around(encounter.start).quarry if encounter.mover.goal.foe else None
        self._comes_nearer = 0  # half squares a round
        if self._quarry is not None and not encounter.is_static:
            foe = encounter.creatures[self._quarry]
            self._comes_nearer = int(max(foe["at_most"], foe["charging"]) // HALF * 2)

    def at(self, placing: int) -> Records:
        """As [waypoints passed, position], by way of those still to pass."""
        place = None if self._quarry is None else self._place_of_quarry(placing)
        if (key := (place, self.tables.version)) not in self._known:
            waypoints = self.placings.waypoints
            halves = np.empty((len(waypoints) + 1, self.placings.search.size), np.int64)
            for passed in range(len(waypoints), -1, -1):
                onward = halves[passed + 1, waypoints[passed]] if passed < len(waypoints) else 0
                halves[passed] = np.minimum(self._halves(place, passed).astype(np.int64) + onward, UNREACHABLE)
            to_go = np.maximum(-(-halves // (self.tables.stride + self._comes_nearer)), 1)
            near = self._known[key] = np.empty(halves.shape, NEARNESS)
            near["distance"] = np.maximum(halves - to_go, 0) * HALF * (not self._comes_nearer)
            near["to_go"] = np.where(halves < UNREACHABLE, to_go, np.iinfo(np.int32).max)
            near["away"] = halves / self.tables.stride
            self.placings.other_work += halves.size / 10
        return self._known[key]

    def _place_of_quarry(self, placing: int) -> tuple[int, int]:
        place = self.placings.places(placing)[self._quarry].tolist()
        return place[POSITION], place[SIDE]

    def _halves(self, place: tuple[int, int] | None, passed: int) -> NDArray[np.int32]:
        """Half squares to the next waypoint, or to the goal."""
        board, mover, waypoints = self.encounter.board, self.encounter.mover, self.placings.waypoints
        ends: Mask = np.zeros(board.shape, np.bool_)
        steps = self.tables.arrays.halves
        if passed < len(waypoints):
            ends.flat[waypoints[passed]] = True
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
        return distances_to(ends, steps)
