"""The Creatures tab: the roster, and the numbers of whoever is selected."""

from functools import partial

from pygame import Rect

from sim.draw.palette import TEXT
from sim.draw.text import label
from sim.draw.tokens import initials, role_of, token_sprite
from sim.files import roster
from sim.model.creatures import Creature
from sim.window.panel import Button, Panel
from sim.window.state import creature_edits, tools
from sim.window.state.creature_edits import CreatureRef
from sim.window.tabs.form import form
from sim.window.ui import Ui

_ACROSS = 3


def lay_out(ui: Ui, panel: Panel) -> None:
    who = ui.state.selected
    creature = who.within(ui.state.scenario) if who else None
    if who and creature:
        _numbers(ui, panel, who, creature)
    else:
        _roster(ui, panel)


def _roster(ui: Ui, panel: Panel) -> None:
    state = ui.state
    panel.text("Pick a creature here, then click the map to place it. Click one on the map to edit its numbers.")
    for role, heading in (("mover", "Movers"), ("foe", "Foes")):
        panel.heading(heading)
        for place, keys in enumerate(roster.listing(state.scenario.ruleset, role).values()):
            if place % _ACROSS == 0:
                row = panel.row(gap=4)
            tool, width = tools.placing(role, keys), (row.width + 4) // _ACROSS
            tip = ", ".join(
                f"{key.replace('_', ' ')} {value}" for key, value in keys.items() if type(value) in (int, str)
            )
            button = Button(
                keys["name"], partial(state.set_tool, tool), tool.name == state.tool.name, tip, key=tool.name
            )
            panel.button(Rect(row.left + width * (place % _ACROSS), row.top, width - 4, row.height), button)
    panel.heading("Others")
    ally = tools.placing("ally", {"name": "Ally"})
    panel.buttons([Button("Ally", partial(state.set_tool, ally), ally.name == state.tool.name), _goal(ui)])


def _goal(ui: Ui) -> Button:
    state = ui.state
    action = partial(state.set_tool, tools.GOAL) if state.mover else None
    return Button("Set the goal", action, state.tool is tools.GOAL, tools.GOAL.hint)


def _numbers(ui: Ui, panel: Panel, who: CreatureRef, creature: Creature) -> None:
    state = ui.state
    row = panel.row(36)
    face = panel.show(token_sprite(role_of(creature), initials(creature.name), 36), topleft=row.topleft)
    panel.show(label(creature.name, 17, TEXT, True, row.width - 46), midleft=(face.right + 8, row.centery))
    buttons = [Button("‹ Roster", partial(state.select, None)), Button("Remove", state.remove_selected, tip="Delete")]
    panel.buttons(buttons + [_goal(ui)] * (who.role == "mover"))
    usual = {"at", "goal"}.union(*roster.listing(state.scenario.ruleset, who.role).values())
    form(ui, panel, creature, lambda edited: state.edit(creature_edits.changed(state.scenario, who, edited)), usual)
