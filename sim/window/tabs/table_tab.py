"""The Table tab: the next thing to do, the die to type in, and what has happened."""

from pygame import Rect

from sim.briefing.plan import brief
from sim.briefing.turns import so_far, way_on
from sim.draw.palette import GOOD, MUTED, TEXT
from sim.draw.text import label
from sim.window.panel import Button, Panel
from sim.window.state.table_play import TablePlay
from sim.window.tabs import briefing
from sim.window.ui import Ui
from sim.wording import sentence

_MOST_TOLD = 12


def lay_out(ui: Ui, panel: Panel) -> None:
    state, table, plan = ui.state, ui.state.table, ui.state.plan
    if table and table.missing:
        _ask(ui, panel, table)
    elif plan and plan.route and (plan.steps or len(plan.route.turns) > 1):
        text = "Go on to the next roll" if plan.checks or plan.exposures or plan.unhurt < 1 else "Go on to the goal"
        panel.button(panel.row(36), Button(text, state.go_on, False, "Enter", "@primary", "Go on"))
        panel.text(way_on(plan, begun=bool(table))[:600], TEXT)
    elif plan and plan.route:
        panel.text(f"{plan.mover} has arrived.", GOOD, 17)
    if table:
        panel.buttons([Button("Take back", state.take_back), Button("Start again", state.leave_table)])
        _so_far(panel, table)
    else:
        panel.text("Play with real dice. At each roll, type in what the die showed, and the best way on is found.")
    if plan and plan.route:
        briefing.lay_out(panel, plan, brief(plan, detail=True), with_route=False)


def _ask(ui: Ui, panel: Panel, table: TablePlay) -> None:
    assert table.missing
    panel.text(sentence(table.asked), TEXT, 14)
    row, key = panel.row(36), f"die {len(table.rolls)}"
    line = panel.entry(key, Rect(row.topleft, (76, row.height)), "", ui.state.type_roll)
    hint = f"{table.missing.low} to {table.missing.high}, no bonus; then Enter"
    panel.show(label(hint, 13, MUTED), midleft=(row.left + 86, row.centery))
    if not line.is_focused:
        panel.focus(line)


def _so_far(panel: Panel, table: TablePlay) -> None:
    if lines := so_far(reversed(table.events)):
        panel.heading("So far, latest first")
    for line in lines[:_MOST_TOLD]:
        panel.text(line.text, briefing.COLOURS[line.tone])
