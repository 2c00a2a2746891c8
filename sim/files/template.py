"""The commented scenario that `tumblegrid new` writes, with creatures from the game's roster."""

from pathlib import Path
from string import Template
from typing import Any

from sim import rules
from sim.files import roster
from sim.files.map_writer import value_text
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
    lines = []
    for key in (key for key in keys if key != "name"):
        line, meaning = f"{key} = {value_text(keys[key])}", model.model_fields[key].description
        lines.append(f"{line:19}  # {meaning}" if meaning else line)
    return "\n".join(lines)
