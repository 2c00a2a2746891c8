"""A plan in a few words: for a heading, a picture, a tooltip or a row of a table."""

from sim.briefing import unproven
from sim.chance.percent import percent
from sim.search.answers import Plan
from sim.wording import counted

HOLDING = "Foes are taken to hold their places."


def _clauses(*clauses: str) -> str:
    return "; ".join(filter(None, clauses))


def distance(plan: Plan) -> str:
    return f"{round(plan.distance, 2):g} {plan.scenario.ruleset.unit.short}"


def headline(plan: Plan) -> str:
    if not plan.reachable:
        goal = plan.scenario.mover(plan.mover).goal
        return f"{plan.mover} has no {'' if plan.optimal else 'known '}route to {goal}: {plan.why_not}."
    end = plan.steps[-1].square if plan.steps else plan.start
    unhurt = "with no further damage" if plan.so_far else "unhurt"
    odds = _clauses(f"{percent(plan.unhurt)} of the time", unproven.bound(plan.upper_bound))
    turns = f"by turn {plan.turns}" if plan.so_far else f"in {counted(plan.turns, 'turn')}"
    return f"{plan.mover} reaches {end} {unhurt} {odds} ({turns}, {distance(plan)})"


def finding(plan: Plan) -> str:
    """For a designer, who compares movers and needs no squares."""
    if not plan.reachable:
        return headline(plan)
    odds = "every time" if plan.unhurt == 1 else f"{percent(plan.unhurt)} of the time"
    deadly = f", and falls or is downed {percent(plan.deadly)} of the time" if plan.deadly else ""
    arrives = f"{plan.mover} arrives unhurt {odds}, in {counted(plan.turns, 'turn')}{deadly}."
    return f"{arrives} {unproven.safer_route(plan)}".strip()


def big_figure(plan: Plan) -> tuple[str, str]:
    """The odds, to be set large, and the words that go beside them."""
    if not plan.reachable:
        return "No route", "" if plan.optimal else f"found; {unproven.in_short(plan)}"
    return percent(plan.unhurt), _clauses("no further damage" if plan.so_far else "unhurt", unproven.in_short(plan))


def subtitle(plan: Plan) -> str:
    """The route's length and its worst outcomes, or why there is none."""
    if not plan.reachable:
        return plan.why_not
    dangers = {"fall": plan.outcomes.get("fell"), "downed": plan.outcomes.get("downed")}
    chances = (f"{percent(chance)} {name}" for name, chance in dangers.items() if chance)
    return " · ".join((counted(plan.turns, "turn"), distance(plan), *chances))


def cells(plan: Plan) -> tuple[str, str, str, str]:
    """Unhurt, deadly, turns and distance, for a table of routes."""
    mark = "" if plan.optimal else unproven.MARK
    return percent(plan.unhurt) + mark, percent(plan.deadly), str(plan.turns), f"{round(plan.distance, 1):g}"


def footnote(plan: Plan) -> str:
    """What the plan's cells leave unsaid."""
    return plan.why_not or ("" if plan.optimal else f"{unproven.MARK} {unproven.in_short(plan)}")
