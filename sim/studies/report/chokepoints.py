"""The smallest set of squares that every route must cross.

A graph of the whole map would be too large, and would not know which gaps can be jumped. So the graph holds only
routes that the search has found, and the ground beside them. Its smallest cut is closed and the search is asked for
a way round, which is added in turn. A cut that has no way round is the smallest of the whole map too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from sim.board.board import neighbours
from sim.board.distances import UNREACHABLE, distances_to, offsets
from sim.board.square import Square
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.surroundings import Surroundings
from sim.search.holding import HoldingSearch
from sim.search.kernel.records import Scene
from sim.search.objective import Objective
from sim.search.turns import TurnSearch
from sim.studies.report.budget import Budget

MOST_SQUARES = 12_000  # in the graph
_BESIDE = 5  # squares
_SQUARE, _AT_AN_END = 100, 1  # capacities: among cuts of one size, take one that is clear of the start and the goal
_GOAL = -1
_WORK_OF_A_WAY = 10_000


@dataclass(frozen=True)
class Chokepoint:
    mover: str
    squares: list[Square]  # none if the goal is a step away, or out of reach
    surrounds: str = ""  # "start" or "goal", if the squares are merely those next to it

    def as_json(self) -> dict[str, Any]:
        return {"mover": self.mover, "squares": list(map(str, self.squares)), "surrounds": self.surrounds or None}


def find_chokepoints(scenario: Scenario, budget: Budget) -> list[Chokepoint]:
    found = []
    with budget.while_it_lasts():
        for mover in scenario.movers:
            found.append(_RouteGraph(replace(scenario, turns=None), mover.name, budget).smallest_cut())
    return found


class _ClosedSearch(TurnSearch):
    """No step leaves a closed square, whichever doors have been opened."""

    closed: Sequence[int] = ()

    def scene(self, around: Surroundings) -> tuple[Scene, NDArray[np.float64]]:
        found = super().scene(around)
        found[0].halves[list(self.closed)] = 0
        return found


class _RouteGraph:
    """Square n is the edge from node 2n to node 2n + 1, and a step joins one square's way out to another's way in."""

    def __init__(self, scenario: Scenario, mover: str, budget: Budget) -> None:
        budget.begin_search(scenario, _WORK_OF_A_WAY)
        self.encounter, self.board, self.budget = Encounter(scenario, mover), scenario.board, budget
        self.turns = _ClosedSearch(self.encounter, Objective("possible", downed_at=self.encounter.mover.downed_at))
        halves = self._search().scene.halves
        self.start = self.board.number(self.encounter.mover.at)
        goal = self.encounter.goal
        self.goal = goal.ravel()
        start = np.arange(goal.size).reshape(goal.shape) == self.start
        self.beside = {"start": neighbours(start).any(axis=2).ravel(), "goal": neighbours(goal).any(axis=2).ravel()}
        firm = self.encounter.stops
        self.walks = ((halves > 0) & (firm[..., None] & neighbours(firm)).reshape(-1, 8)).astype(np.int16)
        self.graph: nx.DiGraph[int] = nx.DiGraph()
        self.known = np.zeros(goal.size, np.bool_)

    def smallest_cut(self) -> Chokepoint:
        cut: list[int] = []
        while way := self._way_round(cut):
            self._add(way)
            try:
                _, (near, _) = nx.minimum_cut(
                    self.graph, 2 * self.start + 1, _GOAL, flow_func=nx.algorithms.flow.edmonds_karp
                )
            except nx.NetworkXUnbounded:
                cut = []
                break
            cut = sorted(node // 2 for node in near if node % 2 == 0 and node + 1 not in near)
        surrounds = next((end for end, beside in self.beside.items() if len(cut) > 2 and beside[cut].all()), "")
        return Chokepoint(self.encounter.mover.name, [self.board.square(number) for number in cut], surrounds)

    def _search(self) -> HoldingSearch:
        return HoldingSearch(self.turns, Start(self.encounter, self.encounter.start))

    def _way_round(self, closed: list[int]) -> list[int]:
        """The squares of a route that leaves none of these, up to the first that is a goal."""
        self.budget.begin_search(self.encounter.scenario, _WORK_OF_A_WAY)
        self.turns.closed = closed
        found = self._search().by_turns(NO_LIMIT, first_only=True)
        self.budget.optimal &= bool(found) or not self.turns.unproven
        steps = [self.board.number(step.square) for step in found[0].route.entered] if found else []
        return [self.start, *steps[: int(self.goal[steps].argmax()) + 1]] if steps else []

    def _add(self, way: list[int]) -> None:
        on_way = np.zeros(self.board.shape, np.bool_)
        on_way.ravel()[way] = True
        near = distances_to(on_way, self.walks, _BESIDE) < UNREACHABLE
        fresh, self.known = near & ~self.known, self.known | near
        if self.known.sum() > MOST_SQUARES:
            self.budget.give_up()
        for number in np.flatnonzero(fresh).tolist():
            if self.goal[number]:
                self.graph.add_edge(2 * number, _GOAL)
            elif number != self.start:
                at_an_end = any(beside[number] for beside in self.beside.values())
                self.graph.add_edge(2 * number, 2 * number + 1, capacity=_SQUARE + _AT_AN_END * at_an_end)
        origins, directions = np.nonzero(self.walks * self.known[:, None])
        ends = origins + offsets(self.board.width)[directions]
        new = self.known[ends] & (fresh[origins] | fresh[ends])
        steps = (*pairwise(way), *zip(origins[new].tolist(), ends[new].tolist(), strict=True))
        self.graph.add_edges_from((2 * origin + 1, 2 * end) for origin, end in steps if end != self.start)
