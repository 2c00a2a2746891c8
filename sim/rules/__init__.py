"""One folder per game."""

from importlib import import_module
from typing import cast

from sim.errors import BadInput, suggest
from sim.model.ruleset import Ruleset

# The folder of each ruleset. It is imported only when a scenario asks for it.
FOLDERS = {"d20": "d20", "srd35": "d20", "pf1": "d20", "flip": "flip", "d100": "d100", "pf2": "pf2", "5e": "fifth"}


def ruleset(name: str) -> Ruleset:
    plain = name.strip().lower()
    if plain not in FOLDERS:
        raise BadInput(f"there are no rules called {name!r}; {suggest(name, FOLDERS)}")
    return cast(Ruleset, import_module(f"sim.rules.{FOLDERS[plain]}.ruleset").RULESETS[plain])
