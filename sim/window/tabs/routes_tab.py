"""The Routes tab: the routes side by side, and all that can happen on the one that is shown."""

from functools import partial
from typing import cast

import sim
from sim.briefing import summary
from sim.briefing.plan import brief
from sim.chance.percent import percent
from sim.draw.palette import BAD, MUTED, TEXT, odds_colour
from sim.draw.text import label
from sim.search.advice import Advice
from sim.search.answers import Plan
from sim.search.planner import Preference
from sim.window.panel import Button, Panel
from sim.window.state.gestures import follow
from sim.window.state.own_route import OwnRoute
from sim.window.state.window_state import PREFERENCES
from sim.window.state.worker import Job
from sim.window.tabs import briefing
from sim.window.ui import Ui
from sim.wording import counted

_COLUMNS = (154, 208, 260, 298)  # the right edge of each figure


def lay_out(ui: Ui, panel: Panel) -> None:
    state, plan = ui.state, ui.state.plan
    if not state.mover:
        panel.text("Routes appear here once there is a mover on the map.")
        return
    _side_by_side(ui, panel)
    _by_turns(ui, panel)
    if plan and plan.route is not None:
        briefing.lay_out(panel, plan, brief(_advice(ui) or plan, detail=True))


def _advice(ui: Ui) -> Advice | None:
    """Advice is for the best strategy or the safest route, from the start."""
    state, answers = ui.state, ui.state.answers
    if state.settled and state.choice is None and state.prefer in ("best", "safest") and not answers.after.turns:
        return answers.ask(
            ("advice", state.prefer),
            "extras",
            partial(sim.advise, answers.scenario, answers.mover, cast(Preference, state.prefer)),
        ).result
    return None


def _side_by_side(ui: Ui, panel: Panel) -> None:
    state, answers = ui.state, ui.state.answers
    row = panel.row(16, 2)
    for right, name in zip(_COLUMNS, summary.COLUMNS, strict=True):
        panel.show(label(name, 11, MUTED), midright=(row.left + right, row.centery))
    for prefer, name in PREFERENCES.items():
        chosen = state.choice is None and prefer == state.prefer
        job = answers.plan(prefer, "odds" if chosen else "extras") if chosen or ui.state.settled else None
        _option(panel, name, job, Button("", partial(state.choose, prefer), chosen))
    if isinstance(state.choice, OwnRoute):
        _option(panel, "Yours", state.shown, Button("", partial(state.choose, None), True, "Click to drop your route"))
        if state.plan and state.plan.turns > (limit := state.scenario.turns or state.plan.turns):
            panel.text(f"Your route takes more than the {counted(limit, 'turn')} that the scenario allows.", BAD)
        _own_route(ui, panel, state.choice)
    else:
        panel.text("Click a creature for what to do this turn, or squares for a route of your own.")
        if state.plan and state.plan.route:
            panel.buttons([_follow(ui)])


def _follow(ui: Ui) -> Button:
    return Button("Follow it at the Table", partial(follow, ui.state) if ui.state.can_play else None, tip="Enter")


def _own_route(ui: Ui, panel: Panel, own: OwnRoute) -> None:
    state = ui.state
    undo = Button(
        "Undo", partial(state.choose, own.earlier), tip="Your last waypoint or mark (Backspace)", key="Unmark"
    )
    drop = Button("Drop", partial(state.choose, None), tip="Your whole route (Esc)")
    panel.buttons([_follow(ui)._replace(style="@primary"), undo, drop])
    panel.text("Right-click a square to end a turn there, or a step to tumble it. Click a waypoint to remove it.")


def _by_turns(ui: Ui, panel: Panel) -> None:
    state = ui.state
    safest = state.answers.plan("safest", "extras").result if state.settled or state.prefer == "safest" else None
    if safest and safest.route and safest.fewer_turns:
        panel.heading("Unhurt at the first try")
        rungs = {rung.turns: (rung.unhurt, rung.route) for rung in safest.fewer_turns[-5:]}
        for turns, (unhurt, route) in (rungs | {safest.turns: (safest.unhurt, safest.route)}).items():
            row, name = panel.row(24, 2), counted(turns, "turn")
            briefing.bar(panel, name, unhurt, percent(unhurt), odds_colour(unhurt), row.inflate(-16, 0))
            panel.button(row, Button("", partial(state.choose, route), state.choice == route, "", "@frame", name))


def _option(panel: Panel, name: str, job: Job[Plan] | None, button: Button) -> None:
    row, plan = panel.row(28, 3), job and job.result
    panel.show(label(name, 13, TEXT, True), midleft=(row.left + 8, row.centery))
    figures = [("…" if not job or not job.done.is_set() else "none", MUTED)]
    if plan and plan.reachable:
        found = summary.figures(plan)
        colours = (TEXT, odds_colour(found.unhurt), BAD if found.danger else MUTED, TEXT)
        figures = list(zip(summary.cells(plan), colours, strict=True))
    for right, (text, colour) in zip(_COLUMNS, figures, strict=False):
        panel.show(label(text, 13, colour, True), midright=(row.left + right, row.centery))
    tip = (plan and summary.footnote(plan)) or "Played out, second tries included"
    panel.button(row, button._replace(style="@frame", key=name, tip=button.tip or tip))
