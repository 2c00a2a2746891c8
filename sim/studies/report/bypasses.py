"""Ways to the goal with no roll and no attack."""

from dataclasses import dataclass, replace
from typing import Any

from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.search.objective import NO_ROLLS
from sim.search.planner import Planner
from sim.studies.report.contributions import without
from sim.studies.report.time_budget import TimeBudget


@dataclass(frozen=True)
class Bypass:
    plan: Plan  # with no route if there is no bypass
    direct: Plan | None = None  # the fastest way, were there no foes
    in_time: bool = False  # within the scenario's `turns`

    @property
    def extra_distance(self) -> float:
        return self.plan.distance - self.direct.distance if self.direct else 0

    @property
    def extra_turns(self) -> int:
        return self.plan.turns - self.direct.turns if self.direct else 0

    def as_json(self) -> dict[str, Any]:
        plan, unit = self.plan, self.plan.scenario.ruleset.unit.name
        if not plan.reachable:
            return {"mover": plan.mover, "route": None}
        figures = {"turns": plan.turns, unit: plan.distance, "extra_turns": self.extra_turns}
        figures[f"extra_{unit}"] = self.extra_distance
        return {"mover": plan.mover, "route": str(plan.route), **figures, "in_time": self.in_time}


def find_bypasses(scenario: Scenario, budget: TimeBudget) -> list[Bypass]:
    found = []
    with budget.while_there_is_time():
        for mover in scenario.movers:
            budget.check_time()
            found.append(_bypass(scenario, mover.name, budget))
    return found


def _bypass(scenario: Scenario, mover: str, budget: TimeBudget) -> Bypass:
    planner = Planner(replace(scenario, turns=None), mover)
    found, bound = planner.routes(NO_ROLLS).best(planner.starts, planner.limit)
    budget.optimal &= bound is None
    if not found:
        return Bypass(Plan(scenario, mover, None))
    plan = planner.odds(found[-1].route)
    direct = Planner(without(planner.scenario, scenario.foes, mover), mover).plan("fastest")
    budget.optimal &= direct.optimal
    return Bypass(plan, direct if direct.reachable else None, plan.turns <= (scenario.turns or plan.turns))
