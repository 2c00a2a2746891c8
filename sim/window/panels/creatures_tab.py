"""The Creatures tab: the roster, and the numbers of whoever is selected."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from sim.draw.palette import TEXT
from sim.draw.text import label
from sim.draw.tokens import initials, role_of, token
from sim.files import roster
from sim.model.creatures import Creature
from sim.window.panels.form import form
from sim.window.sheet import Press, Sheet
from sim.window.state import creature_edits, tools
from sim.window.state.creature_edits import Who

if TYPE_CHECKING:
    from sim.window.app import App

_ACROSS = 3


def lay_out(app: "App", sheet: Sheet) -> None:
    who = app.bench.selected
    creature = who.within(app.bench.scenario) if who else None
    if who and creature:
        _numbers(app, sheet, who, creature)
    else:
        _roster(app, sheet)


def _roster(app: "App", sheet: Sheet) -> None:
    bench = app.bench
    sheet.text("Pick a creature here, then click the map to place it. Click one on the map to edit its numbers.")
    for role, heading in (("mover", "Movers"), ("foe", "Foes")):
        sheet.heading(heading)
        for place, keys in enumerate(roster.listing(bench.scenario.ruleset, role).values()):
            if place % _ACROSS == 0:
                row = sheet.row(gap=4)
            tool, width = tools.placing(role, keys), (row.width + 4) // _ACROSS
            tip = ", ".join(
                f"{key.replace('_', ' ')} {value}" for key, value in keys.items() if type(value) in (int, str)
            )
            press = Press(keys["name"], partial(bench.take, tool), tool.name == bench.tool.name, tip, key=tool.name)
            sheet.button(Rect(row.left + width * (place % _ACROSS), row.top, width - 4, row.height), press)
    sheet.heading("Others")
    ally = tools.placing("ally", {"name": "Ally"})
    sheet.buttons([Press("Ally", partial(bench.take, ally), ally.name == bench.tool.name), _goal(app)])


def _goal(app: "App") -> Press:
    bench = app.bench
    action = partial(bench.take, tools.GOAL) if bench.mover else None
    return Press("Set the goal", action, bench.tool is tools.GOAL, tools.GOAL.hint)


def _numbers(app: "App", sheet: Sheet, who: Who, creature: Creature) -> None:
    bench = app.bench
    row = sheet.row(36)
    face = sheet.show(token(role_of(creature), initials(creature.name), 36), topleft=row.topleft)
    sheet.show(label(creature.name, 17, TEXT, True, row.width - 46), midleft=(face.right + 8, row.centery))
    presses = [Press("‹ Roster", partial(bench.select, None)), Press("Remove", bench.remove_selected, tip="Delete")]
    sheet.buttons(presses + [_goal(app)] * (who.role == "mover"))
    usual = {"at", "goal"}.union(*roster.listing(bench.scenario.ruleset, who.role).values())
    form(app, sheet, creature, lambda edited: bench.edit(creature_edits.changed(bench.scenario, who, edited)), usual)
