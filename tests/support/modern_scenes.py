"""One small scene for each of Pathfinder 2e and 5e, in which a failure lets the turn go on."""

from pathlib import Path

from sim.files.document import Document
from sim.files.scenario import from_document

# The guard reaches B1 and C1. The beam's DC is 15, so Balance needs an 8.
BEAM = """\
rules = "pf2"
foes = "hold"
mover = [{ name = "Meri", at = "B1", goal = "H1", acrobatics = 7, ac = 18, hp = 30 }]
foe = [
    { name = "Guard", at = "B2", attack = 9, damage = "1d8+3", reflex = 5, reactive_strike = true },
    { name = "Goblin", at = "L2", attack = 6, damage = "1d6", reflex = 5 },
]

[map]
grid = '''
..==........
#.______....
'''
"""
# The orc reaches B1. The save not to slip needs a 7.
ICE = """\
rules = "5e"
foes = "hold"
mover = [{ name = "Vex", at = "B1", goal = "J1", acrobatics = 5, dex_save = 3, ac = 15, hp = 30 }]
foe = [{ name = "Orc", at = "A1", attack = 5, damage = "1d12+3" }]

[map]
grid = "..~~........"
"""


def scene(text):
    return from_document(Document.parse(text, Path("scene.toml")))
