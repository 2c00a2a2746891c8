"""What the rules say of weapons and armor, which a stat block only names. Names are without spaces."""

import re
from typing import NamedTuple

from sim.files.statblocks.d20.passage import Passage

REACH_WEAPON = re.compile(
    "glaive|guisarme|longspear|ranseur|lance(?!t)|bardiche|becdecorbin|lucerne|fauchard|horsechopper|naginata|boardingpike"
)
# In feet. A name comes before any shorter one that it holds.
INCREMENTS = {
    "compositelongbow": 110, "longbow": 100, "compositeshortbow": 70, "shortbow": 60, "handcrossbow": 30,
    "lightcrossbow": 80, "lightrepeatingcrossbow": 80, "heavycrossbow": 120, "heavyrepeatingcrossbow": 120,
    "slingstaff": 80, "sling": 50, "javelin": 30, "spear": 20, "dart": 20, "lighthammer": 20, "starknife": 20,
    "blowgun": 20, "bomb": 20, "chakram": 30, "dagger": 10, "throwingaxe": 10, "club": 10, "trident": 10,
    "shuriken": 10, "bolas": 10,
}  # fmt: skip
_WEIGHTS = ("light", "medium", "heavy")
# The index of its weight, and its check penalty.
_ARMORS = {
    "padded": (0, 0), "studdedleather": (0, 1), "leather(?=armor|[,;)]|$)": (0, 0), "chainshirt": (0, 2),
    "hide(?=armor|[,;)]|$)": (1, 3), "scalemail": (1, 4), "chainmail": (1, 5), "breastplate": (1, 4),
    "splintmail": (2, 7), "bandedmail": (2, 6), "halfplate": (2, 7), "fullplate": (2, 6),
}  # fmt: skip
_SHIELDS = {"buckler": 1, "light(?:steel|wooden)?shield": 1, "heavy(?:steel|wooden)?shield": 2, "towershield": 10}


class Worn(NamedTuple):
    weight: str
    check_penalty: int


def armor_in(items: list[Passage]) -> Worn | None:
    for item in items:
        for name, (weight, penalty) in _ARMORS.items():
            if item.find(name):
                return Worn(_WEIGHTS[max(weight - bool(item.find("mithral")), 0)], _lessened(penalty, item))
    return None


def shield_penalty(items: list[Passage]) -> int | None:
    found = (_lessened(penalty, item) for item in items for name, penalty in _SHIELDS.items() if item.find(name))
    return next(found, None)


def _lessened(penalty: int, item: Passage) -> int:
    """Magic armor is masterwork too."""
    better = {"mithral": 3, "darkwood": 2, r"masterwork|mwk|adamantine|dragonhide|\+[1-5]": 1}
    return max(penalty - next((less for name, less in better.items() if item.find(name)), 0), 0)
