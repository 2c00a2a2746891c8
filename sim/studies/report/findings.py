"""Every study of a scenario, made within a time limit."""

import time
from dataclasses import dataclass, replace
from typing import Any

from sim.board.square import Square
from sim.briefing.summary import first_try
from sim.model.scenario import Scenario
from sim.search.advice import Advice
from sim.search.answers import Field, Plan
from sim.search.field import field
from sim.search.planner import Planner
from sim.studies.report.bypasses import Bypass, find_bypasses
from sim.studies.report.chokepoints import Chokepoint, find_chokepoints
from sim.studies.report.contributions import Contribution, Obstacle, find_contributions
from sim.studies.report.guards import GuardPlacement, best_addition, best_move
from sim.studies.report.skill import Curve, find_curves
from sim.studies.report.time_budget import SafestRoute, TimeBudget
from sim.studies.report.unreached import find_unreached

MOST_MOVERS = 8
# Each study may take this share of the time that is left when it begins.
_SHARES = {
    "crossings": 1 / 3,
    "bypasses": 1 / 5,
    "chokepoints": 1 / 4,
    "unreached": 1 / 4,
    "contributions": 1 / 3,
    "skill": 1 / 3,
    "added_guard": 1 / 2,
    "moved_guard": 1,
}


@dataclass(frozen=True)
class Findings:
    scenario: Scenario  # with the movers that were studied, and the foes holding
    left_out: list[str]  # the other movers
    strategies: list[Plan]  # as `plan` gives them, against the scenario's own foes
    plans: list[Plan]  # the safest routes past foes that hold, which the studies compare with
    fields: list[Field]
    bypasses: list[Bypass]
    chokepoints: list[Chokepoint]
    unreached: list[list[Square]]
    contributions: list[Contribution]
    curves: list[Curve]
    added_guard: GuardPlacement | None
    moved_guard: GuardPlacement | None
    budgets: dict[str, TimeBudget]
    misses: list[str]  # of the scenario's [[expect]]

    @property
    def foes_chase(self) -> bool:
        """In the scenario, though not in the studies."""
        return bool(self.scenario.foes) and self.strategies[0].scenario.foes_do == "chase"

    @property
    def greatest_contributions(self) -> list[Contribution]:
        """That of a foe and that of a patch of terrain, where any makes a difference."""
        greatest = {each.obstacle.kind: each for each in reversed(self.contributions) if not each.is_idle}
        return [greatest[kind] for kind in sorted(greatest)]

    @property
    def idle_foes(self) -> list[Obstacle]:
        return [each.obstacle for each in self.contributions if each.obstacle.kind == "foe" and each.is_idle]

    def as_json(self) -> dict[str, Any]:
        scenario = self.scenario
        return {
            "scenario": scenario.name,
            "rules": scenario.ruleset.name,
            "strategies": [Advice(plan).as_json() for plan in self.strategies],
            "plans": [plan.as_json() for plan in self.plans],
            "fields": [each.as_json() for each in self.fields],
            "movers_left_out": self.left_out,
            "missed": self.misses,
            "bypasses": [each.as_json() for each in self.bypasses],
            "chokepoints": [each.as_json() for each in self.chokepoints],
            "unreached": [list(map(str, patch)) for patch in self.unreached],
            "contributions": [each.as_json(scenario.ruleset.unit.name) for each in self.contributions],
            "skill": [each.as_json() for each in self.curves],
            "added_guard": self.added_guard and self.added_guard.as_json(),
            "moved_guard": self.moved_guard and self.moved_guard.as_json(),
            "studies": {name: budget.as_json() for name, budget in self.budgets.items()},
        }


def _with_a_square_for_away(scenario: Scenario, plan: Plan) -> Scenario:
    """The studies are of getting somewhere, so they take the square to which the mover gets away."""
    mover = scenario.mover(plan.mover)
    if not mover.goal.away:
        return scenario
    aimed = mover.with_keys(goal=plan.steps[-1].square if plan.steps else mover.at)
    return replace(scenario, movers=tuple(aimed if each is mover else each for each in scenario.movers))


def study(scenario: Scenario, seconds: float) -> Findings:
    """The clock starts after the first mover's plans and field, which are always made and may wait for the compiler."""
    expected, scenario = scenario, replace(scenario, foes_do="hold")  # the studies take the foes to hold
    strategies = [Planner(expected).plan()]
    scenario = _with_a_square_for_away(scenario, strategies[0])
    plans, fields = [Planner(scenario).plan("safest")], [field(scenario)]
    deadline, budgets = time.monotonic() + seconds, {}

    def budget(name: str, optimal: bool = True) -> TimeBudget:
        now = time.monotonic()
        budgets[name] = TimeBudget(now + _SHARES[name] * (deadline - now), optimal=optimal)
        return budgets[name]

    crossings = budget("crossings")
    with crossings.while_there_is_time():
        for mover in scenario.movers[1:MOST_MOVERS]:
            crossings.check_time()
            strategies.append(Planner(expected, mover.name).plan())
            scenario = _with_a_square_for_away(scenario, strategies[-1])
            plans.append(Planner(scenario, mover.name).plan("safest"))
            fields.append(field(scenario, mover.name))
    proven = all(plan.optimal for plan in plans)  # some studies compare with these
    crossings.optimal = proven and all(each.optimal for each in fields)
    left_out = [mover.name for mover in scenario.movers[len(plans) :]]
    studied = scenario.movers[: len(plans)]
    taken = {square for mover in studied for square in mover.space}
    party = [each for each in scenario.alone().allies[len(scenario.allies) :] if taken.isdisjoint(each.space)]
    scenario = replace(scenario, movers=studied, allies=(*scenario.allies, *party))  # those left out still stand there
    safest = {plan.mover: SafestRoute(plan.route, plan.unhurt, plan.turns, plan.distance) for plan in plans}
    return Findings(
        scenario,
        left_out,
        strategies,
        [first_try(plan) for plan in plans],
        fields,
        find_bypasses(scenario, budget("bypasses")),
        find_chokepoints(scenario, budget("chokepoints")),
        find_unreached(scenario, fields, budget("unreached")),
        contributions := find_contributions(scenario, safest, budget("contributions", proven)),
        find_curves(scenario, safest, budget("skill", proven)),
        best_addition(scenario, safest, contributions, budget("added_guard", proven)),
        best_move(scenario, safest, contributions, budget("moved_guard", proven)),
        budgets,
        [
            miss
            for plan in plans
            if expected.expectations
            for miss in Planner(expected, plan.mover).plan("safest").misses(Planner(expected, plan.mover).plan)
        ],
    )
