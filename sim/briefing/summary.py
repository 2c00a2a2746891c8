"""A plan in a few words: for a heading, a picture, a tooltip or a row of a table.

A plan that can be played out is told by those figures, and any other by those of its first try. Reading them may start
searches, so the window has a worker read them first.
"""

from dataclasses import replace
from typing import NamedTuple

from sim.briefing import unproven
from sim.chance.percent import percent
from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.wording import counted

HOLDING = "Foes are taken to hold their places."
COLUMNS = ("arrives", "unhurt", "danger", "turns")  # of `cells`


class Figures(NamedTuple):
    arrived: float
    unhurt: float
    fell: float
    downed: float
    damage: float
    at_least: str = ""  # goes before each figure, if not every crossing could be followed

    @property
    def danger(self) -> float:
        return self.fell + self.downed

    def in_short(self, chance: float) -> str:
        return unproven.least(chance, unproven.AT_LEAST * bool(self.at_least))


def figures(plan: Plan) -> Figures:
    if played := plan.played_out:
        at_least = "at least " * (played.unknown > 0)
        return Figures(played.arrived, played.unhurt, played.fell, played.downed, played.expected_damage, at_least)
    arrived, fell, downed = (plan.outcomes.get(each, 0) for each in ("arrived", "fell", "downed"))
    return Figures(arrived, plan.unhurt, fell, downed, plan.expected_damage)


def first_try(plan: Plan) -> Plan:
    """The plan as a fixed route, which ends at its first setback."""
    return replace(plan, crossing=None)


def holding(scenario: Scenario) -> str:
    return HOLDING * bool(scenario.foes and scenario.foes_do == "hold")


def _clauses(*clauses: str) -> str:
    return "; ".join(filter(None, clauses))


def distance(plan: Plan) -> str:
    return f"{round(plan.distance, 2):g} {plan.scenario.ruleset.unit.short}"


def length(plan: Plan) -> str:
    return f"{f'by turn {plan.turns}' if plan.so_far else 'in ' + counted(plan.turns, 'turn')}, {distance(plan)}"


def amount(figure: float) -> str:
    """
    >>> amount(12.34), amount(0.894), amount(0.001)
    ('12.3', '0.89', 'under 0.01')
    """
    return "under 0.01" if figure < 0.01 else f"{figure:.{1 if figure >= 1 else 2}f}"


def unhurt_words(plan: Plan) -> str:
    return "with no further damage" if plan.so_far else "unhurt"


def headline(plan: Plan) -> str:
    goal = plan.scenario.mover(plan.mover).goal
    if not plan.reachable:
        return f"{plan.mover} has no {'' if plan.optimal else 'known '}route to {goal}: {plan.why_not}."
    if not plan.crossing:
        end = plan.steps[-1].square if plan.steps else plan.start
        odds = _clauses(f"{percent(plan.unhurt)} of the time", unproven.bound(plan.upper_bound))
        return f"{plan.mover} reaches {end} {unhurt_words(plan)} {odds} ({length(plan)})"
    # After a setback the mover may end on another of the goal's squares.
    aim = f"gets to {goal}" if goal.verb or goal.act else f"reaches {goal if len(goal.squares) == 1 else 'the goal'}"
    if goal.reach:
        aim = f"reaches {goal.reach}" + " with an action left" * goal.act
    if goal.away:
        end, whole = plan.steps[-1].square if plan.steps else plan.start, plan.unhurt * plan.afterwards.unhurt
        odds = f"{unhurt_words(plan)} {percent(whole)} of the time"
        return f"{plan.mover} gets away to {end}, and comes through the round {odds}"
    arrived, unhurt, _, _, damage, at_least = figures(plan)
    often, safely = unproven.least(arrived, at_least), unproven.least(unhurt, at_least)
    if often == safely:
        odds = f"{unhurt_words(plan)} {safely} of the time"
    else:
        odds = f"{often} of the time, {safely} {unhurt_words(plan)}"
    cost = f", and takes {at_least * (damage >= 0.01)}{amount(damage)} damage on average" * bool(damage)
    return f"{plan.mover} {aim} {odds}{cost}"


def danger(plan: Plan) -> str:
    found = figures(plan)
    chances = {"of a fall": found.fell, "of being downed": found.downed}
    told = {what: unproven.least(chance, found.at_least) for what, chance in chances.items() if chance}
    return ", ".join(f"{often} chance {what}" for what, often in told.items() if often != f"{found.at_least}0%")


def finding(plan: Plan) -> str:
    """For a designer, who compares movers and needs no route."""
    if not plan.reachable:
        return headline(plan)
    risk = f"Danger: {danger(plan)}." * bool(danger(plan))
    doubt = f"{unproven.LABEL}: {unproven.reason(plan)}." * (not plan.optimal)
    return " ".join(filter(None, (f"{headline(plan)}.", risk, doubt)))


def big_figure(plan: Plan) -> tuple[str, str]:
    """The chance of arriving unhurt, to be set large, and the words that go beside it."""
    if not plan.reachable:
        return "No route", "" if plan.optimal else f"found; {unproven.in_short(plan)}"
    found, words = figures(plan), unhurt_words(plan).removeprefix("with ")
    if plan.crossing and plan.scenario.mover(plan.mover).goal.away:
        return percent(plan.unhurt * plan.afterwards.unhurt), f"{words} for the whole round"
    words += " at the first try" * (not plan.crossing and not plan.so_far)
    return found.in_short(found.unhurt), _clauses(words, unproven.in_short(plan))


def subtitle(plan: Plan, line_break: str = " · ") -> str:
    """The rest of what the big figure begins, or why there is no route."""
    if not plan.reachable:
        return plan.why_not
    found = figures(plan)
    ends = {"arrives": found.arrived * bool(plan.crossing), "falls": found.fell, "downed": found.downed}
    at_least = unproven.AT_LEAST * bool(found.at_least)
    chances = " · ".join(f"{name} {found.in_short(chance)}" for name, chance in ends.items() if chance)
    damage = f"{at_least}{amount(found.damage)} damage · " * bool(plan.crossing and found.damage >= 0.01)
    return line_break.join(filter(None, (chances, damage + length(plan).removeprefix("in "))))


def cells(plan: Plan) -> tuple[str, str, str, str]:
    """For a table of routes, under `COLUMNS`."""
    found = figures(plan)
    arrived, unhurt, deadly = map(found.in_short, (found.arrived, found.unhurt, found.danger))
    return arrived, unhurt + unproven.MARK * (not plan.optimal), deadly, str(plan.turns)


def footnote(plan: Plan) -> str:
    """What the plan's cells leave unsaid."""
    return plan.why_not or _clauses(
        f"{unproven.MARK} {unproven.in_short(plan)}" * (not plan.optimal), unproven.unfollowed(plan)
    )
