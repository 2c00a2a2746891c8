"""Small random scenarios with ledges, water and gaps, for movers and foes that climb, swim, jump and fly."""

LEGEND = {
    "h": {"elevation": 10},
    "H": {"elevation": 25, "face": "rope"},
    "L": {"terrain": "ladder"},
    "w": {"terrain": "water"},
    "W": {"terrain": "water", "current": "rough"},
    "f": {"terrain": "fire"},
    "p": {"terrain": "pit trap"},
    "c": {"ceiling": 10},
}


def makers(d20, sometimes):
    """`d20` makes the board, whose features are then replaced."""

    def board(random, shape, squares, marks, **mover):
        keys = d20(random, shape, squares)
        grid = "".join(mark if mark in ".\n" else random.choice(marks) for mark in keys["map"]["grid"])
        keys["mover"][0] |= mover | sometimes(random, 0.5, reflex=random.randint(0, 9))
        keys |= {"map": {"grid": grid, "legend": LEGEND}, "rules": random.choice(["d20", "srd35", "pf1"])}
        for foe in keys["foe"]:
            bow = {"attack": 3, "damage": "1d6"}
            foe |= sometimes(random, 0.2, climb=8, swim=2, swim_speed=40, fly_speed=20, ranged=bow)
        return keys

    def d20_climbing(random):
        skill = sometimes(random, 0.8, climb=random.randint(0, 16)) | sometimes(random, 0.25, climb_speed=10)
        return board(random, (1, 5), 5, "hhHL", **skill) | {"turns": random.choice([2, 4, 6])}

    def d20_swimming(random):
        skill = sometimes(random, 0.8, swim=random.randint(0, 12)) | sometimes(random, 0.3, swim_speed=10)
        return board(random, (1, 5), 4, "wwWh", **skill)

    def d20_jumping(random):
        keys = board(random, (1, 6), 3, "___wfp%", jump=random.randint(12, 26), climb=5)
        keys["mover"][0] |= sometimes(random, 0.3, swim=3, run_feat=True) | {"armor": "medium"}
        return keys | {"house": {"run_up": 5}, "foe": keys["foe"][:1]}

    def d20_flying(random):
        speed = random.choice([10, 15])
        keys = board(random, (1, 5), 2, "_wfhHc", fly_speed=speed, armor="medium")
        return keys | {"pace": "double", "turns": random.randint(2, 3)}

    return [d20_climbing, d20_swimming, d20_jumping, d20_flying]
