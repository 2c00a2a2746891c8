"""Turns and replies from one position at a time, for searches in which more than the mover's square can change.

A *placing* is where the foes stand and whether they are awake. Placings are numbered as they are met.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.model.state import State
from sim.play import foes
from sim.play.encounter import Surroundings
from sim.play.threats import FLAGS, FLANKS, HAS_COVER, IS_ASLEEP, Records
from sim.search.kernel.records import Scene
from sim.search.tables import Numbering
from sim.search.turns import Kinds, Positions, TurnSearch, no_answers

# Work is counted, not timed, so that an answer does not depend on the machine. These make a unit about a microsecond.
_WORK_OF_A_JOB, _WORK_OF_A_REPLY, _WORK_OF_A_FOE_STEP = 150, 10, 0.08
_SQUARES_KEPT = 1_000_000


class Reply(NamedTuple):
    placing: int
    leaves: float  # of the odds
    leaves_without_dodge: float


class Ends(NamedTuple):
    """The ways to end some kinds of turn."""

    kinds: Kinds
    placing: int  # during the turn
    ends: Records
    setbacks: Records
    sleepers: list[int]  # the group of foes for each bit of `woken`
    arrives: Mask  # by position


class Placings:
    def __init__(self, search: TurnSearch, waypoints: Sequence[int] = ()) -> None:
        self.search, self.encounter = search, search.encounter
        self.waypoints = np.array(waypoints, np.int32)
        self.number: Numbering[bytes] = Numbering()
        self.other_work = 0.0
        self._replies: dict[tuple[int, int], dict[int, Reply]] = {}
        self._scene = lru_cache(max(4, _SQUARES_KEPT // search.size))(self._make_scene)
        self._blank = no_answers(search.size)

    @property
    def work(self) -> float:
        walked = 0 if self.encounter.is_static else self.encounter.walking.counts[foes.WORK]
        return float(self.other_work + self.search.work + _WORK_OF_A_FOE_STEP * walked)

    def of(self, state: State) -> int:
        return self.number(self.encounter.places_of(state.foes))

    def around(self, placing: int) -> Surroundings:
        return self.encounter.surroundings(self.number.values[placing])

    def scene(self, placing: int) -> tuple[Scene, NDArray[np.float64]]:
        return self._scene(placing, self.search.tables.version)

    def _make_scene(self, placing: int, _: int) -> tuple[Scene, NDArray[np.float64]]:
        self.other_work += self.search.size / 50 + 15 * len(self.encounter.foes)
        return self.search.scene(self.around(placing))

    def woken(self, placing: int, sleepers: list[int], woken: int) -> int:
        if not woken:
            return placing
        places = np.frombuffer(self.number.values[placing], np.int32).reshape(-1, 3).copy()
        groups = [group for bit, group in enumerate(sleepers) if woken >> bit & 1]
        places[np.isin(self.encounter.creatures["group"], groups), FLAGS] &= ~IS_ASLEEP
        return self.number(places.tobytes())

    def replies(self, placing: int, guard: int, positions: list[int]) -> list[Reply]:
        """The foes' round against a mover that ends its turn on each position."""
        known = self._replies.setdefault((placing, guard), {})
        if new := [position for position in dict.fromkeys(positions) if position not in known]:
            self.other_work += _WORK_OF_A_REPLY * (len(new) + 4)
            known.update(zip(new, self._reply(placing, guard, np.array(new)), strict=True))
        return [known[position] for position in positions]

    def _reply(self, placing: int, guard: int, positions: Positions) -> Iterator[Reply]:
        if self.encounter.is_static:
            return (Reply(placing, *leaves) for leaves in self.scene(placing)[1][guard, positions].tolist())
        tables, places = self.search.tables.arrays, np.frombuffer(self.number.values[placing], np.int32).reshape(-1, 3)
        after, done = self.encounter.replies(places, positions)
        kinds, flags = done.attacks[..., 0], done.attacks[..., 1]
        variants = (flags & FLANKS > 0) + 2 * (flags & HAS_COVER > 0)
        shares = tables.attacks[
            guard, kinds, tables.profiles[:, 0], tables.spots["exposure"][positions, None], variants
        ]
        shares[kinds < 0] = 1, 0, 1
        leaves = without_dodge = shares[..., 2].prod(axis=1)
        if self.encounter.dodges:
            undodged, dodged = np.ones(len(positions)), np.zeros(len(positions))
            for keeps, spends, without in shares.transpose(1, 2, 0):
                undodged, dodged = undodged * keeps, undodged * spends + dodged * without
            leaves = undodged + dodged
        return map(Reply, (self.number(each.tobytes()) for each in after), leaves.tolist(), without_dodge.tolist())

    def ends(
        self,
        kinds: Kinds,
        placing: int,
        position: int,
        start: Records,
        stay: Mask | None,
        passed: int = 0,
        arrivals: Records | None = None,
        floor: float = 0,
    ) -> Ends:
        """From the answer `start`, with so many waypoints `passed`. Another turn may follow only on `stay`.

        Given `arrivals`, every square is a goal, and they are improved in place.
        """
        search, start = self.search, start.copy()
        for _ in range(kinds.kind.rounds - 1):
            (reply,) = self.replies(placing, search.tables.guard(kinds.kind.waiting_guard), [position])
            placing = reply.placing
            start["odds"] *= reply.leaves
        around = self.around(placing)
        may_end = search.may_end(kinds, around)
        wanted = (around.goal if arrivals is None else around.stops) & may_end & kinds.arrives
        stays = may_end & stay if stay is not None and kinds.rests else np.zeros_like(may_end)
        scene, sleepers = search.near(self.scene(placing)[0], position)
        if not stays.any():
            scene, sleepers = scene._replace(wakes=scene.wakes[:0]), []
        job = {
            "wanted": wanted,
            "stay": stays.astype(np.float64),
            "closes": not (sleepers or len(self.waypoints)),
            "arrivals": self._blank.copy() if arrivals is None else arrivals,
            "rests": self._blank.copy(),
            "waypoints": self.waypoints,
            "floor": np.array([max(floor, search.objective.floor)]),
            "turn": int(start["turn"][0]) + kinds.kind.rounds,
            "any_goal": arrivals is None,
        }
        for seeds in search.seeds(kinds, around, np.array([position]), start, wanted | stays):
            seeds["waypoints"] = passed
            self.other_work += _WORK_OF_A_JOB + search.size / 100
            search.run(scene, kinds, seeds, **job)
        return Ends(kinds, placing, *search.workspace.take_ends(), sleepers, wanted)
