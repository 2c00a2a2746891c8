"""Small scenarios, and the commands, for the tests of sim.studies."""

import csv
import json
from pathlib import Path

from sim.cli.app import run
from sim.files.document import Document
from sim.files.scenario import from_document

MOVERS = {
    "d20": "acrobatics = 6, ac = 15",
    "flip": "acrobatics = 4, defense = 11",
    "d100": "agility = 32, acrobatics = 10, dodge = 30",
    "pf2": "acrobatics = 6, ac = 15",
    "5e": "acrobatics = 4, ac = 15",
}
FOES = {
    "d20": 'bab = 3, attack = 5, damage = "1d6+1"',
    "flip": 'attack = 4, damage = "3"',
    "d100": 'weapon_skill = 45, damage = "1d10"',
    "pf2": 'attack = 5, damage = "1d6+1", reflex = 4, reactive_strike = true',
    "5e": 'attack = 5, damage = "1d6+1"',
}


def text_of(grid, at, goal, *foes, rules="d20", mover="", top="", name="Lidda"):
    """Each foe is its square, perhaps with a comma and further keys. They are named Foe 1, Foe 2 and so on."""
    goal = goal if goal.startswith("{") else json.dumps(goal)
    own = ", ".join(filter(None, (f'name = {json.dumps(name)}, at = "{at}", goal = {goal}', MOVERS[rules], mover)))
    tables = [
        f'{{ name = "Foe {number}", at = "{square}", {FOES[rules]}{comma}{keys} }}'
        for number, (square, comma, keys) in enumerate((foe.partition(",") for foe in foes), 1)
    ]
    rows = "\n".join(grid.split())
    creatures = f"mover = [{{ {own} }}]\nfoe = [{', '.join(tables)}]"
    top += "" if "foes" in top else "\nfoes = 'hold'"
    return f"rules = '{rules}'\n{creatures}\n{top}\n[map]\ngrid = '''\n{rows}\n'''\n"


def scene(*arguments, legend="", **options):
    return from_document(Document.parse(f"{text_of(*arguments, **options)}[map.legend]\n{legend}", Path("scene.toml")))


def hall(**options):
    """The text of a scenario with one guard that cannot be walked round."""
    return text_of("........ ........", "A1", "H1", "D1", **options)


def command(*arguments):
    return run([str(each) for each in arguments])


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file)) if path.suffix == ".csv" else [json.loads(line) for line in file]
