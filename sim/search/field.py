"""The best odds to every square."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import neighbours
from sim.board.distances import UNREACHABLE, distances_to
from sim.board.square import Square
from sim.model.creatures import Goal
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.model.state import Stance
from sim.play.encounter import Encounter
from sim.play.start import Start
from sim.play.threats import Records
from sim.search.answers import Field
from sim.search.holding import HoldingSearch
from sim.search.kernel.records import ANSWER, NONE, TOLERANCE
from sim.search.objective import UNHURT, Objective, survival
from sim.search.positions import Placings
from sim.search.routes import BUDGET, SAME_ODDS, verify, without_attacks
from sim.search.turns import TurnSearch, from_nowhere, no_answers


class Everywhere(NamedTuple):
    search: TurnSearch
    arrivals: Records
    bounds: NDArray[np.float64]  # by position: odds that no route beats

    def route(self, position: int) -> Route:
        return self.search.route(int(self.arrivals["trail"][position]))


def field(scenario: Scenario, name: str | None = None, budget: float = BUDGET) -> Field:
    # Every square is a plain goal here, whatever the mover's own is.
    alone = scenario.alone(name)
    mover = alone.mover()
    mover = mover.model_copy(update={"goal": Goal.model_construct(squares=(mover.at,))})
    encounter, board = Encounter(replace(alone, movers=(mover,))), scenario.board
    start = Start(encounter, encounter.start)
    unhurt = everywhere(start, UNHURT, budget)
    known, turns = unhurt.arrivals["odds"].copy(), unhurt.arrivals["turn"].astype(np.int64)
    odds = known * unhurt.search.unseen(unhurt.arrivals["trail"])
    hurt = unhurt
    if unhurt.search.tables.met_certain_harm and _leaves_squares_out(start, unhurt):
        # Where no route arrives unhurt, the least deadly is given, if the mover can live through it.
        downed_at = mover.downed_at
        hurt = everywhere(start, survival(downed_at), budget / 2)
        possible = everywhere(start, Objective("possible", downed_at=downed_at), budget / 2) if downed_at else hurt
        turns = np.where(turns == NONE, np.where(possible.arrivals["odds"] > 0, hurt.arrivals["turn"], NONE), turns)

    def trace(square: Square, checked: bool = True) -> Route:
        position = board.number(square)
        route = (unhurt if known[position] else hurt).route(position)
        if checked:
            verify([start], route, float(known[position]) or None)
        return route

    trace(board.square(np.where(odds > 0, odds, 2).argmin()))  # the riskiest route is the likeliest to show a fault
    bounds = np.where(unhurt.bounds > known * (1 + SAME_ODDS), unhurt.bounds, odds)
    upper_bound = bounds.reshape(board.shape) if (bounds > odds).any() else None
    return Field(scenario, mover.name, odds.reshape(board.shape), turns.reshape(board.shape), upper_bound, trace)


def _leaves_squares_out(start: Start, found: Everywhere) -> bool:
    """Whether any square with no route might be within the mover's reach."""
    encounter, tables = start.encounter, found.search.tables
    stops = encounter.stops if encounter.is_static else encounter.layout.can_stop
    missed = stops & (found.arrivals["odds"] == 0).reshape(stops.shape)
    halves = distances_to(missed, tables.arrays.halves)[encounter.board.number(start.state.mover.square)]
    return bool(halves <= min(encounter.limit * tables.stride, UNREACHABLE - 1))


def everywhere(start: Start, objective: Objective, budget: float = BUDGET) -> Everywhere:
    turns = TurnSearch(start.encounter, objective)
    if not start.encounter.is_static:
        return _AgainstMovingFoes(turns, start, budget).search()
    search = HoldingSearch(turns, start, everywhere=True)
    for _ in search.turns(start.encounter.limit):
        pass
    return Everywhere(turns, search.arrivals, np.where(search.wanted, min(turns.unproven, 1), 0.0))


class _Waiting(NamedTuple):
    """Ends of turns that the foes have yet to answer."""

    placing: int
    guard: int
    stance: Stance
    ends: Records


