"""A plan as a player reads it aloud: the advice first, then the map and the rolls, then the alternatives."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from sim.chance.percent import percent
from sim.cli.console import console, say
from sim.cli.sketch import sketch
from sim.engine.advice import WORTH_SAYING, Advice
from sim.model.answers import Exposure, Plan
from sim.model.events import Stepped, TurnBegan
from sim.wording import counted

HOLDING = "Foes are taken to hold their places."
_LABEL = 13
_BAR = 30
_DAMAGE_ROWS = 8


def brief(advice: Sequence[Advice], detail: bool, retries: bool = True) -> None:
    for each in advice:
        plan = each.plan
        say(*_so_far(plan), *_headline(plan, retries), "", *sketch(plan, console().width), "")
        if plan.reachable:
            say(*_turns(plan), "", *_totals(plan, detail), *_alternatives(each, detail), "")
    say(Text(HOLDING, "dim"))


def _labelled(label: str, text: str) -> Text:
    return Text.assemble((label.ljust(_LABEL), "bold"), text)


def _so_far(plan: Plan) -> Iterator[Text]:
    rolled = [event for event in plan.so_far if not isinstance(event, Stepped | TurnBegan)]
    for place, event in enumerate(rolled):
        yield Text(f"{'' if place else 'So far':{_LABEL}}{event}", "dim")


def _headline(plan: Plan, retries: bool) -> Iterator[Text]:
    if not plan.reachable:
        goal = plan.scenario.mover(plan.mover).goal
        yield Text(f"{plan.mover} has no route to {goal}: {plan.why_not}.", "bold red")
        return
    bound = "" if plan.upper_bound is None else f"; no route beats {percent(plan.upper_bound)}"
    end = plan.steps[-1].square if plan.steps else plan.start
    unhurt = "with no further damage" if plan.so_far else "unhurt"
    distance = f"{round(plan.distance, 2):g} {plan.scenario.ruleset.unit.short}"
    turns = f"by turn {plan.turns}" if plan.so_far else f"in {counted(plan.turns, 'turn')}"
    yield Text(
        f"{plan.mover} reaches {end} {unhurt} {percent(plan.unhurt)} of the time{bound} ({turns}, {distance})", "bold"
    )
    if plan.deadly:
        dangers = {"of a fall": plan.outcomes["fell"], "of being downed": plan.outcomes["downed"]}
        risks = ", ".join(f"{percent(chance)} chance {what}" for what, chance in dangers.items() if chance)
        yield Text.assemble(("Danger".ljust(_LABEL), "bold red"), (risks, "red"))
    if retries and (again := plan.unhurt_with_retries or 0) - plan.unhurt >= WORTH_SAYING:
        yield _labelled("Retrying", f"{percent(again)}, if each harmless stall or block is tried again")
    yield _labelled("Route", str(plan.route) or "stay here")
    if not plan.optimal:
        why = "the search had to stop" if bound else "it is the least deadly of the routes that were tried"
        yield _labelled("Not proven", f"{why}; its own figures are exact")


def _turns(plan: Plan) -> Iterator[Text]:
    """What each turn risks, in the order of its steps."""
    for turn, ordeals in groupby(plan.ordeals, key=lambda ordeal: ordeal.turn):
        yield Text(f"Turn {turn}", "bold")
        for ordeal, repeats in groupby(ordeals):
            place = (f"  {ordeal.square!s:5}", "cyan")
            if isinstance(ordeal, Exposure):
                times = sum(1 for _ in repeats)
                yield Text.assemble(place, (f"{times} × " * (times > 1) + ordeal.warning, "yellow"))
                continue
            yield Text.assemble(place, str(ordeal))
            if ordeal.rolled_at:
                yield Text(f"       roll it at {ordeal.rolled_at}, where it is easier, and hold it", "dim")
            if ordeal.failure and ordeal.odds < 1:
                yield Text(f"       on a failure: {ordeal.failure}", "dim")
    if not plan.ordeals:
        yield Text("No rolls, and no attacks.")


def _totals(plan: Plan, detail: bool) -> Iterator[Text]:
    yield _labelled(
        "Outcomes", ", ".join(f"{name} {percent(chance)}" for name, chance in plan.outcomes.items() if chance)
    )
    if any(plan.expected.values()):
        figures = (f"{_amount(amount)} {name.replace('_', ' ')}" for name, amount in plan.expected.items() if amount)
        yield _labelled("On average", ", ".join(figures))
    if detail and plan.expected_damage:
        yield from _damage_chart(plan.damage)
    if costs := list(plan.costs.items())[: None if detail else 1]:
        without = (f"{name} ({percent(min(1, plan.unhurt + gain))} without it)" for name, gain in costs)
        yield _labelled("Costs most", ", ".join(without))


def _amount(amount: float) -> str:
    return "under 0.01" if amount < 0.01 else f"{amount:.2f}"


def _damage_chart(chances: Sequence[float]) -> Iterator[Text]:
    most = max(total for total, chance in enumerate(chances) if chance)
    width = -(-most // _DAMAGE_ROWS)
    for low, high in [(0, 0), *((low, min(low + width - 1, most)) for low in range(1, most + 1, width))]:
        chance = sum(chances[low : high + 1])
        totals = str(low) if low == high else f"{low}-{high}"
        yield _labelled("" if low else "Damage", f"{totals:>7} {percent(chance):>6} {'█' * round(chance * _BAR)}")


def _alternatives(advice: Advice, detail: bool) -> Iterator[Text]:
    plan = advice.plan
    if plan.fewer_turns and (detail or plan.scenario.turns is None):
        rungs = [*((rung.turns, rung.unhurt) for rung in plan.fewer_turns), (plan.turns, plan.unhurt)]
        yield _labelled("By turns", ", ".join(f"{counted(turns, 'turn')} {percent(odds)}" for turns, odds in rungs))
        for rung in plan.fewer_turns if detail else ():
            yield _labelled("", f"{counted(rung.turns, 'turn')}: {rung.route}")
    if other := advice.less_deadly:
        deadly = f"{percent(other.deadly)} to fall or be downed, not {percent(plan.deadly)}"
        yield _labelled("Less deadly", f"{deadly}; {percent(other.unhurt)} unhurt: {other.route}")
    if other := advice.better_with_retries:
        odds = f"{percent(other.unhurt_with_retries or 0)} with second tries, {percent(other.unhurt)} at the first"
        yield _labelled("If retrying", f"{odds}: {other.route}")
    if advice.helps:
        helps = sorted(advice.helps, key=lambda help: -help[1])
        gains = (f"{name} {percent(odds) if odds > plan.unhurt + 1e-9 else 'no gain'}" for name, odds in helps)
        yield _labelled("Would help", ", ".join(gains))
