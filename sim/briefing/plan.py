"""A plan in full, as a player reads it aloud.

To say something more, yield a `Line` from `_lead`, `_totals` or `_alternatives`: the terminal, the window and the
report all show it. The window calls `brief` at every layout, so it words figures and never searches for them.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from sim.briefing import actions, summary, unproven
from sim.briefing.lines import Bar, Chart, Line, Tone
from sim.briefing.turns import Turn, so_far, turns_of, warning
from sim.chance.percent import percent
from sim.search.advice import Advice
from sim.search.answers import Plan
from sim.wording import counted, joined

# The labels of the lines that some display shows in a way of its own.
DANGER, ROUTE, DAMAGE, BY_TURNS = "Danger", "Route", "Damage", "By turns"

_DAMAGE_BARS = 8
_COST_BARS = 4
_NO_GAIN = 1e-9  # less than this is rounding


class Briefing(NamedTuple):
    """In the order in which it is read."""

    so_far: list[Line]
    headline: str
    lead: list[Line]
    turns: list[Turn]
    closing: list[Line]


def brief(advice: Advice | Plan, detail: bool = False) -> Briefing:
    advice = Advice(advice) if isinstance(advice, Plan) else advice
    plan = advice.plan
    lead = list(_lead(plan, detail)) if plan.reachable else []
    closing = [*_afterwards(plan), *_totals(plan, detail), *_alternatives(advice, detail)] if plan.reachable else []
    return Briefing(so_far(plan.so_far), summary.headline(plan), lead, turns_of(plan, detail), closing)


def _lead(plan: Plan, detail: bool) -> Iterator[Line]:
    if danger := summary.danger(plan):
        yield Line(DANGER, danger, "bad")
    if other := plan.better_with_retries:
        its, own = summary.figures(other), summary.figures(plan)
        gain = f"another way is unhurt {percent(its.unhurt)}"
        price = f"its danger is {percent(its.danger)}, not {percent(own.danger)}"
        yield Line("Given up", f"{gain}, but {price}", notes=(str(other.route),) * detail)
    if doubts := list(filter(None, (unproven.reason(plan), unproven.unfollowed(plan)))):
        yield Line(unproven.LABEL, "; ".join(doubts), "warning")
    yield from actions.lines(plan)
    yield Line(ROUTE, str(plan.route) or "stay here")
    if plan.idle_marks:
        yield Line("Not needed", f"{joined(plan.idle_marks)}: nothing there calls for it, so it is left out", "warning")


def _afterwards(plan: Plan) -> Iterator[Line]:
    """What the foes can do in the round after the route, to a mover that ended it unhurt."""
    unhurt, downed, fell, attacks = plan.afterwards
    if attacks:
        listed = [warning(attack, len(list(repeats))) for attack, repeats in groupby(attacks)]
        ends = {"unhurt": unhurt, "downed": downed, "falls": fell}
        odds = ", ".join(f"{name} {percent(chance)}" for name, chance in ends.items() if chance or name == "unhurt")
        foes = joined(dict.fromkeys(filter(None, (attack.foe for attack in attacks))))
        text = listed[0] if len(listed) == 1 else f"{counted(len(attacks), 'attack')} from {foes}"
        yield Line("Afterwards", f"{text}; {odds}", "warning")


def _totals(plan: Plan, detail: bool) -> Iterator[Line]:
    if not plan.crossing:
        outcomes = (f"{name} {percent(chance)}" for name, chance in plan.outcomes.items() if chance)
        yield Line("Outcomes", ", ".join(outcomes), chart=Chart("What can happen", list(_outcome_bars(plan))))
    else:
        ends = (f"{name} {percent(chance)}" for name, chance in plan.outcomes.items() if chance and name != "arrived")
        yield Line("First try", f"{', '.join((f'unhurt {percent(plan.unhurt)}', *ends))} ({summary.length(plan)})")
    if detail and (played := plan.played_out):
        rounds = f"; arrives in {summary.amount(played.expected_rounds)} rounds on average" * bool(
            played.expected_rounds
        )
        bars = list(_outcome_bars(plan))
        ends = (f"{bar.name} {bar.figure}" for bar in bars)
        yield Line("Played out", ", ".join(ends) + rounds, chart=Chart("How it ends", bars))
    if any(plan.expected.values()) and (detail or not plan.crossing):
        reaction = plan.scenario.ruleset.rules.reaction
        names = {"opportunity_attacks": f"{reaction}s"} if reaction else {}
        amounts = (
            f"{summary.amount(each)} {names.get(name, name.replace('_', ' '))}"
            for name, each in plan.expected.items()
            if each
        )
        yield Line("On average", ", ".join(amounts) + " at the first try" * bool(plan.crossing))
    if detail and plan.expected_damage:
        yield Line(DAMAGE, "", chart=Chart("Damage at the first try", list(_damage_bars(plan.damage))))
    if plan.costs:
        costs = islice(plan.costs.items(), None if detail else 1)
        figure = "first try " * bool(plan.crossing)
        without = (f"{name} ({figure}{percent(min(1, plan.unhurt + gain))} without it)" for name, gain in costs)
        chart = _gains("Costs most: a first try's gain without it", dict(islice(plan.costs.items(), _COST_BARS)))
        yield Line("Costs most", ", ".join(without), chart=chart)


def _alternatives(advice: Advice, detail: bool) -> Iterator[Line]:
    plan = advice.plan
    # What the plan was chosen for, and so what these figures are.
    odds_of = "unhurt" if plan.is_strategy else "unhurt at the first try"
    if plan.fewer_turns and (detail or plan.scenario.turns is None):
        choices = [*((each.turns, each.unhurt) for each in plan.fewer_turns), (plan.turns, plan.chosen_for)]
        by_turns = (f"{counted(turns, 'turn')} {percent(odds)}" for turns, odds in choices)
        routes = tuple(f"{counted(each.turns, 'turn')}: {each.route}" for each in plan.fewer_turns if detail)
        yield Line(BY_TURNS, f"{', '.join(by_turns)} {odds_of}", notes=routes)
    if other := advice.less_deadly:
        deadly = f"danger {percent(other.deadly)} at the first try, not {percent(plan.deadly)}"
        yield Line("Less deadly", f"{deadly}; {percent(other.unhurt)} unhurt: {other.route}")
    if (other := advice.better_with_retries) and not plan.better_with_retries:
        yield Line("Best", f"{percent(other.chosen_for)} unhurt, with second tries: {other.route}")
    if plan.chosen_for < 1 and (helps := sorted(advice.helps, key=lambda each: -each[1])):
        boosts = (
            f"{name} {percent(odds)}{f' {odds_of}' * (not place)}"
            if odds > plan.chosen_for + _NO_GAIN
            else f"{name} no gain"
            for place, (name, odds) in enumerate(helps)
        )
        chart = _gains("What would help", {name: odds - plan.chosen_for for name, odds in helps})
        yield Line("Would help", ", ".join(boosts), chart=chart)
    if advice.if_foes_hold is not None:
        yield Line("If foes held", f"{percent(advice.if_foes_hold)} {odds_of}")


def _outcome_bars(plan: Plan) -> Iterator[Bar]:
    found, played = summary.figures(plan), plan.played_out
    ends: list[tuple[str, float, Tone]] = [
        ("arrives unhurt", found.unhurt, "good"),
        ("arrives hurt", round(found.arrived - found.unhurt, 12), "warning"),
    ]
    if played:
        ends += [("stuck", played.stuck, "muted"), ("not followed", played.unknown, "muted")]
    else:
        ends += [(name, plan.outcomes[name], "muted") for name in ("blocked", "stalled")]
    for name, chance, tone in (*ends, ("fell", found.fell, "bad"), ("downed", found.downed, "bad")):
        if chance > 0 or tone == "good":
            yield Bar(name, chance, percent(chance), tone)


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
