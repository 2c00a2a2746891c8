"""Turns and replies with the foes in given places, for searches in which more than the mover's square can change.

A *placing* is where the foes stand, whether they are awake, and which doors are open. Placings are numbered as they
are met.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.model.state import State
from sim.play.doors import DoorSet
from sim.play.encounter import Encounter
from sim.play.surroundings import Surroundings
from sim.play.threats import FLAGS, HAS_REACTED, IS_ASLEEP, Places, Records
from sim.play.variants import variant_of
from sim.search.kernel.records import DOORWAY, Scene, get
from sim.search.numbering import Numbering
from sim.search.turns import NO_OUTLOOK, Kinds, Positions, TurnSearch, no_answers

# Work is counted, not timed, so that an answer does not depend on the machine. These make a unit about a microsecond.
_WORK_OF_A_JOB, _WORK_OF_A_REPLY, _WORK_OF_A_FOE_STEP = 100, 8, 0.14
_SQUARES_KEPT = 1_000_000


class Reply(NamedTuple):
    placing: int
    leaves: list[float]  # of the odds, by the mover's guard
    leaves_without_dodge: list[float]


class Ends(NamedTuple):
    """The ways to end some kinds of turn."""

    kinds: Kinds
    placing: int  # during the turn
    ends: Records
    setbacks: Records
    sleepers: list[int]  # the group of foes for each bit of `triggered`
    arrives: Mask  # by position
    had_outlook: bool


class Placings:
    def __init__(self, search: TurnSearch, waypoints: Sequence[int] = ()) -> None:
        self.search, self.encounter = search, search.encounter
        self.waypoints = np.array(waypoints, np.int32)
        self.number: Numbering[tuple[bytes, DoorSet]] = Numbering()
        self.other_work, self._work_of_replies, self._replied = 0.0, 0.0, 0
        self._replies: dict[tuple[int, int], dict[int, Reply]] = {}
        self._scene = lru_cache(max(4, _SQUARES_KEPT // search.size))(self._make_scene)
        self._blank = no_answers(search.size)

    @property
    def work(self) -> float:
        return self.other_work + self._work_of_replies + self.search.work

    @property
    def work_of_a_reply(self) -> float:
        return (self._work_of_replies + _WORK_OF_A_REPLY) / (self._replied + 1)

    def of(self, state: State) -> int:
        return self.number((self.encounter.places_of(state.foes), state.open_doors))

    def places(self, placing: int) -> Places:
        return np.frombuffer(self.number.values[placing][0], np.int32).reshape(-1, 3)

    def around(self, placing: int) -> Surroundings:
        return self.encounter.surroundings(*self.number.values[placing])

    def scene(self, placing: int) -> tuple[Scene, NDArray[np.float64]]:
        return self._scene(placing, self.search.tables.version)

    def _make_scene(self, placing: int, _: int) -> tuple[Scene, NDArray[np.float64]]:
        self.other_work += self.search.size / 20 + 25 * len(self.encounter.foes)
        return self.search.scene(self.around(placing))

    def after(self, placing: int, sleepers: Sequence[int], triggered: int) -> int:
        """The placing once a turn has woken and opened what it `triggered`."""
        if not triggered:
            return placing
        places, open_doors = self.places(placing).copy(), self.number.values[placing][1]
        if doorway := get(triggered, DOORWAY):
            open_doors |= self.encounter.door_steps.doorways[doorway]
        groups = [group for bit, group in enumerate(sleepers) if triggered >> bit & 1]
        places[np.isin(self.encounter.creatures["group"], groups), FLAGS] &= ~IS_ASLEEP
        return self.number((places.tobytes(), open_doors))

    def reacting(self, placing: int, foes: int | None) -> int:
        """The placing once the foes with those bits have reacted; or with None, once all may again."""
        if not self.encounter.rules.goes_on or foes == 0:
            return placing
        places = self.places(placing).copy()
        if foes is None:
            places[:, FLAGS] &= ~HAS_REACTED
        else:
            places[[foe for foe in range(foes.bit_length()) if foes >> foe & 1], FLAGS] |= HAS_REACTED
        return self.number((places.tobytes(), self.number.values[placing][1]))

    def replies(self, placing: int, positions: list[int]) -> list[Reply]:
        """The foes' round against a mover that ends its turn on each position."""
        known = self._replies.setdefault((placing, len(self.search.tables.guards)), {})
        if new := [position for position in dict.fromkeys(positions) if position not in known]:
            self._replied += len(new)
            self._work_of_replies += _WORK_OF_A_REPLY * (len(new) + 4)
            known.update(zip(new, self._reply(placing, np.array(new)), strict=True))
        return [known[position] for position in positions]

    def _reply(self, placing: int, positions: Positions) -> Iterator[Reply]:
        if self.encounter.is_static:
            leaves, without_dodge = self.scene(placing)[1][:, positions].T
            return map(Reply, repeat(self.reacting(placing, None)), leaves.tolist(), without_dodge.tolist())
        tables, steps = self.search.tables.arrays, self.encounter.walking.floods["steps"]
        before = steps.sum()
        open_doors = self.number.values[placing][1]
        done = self.encounter.replies(self.places(placing), open_doors, positions)
        self._work_of_replies += _WORK_OF_A_FOE_STEP * int(steps.sum() - before)
        kinds, flags = done.attacks[..., 0], done.attacks[..., 1]
        variants = variant_of(flags)
        shares = tables.attacks[:, kinds, tables.profiles[:, 0], tables.spots["exposure"][positions, None], variants]
        shares[:, kinds < 0] = 1, 0, 1, 0
        leaves = without_dodge = shares[..., 2].prod(axis=2)
        if self.encounter.dodges:
            undodged, dodged = np.ones(leaves.shape), np.zeros(leaves.shape)
            for keeps, spends, without, _ in shares.transpose(2, 3, 0, 1):
                undodged, dodged = undodged * keeps, undodged * spends + dodged * without
            leaves = undodged + dodged
        return map(
            Reply,
            (self.number((each.tobytes(), done.doors(reply, open_doors))) for reply, each in enumerate(done.places)),
            leaves.T.tolist(),
            without_dodge.T.tolist(),
        )

    def _doors_near(self, positions: list[int]) -> DoorSet:
        corner, (bottom, right) = self.search.box(positions)
        side = self.encounter.mover.side + max(bottom - corner.row, right - corner.column)
        return self.encounter.doors.near(corner, side, self.search.tables.stride // 2)

    def _outlook(self, placing: int, positions: list[int], sleepers: list[int], spare: float) -> NDArray[np.float64]:
        """The most that the foes' round leaves on each position in reach, if there is work to `spare` for it."""
        if not spare or self.encounter.is_static:
            return NO_OUTLOOK
        near = np.flatnonzero(self.around(placing).stops)
        near = near[self.search.steps_between(positions, near) * 2 <= self.search.tables.stride]
        if (len(near) << len(sleepers)) * self.work_of_a_reply > spare:
            return NO_OUTLOOK
        outlook = np.ones(self.search.size)
        each_way = (self.after(placing, sleepers, woken) for woken in range(1 << len(sleepers)))
        leaves = [[max(reply.leaves) for reply in self.replies(each, near.tolist())] for each in each_way]
        outlook[near] = np.max(leaves, axis=0)
        return outlook

    def ends(
        self,
        kinds: Kinds,
        placing: int,
        positions: list[int],
        start: Records,
        stay: NDArray[np.float64] | None,
        passed: int = 0,
        arrivals: Records | None = None,
        floor: float = 0,
        arrives: bool = True,
        rough: bool = False,
        spare: float = 0,
        aiming: Encounter | None = None,
        wakes: bool = True,
    ) -> Ends:
        """From the answers `start`, with so many waypoints `passed`. `stay` is the most that each end can be worth.

        It is None if no turn can follow. Given `arrivals`, every square is a goal, and they are improved in place.
        `aiming` is the same fight with the goal that a charge is to have. Without `wakes`, ends do not tell who woke.
        """
        search, start = self.search, start.copy()
        for _ in range(kinds.kind.rounds - 1):
            guard, (reply,) = search.tables.guard(kinds.kind.waiting_guard), self.replies(placing, positions)
            placing = reply.placing
            start["odds"] *= reply.leaves[guard]
        around = aiming.surroundings(*self.number.values[placing]) if aiming else self.around(placing)
        may_end = search.may_end(kinds, around)
        wanted = (
            (search.goal(kinds, around) if arrivals is None else around.stops) & may_end & (kinds.arrives and arrives)
        )
        stays = may_end * stay if stay is not None and kinds.rests else np.zeros(search.size)
        scene, sleepers = search.near(self.scene(placing)[0], positions)
        if kinds.opens_doors:
            doors = self._doors_near(positions) - around.open_doors
            scene = search.with_doors(scene, around, doors)
            self.other_work += search.size / 20
        outlook = (
            NO_OUTLOOK
            if stay is None or rough or kinds.opens_doors
            else self._outlook(placing, positions, sleepers, spare)
        )
        if len(outlook):
            stays *= outlook
        if not (wakes and stays.any()):
            scene, sleepers = scene._replace(wakes=scene.wakes[:0]), []
        job = {
            "wanted": wanted,
            "stay": stays,
            "closes": not (sleepers or kinds.opens_doors or len(self.waypoints)),
            "arrivals": self._blank.copy() if arrivals is None else arrivals,
            "rests": self._blank.copy(),
            "waypoints": self.waypoints,
            "floor": np.array([max(floor, search.objective.floor)]),
            "turn": int(start["turn"][0]) + kinds.kind.rounds,
            "rough": rough,
            "outlook": outlook if all(stop.ends_turn for stop in search.tables.stops.values) else NO_OUTLOOK,
            "any_goal": arrivals is None,
        }
        for seeds in search.seeds(kinds, around, np.array(positions), start, wanted | (stays > floor)):
            seeds["waypoints"] = passed
            self.other_work += _WORK_OF_A_JOB + search.size / 100
            search.run(scene, around, kinds, seeds, is_last=stay is None, **job)
        return Ends(kinds, placing, *search.workspace.take_ends(), sleepers, wanted, len(outlook) > 0)
