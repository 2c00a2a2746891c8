"""The Routes tab: the routes side by side, and all that can happen on the one that is shown."""

from functools import partial
from itertools import groupby, islice

import sim
from sim.chance.percent import percent
from sim.draw.header import odds_colour
from sim.draw.palette import BAD, MUTED, TEXT
from sim.draw.text import label, tag
from sim.draw.trail import check_colour, where_to_roll
from sim.model.answers import Exposure, Plan
from sim.model.check import Check
from sim.window.panel import Button, Panel
from sim.window.state.own_route import OwnRoute
from sim.window.state.window_state import PREFERENCES
from sim.window.state.worker import Job
from sim.window.tabs import charts
from sim.window.ui import Ui
from sim.wording import counted

_COLUMNS = (160, 216, 256, 298)  # the right edge of each figure
_MOST_LISTED = 30


def lay_out(ui: Ui, panel: Panel) -> None:
    state, plan = ui.state, ui.state.plan
    if not state.mover:
        panel.text("Routes appear here once there is a mover on the map.")
        return
    _side_by_side(ui, panel)
    if plan and plan.route is not None:
        panel.heading("What can happen")
        charts.outcomes(panel, plan)
        _retries(ui, panel, plan)
        if any(plan.damage[1:]):
            panel.heading("Damage")
            charts.damage(panel, plan)
        rolls(panel, plan)
        if costs := {name: gain for name, gain in islice(plan.costs.items(), 4) if gain > 1e-9}:
            panel.heading("Costliest: the gain without it")
            charts.gains(panel, costs)
        _helps(ui, panel, plan)
        panel.heading("Route")
        panel.text(str(plan.route)[:2000] or "The mover starts on its goal.")


def _retries(ui: Ui, panel: Panel, plan: Plan) -> None:
    if ui.state.settled and plan.outcomes["stalled"] + plan.outcomes["blocked"]:
        odds = ui.state.answers.ask(("retries", plan.route), "extras", lambda: plan.unhurt_with_retries).result
        if odds is not None and odds > plan.unhurt:
            panel.pair("unhurt, trying again after a stall or block", percent(odds), odds_colour(odds))


def _helps(ui: Ui, panel: Panel, plan: Plan) -> None:
    state, answers = ui.state, ui.state.answers
    if ui.state.settled and state.choice is None and state.prefer == "safest":
        advice = answers.ask("advice", "extras", partial(sim.advise, answers.scenario, answers.mover)).result
        if advice and (gains := {name: odds - plan.unhurt for name, odds in advice.helps if odds > plan.unhurt + 1e-9}):
            panel.heading("What would help")
            charts.gains(panel, gains)


def _side_by_side(ui: Ui, panel: Panel) -> None:
    state, answers = ui.state, ui.state.answers
    row = panel.row(16, 2)
    for right, name in zip(_COLUMNS, ("unhurt", "deadly", "turns", state.scenario.ruleset.unit.short), strict=True):
        panel.show(label(name, 11, MUTED), midright=(row.left + right, row.centery))
    for prefer, name in PREFERENCES.items():
        chosen = state.choice is None and prefer == state.prefer
        job = answers.plan(prefer, "odds" if chosen else "extras") if chosen or ui.state.settled else None
        _option(panel, name, job, Button("", partial(state.choose, prefer), chosen))
    if isinstance(state.choice, OwnRoute):
        _option(panel, "Yours", state.shown, Button("", partial(state.choose, None), True, "Click to drop your route"))
        if state.plan and state.plan.turns > (limit := state.scenario.turns or state.plan.turns):
            panel.text(f"Your route takes more than the {counted(limit, 'turn')} that the scenario allows.", BAD)
        panel.text("Click a waypoint to remove it, and right-click a step to walk or tumble it. Esc drops your route.")
    else:
        panel.text("Click the map to set waypoints of your own.")
    safest = answers.plan("safest", "extras").result if ui.state.settled or state.prefer == "safest" else None
    if safest and safest.route and safest.fewer_turns:
        panel.heading("Turns against odds")
        rungs = {rung.turns: (rung.unhurt, rung.route) for rung in safest.fewer_turns[-5:]}
        for turns, (unhurt, route) in (rungs | {safest.turns: (safest.unhurt, safest.route)}).items():
            row, name = panel.row(24, 2), counted(turns, "turn")
            charts.bar(panel, name, unhurt, percent(unhurt), odds_colour(unhurt), row.inflate(-16, 0))
            panel.button(row, Button("", partial(state.choose, route), state.choice == route, "", "@frame", name))


def _option(panel: Panel, name: str, job: Job[Plan] | None, button: Button) -> None:
    row, plan = panel.row(28, 3), job and job.result
    panel.show(label(name, 13, TEXT, True), midleft=(row.left + 8, row.centery))
    figures = [("…" if not job or not job.done.is_set() else "none", MUTED)]
    if plan and plan.reachable:
        figures = [
            (percent(plan.unhurt) + "*" * (not plan.optimal), odds_colour(plan.unhurt)),
            (percent(plan.deadly), BAD if plan.deadly else MUTED),
            (str(plan.turns), TEXT),
            (f"{round(plan.distance, 1):g}", TEXT),
        ]
    for right, (text, colour) in zip(_COLUMNS, figures, strict=False):
        panel.show(label(text, 13, colour, True), midright=(row.left + right, row.centery))
    tip = plan.why_not or "* not proven best" * (not plan.optimal) if plan else ""
    panel.button(row, button._replace(style="@frame", key=name, tip=button.tip or tip))


def rolls(panel: Panel, plan: Plan) -> None:
    """Each turn's checks, and the harm that it risks without one."""
    risks: list[Check | Exposure] = [*plan.checks, *plan.exposures]
    risks.sort(key=lambda each: each.turn)
    for turn, group in groupby(risks[:_MOST_LISTED], lambda each: each.turn):
        panel.heading(f"Turn {turn}")
        for risk in group:
            if isinstance(risk, Check):
                _check(panel, risk)
            else:
                panel.text(f"{risk.square}: {risk.warning}", BAD)
    if len(risks) > _MOST_LISTED:
        panel.text(f"and {len(risks) - _MOST_LISTED} more")


def _check(panel: Panel, check: Check) -> None:
    row = panel.row(22, 0)
    badge = panel.show(tag(f"{check.dc_name} {check.dc}", 11, check_colour(check.kind)), midleft=row.midleft)
    odds = panel.show(label(percent(float(check.odds)), 13, TEXT, True), midright=row.midright)
    panel.show(label(check.title, 13, TEXT, width=odds.left - badge.right - 12), midleft=(badge.right + 6, row.centery))
    working = f" · {check.working}" * (check.working != str(check.dc))
    panel.text(f"{check.square} · {check.ask}{working}\n{where_to_roll(check)}", size=12)
