"""Small random scenarios of every ruleset, crowded with features, for the suite that all of them share."""

from pathlib import Path

from sim.board.square import Square
from sim.files.document import Document
from sim.files.scenario import from_document
from tests.support import combat_boards, fifth_boards, modern_boards, moving_boards

D20_LEGEND = {
    "i": {"terrain": "ice", "slope": 20},
    "j": {"width": 10, "drop": 30},
    "m": {"terrain": "oil", "width": 12, "drop": 10},
    "w": {"terrain": "scree", "width": 24},
    "h": {"elevation": 10},
    "H": {"elevation": 20},
    "t": {"tight": True},
    "l": {"terrain": "liquid"},
}


def scenario(**keys):
    return from_document(Document({"foes": "hold"} | keys, Path("random.toml")))


def scattered(random, rows, columns, marks, creatures):
    """A grid of those marks, and that many squares of it, which are made floor."""
    grid = [[random.choice(marks) for _ in range(columns)] for _ in range(rows)]
    squares = random.sample([Square(row, column) for row in range(rows) for column in range(columns)], creatures)
    for row, column in squares:
        grid[row][column] = "."
    return "\n".join(map("".join, grid)), [str(square) for square in squares]


def sometimes(random, chance, **keys):
    return {key: value for key, value in keys.items() if random.random() < chance}


def d20_foe(random, number, at):
    return {
        "name": f"Foe {number}",
        "at": at,
        "bab": random.randrange(8),
        "cmd": random.randrange(10, 20),
        "attack": random.randrange(12),
        "damage": random.choice(["1d4-1", "1d8+3", "2d4"]),
        **sometimes(random, 0.15, reach_weapon=True, reach=10, threatens=False, crit_range=18),
    }


