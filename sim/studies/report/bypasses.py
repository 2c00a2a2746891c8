"""Ways to the goal with no roll and no attack, even as the foes take their turns."""

from dataclasses import dataclass, replace
from typing import Any

from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.search.objective import NO_ROLLS
from sim.search.planner import Planner
from sim.studies.report.budget import Budget
from sim.studies.report.contributions import without

_LEAST_WORK = 50_000  # for one mover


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


def find_bypasses(scenario: Scenario, budget: Budget) -> list[Bypass]:
    found: list[Bypass] = []
    with budget.while_it_lasts():
        for mover in scenario.movers:
            budget.begin_search(scenario)
            found.append(_bypass(scenario, mover.name, budget, budget.left / (len(scenario.movers) - len(found))))
    return found


def _bypass(scenario: Scenario, mover: str, budget: Budget, most_work: float) -> Bypass:
    planner = Planner(replace(scenario, turns=None), mover)
    routes = planner.routes(NO_ROLLS)
    best = routes.best(planner.starts, planner.limit, max(most_work, _LEAST_WORK), patient=routes.holds)
    budget.spent += planner.work
    budget.optimal &= best.upper_bound is None
    plan = best.top and planner.odds(best.top.route)
    if not plan or plan.unhurt < 1:  # the search knows nothing of hidden hazards
        return Bypass(Plan(scenario, mover, None))
    direct = Planner(without(planner.scenario, scenario.foes, mover), mover).plan("fastest")
    budget.optimal &= direct.optimal
    return Bypass(plan, direct if direct.reachable else None, plan.turns <= (scenario.turns or plan.turns))
