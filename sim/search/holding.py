"""The search over turns, where the foes hold their places.

Only the mover's square and stance then carry from one turn to the next. So each turn starts from the squares whose
*rest* (the best odds of standing there after the foes' attacks) improved in the turn before, and improves rests and
*arrivals* in its turn. A route through a rest that did not improve could have been made a turn sooner.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.board.board import Mask
from sim.board.distances import UNREACHABLE, distances_to
from sim.model.route import Route
from sim.model.state import Stance
from sim.play.encounter import NO_LIMIT
from sim.play.start import Start
from sim.play.threats import Records
from sim.search.kernel.records import TOLERANCE
from sim.search.turns import Kinds, Positions, TurnSearch, from_nowhere, no_answers

MOST_KEPT = 8  # routes with fewer turns
_JOBS_OF_WORK = 16  # a fast runner's straight lines come in thousands of jobs, each within its own budget


class Found(NamedTuple):
    """The best route within some number of turns, and its odds by the search's objective."""

    turns: int
    unhurt: float
    route: Route


class HoldingSearch:
    """The best routes from one start: to any square of the goal, or else to every square."""

    def __init__(self, turns: TurnSearch, start: Start, everywhere: bool = False) -> None:
        self.search, self.start, encounter = turns, start, turns.encounter
        self.move = start.move() if start.begun is not None else None
        self.first = turns.rest_of(start, self.move) if self.move else None
        turns.kinds(self.move.kind.stance if self.move else start.state.mover.stance)
        self.around = encounter.around(start.state)
        self.scene, self.stays = turns.scene(self.around)
        self.wanted = self.around.stops if everywhere else self.around.goal
        self.to_goal = (
            None if everywhere else distances_to(self.wanted.reshape(encounter.board.shape), self.scene.halves)
        )
        self.floor = turns.objective.floor
        self.arrivals = no_answers(turns.size)
        self.rests: dict[Stance, Records] = defaultdict(partial(no_answers, turns.size))
        self._later: dict[int, list[tuple[Kinds, Positions, Records]]] = defaultdict(list)  # turns of several rounds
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
        if self.move and self.first:
            turn = self.move.turn
            self._run(self.first, np.array([board.number(self.move.square)]), origin, turn, limit)
        else:
            (square, stance), origin["turn"] = self.start.state.mover, turn
            self.rests[stance][board.number(square)] = origin[0]
            if self.wanted[board.number(square)]:
                self.arrivals[board.number(square)] = origin[0]
        while True:
            self._raise_floor(1 + TOLERANCE)  # a later turn has to do better
            yield turn
            starts = self._improved(turn)
            turn = turn + 1 if starts else min(self._later, default=NO_LIMIT + 1)
            if turn > limit:
                self.search.workspace.shrink()
                return
            for stance, positions, answers in starts:
                for kinds in self.search.kinds(stance):
                    if (rounds := kinds.kind.rounds) == 1:
                        self._run(kinds, positions, answers, turn, limit)
                        continue
                    waited = answers.copy()
                    waited["odds"] *= self.stays[self.search.tables.guard(kinds.kind.waiting_guard), positions, 0] ** (
                        rounds - 1
                    )
                    self._later[turn + rounds - 1].append((kinds, positions, waited))
            for later in self._later.pop(turn, ()):
                self._run(*later, turn, limit)

    def _improved(self, turn: int) -> list[tuple[Stance, Positions, Records]]:
        starts = []
        for stance, rests in self.rests.items():
            positions = np.flatnonzero(rests["turn"] == turn)
            positions = positions[rests["odds"][positions] >= self.floor]
            if len(positions):
                positions = positions[np.argsort(-rests["odds"][positions], kind="stable")]
                starts.append((stance, positions, rests.take(positions)))
        return starts

    def _run(self, kinds: Kinds, positions: Positions, starts: Records, turn: int, limit: int) -> None:
        search, may_end = self.search, self.search.may_end(kinds, self.around)
        wanted, stay = self.wanted & may_end & kinds.arrives, np.zeros(search.size)
        if kinds.rests and turn < limit:
            stay = (
                self.stays[..., 0].max(axis=0)
                if not kinds.kind.line
                else self.stays[search.tables.guard(kinds.kind.mode.guard), :, 0]
            )
            stay = stay * (may_end & self._worth_resting(limit - turn))
        workspace, spent = search.workspace, search.workspace.labels_expanded
        rests, best = self.rests[kinds.kind.stance], starts["odds"].max()
        # The straight lines that arrive are few, and may leave the rest nothing to do.
        for staying in (np.zeros(search.size), stay) if kinds.kind.line and self.to_goal is not None else (stay,):
            ends = wanted
            if kinds.kind.line:
                resting = staying * best
                ends = wanted | (
                    (resting >= rests["odds"] * (1 - TOLERANCE)) & (resting > self.floor * (1 + 2 * TOLERANCE))
                )
            for seeds in search.seeds(kinds, self.around, positions, starts, ends):
                if workspace.work >= workspace.deadline:
                    search.unproven = 1
                    return
                if workspace.labels_expanded - spent > workspace.budget * _JOBS_OF_WORK:
                    workspace.halve_budget()
                    search.unproven = max(search.unproven, float(best))
                    return
                spent -= len(seeds) * bool(kinds.kind.line)
                answers = {"arrivals": self.arrivals, "rests": rests, "floor": np.array([self.floor])}
                question = {
                    "wanted": wanted,
                    "stay": staying,
                    "stays": self.stays,
                    "any_goal": self.to_goal is not None,
                }
                search.run(self.scene, kinds, seeds, turn=turn, **answers, **question)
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
        positions = np.flatnonzero(self.wanted)
        answers = self.arrivals.take(positions)
        odds = answers["odds"]
        if not odds.any():
            return None
        is_worse = odds < odds.max() * (1 - TOLERANCE)
        return int(positions[np.lexsort((answers["tie_break"], answers["length"], answers["turn"], is_worse))[0]])
