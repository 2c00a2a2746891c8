"""The search over turns.

Only a stance carries from one turn to the next. So each turn starts from the squares whose *rest* (the best odds of
standing there after the foes' attacks) improved in the turn before, and improves rests and *arrivals* in its turn.
A route through a rest that did not improve could have been made a turn sooner.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.engine.kernel.distances import UNREACHABLE, halves_to, offsets
from sim.engine.kernel.records import ANSWER, EXPANDED, NONE, SEED, TOLERANCE, Grid, Job, Records
from sim.engine.workspace import Workspace
from sim.model.movement import HALF
from sim.model.route import Route, Step, Turn
from sim.model.ruleset import Encounter, Memory, Move, Stance
from sim.model.scenario import Scenario
from sim.model.tactics import Tactics, Wave

NO_LIMIT = 1 << 30
_ANY_ODDS = 1e-300
_SAME_ODDS = 1e-9
_WAVES_OF_WORK = 16
_WORD_FUSS = 4

Odds = TypeVar("Odds", float, NDArray[np.float64])


def turn_limit(scenario: Scenario) -> int:
    return NO_LIMIT if scenario.turns is None else scenario.turns


class Underway(NamedTuple):
    """A turn that has begun."""

    move: Move
    memory: Memory


def _no_answers(size: int) -> Records:
    answers = np.zeros(size, ANSWER)
    answers["turn"] = answers["trail"] = answers["label"] = NONE
    return answers


class Search:
    """The best routes from one start: to any square of `goal`, or with none given, to every square."""

    def __init__(self, encounter: Encounter, tactics: Tactics, goal: Mask | None = None, floor: float = 0) -> None:
        self.board, self.tactics, self.diagonals = encounter.board, tactics, encounter.diagonals
        self.stops = encounter.stops.ravel()
        self.wanted = self.stops if goal is None else self.stops & goal.ravel()
        self.to_goal = None if goal is None else halves_to(self.wanted.reshape(goal.shape), tactics.halves)
        self.floor = max(floor, _ANY_ODDS)
        self.arrivals = _no_answers(len(self.stops))
        self.rests: dict[str, Records] = defaultdict(partial(_no_answers, len(self.stops)))
        self._stride = max(tactics.stride // HALF + 1, int(tactics.halves.max()))  # any turn may buy one dear step
        self._no_tolls = np.ones(len(self.stops))
        self.unproven = 0.0  # no route that was passed over for want of room beats these odds
        self._words: list[tuple[str, ...]] = []  # of each wave
        self._later: dict[int, list[tuple[Wave, Records]]] = defaultdict(list)  # turns of several rounds, by their last
        rule, width = self.diagonals, self.board.width
        grid = Grid(tactics.halves, offsets(width), width, rule.cost(1, diagonal=True), rule.grain, rule.bias)
        self._workspace = Workspace(tactics, grid)

    @property
    def labels_expanded(self) -> int:
        return int(self._workspace.space.counts[EXPANDED])

    def bound(self, found: Odds) -> Odds:
        """Odds that no route beats, given those that were found: the same, unless the search had to stop."""
        return found + (self.unproven - found) * (self.unproven > found * (1 + _SAME_ODDS))

    def turns(self, start: Stance | Underway, limit: int) -> Iterator[int]:
        """Search turn after turn, yielding the number of each once `arrivals` holds the best within it."""
        origin = np.array([(1, 0, 0, 0, NONE, NONE)], ANSWER)
        turn = 0
        if isinstance(start, Underway):
            turn, origin["length"] = 1, start.move.spent
            nodes = np.array([self.board.number(start.move.square)])
            self._launch(self.tactics.resume(*start), nodes, origin, turn, limit)
        else:
            node = self.board.number(start.square)
            self.rests[start.posture][node] = origin[0]
            if self.wanted[node]:
                self.arrivals[node] = origin[0]
        while True:
            self._raise_floor(1 + TOLERANCE)  # a later turn has to do better
            yield turn
            starts = self._improved(turn)
            turn = turn + 1 if starts else min(self._later, default=NO_LIMIT + 1)
            if turn > limit:
                self._workspace.shrink()
                return
            for posture, nodes, answers in starts:
                self._launch(self.tactics.waves(nodes, posture), nodes, answers, turn, limit)
            for wave, seeds in self._later.pop(turn, ()):
                self._run(wave, seeds, turn, limit)

    def _improved(self, turn: int) -> list[tuple[str, NDArray[np.intp], Records]]:
        starts = []
        for posture, rests in self.rests.items():
            nodes = np.flatnonzero(rests["turn"] == turn)
            nodes = nodes[rests["odds"][nodes] >= self.floor]
            if len(nodes):
                nodes = nodes[np.argsort(-rests["odds"][nodes], kind="stable")]
                starts.append((posture, nodes, rests.take(nodes)))
        return starts

    def _launch(self, waves: Iterable[Wave], nodes: NDArray[np.intp], answers: Records, turn: int, limit: int) -> None:
        spent = self.labels_expanded
        for wave in waves:
            # Each wave has a budget of its own, but a fast runner's straight lines come in thousands of waves.
            if self.labels_expanded - spent > self._workspace.budget * _WAVES_OF_WORK:
                self._workspace.halve_budget()
                self.unproven = max(self.unproven, float(answers["odds"].max()))
                return
            spent -= len(wave.starts)
            starts = answers.take(wave.starts)
            seeds = np.empty(len(starts), SEED)
            seeds["node"], seeds["length"], seeds["trail"] = nodes[wave.starts], starts["length"], starts["trail"]
            seeds["odds"], seeds["fuss"] = starts["odds"] * wave.odds, starts["fuss"] + _WORD_FUSS * len(wave.words)
            seeds["left"], seeds["target"], seeds["rank"] = wave.left, wave.target, wave.rank
            if wave.rounds > 1:
                self._later[turn + wave.rounds - 1].append((wave, seeds))
            else:
                self._run(wave, seeds, turn, limit)

    def _run(self, wave: Wave, seeds: Records, turn: int, limit: int) -> None:
        stay = wave.stay if turn < limit else None
        if not len(seeds) or (stay is None and not wave.arrives):
            return
        memory = np.atleast_2d(np.asarray(wave.memory, np.int64))
        job = Job(
            seeds=seeds,
            memories=np.broadcast_to(memory, (len(seeds), memory.shape[1])).copy(),
            wanted=self.wanted & wave.arrives,
            stay=np.zeros(len(self.stops)) if stay is None else stay * self._worth_resting(limit - turn),
            tolls=self._no_tolls if wave.tolls is None else wave.tolls,
            arrivals=self.arrivals,
            rests=self.rests[wave.posture],
            turn=turn,
            wave=len(self._words),
            floor=np.array([self.floor]),
            any_goal=self.to_goal is not None,
            hasty=wave.hasty,
            doubts=np.empty(len(self.stops)),
            rough=False,
            longest_memory=self.tactics.longest_memory,
            budget=self._workspace.budget,
        )
        self._words.append(wave.words)
        self.unproven = max(self.unproven, self._workspace.search(job))
        self._raise_floor(1 - TOLERANCE, turn)

    def _worth_resting(self, turns_left: int) -> Mask:
        if self.to_goal is None:
            return self.stops
        return self.stops & (self.to_goal <= min(turns_left * self._stride, UNREACHABLE - 1))

    def _raise_floor(self, margin: float, turn: int | None = None) -> None:
        if self.to_goal is not None and (node := self.best_arrival()) is not None:
            answer = self.arrivals[node]
            if turn in (None, answer["turn"]):
                self.floor = max(self.floor, float(answer["odds"]) * margin)

    def best_arrival(self) -> int | None:
        nodes = np.flatnonzero(self.wanted)
        answers = self.arrivals.take(nodes)
        odds = answers["odds"]
        if not odds.any():
            return None
        is_worse = odds < odds.max() * (1 - TOLERANCE)
        return int(nodes[np.lexsort((answers["fuss"], answers["length"], answers["turn"], is_worse))[0]])

    def route(self, node: int) -> Route:
        """The route of an arrival."""
        trail = self._workspace.space.trail
        turns: list[Turn] = []
        steps: list[Step] = []
        entry = int(self.arrivals["trail"][node])
        while entry != NONE:
            node, entry, code = trail[entry].item()
            if code < 0:
                turns.append(Turn(self._words[-1 - code], tuple(reversed(steps))))
                steps.clear()
            else:
                origin, square = self.board.square(trail["node"][entry]), self.board.square(node)
                steps.append(Step(square, self.tactics.marks(origin, square, code)))
        return Route(tuple(reversed(turns)))
