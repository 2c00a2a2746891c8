"""Ready foes and movers, for `like = "ogre"`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from sim.model.creatures import Ally
from sim.model.ruleset import Ruleset
from sim.rules import FOLDERS


def listing(ruleset: Ruleset, role: str) -> dict[str, dict[str, Any]]:
    """The keys of each ready "mover", "foe" or "ally", by the name that `like` takes. They lack `at` and `goal`."""
    game = _roster(ruleset.name)
    if role != "ally":
        return {name: dict(keys) for name, keys in game.get(role, {}).items()}
    everyone = listing(ruleset, "mover") | listing(ruleset, "foe")
    return {name: {key: keys[key] for key in keys if key in Ally.model_fields} for name, keys in everyone.items()}


@cache
def _roster(game: str) -> dict[str, Any]:
    """The games of a folder share its roster.toml, but for those that have a file of their own."""
    folder = files("sim.rules") / FOLDERS[game]
    own = folder / f"roster_{game}.toml"
    return tomllib.loads((own if own.is_file() else folder / "roster.toml").read_text("utf-8"))
