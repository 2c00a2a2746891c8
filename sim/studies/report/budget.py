"""Planning within a limit on work, which is counted so that a report is the same on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.briefing import summary
from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.search.planner import Planner

SAME_ODDS = 1e-9
WORK_OF_A_SECOND = 850_000
_WORK_OF_A_PLAN, _WORK_OF_A_SQUARE = 20_000, 10  # beside its searches
_WORK_OF_A_CHOICE, _WORK_OF_A_WAY = 2, 100  # in the tables of the game's rules, which each plan fills afresh


class Result(NamedTuple):
    """How one mover's default plan plays out. The figures are exact, and those that `plan` gives."""

    plan: Plan  # as a fixed route, since a strategy holds on to its searches
    arrived: float = 0
    unhurt: float = 0
    damage: float = 0
    rounds: float = 0  # of the crossings that arrive
    unknown: float = 0  # the share of crossings that could not be followed

    @classmethod
    def of(cls, plan: Plan) -> "Result":
        if not (played := plan.played_out):
            return cls(plan)
        arrived, unhurt, after = played.arrived, played.unhurt, plan.afterwards
        if plan.scenario.mover(plan.mover).goal.away:  # which counts the foes' turns too
            arrived, unhurt = arrived - plan.unhurt * (after.downed + after.fell), plan.unhurt * after.unhurt
        figures = arrived, unhurt, played.expected_damage, played.expected_rounds, played.unknown
        return cls(summary.first_try(plan), *figures)

    @property
    def difficulty(self) -> float:
        """The chance of not arriving, plus the share of its hit points that the mover loses. No route is the worst."""
        if not self.plan.reachable:
            return 2
        mover = self.plan.scenario.mover(self.plan.mover)
        hit_points = None if mover.goal.away else mover.downed_at
        lost = min(self.damage / hit_points, 1) if hit_points else 1 - self.unhurt - self.unknown
        return 1 - self.arrived - self.unknown + lost

    def is_like(self, other: "Result") -> bool:
        pairs = zip((*self[1:], self.plan.distance), (*other[1:], other.plan.distance), strict=True)
        return all(abs(own - its) <= SAME_ODDS for own, its in pairs)

    def as_json(self) -> dict[str, Any]:
        plan = self.plan
        figures = {"arrived": self.arrived, "unhurt": self.unhurt, "expected_damage": self.damage}
        route = {"expected_rounds": self.rounds, "turns": plan.turns, plan.scenario.ruleset.unit.name: plan.distance}
        unknown = {"unknown": self.unknown} if self.unknown else {}
        return {"mover": plan.mover, **figures, **(route if plan.reachable else dict.fromkeys(route)), **unknown}


Results = dict[str, Result]  # by mover


def work_of(planner: Planner) -> float:
    """Of its searches so far, and of its tables."""
    tables = planner.routes().search.tables.arrays
    return planner.work + _WORK_OF_A_CHOICE * tables.choices.size + _WORK_OF_A_WAY * len(tables.ways)


def work_to_begin(scenario: Scenario, work: int = _WORK_OF_A_PLAN) -> float:
    return work + _WORK_OF_A_SQUARE * scenario.board.kinds.size


class _Spent(Exception):
    pass


@dataclass
class Budget:
    """One study's share of the work."""

    most: float
    spent: float = 0
    complete: bool = True  # false if it ran out first
    optimal: bool = True  # false if a search had to stop

    @property
    def left(self) -> float:
        return self.most - self.spent

    @contextmanager
    def while_it_lasts(self) -> Iterator[None]:
        """Leave the block at the first search for which nothing is left."""
        with suppress(_Spent):
            yield

    def begin_search(self, scenario: Scenario, work: int = _WORK_OF_A_PLAN) -> None:
        if self.left < 1:
            self.give_up()
        self.spent += work_to_begin(scenario, work)

    def give_up(self) -> None:
        self.complete = False
        raise _Spent

    def play_out(self, scenario: Scenario, mover: str) -> Result:
        self.begin_search(scenario)
        planner = Planner(scenario, mover)
        result = Result.of(planner.plan())
        self.spent += work_of(planner)
        self.optimal &= result.plan.optimal and result.unknown <= SAME_ODDS
        return result

    def as_json(self) -> dict[str, Any]:
        return {"complete": self.complete, "optimal": self.optimal}
