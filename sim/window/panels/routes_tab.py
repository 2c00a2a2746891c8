"""The Routes tab: the routes side by side, and all that can happen on the one that is shown."""

from functools import partial
from itertools import groupby, islice
from typing import TYPE_CHECKING

import sim
from sim.chance.percent import percent
from sim.draw.header import odds_colour
from sim.draw.palette import BAD, MUTED, TEXT
from sim.draw.text import label, tag
from sim.draw.trail import check_colour, holding
from sim.model.answers import Exposure, Plan
from sim.model.check import Check
from sim.window.panels import charts
from sim.window.sheet import Press, Sheet
from sim.window.state.bench import PREFERENCES
from sim.window.state.own_route import OwnRoute
from sim.window.state.worker import Job
from sim.wording import counted

if TYPE_CHECKING:
    from sim.window.app import App

_COLUMNS = (160, 216, 256, 298)  # the right edge of each figure
_MOST_LISTED = 30


def lay_out(app: "App", sheet: Sheet) -> None:
    bench, plan = app.bench, app.bench.plan
    if not bench.mover:
        sheet.text("Routes appear here once there is a mover on the map.")
        return
    _side_by_side(app, sheet)
    if plan and plan.route is not None:
        sheet.heading("What can happen")
        charts.outcomes(sheet, plan)
        _retries(app, sheet, plan)
        if any(plan.damage[1:]):
            sheet.heading("Damage")
            charts.damage(sheet, plan)
        rolls(sheet, plan)
        if costs := {name: gain for name, gain in islice(plan.costs.items(), 4) if gain > 1e-9}:
            sheet.heading("Costliest: the gain without it")
            charts.gains(sheet, costs)
        _helps(app, sheet, plan)
        sheet.heading("Route")
        sheet.text(str(plan.route)[:2000] or "The mover starts on its goal.")


def _retries(app: "App", sheet: Sheet, plan: Plan) -> None:
    if app.settled and plan.outcomes["stalled"] + plan.outcomes["blocked"]:
        odds = app.bench.answers.ask(("retries", plan.route), "extras", lambda: plan.unhurt_with_retries).result
        if odds is not None and odds > plan.unhurt:
            sheet.pair("unhurt, trying again after a stall or block", percent(odds), odds_colour(odds))


def _helps(app: "App", sheet: Sheet, plan: Plan) -> None:
    bench, answers = app.bench, app.bench.answers
    if app.settled and bench.choice is None and bench.prefer == "safest":
        advice = answers.ask("advice", "extras", partial(sim.advise, answers.scenario, answers.mover)).result
        if advice and (gains := {name: odds - plan.unhurt for name, odds in advice.helps if odds > plan.unhurt + 1e-9}):
            sheet.heading("What would help")
            charts.gains(sheet, gains)


def _side_by_side(app: "App", sheet: Sheet) -> None:
    bench, answers = app.bench, app.bench.answers
    row = sheet.row(16, 2)
    for right, name in zip(_COLUMNS, ("unhurt", "deadly", "turns", bench.scenario.ruleset.unit.short), strict=True):
        sheet.show(label(name, 11, MUTED), midright=(row.left + right, row.centery))
    for prefer, name in PREFERENCES.items():
        chosen = bench.choice is None and prefer == bench.prefer
        job = answers.plan(prefer, "odds" if chosen else "extras") if chosen or app.settled else None
        _option(sheet, name, job, Press("", partial(bench.choose, prefer), chosen))
    if isinstance(bench.choice, OwnRoute):
        _option(sheet, "Yours", bench.shown, Press("", partial(bench.choose, None), True, "Click to drop your route"))
        if bench.plan and bench.plan.turns > (limit := bench.scenario.turns or bench.plan.turns):
            sheet.text(f"Your route takes more than the {counted(limit, 'turn')} that the scenario allows.", BAD)
        sheet.text("Click a waypoint to remove it, and right-click a step to walk or tumble it. Esc drops your route.")
    else:
        sheet.text("Click the map to set waypoints of your own.")
    safest = answers.plan("safest", "extras").result if app.settled or bench.prefer == "safest" else None
    if safest and safest.route and safest.fewer_turns:
        sheet.heading("Turns against odds")
        rungs = {rung.turns: (rung.unhurt, rung.route) for rung in safest.fewer_turns[-5:]}
        for turns, (unhurt, route) in (rungs | {safest.turns: (safest.unhurt, safest.route)}).items():
            row, name = sheet.row(24, 2), counted(turns, "turn")
            charts.bar(sheet, name, unhurt, percent(unhurt), odds_colour(unhurt), row.inflate(-16, 0))
            sheet.button(row, Press("", partial(bench.choose, route), bench.choice == route, "", "@frame", name))


def _option(sheet: Sheet, name: str, job: Job[Plan] | None, press: Press) -> None:
    row, plan = sheet.row(28, 3), job and job.result
    sheet.show(label(name, 13, TEXT, True), midleft=(row.left + 8, row.centery))
    figures = [("…" if not job or not job.done.is_set() else "none", MUTED)]
    if plan and plan.reachable:
        figures = [
            (percent(plan.unhurt) + "*" * (not plan.optimal), odds_colour(plan.unhurt)),
            (percent(plan.deadly), BAD if plan.deadly else MUTED),
            (str(plan.turns), TEXT),
            (f"{round(plan.distance, 1):g}", TEXT),
        ]
    for right, (text, colour) in zip(_COLUMNS, figures, strict=False):
        sheet.show(label(text, 13, colour, True), midright=(row.left + right, row.centery))
    tip = plan.why_not or "* not proven best" * (not plan.optimal) if plan else ""
    sheet.button(row, press._replace(style="@frame", key=name, tip=press.tip or tip))


def rolls(sheet: Sheet, plan: Plan) -> None:
    """Each turn's checks, and the harm that it risks without one."""
    risks: list[Check | Exposure] = [*plan.checks, *plan.exposures]
    risks.sort(key=lambda each: each.turn)
    for turn, group in groupby(risks[:_MOST_LISTED], lambda each: each.turn):
        sheet.heading(f"Turn {turn}")
        for risk in group:
            if isinstance(risk, Check):
                _check(sheet, risk)
            else:
                sheet.text(f"{risk.square}: {risk.warning}", BAD)
    if len(risks) > _MOST_LISTED:
        sheet.text(f"and {len(risks) - _MOST_LISTED} more")


def _check(sheet: Sheet, check: Check) -> None:
    row = sheet.row(22, 0)
    badge = sheet.show(tag(f"{check.dc_name} {check.dc}", 11, check_colour(check.kind)), midleft=row.midleft)
    odds = sheet.show(label(percent(float(check.odds)), 13, TEXT, True), midright=row.midright)
    sheet.show(label(check.title, 13, TEXT, width=odds.left - badge.right - 12), midleft=(badge.right + 6, row.centery))
    working = f" · {check.working}" * (check.working != str(check.dc))
    sheet.text(f"{check.square} · {check.ask}{working}\n{holding(check)}", size=12)