class _AgainstMovingFoes:
    """Turn by turn, every position that could still improve on some square within its reach."""

    def __init__(self, turns: TurnSearch, start: Start, budget: float) -> None:
        self.turns, self.start, self.encounter, self.budget = turns, start, start.encounter, budget
        self.placings, self.arrivals = Placings(turns), no_answers(turns.size)
        turns.kinds(start.state.mover.stance, waits=True)
        easiest = everywhere(without_attacks(self.encounter, start), turns.objective)
        self.caps = np.maximum(easiest.arrivals["odds"], easiest.bounds)
        self.fewest_turns = int(easiest.arrivals["turn"].max())
        self.best: dict[tuple[int, int, Stance], float] = {}
        self.waiting: dict[int, list[_Waiting]] = defaultdict(list)  # by the turn that they end
        self.bounds = np.zeros(turns.size)

    def search(self) -> Everywhere:
        (square, stance), limit = self.start.state.mover, self.encounter.limit
        position = self.encounter.board.number(square)
        self.arrivals[position] = from_nowhere()[0]
        self._expand(self.placings.of(self.start.state), position, stance, from_nowhere())
        while self.waiting:
            turn = min(self.waiting)
            # Each turn still to come gets its share of the time, so that far squares are reached at all.
            to_come = max(min(limit, self.fewest_turns + 2) - turn, 1)
            share = (self.budget - self.placings.work) / (to_come if limit == turn + 1 or to_come > 1 else 1.5)
            self._answer(turn, self.waiting.pop(turn), self.placings.work + share)
        unproven = min(self.turns.unproven, 1)
        return Everywhere(self.turns, self.arrivals, np.minimum(np.maximum(self.bounds, unproven), self.caps))

    def _within_reach(self, values: NDArray[np.float64], turn: int) -> NDArray[np.float64]:
        """The best of the values that are within reach of each position after this turn; 0 where there are none."""
        board, tables = self.encounter.board, self.turns.tables
        steps = (self.encounter.limit - turn) * (tables.stride // 2)
        if steps >= board.height + board.width:
            return np.full(len(values), values.max())
        grid, is_open = values.reshape(board.shape), board.steps_past(()) & neighbours(~board.solid)
        for _ in range(steps):
            grid, before = np.maximum(grid, (neighbours(grid) * is_open).max(axis=2)), grid
            if (grid == before).all():
                break
        return grid.ravel()

    def _to_beat(self, turn: int) -> NDArray[np.float64]:
        """For each position, the odds that a route has to have there to improve on any square."""
        found = self.arrivals["odds"]
        room = np.where(found < self.caps * (1 - TOLERANCE * 10), 2 - found, 0)
        return (2 - self._within_reach(room, turn)) * (1 + 10 * TOLERANCE) + 1e-15

    def _answer(self, turn: int, waiting: list[_Waiting], deadline: float) -> None:
        ends = np.concatenate([each.ends for each in waiting])
        source = np.repeat(np.arange(len(waiting)), [len(each.ends) for each in waiting])
        # The best end on each square comes first, then the second best, so that a search that stops has tried them all.
        order = np.lexsort((-ends["plain"], ends["position"]))
        firsts = np.flatnonzero(np.diff(ends["position"][order], prepend=NONE))
        rank = np.arange(len(order)) - np.repeat(firsts, np.diff(firsts, append=len(order)))
        is_new = self.arrivals["turn"][ends["position"][order]] == turn
        queue = order[np.lexsort((ends["length"][order] * -1, -ends["plain"][order], ~is_new, rank))]
        while len(queue):
            to_beat = self._to_beat(turn)
            queue = queue[ends["plain"][queue] > to_beat[ends["position"][queue]]]
            if self.placings.work > deadline or not len(queue):
                left = np.zeros(self.turns.size)
                np.maximum.at(left, ends["position"][queue], ends["plain"][queue])
                self.bounds = np.maximum(self.bounds, self._within_reach(left, turn))
                return
            pause = self.placings.work + self.budget / 40
            done = 0
            for index in queue.tolist():
                done += 1
                placing, guard, stance, _ = waiting[source[index]]
                end = ends[index]
                position = int(end["position"])
                (reply,) = self.placings.replies(placing, [position])
                odds = end["plain"] * (
                    (1 - end["dodged"]) * reply.leaves[guard] + end["dodged"] * reply.leaves_without_dodge[guard]
                )
                key = reply.placing, position, stance
                if odds > max(to_beat[position], self.best.get(key, 0) * (1 + TOLERANCE)):
                    self.best[key] = odds
                    start = np.array([(odds, end["length"], end["tie_break"], turn, end["trail"], NONE)], ANSWER)
                    self._expand(reply.placing, position, stance, start, to_beat.min())
                if self.placings.work > min(pause, deadline):
                    break
            queue = queue[done:]

    def _expand(self, placing: int, position: int, stance: Stance, start: Records, floor: float = 0) -> None:
        for kinds in self.turns.kinds(stance, waits=True):
            turn = int(start["turn"][0]) + kinds.kind.rounds
            if turn > self.encounter.limit:
                continue
            stay = np.ones(self.turns.size) if turn < self.encounter.limit else None
            found = self.placings.ends(
                kinds, placing, [position], start, stay, arrivals=self.arrivals, floor=floor * (1 - 1e-9) - 1e-14
            )
            ends = found.ends
            for guard, triggered in set(ends[["guard", "triggered"]].tolist()):
                alike = ends[(ends["guard"] == guard) & (ends["triggered"] == triggered)]
                self.waiting[turn].append(
                    _Waiting(
                        self.placings.after(found.placing, found.sleepers, triggered), guard, kinds.kind.stance, alike
                    )
                )
