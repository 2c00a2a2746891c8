"""What else a player should hear beside the chosen route."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.engine.ladder import SAFEST
from sim.engine.planner import Planner, Preference
from sim.model.answers import Plan
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.model.tactics import Taste

WORTH_SAYING = 0.005  # a smaller gain in odds is not worth a line at the table


@dataclass(frozen=True)
class Advice:
    plan: Plan
    better_with_retries: Plan | None = None  # a route that does better once second tries count
    less_deadly: Plan | None = None  # a route that halves the chance of a fall or of being downed, or takes 5% off it
    helps: tuple[tuple[str, float], ...] = ()  # each boost, and the safest route's `unhurt` with it

    def as_json(self) -> dict[str, Any]:
        plan = self.plan
        if not plan.reachable:
            return plan.as_json()
        others = {"better_with_retries": self.better_with_retries, "less_deadly": self.less_deadly}
        return {
            **_with_retries(plan),
            "fewer_turns": [{**rung._asdict(), "route": str(rung.route)} for rung in plan.fewer_turns],
            "costs": dict(plan.costs),
            "helps": dict(self.helps),
            **{name: _with_retries(other) for name, other in others.items() if other},
        }


def _with_retries(plan: Plan) -> dict[str, Any]:
    return {**plan.as_json(), "unhurt_with_retries": plan.unhurt_with_retries}


def advise(
    scenario: Scenario, mover: str | None, prefer: Preference, after: Route | None, rolls: Sequence[int]
) -> Advice:
    planner = Planner(scenario, mover, after, rolls)
    plan = planner.plan(prefer)
    # Where one search has had to stop, a dozen more would keep the player waiting.
    if prefer != "safest" or not plan.reachable or not plan.optimal or plan.unhurt == 1:
        return Advice(plan)
    # A boost now would not change dice that have been rolled, so after them only another turn is tried.
    boosted = {} if after and after.turns else _boosted(scenario, plan.mover)
    if scenario.turns is not None:
        boosted["one more turn"] = replace(scenario, turns=scenario.turns + 1)
    ladders = {name: Planner(each, plan.mover, after, rolls).ladder(SAFEST) for name, each in boosted.items()}
    helps = [(name, ladder.rungs[-1].unhurt) for name, ladder in ladders.items() if ladder.rungs]
    return Advice(plan, _better_with_retries(planner, plan), _less_deadly(planner, plan), tuple(helps))


def _boosted(scenario: Scenario, name: str) -> dict[str, Scenario]:
    mover = scenario.mover(name)
    changes = {boost.name: boost.changes(mover) for boost in scenario.ruleset.boosts}
    return {
        boost: replace(scenario, movers=(mover.model_copy(update=change),))
        for boost, change in changes.items()
        if change
    }


def _better_with_retries(planner: Planner, plan: Plan) -> Plan | None:
    """Try the routes that leave turns to spare, and those that a search finds when it forgives stalls."""
    forgiving = [rung for share in (0.6, 0.999) for rung in planner.ladder(Taste(forgiveness=share)).rungs[-3:]]
    routes = dict.fromkeys(rung.route for rung in (*plan.fewer_turns[-3:], *forgiving) if rung.route != plan.route)
    best = max(map(planner.odds, routes), key=lambda other: other.unhurt_with_retries or 0, default=None)
    gain = (best.unhurt_with_retries or 0) - (plan.unhurt_with_retries or 1) if best else 0
    return best if gain >= WORTH_SAYING else None


def _less_deadly(planner: Planner, plan: Plan) -> Plan | None:
    if plan.deadly < WORTH_SAYING:
        return None
    other = planner.plan("survive")
    gain = plan.deadly - other.deadly
    return other if gain >= WORTH_SAYING and (gain >= plan.deadly / 2 or gain >= 10 * WORTH_SAYING) else None
