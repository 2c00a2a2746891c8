"""Random 5e boards with heights, water, doors, hazards and every kind of foe."""

LEGEND = {
    "h": {"elevation": 10},
    "H": {"elevation": 8, "face": "brick wall"},
    "w": "water",
    "r": {"terrain": "water", "current": "rough"},
    "t": {"tight": True},
    "g": "grease",
    "b": "web",
    "e": {"terrain": "entangle", "dc": 12},
    "c": "caltrops",
    "f": "fire",
    "p": {"terrain": "pit trap", "dc": 12},
}


def makers(scattered, sometimes):
    def board(random, marks, mover, foe, options):
        grid, (start, goal, at) = scattered(random, *random.choice([(2, 3), (1, 6)]), marks, 3)
        goal = random.choice([goal, goal, {"attack": "Foe"}])
        mover = {"name": "Rogue", "at": start, "goal": goal, "speed": 10, "acrobatics": 4, "ac": 15, "hp": 12} | mover
        foe = {"name": "Foe", "at": at, "attack": 4, "damage": "1d6"} | foe
        keys = {"map": {"grid": grid, "legend": LEGEND}, "mover": [mover], "foe": [foe], "5e": options}
        return keys | {"rules": "5e", "turns": 2}

    def fifth_ground(random):
        mover = sometimes(random, 0.3, strength=16, speed=15, climb_speed=10, swim_speed=5, fly_speed=10)
        keys = board(
            random, "..hhHwrt_", mover, sometimes(random, 0.3, size="tiny"), sometimes(random, 0.5, squeezing=True)
        )
        keys["map"] |= sometimes(random, 0.4, doors=[{"line": [2, 0, 2, 1]}])
        return keys

    def fifth_hazards(random):
        mover = sometimes(random, 0.3, strength=12, prone=True)
        return board(random, "..~gbecfp", mover, {}, sometimes(random, 0.5, careful_marbles=True))

    def fifth_foes(random):
        bow = {"attack": 3, "damage": "1d6", "range": 10, "long_range": 20}
        foe = sometimes(random, 0.35, ranged=bow, reach=10, trip=True, grab=True) | {"dc": 12}
        options = sometimes(random, 0.5, cover=True, drop_prone=True, dodge_in_place=True, tumble=True)
        return board(random, "....#~", sometimes(random, 0.3, focus=1) | {"speed": 5}, foe, options)

    return [fifth_ground, fifth_hazards, fifth_foes]
