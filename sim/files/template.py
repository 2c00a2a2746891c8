"""The commented scenario that `tumblegrid new` writes, with creatures from the game's roster."""

from pathlib import Path
from string import Template
from typing import Any

import tomlkit

from sim import rules
from sim.files import roster
from sim.model.creatures import Creature


def template_text(game: str) -> str:
    ruleset = rules.ruleset(game)
    movers, foes = roster.listing(ruleset, "mover"), roster.listing(ruleset, "foe")
    return Template(Path(__file__).with_name("template.toml").read_text("utf-8")).substitute(
        rules=ruleset.name,
        games=", ".join(rules.FOLDERS),
        mover=_numbers(next(iter(movers.values())), ruleset.mover),
        foe=_numbers(foes["guard"], ruleset.foe),
        like=list(foes)[-1],
    )


def _numbers(keys: dict[str, Any], model: type[Creature]) -> str:
    """A line for each key but the name, with what it means."""
    inline = tomlkit.inline_table()  # so that a full attack stays on its key's line
    inline.update({key: value for key, value in keys.items() if key != "name"})
    lines = {key: f"{key} = {inline.item(key).as_string()}" for key in inline}
    meanings = {key: field.description for key, field in model.model_fields.items()}
    return "\n".join(f"{line:19}  # {meanings[key]}" if meanings[key] else line for key, line in lines.items())
