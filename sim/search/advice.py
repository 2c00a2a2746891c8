"""What else a player should hear beside the plan. None of it may hold up the answer, so it all has one small budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.search.planner import Planner, Preference
from sim.search.routes import BUDGET, Best

WORTH_SAYING = 0.005  # a smaller gain in odds is not worth a line at the table
_ADVICE = BUDGET / 5
_WORK_OF_TABLES = 8000


@dataclass(frozen=True)
class Advice:
    plan: Plan
    better_with_retries: Plan | None = None  # the strategy that arrives unhurt most often, if the plan is another
    less_deadly: Plan | None = None  # a route that halves the chance of a fall or of being downed, or takes 5% off it
    helps: tuple[tuple[str, float], ...] = ()  # each boost, and with it the odds that the plan makes as high as it can
    if_foes_hold: float | None = None  # those odds, if the foes move
    misses: tuple[str, ...] = ()  # the scenario's expectations that are not met

    def as_json(self) -> dict[str, Any]:
        plan = self.plan
        if not plan.reachable:
            return plan.as_json()
        others = {"better_with_retries": self.better_with_retries, "less_deadly": self.less_deadly}
        return {
            **_played_out(plan),
            "fewer_turns": [{**each._asdict(), "route": str(each.route)} for each in plan.fewer_turns],
            "costs": dict(plan.costs),
            "helps": dict(self.helps),
            **({} if self.if_foes_hold is None else {"if_foes_hold": self.if_foes_hold}),
            **{name: _played_out(other) for name, other in others.items() if other},
        }


def _played_out(plan: Plan) -> dict[str, Any]:
    played = plan.played_out
    return {
        **plan.as_json(),
        "unhurt_with_retries": plan.unhurt_with_retries,
        "played_out": played and played.as_json(),
    }


def advise(
    scenario: Scenario, mover: str | None, prefer: Preference, after: Route | None, rolls: Sequence[int]
) -> Advice:
    planner = Planner(scenario, mover, after, rolls)
    plan = planner.plan(prefer)
    cost = planner.work + _WORK_OF_TABLES
    advice = Advice(plan, plan.better_with_retries)
    begun = bool(after and after.turns)
    if scenario.expectations and not (rolls or begun):  # they speak of a crossing from the start
        advice = replace(advice, misses=tuple(planner.plan("safest").misses(planner.plan)))
    if prefer not in ("best", "safest") or not plan.reachable or planner.encounter.mover.goal.away:
        return advice
    left = _ADVICE

    def odds_in(other: Scenario) -> float | None:
        nonlocal left
        tables = planner.routes().search.tables if other.movers is scenario.movers else None
        asked = Planner(other, plan.mover, after, rolls, tables=tables)
        best = asked.best_odds(prefer, max(left, _ADVICE / 4), patient=False)
        if best.top and prefer == "best" and other.board.hides_hazards and best.upper_bound is None:
            # The search gives the odds that the mover believes in.
            best = Best([best.top._replace(unhurt=asked.best_strategy().unhurt_with_retries or 0)])
        left -= asked.work + _WORK_OF_TABLES
        return None if best.upper_bound is not None else best.top.unhurt if best.top else 0.0

    if (
        prefer == "best"
        and plan.optimal
        and not (plan.better_with_retries or scenario.board.hides_hazards)
        and plan.unhurt
    ):
        fewer = planner.routes(setbacks=True).fewer_turns(planner.starts, plan.turns, _ADVICE / 3)
        advice = replace(advice, plan=replace(plan, fewer_turns=tuple(fewer)))
    if not (planner.encounter.is_static or begun):
        advice = replace(advice, if_foes_hold=odds_in(replace(scenario, foes_do="hold")))
    if not plan.optimal or plan.unhurt == 1 or plan.better_with_retries:
        return advice
    # A boost now would not change dice that have been rolled, so after them only another turn is tried.
    boosted = {} if begun else _boosted(scenario, plan.mover)
    if scenario.turns is not None:
        boosted["one more turn"] = replace(scenario, turns=scenario.turns + 1)
    helps = [
        (name, odds) for name, each in boosted.items() if left > cost * 0.6 and (odds := odds_in(each)) is not None
    ]
    advice = replace(advice, helps=tuple(helps))
    if prefer == "safest" and left > 2 * cost:
        planner.budget = left / 2
        advice = replace(
            advice, better_with_retries=_better_with_retries(planner, plan), less_deadly=_less_deadly(planner, plan)
        )
    return advice


def _boosted(scenario: Scenario, name: str) -> dict[str, Scenario]:
    mover = scenario.mover(name)
    changes = {boost.name: boost.changes(mover) for boost in scenario.ruleset.boosts}
    return {
        boost: replace(scenario.alone(name), movers=(mover.model_copy(update=change),))
        for boost, change in changes.items()
        if change
    }


def _better_with_retries(planner: Planner, plan: Plan) -> Plan | None:
    if (own := plan.unhurt_with_retries) is None:
        return None
    best = planner.best_strategy()
    return best if best.route != plan.route and (best.unhurt_with_retries or 0) - own >= WORTH_SAYING else None


def _less_deadly(planner: Planner, plan: Plan) -> Plan | None:
    if plan.deadly < WORTH_SAYING:
        return None
    other = planner.plan("survive")
    gain = plan.deadly - other.deadly
    return other if gain >= WORTH_SAYING and (gain >= plan.deadly / 2 or gain >= 10 * WORTH_SAYING) else None
