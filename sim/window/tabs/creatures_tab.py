"""The Creatures tab: the roster, and the numbers of whoever is selected."""

from functools import partial

from sim.draw.palette import TEXT
from sim.draw.text import label
from sim.draw.tokens import face_of
from sim.errors import BadInput
from sim.files import roster
from sim.files.like import kept_names
from sim.model.creatures import Creature
from sim.window import creature_card
from sim.window.panel import ROW, Button, Panel
from sim.window.state import creature_edits, tools
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.new_creature import block_of
from sim.window.tabs.form import form
from sim.window.ui import Ui
from sim.wording import sentence

_ACROSS = 3


def lay_out(ui: Ui, panel: Panel) -> None:
    who, creature = ui.state.selected, ui.state.selected_creature
    if who and creature:
        _numbers(ui, panel, who, creature)
    else:
        _roster(ui, panel)


def _roster(ui: Ui, panel: Panel) -> None:
    state = ui.state
    panel.text("Pick a creature here, then click the map to place it. Click one on the map to edit its numbers.")
    panel.buttons(_own(ui, panel))
    panel.buttons([_tool_button(ui, "Ally", tools.placing("ally", {"name": "Ally"})), _goal(ui)])
    for role, heading in (("mover", "Movers"), ("foe", "Foes")):
        panel.heading(heading)
        for keys, cell in panel.grid(roster.listing(state.scenario.ruleset, role).values(), _ACROSS, ROW, gap=4):
            tool = tools.placing(role, keys)
            tip = ", ".join(
                f"{key.replace('_', ' ')} {value}" for key, value in keys.items() if type(value) in (int, str)
            )
            panel.button(cell, _tool_button(ui, keys["name"], tool, tip))


def _own(ui: Ui, panel: Panel) -> list[Button]:
    show = partial(creature_card.open_file, ui)

    def pick() -> None:
        game = ui.state.scenario.ruleset.name
        if not (kept := kept_names(game)):
            raise BadInput(f"No {game} creature is kept yet. Paste or select one, and press Keep.")
        ui.dialogs.menu(panel.place_of("Kept"), {sentence(name): partial(show, path) for name, path in kept.items()})

    return [
        Button("Paste", partial(creature_card.paste, ui), tip="A stat block that you have copied (Ctrl+V)"),
        Button("From a file…", partial(ui.files.browse_creatures, show), tip="A stat block or an export"),
        Button("Kept  ▾", pick, tip="The creatures that you have kept", key="Kept"),
    ]


def _tool_button(ui: Ui, text: str, tool: tools.Tool, tip: str = "") -> Button:
    return Button(text, partial(ui.state.set_tool, tool), tool == ui.state.tool, tip, key=tool.name)


def _goal(ui: Ui) -> Button:
    state = ui.state
    action = partial(state.set_tool, tools.GOAL) if state.mover else None
    return Button("Set the goal", action, state.tool is tools.GOAL, tools.GOAL.hint)


def _numbers(ui: Ui, panel: Panel, who: CreatureRef, creature: Creature) -> None:
    state = ui.state
    row = panel.row(36)
    face = panel.show(face_of(state.scenario, creature.name, 36), topleft=row.topleft)
    panel.show(label(creature.name, 17, TEXT, True, row.width - 46), midleft=(face.right + 8, row.centery))
    buttons = [Button("‹ Roster", partial(state.select, None)), Button("Remove", state.remove_selected, tip="Delete")]
    keep = partial(creature_card.keep, ui, block_of(creature, state.scenario.ruleset), state.notify)
    buttons += [Button("Keep", keep, tip="In your own folder, for any scenario")] * (who.role != "ally")
    panel.buttons(buttons + [_goal(ui)] * (who.role == "mover"))
    usual = {"at", "goal", "alert", "holds", "guards", "opens_doors"}.union(
        *roster.listing(state.scenario.ruleset, who.role).values()
    )
    form(ui, panel, creature, lambda edited: state.edit(creature_edits.changed(state.scenario, who, edited)), usual)