def d20(random, shape=(3, 3), squares=3):
    """Tumbling and balance, with at most that many squares of movement in a turn that is not a run."""
    pace = random.choice(["move", "move", "double", "run"])
    grid, (start, goal, friend, *foes) = scattered(
        random, *shape, "....:==jm#_~;@", 3 + random.randint(1, 2 + (shape[0] > 1))
    )
    mover = {"name": "Rogue", "at": start, "goal": random.choice([goal, goal, {"attack": "Foe 0"}])}
    mover |= {
        "speed": 5 * (squares if pace == "move" else squares // 2),
        "acrobatics": random.randint(5, 22),
        "ranks": random.choice([2, 10]),
    }
    mover |= {"ac": 18, "flat_footed_ac": 12, "hp": 14, **sometimes(random, 0.1, armor="medium", mobility=True)}
    return {
        "pace": pace,
        "turns": random.randint(1, 3),
        "map": {"grid": grid, "legend": D20_LEGEND},
        "mover": [mover],
        "foe": [d20_foe(random, number, at) for number, at in enumerate(foes)],
        "ally": [{"name": "Friend", "at": friend}] * (random.random() < 0.3),
    }


def d20_beams(random):
    """A long beam, on which balance rolls are renewed."""
    keys = d20(random, (1, 7), 6)
    keys["map"]["grid"] = "".join(random.choice("==jm") if mark != "." else mark for mark in keys["map"]["grid"])
    keys["mover"][0] |= {"speed": random.choice([10, 15]), "acrobatics": random.randint(8, 16)}
    return keys | {"pace": "double", "foe": keys["foe"][:1]}


def d20_corridor(random):
    """Longer turns, in which a foe is met several times."""
    keys = d20(random, (1, 7), 5)
    keys["map"]["grid"] = keys["map"]["grid"].replace("#", ":").replace("_", "=")
    keys["mover"][0]["acrobatics"] += 5
    return keys


def d20_everything(random):
    """The other tables, and every further way to move."""
    keys = d20(random, random.choice([(3, 3), (2, 4)]))
    marks = random.choice(["hhH.", "tt.", "ll=", "___.", "*&w", "i/^,"])
    keys["map"]["grid"] = "".join(
        random.choice(marks) if mark not in ".\n#" and random.random() < 0.8 else mark for mark in keys["map"]["grid"]
    )
    keys["map"] |= sometimes(random, 0.25, walls=[[1, 0, 1, 1.3]], doors=[{"line": [2, 0, 2, 2]}])
    keys["mover"][0] |= sometimes(
        random, 0.3, prone=True, jump=random.randint(0, 15), acrobatics=random.choice([28, 40, 62])
    )
    keys["mover"][0] |= sometimes(random, 0.15, bound=random.choice(["net", "grapple", "ropes"]), size="tiny") | {
        "binder": 9
    }
    for foe in keys["foe"]:
        bow, claws = {"attack": 3, "damage": "1d6"}, [{"attack": 5, "damage": 2}] * 2
        foe |= sometimes(random, 0.2, combat_reflexes=True, flat_footed=True, ranged=bow, attacks=claws)
    return keys | {
        "rules": random.choice(["d20", "d20", "srd35", "pf1"]),
        "diagonals": random.choice(["5-10-5", "10-5-10", "5", "10", "exact"]),
        "turns": random.choice([2, 3, 12]),
        "house": sometimes(random, 0.3, tumbling_halves="move", run_up=5),
    }


def d20_nimble(random):
    """Nimble Moves, on difficult ground of several costs."""
    keys = d20(random, (2, 3), 3)
    keys["map"]["grid"] = "".join(random.choice("%*&@~") if mark in ":;=jm" else mark for mark in keys["map"]["grid"])
    keys["mover"][0] |= {"nimble_moves": True}
    return keys | {"rules": "pf1"}


def d20_large(random):
    """A large mover, with squeezing."""
    keys = d20(random, (3, 4), 2)
    rows = [row + "." for row in keys["map"]["grid"].split()]
    keys["map"]["grid"] = "\n".join([*rows, ".....", "....."])
    keys["mover"][0] |= {"size": "large", "at": "A4"}
    return keys


def d20_large_doors(random):
    """A large mover, and a wall with a single or a double door in it."""
    keys = d20_large(random)
    rows = random.choice([[1], [2], [3], [2, 3], [0, 3]])
    lines = [[2, row, 2, row + 1] for row in range(5)]
    walls = [line for line in lines if line[1] not in rows]
    keys["map"] |= {"walls": walls, "doors": [{"line": lines[row]} for row in rows]}
    return keys | {"pace": "double"}


HAZARDS = {
    "g": "grease",
    "w": "web",
    "c": "caltrops",
    "f": "fire",
    "p": "pit trap",
    "e": {"save": "will", "dc": 12, "effect": "held", "when": "ending"},
    "s": {"save": "fort", "dc": 12, "effect": "stop", "when": "crossing"},
    "h": {"save": "reflex", "dc": 10, "damage": "1d2", "half": True, "when": "ending"},
}


def with_hazards(keys, random):
    marks = random.sample(list(HAZARDS), 2)
    grid = "".join(mark if mark in ".\n#" else random.choice(marks) for mark in keys["map"]["grid"])
    return keys | {"map": {"grid": grid, "legend": HAZARDS}}


def flip_hazards(random):
    return with_hazards(flip(random, (2, 4)), random)


def d20_doors(random):
    """Archers and long arms behind doors."""
    keys = d20(random, random.choice([(2, 4), (1, 7)]), 2)
    rows = keys["map"]["grid"].replace("_", ".").replace("#", ".").replace("=", ".").split()
    doors = [{"line": [x, y, x, y + 1]} for x in random.sample([1, 2, 3], 2) for y in range(len(rows))]
    for foe in keys["foe"]:
        foe |= sometimes(random, 0.5, reach=10, ranged={"attack": 3, "damage": "1d6"})
    return keys | {
        "map": keys["map"] | {"grid": "\n".join(rows), "doors": doors},
        "pace": "double",
        "turns": 4 - len(rows),
    }


def d20_spring(random):
    keys = d20(random, (2, 4), 3)
    keys["mover"][0] |= {"spring_attack": True, "speed": 15}
    return keys | {"pace": "move", "rules": random.choice(["srd35", "pf1"]), "turns": 2}


def d20_tiny(random):
    keys = d20(random, random.choice([(2, 3), (1, 6)]), 3)
    keys["mover"][0] |= {"size": "tiny"}
    return keys


FLIP_LEGEND = {
    "b": {"width": 24, "drop": 10},
    "g": {"width": 8, "sticky": True, "drop": 20},
    "i": {"terrain": "marbles", "width": 10, "drop": 10},
    "k": {"terrain": "flagstone", "width": 30},
    "t": {"furniture": True},
    "w": {"furniture": True, "vault_target": 7, "width": 12},
    "p": {"passage": "tiny"},
    "h": {"elevation": 10},
}
D100_LEGEND = {
    "e": {"difficulty": 10},
    "f": {"terrain": "light rubble", "visibility": "poor"},
    "j": {"width": 1, "drop": 30},
    "h": {"elevation": 20},
    "H": {"elevation": 30},
}


def flip_foe(random, number, at):
    foe = {"name": f"Foe {number}", "at": at, "attack": random.randrange(8), "damage": random.choice([2, "1d6", "2d4"])}
    return foe | sometimes(random, 0.2, size="small", reach_weapon=True, reach=10, threatens=False)


def flip(random, shape=(3, 3), speed=10):
    """Tumbling, balance, furniture and standing up."""
    marks = random.choice(["....bgi=k#_~", "..ttwp%oh"])
    grid, (start, goal, friend, *foes) = scattered(random, *shape, marks, 3 + random.randint(0, 2))
    mover = {"name": "Rogue", "at": start, "goal": random.choice([goal, goal, {"attack": "Foe 0"}]) if foes else goal}
    mover |= {"speed": speed, "acrobatics": random.randint(2, 12), "defense": 11, "resilience": 2, "hp": 6}
    return {
        "rules": "flip",
        "turns": random.randint(1, 3),
        "map": {"grid": grid, "legend": FLIP_LEGEND},
        "mover": [mover | sometimes(random, 0.25, prone=True, size=random.choice(["tiny", "large"]))],
        "foe": [flip_foe(random, number, at) for number, at in enumerate(foes)],
        "ally": [{"name": "Friend", "at": friend}] * (random.random() < 0.3),
        "flip": sometimes(random, 0.2, deck=[1, 2, 2, 7, 7, 11], fall_lethal=1),
        **sometimes(random, 0.3, diagonals=random.choice(["10-5-10", "5", "10", "exact"])),
    }


def flip_ledge(random):
    """A row of precarious squares under a foe's reach, along which balance checks are spared."""
    row = "".join(random.choice("bbggii=~k.") for _ in range(4))
    keys = flip(random, speed=15) | {"map": {"grid": f"{row}\n____\n_.__", "legend": FLIP_LEGEND}, "ally": []}
    keys["mover"][0] |= {"at": random.choice(["A1", "D1"]), "goal": "C1", "acrobatics": random.randint(6, 14)}
    return keys | {"foe": [flip_foe(random, 0, "B3") | {"reach": 10}]}


def d100_foe(random, number, at):
    foe = {"name": f"Foe {number}", "at": at, "weapon_skill": random.choice([25, 40, 60, 95])}
    foe |= {"damage": random.choice([3, "1d10", "1d5+6"])}
    return foe | sometimes(random, 0.15, penetration=2, threatens=False)


def d100(random, shape=(3, 3), marks=".....:%-ef#_"):
    """Engagement, dodging, treacherous ground and somersaults."""
    grid, (start, goal, friend, *foes) = scattered(random, *shape, marks, 3 + random.randint(1, 2))
    mover = {"name": "Rogue", "at": start, "goal": random.choice([goal, goal, {"attack": "Foe 0"}])}
    pace, agility = random.choice([("double", 18), ("move", 24), ("move", 29 if shape == (3, 3) else 37)])
    mover |= {"agility": agility, "somersaults": True, "toughness": 20, "armor_points": 2}
    mover |= sometimes(random, 0.75, acrobatics=random.choice([0, 10, 20]), dodge=45, wounds=5, strength=55)
    return {
        "rules": "d100",
        "pace": pace,
        "turns": random.randint(1, 3),
        "map": {"grid": grid, "legend": D100_LEGEND},
        "mover": [mover],
        "foe": [d100_foe(random, number, at) for number, at in enumerate(foes)],
        "ally": [{"name": "Friend", "at": friend}] * (random.random() < 0.3),
        "d100": sometimes(random, 0.5, somersault=30),
        **sometimes(random, 0.3, diagonals=random.choice(["10-5-10", "10", "exact"])),
    }


def d100_stunts(random):
    """Leaps, ledges and narrow squares."""
    return d100(random, (2, 4), random.choice(["___.:", "hhH.", "==j:_"]))


def d100_corridor(random):
    """Room to run and to charge."""
    runs = random.random() < 0.5
    row = "".join(random.choice("....:%ef=_") for _ in range(4))
    keys = d100(random) | {"map": {"grid": f"..{row}..", "legend": D100_LEGEND}, "ally": []}
    goal = "G1" if runs else {"attack": "Foe 0"}
    keys["mover"][0] |= {"at": "B1", "goal": goal, "agility": 19 if runs else 29}
    foes = [d100_foe(random, number, at) for number, at in enumerate(["H1", "A1"][: random.choice([1, 1, 2])])]
    return keys | {"pace": "run" if runs else "double", "foe": foes}


MAKERS = [d20, d20_beams, d20_corridor, d20_everything, d20_nimble, d20_large]
MAKERS += [flip, flip_ledge, d100, d100_stunts, d100_corridor]


def d20_hazards(random):
    return combat_boards.with_hazards(random, d20(random, random.choice([(2, 3), (1, 6)])))


def d20_maneuvers(random):
    return combat_boards.with_maneuvers(random, d20(random, (2, 3)))


MAKERS += [d20_hazards, d20_maneuvers]
MAKERS += [d20_doors, d20_large_doors, d20_spring, d20_tiny, flip_hazards]
MAKERS += moving_boards.makers(d20, sometimes)
MAKERS += modern_boards.makers(scattered, sometimes)
MAKERS += fifth_boards.makers(scattered, sometimes)
