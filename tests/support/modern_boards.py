"""Random boards for Pathfinder 2e and 5e."""

LEGEND = {
    "l": {"terrain": "oil"},
    "b": {"width": 10, "drop": 15},
    "s": {"terrain": "ice", "balance_dc": 20},
}
OBSTACLES = {
    "H": {"elevation": 10, "face": "rope"},
    "L": {"elevation": 20, "face": "ladder"},
    "w": {"terrain": "water"},
    "r": {"terrain": "water", "current": "rough"},
    "t": {"tight": True},
    "g": {"terrain": "grease"},
    "W": {"terrain": "web"},
    "c": {"terrain": "caltrops"},
    "f": {"terrain": "fire"},
}


def makers(scattered, sometimes):
    def board(random, rules, shapes, mover, foe):
        grid, (start, goal, friend, *foes) = scattered(
            random, *random.choice(shapes), "...:=bl~so_#&", 3 + random.randint(1, 2)
        )
        mover |= {"name": "Rogue", "at": start, "goal": random.choice([goal, goal, {"attack": "Foe 0"}])}
        mover |= {"acrobatics": random.randint(2, 12), "ac": 16, "hp": 12, **sometimes(random, 0.15, prone=True)}
        rows = [{"name": f"Foe {n}", "at": at, "attack": random.randrange(9), **foe()} for n, at in enumerate(foes)]
        for row in rows:
            row |= {"damage": random.choice(["1d4-1", "1d8+3"]), **sometimes(random, 0.2, reach=10, threatens=False)}
        allies = [{"name": "Friend", "at": friend}] * (random.random() < 0.3)
        keys = {"map": {"grid": grid, "legend": LEGEND}, "mover": [mover], "foe": rows, "ally": allies}
        return keys | {"rules": rules, "turns": random.randint(1, 2)}

    def pf2_foe(random):
        return {"reflex": random.randrange(8), "reactive_strike": random.random() < 0.7}

    def pf2(random):
        mover = {"speed": random.choice([5, 5, 10]), "actions": 2}
        return board(random, "pf2", [(2, 3), (1, 6)], mover, lambda: pf2_foe(random)) | {"pf2": {"crawl": True}}

    def pf2_corridor(random):
        """Room for three actions, and for a Long Jump."""
        keys = board(random, "pf2", [(1, 7)], {"speed": 15, "athletics": 6, "actions": 2}, lambda: pf2_foe(random))
        return keys | {"foe": keys["foe"][:1], "turns": 1, "pf2": {"crawl": True}}

    def pf2_obstacles(random):
        """Ledges, water, doors and hazards, with the feats and foes that go with them."""
        grid, (start, goal, at) = scattered(random, 1, 5, "..HHLwrtgWcf=_", 3)
        mover = {"name": "Rogue", "at": start, "goal": random.choice([goal, goal, {"attack": "Foe"}]), "ac": 16}
        mover |= {"acrobatics": 7, "speed": random.choice([5, 10]), "actions": 2, "hp": 12}
        mover |= sometimes(random, 0.7, athletics=9) | sometimes(random, 0.1, fly_speed=10, swim_speed=15, prone=True)
        mover |= sometimes(random, 0.3, shield=2, mobility=True, cat_fall=True, grab_an_edge=True)
        foe = {"name": "Foe", "at": at, "attack": 6, "damage": "1d6", **pf2_foe(random)}
        foe |= sometimes(random, 0.25, trip=True, grab=True, ranged={"attack": 5, "damage": "1d4", "increment": 10})
        foe |= {"improved": mover["speed"] == 10}
        column = random.randint(1, 3)
        doors = sometimes(random, 0.3, doors=[{"line": [column, 0, column, 1], "open": False}])
        keys = {"map": {"grid": grid, "legend": OBSTACLES, **doors}, "mover": [mover], "foe": [foe]}
        return keys | {"rules": "pf2", "turns": 2, "pf2": {"crawl": True, **sometimes(random, 0.3, cover=True)}}

    def pf2_ledges(random):
        """Climbs that may take more than one turn."""
        grid, (start, goal, at) = scattered(random, *random.choice([(1, 4), (2, 2)]), "..HHTLg", 3)
        mover = {"name": "Rogue", "at": start, "goal": goal, "ac": 16, "acrobatics": 7, "athletics": 7, "speed": 5}
        mover |= {"actions": random.choice([2, 2, 3]), **sometimes(random, 0.15, shield=2, climb_speed=5)}
        foes = [{"name": "Foe", "at": at, "attack": 6, "damage": "1d6", **pf2_foe(random)}] * (random.random() < 0.7)
        legend = OBSTACLES | {"T": {"elevation": 20, "face": "knotted rope"}}
        return {"rules": "pf2", "turns": 2, "map": {"grid": grid, "legend": legend}, "mover": [mover], "foe": foes}

    def fifth(random):
        mover = {"speed": random.choice([5, 10]), **sometimes(random, 0.4, strength=12)}
        switches = dict.fromkeys(("allies_are_difficult", "careful_marbles", "ice_by_acrobatics", "tumble"), True)
        return board(random, "5e", [(2, 3), (1, 6)], mover, dict) | {"5e": sometimes(random, 0.5, **switches)}

    return [pf2, pf2_corridor, pf2_obstacles, pf2_ledges, fifth]
