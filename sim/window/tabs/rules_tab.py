"""The Rules tab: the game, the scenario's settings, and the game's own options."""

from dataclasses import replace

from sim import rules
from sim.files.scenario import Settings
from sim.window.panel import Panel
from sim.window.state.forms import FormField
from sim.window.tabs.form import form, line
from sim.window.ui import Ui


def lay_out(ui: Ui, panel: Panel) -> None:
    state, scenario = ui.state, ui.state.scenario
    line(ui, panel, FormField("rules", "Rules", scenario.ruleset.name, tuple(rules.FOLDERS), ""), state.change_rules)
    settings = Settings(**Settings.keys_of(scenario))
    form(ui, panel, settings, lambda edited: state.edit(replace(state.scenario, **edited.attributes())))
    if type(scenario.options).model_fields:
        panel.heading(f"Options of {scenario.ruleset.name}")
        form(ui, panel, scenario.options, lambda edited: state.edit(replace(state.scenario, options=edited)))
    if scenario.description:
        panel.heading("About this scenario")
        panel.text(scenario.description)
    if state.editor.notes:
        panel.heading("About the imported map")
        panel.text("\n".join(state.editor.notes))
