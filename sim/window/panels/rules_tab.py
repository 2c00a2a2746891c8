"""The Rules tab: the game, the scenario's settings, and the game's own options."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sim import rules
from sim.files.scenario import Settings
from sim.window.panels.form import form, line
from sim.window.sheet import Sheet
from sim.window.state.forms import Blank

if TYPE_CHECKING:
    from sim.window.app import App


def lay_out(app: "App", sheet: Sheet) -> None:
    bench, scenario = app.bench, app.bench.scenario
    line(app, sheet, Blank("rules", "Rules", scenario.ruleset.name, tuple(rules.FOLDERS), ""), bench.change_rules)
    settings = Settings(**{key: getattr(scenario, key) for key in Settings.model_fields})
    form(app, sheet, settings, lambda edited: bench.edit(replace(bench.scenario, **dict(edited))))
    if type(scenario.options).model_fields:
        sheet.heading(f"Options of {scenario.ruleset.name}")
        form(app, sheet, scenario.options, lambda edited: bench.edit(replace(bench.scenario, options=edited)))
    if scenario.description:
        sheet.heading("About this scenario")
        sheet.text(scenario.description)
    if bench.editor.notes:
        sheet.heading("About the imported map")
        sheet.text("\n".join(bench.editor.notes))
