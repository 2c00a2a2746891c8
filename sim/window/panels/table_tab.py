"""The Table tab: the next thing to do, the die to type in, and what has happened."""

from typing import TYPE_CHECKING

from pygame import Rect

from sim.draw.palette import BAD, GOOD, MUTED, TEXT
from sim.draw.text import label, sentence
from sim.model.events import Attacked, Checked, Damaged, Ended, Event, Stepped, TurnBegan
from sim.window.panels.routes_tab import rolls
from sim.window.sheet import Press, Sheet
from sim.window.state.table_play import TablePlay

if TYPE_CHECKING:
    from sim.window.app import App

_MOST_TOLD = 12


def lay_out(app: "App", sheet: Sheet) -> None:
    bench, table, plan = app.bench, app.bench.table, app.bench.plan
    if table and table.missing:
        _ask(app, sheet, table)
    elif plan and plan.route and (plan.steps or len(plan.route.turns) > 1):
        text = "Go on to the next roll" if plan.checks or plan.exposures or plan.unhurt < 1 else "Go on to the goal"
        sheet.button(sheet.row(36), Press(text, bench.go_on, False, "Enter", "@primary", "Go on"))
        way = str(plan.route)[:600].strip()
        way = f"end this turn, then {way[1:]}" if way.startswith("/") else way
        sheet.text(f"{'The best way on' if table else 'The route'}: {way}", TEXT)
    elif plan and plan.route:
        sheet.text(f"{plan.mover} has arrived.", GOOD, 17)
    if table:
        sheet.buttons([Press("Take back", bench.take_back), Press("Start again", bench.leave_table)])
        _so_far(sheet, table)
    else:
        sheet.text("Play with real dice. At each roll, type in what the die showed, and the best way on is found.")
    if plan and plan.route:
        rolls(sheet, plan)


def _ask(app: "App", sheet: Sheet, table: TablePlay) -> None:
    assert table.missing
    sheet.text(sentence(table.asked), TEXT, 14)
    row, key = sheet.row(36), f"die {len(table.rolls)}"
    line = sheet.entry(key, Rect(row.topleft, (76, row.height)), "", app.bench.type_roll)
    hint = f"{table.missing.low} to {table.missing.high}, no bonus; then Enter"
    sheet.show(label(hint, 13, MUTED), midleft=(row.left + 86, row.centery))
    if not line.is_focused:
        sheet.focus(line)


def _so_far(sheet: Sheet, table: TablePlay) -> None:
    told = [event for event in reversed(table.events) if not isinstance(event, Stepped | TurnBegan)]
    if told:
        sheet.heading("So far, latest first")
    for event in told[:_MOST_TOLD]:
        sheet.text(str(event), BAD if _is_bad(event) else MUTED)


def _is_bad(event: Event) -> bool:
    if isinstance(event, Checked):
        return not event.passed
    return event.result != "miss" if isinstance(event, Attacked) else isinstance(event, Damaged | Ended)
