"""Creatures for the tests of `like`, of keeping and of the window."""

from dataclasses import replace

from sim.files.statblocks.block import StatBlock

BRUTE = StatBlock(
    "srd35",
    {"name": "Brute", "speed": 40, "ac": 16, "hp": 29, "acrobatics": 1, "bab": 3, "attack": 6, "damage": "1d10+4"},
    not_understood=["pounce"],
)
UNSURE = replace(
    BRUTE, keys={key: value for key, value in BRUTE.keys.items() if key != "attack"}, asks={"attack": "+6 or +8"}
)
KEPT_BRUTE = """\
rules = "srd35"
not_understood = ["pounce"]

[creature]
name = "Brute"
speed = 40
ac = 16
hp = 29
acrobatics = 1
bab = 3
attack = 6
damage = "1d10+4"
"""


def named(name, **keys):
    return replace(BRUTE, keys=BRUTE.keys | {"name": name} | keys)
