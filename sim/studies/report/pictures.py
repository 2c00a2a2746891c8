"""The pictures that back the findings. Each function gives those of one study."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import matplotlib

from sim.board.square import Square
from sim.briefing.plan import Briefing, brief
from sim.draw.palette import EDGE, MUTED, TEXT
from sim.draw.picture import png
from sim.model.scenario import Scenario
from sim.search.answers import Plan
from sim.search.planner import Planner
from sim.studies import charts
from sim.studies.report import sentences
from sim.studies.report.findings import Findings
from sim.studies.report.guards import GuardPlacement
from sim.studies.report.skill import TARGET_ODDS
from sim.studies.report.time_budget import SafestRoute
from sim.wording import joined

_WIDTH = 760  # pixels, unless the map needs more
_WIDEST = 1600
_SMALLEST_CELL = 16
_ON_DARK: dict[Any, Any] = {"text.color": TEXT, "axes.edgecolor": EDGE, "font.size": 11} | dict.fromkeys(
    ("axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), MUTED
)


class Picture(NamedTuple):
    contents: bytes
    caption: str
    route: str = ""
    kind: str = "png"
    briefing: Briefing | None = None


def crossings(findings: Findings) -> Iterator[Picture]:
    for plan, field in zip(findings.strategies, findings.fields, strict=True):
        width, holding = _width(plan.scenario), ", were the foes to hold" * findings.foes_chase
        yield Picture(png(plan, width=width), f"{plan.mover}'s plan.", briefing=brief(plan) if plan.reachable else None)
        yield Picture(png(field, width=width), f"{plan.mover}'s odds to every square at the first try{holding}.")


def bypasses(findings: Findings) -> Iterator[Picture]:
    for found in findings.bypasses:
        if found.plan.reachable:
            yield Picture(_map(found.plan), f"{found.plan.mover}'s bypass.", str(found.plan.route))
    if not any(found.plan.reachable for found in findings.bypasses):
        plan = max(findings.plans, key=lambda plan: plan.unhurt)
        caption = f"The nearest thing to one: {plan.mover}'s safest route, and the rolls that it takes."
        yield Picture(_map(plan), caption if plan.reachable else "No route arrives.")


def chokepoints(findings: Findings) -> Iterator[Picture]:
    for found, movers in sentences.shared_chokepoints(findings):
        drawn = _map(findings.scenario.with_mover(found.mover), found.squares)
        yield Picture(drawn, f"In violet, the fewest squares that cut off {joined(movers)}.")


def unreached(findings: Findings) -> Iterator[Picture]:
    if squares := [square for part in findings.unreached for square in part]:
        yield Picture(_map(findings.scenario, squares), "In violet, the squares that nobody can reach.")


def contributions(findings: Findings) -> Iterator[Picture]:
    for found in findings.greatest_contributions:
        mover, obstacle = found.most_affected, found.obstacle
        drawn = _map(_plan(obstacle.removed(mover), mover, found.after[mover]), obstacle.squares)
        yield Picture(drawn, f"{mover}'s safest route without {obstacle}, whose place is in violet.")
    if idle := findings.idle_foes:
        drawn = _map(findings.plans[0], [square for each in idle for square in each.squares])
        yield Picture(drawn, "In violet, the foes that contribute nothing from their places.")


def skill(findings: Findings) -> Iterator[Picture]:
    if not findings.curves:
        return
    with matplotlib.rc_context(_ON_DARK):
        series = {curve.mover: curve.unhurt for curve in findings.curves}
        chart = charts.lines(series, "Acrobatics", "arrives unhurt", size=(5.6, 3.9))
        axes = chart.axes[0]
        for mark in TARGET_ODDS:
            axes.axhline(mark, color=MUTED, linestyle=":", linewidth=1)
        for curve, colour in zip(findings.curves, charts.COLOURS, strict=False):
            if curve.own is not None and curve.own in curve.unhurt:
                axes.plot(curve.own, curve.unhurt[curve.own], "o", c=colour, ms=13, fillstyle="none", clip_on=False)
        drawn = charts.saved(chart, "svg", transparent=True)
    yield Picture(drawn, "A ring marks a mover's own Acrobatics; the dotted lines are 50% and 90%.", kind="svg+xml")


def added_guard(findings: Findings) -> Iterator[Picture]:
    return _placement(findings, findings.added_guard, "the new guard")


def moved_guard(findings: Findings) -> Iterator[Picture]:
    return _placement(findings, findings.moved_guard, "the guard's old and new places")


def _placement(findings: Findings, placement: GuardPlacement | None, marked: str) -> Iterator[Picture]:
    if placement:
        mover = max(findings.plans, key=lambda plan: plan.unhurt - placement.after[plan.mover].unhurt).mover
        plan, guard = _plan(placement.scenario, mover, placement.after[mover]), placement.guard
        drawn = _map(plan, [*guard.space, *(placement.origin.space(guard.side) if placement.origin else ())])
        answer = f", and {mover}'s best answer" if plan.reachable else ""
        yield Picture(drawn, f"In violet, {marked}{answer}.", str(plan.route or ""))


def _plan(scenario: Scenario, mover: str, best: SafestRoute) -> Plan:
    scenario = scenario.alone(mover)
    return Planner(scenario).odds(best.route) if best.route else Plan(scenario, mover, None)


def _map(subject: Scenario | Plan, marked: Collection[Square] = ()) -> bytes:
    width = _width(subject if isinstance(subject, Scenario) else subject.scenario)
    return png(subject, highlight=marked, bare=True, width=width)


def _width(scenario: Scenario) -> int:
    return min(_WIDEST, max(_WIDTH, _SMALLEST_CELL * scenario.board.width))
