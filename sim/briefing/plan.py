"""A plan in full, as a player reads it aloud.

To say something more, yield a `Line` from `_lead`, `_totals` or `_alternatives`: the terminal, the window and the
report all show it. The window calls `brief` at every layout, so it words figures and never searches for them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sim.briefing import summary, unproven
from sim.briefing.lines import Bar, Chart, Line
from sim.briefing.turns import Risk, risks_by_turn, so_far
from sim.chance.percent import percent
from sim.search.advice import WORTH_SAYING, Advice
from sim.search.answers import Plan
from sim.wording import counted

# The labels of the lines that some display shows in a way of its own.
DANGER, ROUTE, DAMAGE, BY_TURNS, LESS_DEADLY = "Danger", "Route", "Damage", "By turns", "Less deadly"

_DAMAGE_BARS = 8
_COST_BARS = 4
_NO_GAIN = 1e-9  # less than this is rounding


class Briefing(NamedTuple):
    """In the order in which it is read."""

    so_far: list[Line]
    headline: str
    lead: list[Line]
    turns: dict[str, list[Risk]]
    closing: list[Line]


def brief(advice: Advice | Plan, detail: bool = False, with_retries: float | None = None) -> Briefing:
    """`with_retries` is the plan's `unhurt_with_retries`, from a caller that can wait for it."""
    advice = Advice(advice) if isinstance(advice, Plan) else advice
    plan = advice.plan
    lead = list(_lead(plan, with_retries)) if plan.reachable else []
    closing = [*_totals(plan, detail), *_alternatives(advice, detail)] if plan.reachable else []
    return Briefing(so_far(plan.so_far), summary.headline(plan), lead, risks_by_turn(plan), closing)


def _lead(plan: Plan, with_retries: float | None) -> Iterator[Line]:
    if plan.deadly:
        dangers = {"of a fall": plan.outcomes["fell"], "of being downed": plan.outcomes["downed"]}
        chances = (f"{percent(chance)} chance {what}" for what, chance in dangers.items() if chance)
        yield Line(DANGER, ", ".join(chances), "bad")
    if with_retries and with_retries - plan.unhurt >= WORTH_SAYING:
        yield Line("Retrying", f"{percent(with_retries)}, if each harmless stall or block is tried again")
    yield Line(ROUTE, str(plan.route) or "stay here")
    if not plan.optimal:
        yield Line(unproven.LABEL, unproven.reason(plan))


def _totals(plan: Plan, detail: bool) -> Iterator[Line]:
    outcomes = (f"{name} {percent(chance)}" for name, chance in plan.outcomes.items() if chance)
    yield Line("Outcomes", ", ".join(outcomes), chart=Chart("What can happen", list(_outcome_bars(plan))))
    if any(plan.expected.values()):
        figures = (f"{_amount(amount)} {name.replace('_', ' ')}" for name, amount in plan.expected.items() if amount)
        yield Line("On average", ", ".join(figures))
    if detail and plan.expected_damage:
        yield Line(DAMAGE, "", chart=Chart(DAMAGE, list(_damage_bars(plan.damage))))
    if plan.costs:
        costs = islice(plan.costs.items(), None if detail else 1)
        without = (f"{name} ({percent(min(1, plan.unhurt + gain))} without it)" for name, gain in costs)
        chart = _gains("Costliest: the gain without it", dict(islice(plan.costs.items(), _COST_BARS)))
        yield Line("Costs most", ", ".join(without), chart=chart)


def _alternatives(advice: Advice, detail: bool) -> Iterator[Line]:
    plan = advice.plan
    if plan.fewer_turns and (detail or plan.scenario.turns is None):
        choices = [*((each.turns, each.unhurt) for each in plan.fewer_turns), (plan.turns, plan.chosen_for)]
        by_turns = (f"{counted(turns, 'turn')} {percent(odds)}" for turns, odds in choices)
        routes = tuple(f"{counted(each.turns, 'turn')}: {each.route}" for each in plan.fewer_turns if detail)
        yield Line(BY_TURNS, ", ".join(by_turns), notes=routes)
    if other := advice.less_deadly:
        deadly = f"{percent(other.deadly)} to fall or be downed, not {percent(plan.deadly)}"
        yield Line(LESS_DEADLY, f"{deadly}; {percent(other.unhurt)} unhurt: {other.route}")
    if other := advice.better_with_retries:
        odds = f"{percent(other.unhurt_with_retries or 0)} with second tries, {percent(other.unhurt)} at the first"
        yield Line("If retrying", f"{odds}: {other.route}")
    if helps := sorted(advice.helps, key=lambda each: -each[1]):
        boosts = (f"{name} {percent(odds) if odds > plan.chosen_for + _NO_GAIN else 'no gain'}" for name, odds in helps)
        chart = _gains("What would help", {name: odds - plan.chosen_for for name, odds in helps})
        yield Line("Would help", ", ".join(boosts), chart=chart)


def _amount(amount: float) -> str:
    return "under 0.01" if amount < 0.01 else f"{amount:.2f}"


def _outcome_bars(plan: Plan) -> Iterator[Bar]:
    yield Bar("arrives unhurt", plan.unhurt, percent(plan.unhurt), "good")
    if (hurt := plan.outcomes.get("arrived", 0) - plan.unhurt) > 1e-12:
        yield Bar("arrives hurt", hurt, percent(hurt), "warning")
    for outcome, chance in plan.outcomes.items():
        if chance and outcome != "arrived":
            yield Bar(outcome, chance, percent(chance), "bad" if outcome in ("fell", "downed") else "muted")


def _damage_bars(chances: Sequence[float]) -> Iterator[Bar]:
    most = max(total for total, chance in enumerate(chances) if chance)
    width = -(-most // _DAMAGE_BARS)
    for low, high in [(0, 0), *((low, min(low + width - 1, most)) for low in range(1, most + 1, width))]:
        chance = sum(chances[low : high + 1])
        yield Bar(str(low) if low == high else f"{low}-{high}", chance, percent(chance))


def _gains(title: str, gains: Mapping[str, float]) -> Chart | None:
    most = max(gains.values())
    bars = [Bar(name, gain / most, f"+{percent(gain)}", "warning") for name, gain in gains.items() if gain > _NO_GAIN]
    return Chart(title, bars) if bars else None
