"""A creature as a stat block or an export gives it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class StatBlock:
    """Nothing in it is guessed."""

    rules: str  # "srd35", "pf1", "pf2" or "5e"
    # Scenario keys, those of a mover and of a foe together, as TOML would hold them. `name` is among them.
    keys: dict[str, Any] = field(default_factory=dict)
    # The figures that it lacks or that can be read two ways, by key, each with a few words on why.
    asks: dict[str, str] = field(default_factory=dict)
    # What bears on a crossing and is not played, in its own words, such as "pounce".
    not_understood: list[str] = field(default_factory=list)
