"""Hazards, hits that do more than damage, and feats, to lay over a random d20 scenario."""

GAMES = ("d20", "srd35", "pf1")
HAZARDS = [
    *({"terrain": name} for name in ("grease", "web", "web", "entangle", "caltrops", "fire", "pit trap")),
    {"save": "reflex", "dc": 12, "damage": "1d2", "half": True},
    {"save": "fort", "dc": 9, "effect": "slowed", "when": "ending"},
    {"save": "will", "dc": 8, "effect": "held"},
]
FEATS = ("haste", "dodge", "run_feat", "total_defense", "uncanny_dodge", "improved_uncanny_dodge", "evasion", "prone")
HITS = [
    {"trip": 3},
    {"grab": 6, "grabs_up_to": "huge"},
    {"stand_still": True},
    {"stand_still": True, "combat_reflexes": True},
    {"touch": True, "extra_damage": "1d4"},
    *({"dc": 12, "effect": effect} for effect in ("stop", "held", "slowed")),
]


def with_hazards(random, keys):
    legend = dict(zip("xy", random.sample(HAZARDS, 2), strict=True))
    grid = "".join(
        random.choice("xxy") if mark != "\n" and random.random() < 0.5 else mark for mark in keys["map"]["grid"]
    )
    keys["map"] = {"grid": grid, "legend": keys["map"]["legend"] | legend}
    keys["mover"][0] |= {"reflex": random.randrange(9)} | random.choice([{}, {}, {"bound": "net"}, {"bound": "web"}])
    return keys | {"rules": random.choice(GAMES), "foe": keys["foe"][:1]}


def with_maneuvers(random, keys):
    mover = keys["mover"][0]
    mover |= {"cmd": 16, "grapple": random.choice([2, 6]), "dex_modifier": 3} | dict.fromkeys(
        random.sample(FEATS, 2), True
    )
    mover["speed"] = 5 if "haste" in mover else mover["speed"]
    for foe in keys["foe"]:
        foe |= {"cmb": 5} | random.choice(HITS)
    return keys | {"rules": random.choice(GAMES)}
