"""The search over turns, where the foes hold their places.

Only the mover's square and stance then carry from one turn to the next. So each turn starts from the squares whose
*rest* (the best odds of standing there after the foes' attacks) improved in the turn before, and improves rests and
*arrivals* in its turn. A route through a rest that did not improve could have been made a turn sooner.

A door that shields the mover from a foe is remembered too, once it is open. Other doors are left out of account, since
a way back through one is of no use where nobody follows.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.distances import UNREACHABLE, distances_to
from sim.model.route import Route
from sim.model.state import STANDING, Stance
from sim.play.doors import DoorSet
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import Records
from sim.search.kernel.records import ANSWER, DOORWAY, NONE, TOLERANCE, get
from sim.search.turns import NO_STAYS, Kinds, Positions, TurnSearch, from_nowhere, no_answers

_NO_DOORS: DoorSet = frozenset()
_MOST_DOOR_SETS = 64  # beyond that, the best rest on a square is taken to be so whichever doors it left open
MOST_KEPT = 8  # routes with fewer turns
_JOBS_OF_WORK = 16  # a fast runner's straight lines come in thousands of jobs, each within its own budget


class Found(NamedTuple):
    """The best route within some number of turns, and its odds by the search's objective."""

    turns: int
    unhurt: float
    route: Route


class HoldingSearch:
    """The best routes from one start: to any square of the goal, or else to every square. None is below `floor`."""

    def __init__(self, turns: TurnSearch, start: Start, everywhere: bool = False, floor: float = 0) -> None:
        self.search, self.start, encounter = turns, start, turns.encounter
        self.move = start.move() if start.begun is not None else None
        self.first = list(turns.each_ending(turns.rest_of(start, self.move))) if self.move else []
        for stance in [each.kind.stance for each in self.first] or [start.state.mover.stance]:
            turns.kinds(stance)
        self.around = self.move.around if self.move else encounter.around(start.state)
        self._scene = lru_cache(_MOST_DOOR_SETS)(lambda doors: turns.scene(self.around.opening(doors)))
        self.scene, self._shields = self._scene(_NO_DOORS)[0], self.around.doors_that_shield
        self.wanted = self.around.stops if everywhere else self.around.goal
        goal = None if everywhere else self.around.opening(self._shields).goal.reshape(encounter.board.shape)
        self.to_goal = None if goal is None else distances_to(goal, self.scene.halves)
        springs = any(kinds.kind.spring for kinds in turns.kinds(STANDING)) if encounter.mover.goal.foe else False
        self._arrives_elsewhere = springs or bool(self._shields)
        self.floor = max(turns.objective.floor, floor)
        self.arrivals = no_answers(turns.size)
        self.rests: dict[tuple[Stance, DoorSet], Records] = defaultdict(partial(no_answers, turns.size))
        self._later: dict[int, list[tuple[Kinds, DoorSet, Positions, Records]]] = defaultdict(
            list
        )  # turns of several rounds
        turns.unproven = 0

    def by_turns(self, limit: int, first_only: bool = False) -> list[Found]:
        """The best route to the goal for each of the last few numbers of turns that improve on fewer."""
        found: list[tuple[int, float, int]] = []
        for turn in self.turns(limit):
            position = self._best_arrival()
            if position is not None and self.arrivals["turn"][position] == turn and turn <= limit:
                found.append((turn, float(self.arrivals["odds"][position]), int(self.arrivals["trail"][position])))
                if first_only:
                    break
        return [Found(turn, odds, self.search.route(trail)) for turn, odds, trail in found[-MOST_KEPT:]]

    def turns(self, limit: int) -> Iterator[int]:
        """Search turn after turn, yielding the number of each once `arrivals` holds the best within it."""
        board, origin, turn = self.search.encounter.board, from_nowhere(), self.start.turns
        if self.move:
            turn = self.move.turn
            for kinds in self.first:
                self._run(kinds, _NO_DOORS, np.array([board.number(self.move.square)]), origin, turn, limit)
        else:
            (square, stance), origin["turn"] = self.start.state.mover, turn
            self.rests[stance, _NO_DOORS][board.number(square)] = origin[0]
            if self.wanted[board.number(square)] and self.search.encounter.has_arrived(stance):
                self.arrivals[board.number(square)] = origin[0]
        while True:
            self._raise_floor(1 + TOLERANCE)  # a later turn has to do better
            yield turn
            starts = self._improved(turn)
            turn = turn + 1 if starts else min(self._later, default=NO_LIMIT + 1)
            if turn > limit:
                self.search.workspace.shrink()
                return
            for (stance, doors), positions, answers in starts:
                for kinds in self.search.kinds(stance):
                    if (rounds := kinds.kind.rounds) == 1:
                        self._run(kinds, doors, positions, answers, turn, limit)
                        continue
                    waited = answers.copy()
                    waited["odds"] *= self._scene(doors)[1][
                        self.search.tables.guard(kinds.kind.waiting_guard), positions, 0
                    ] ** (rounds - 1)
                    self._later[turn + rounds - 1].append((kinds, doors, positions, waited))
            for later in self._later.pop(turn, ()):
                self._run(*later, turn, limit)

    def _improved(self, turn: int) -> list[tuple[tuple[Stance, DoorSet], Positions, Records]]:
        starts = []
        for key, rests in self.rests.items():
            positions = np.flatnonzero(rests["turn"] == turn)
            positions = positions[rests["odds"][positions] >= self.floor]
            if key[1]:
                positions = positions[
                    rests["odds"][positions] > self._with_fewer_doors(*key, positions) * (1 + TOLERANCE)
                ]
            if len(positions):
                positions = positions[np.argsort(-rests["odds"][positions], kind="stable")]
                starts.append((key, positions, rests.take(positions)))
        return starts

    def _with_fewer_doors(self, stance: Stance, doors: DoorSet, positions: Positions) -> NDArray[np.float64]:
        """The best rests that leave only some of those doors open, and so are no worse to go on from."""
        best, too_many = np.zeros(len(positions)), len(self.rests) > _MOST_DOOR_SETS
        self.search.unproven = max(self.search.unproven, too_many)
        for (its_stance, its_doors), rests in self.rests.items():
            if its_stance == stance and (its_doors < doors or (too_many and sorted(its_doors) < sorted(doors))):
                best = np.maximum(best, rests["odds"][positions])
        return best

    def rests_in(self, stance: Stance) -> NDArray[np.float64]:
        """The best odds of each position, whatever the doors."""
        odds = [rests["odds"] for (its_stance, _), rests in self.rests.items() if its_stance == stance]
        return reduce(np.maximum, odds, np.zeros(self.search.size))

    def _rest_by_door(self, stance: Stance, doors: DoorSet, turn: int, wanted: Mask) -> None:
        """Offer the ends that the kernel has collected as rests, each with the door that it opened."""
        ends, doorways = self.search.workspace.take_ends()[0], self.search.encounter.door_steps.doorways
        ends = ends[wanted[ends["position"]]]
        for doorway in np.unique(get(ends["triggered"], DOORWAY)).tolist():
            its, opened = ends[get(ends["triggered"], DOORWAY) == doorway], doors | doorways[doorway]
            stays = self._scene(opened)[1][its["guard"], its["position"]]
            odds = its["odds"] * ((1 - its["dodged"]) * stays[:, 0] + its["dodged"] * stays[:, 1])
            order = np.lexsort((its["tie_break"], its["length"], -np.round(odds, 13), its["position"]))
            order = order[np.diff(its["position"][order], prepend=NONE) > 0]
            rests, its, odds = self.rests[stance, opened], its[order], odds[order]
            had, offered = rests[its["position"]], np.zeros(len(its), ANSWER)
            offered["odds"], offered["turn"], offered["label"] = odds, turn, NONE
            for name in ("length", "tie_break", "trail"):
                offered[name] = its[name]
            is_level = (odds >= had["odds"] * (1 - TOLERANCE)) & (had["turn"] == turn) & (its["length"] < had["length"])
            better = is_level | (odds > had["odds"] * (1 + TOLERANCE))
            rests[its["position"][better]] = offered[better]

    def _run(self, kinds: Kinds, doors: DoorSet, positions: Positions, starts: Records, turn: int, limit: int) -> None:
        search, around, (scene, stays) = self.search, self.around.opening(doors), self._scene(doors)
        may_end, by_door = search.may_end(kinds, around), kinds.opens_doors and not self._shields <= doors
        wanted = (around.stops if self.to_goal is None else search.goal(kinds, around)) & may_end & kinds.arrives
        stay = np.zeros(search.size)
        if by_door:
            scene = search.with_doors(scene, around, self._shields)
        if kinds.rests and turn < limit:
            tables = search.tables
            guards = [tables.guard(kinds.kind.mode.guard)] if kinds.kind.line else tables.guards_at_rest
            stay = stays[guards, :, 0].max(axis=0, initial=0)
            stay = stay * (may_end & self._worth_resting(limit - turn))
        workspace, spent = search.workspace, search.workspace.labels_expanded
        rests, best = self.rests[kinds.kind.stance, doors], starts["odds"].max()
        from_every_rest = kinds.is_plain and kinds in search.kinds(kinds.kind.stance) and not self._shields
        # The straight lines that arrive are few, and may leave the rest nothing to do.
        for staying in (np.zeros(search.size), stay) if kinds.kind.line and self.to_goal is not None else (stay,):
            ends = staying > 0 if kinds.partway else wanted
            if kinds.kind.line:
                resting = staying * best
                ends = wanted | (
                    (resting >= rests["odds"] * (1 - TOLERANCE)) & (resting > self.floor * (1 + 2 * TOLERANCE))
                )
            for seeds in search.seeds(kinds, around, positions, starts, ends):
                if workspace.work >= workspace.deadline:
                    search.unproven = 1
                    return
                if workspace.labels_expanded - spent > workspace.budget * _JOBS_OF_WORK:
                    workspace.halve_budget()
                    search.unproven = max(search.unproven, float(best))
                    return
                seeds["from_every_rest"] = from_every_rest
                spent -= len(seeds) * bool(kinds.kind.line)
                answers = {"arrivals": self.arrivals, "rests": rests, "floor": np.array([self.floor])}
                question = {
                    "wanted": wanted,
                    "stay": staying,
                    "stays": NO_STAYS if by_door else stays,
                    "any_goal": self.to_goal is not None,
                }
                search.run(scene, around, kinds, seeds, turn=turn, **answers, **question)
                if by_door:
                    self._rest_by_door(kinds.kind.stance, doors, turn, staying > 0)
                self._raise_floor(1 - TOLERANCE, turn)

    def _worth_resting(self, turns_left: int) -> Mask:
        if self.to_goal is None:
            return self.around.stops
        return self.to_goal <= min(turns_left * self.search.tables.stride, UNREACHABLE - 1)

    def _raise_floor(self, margin: float, turn: int | None = None) -> None:
        if self.to_goal is not None and (position := self._best_arrival()) is not None:
            answer = self.arrivals[position]
            if turn in (None, answer["turn"]):
                self.floor = max(self.floor, float(answer["odds"]) * margin)

    def _best_arrival(self) -> int | None:
        positions = np.flatnonzero(self.arrivals["odds"] if self._arrives_elsewhere else self.wanted)
        answers = self.arrivals.take(positions)
        odds = answers["odds"]
        if not odds.any():
            return None
        is_worse = odds < odds.max() * (1 - TOLERANCE)
        return int(positions[np.lexsort((answers["tie_break"], answers["length"], answers["turn"], is_worse))[0]])
