"""`field` under the other games, beside d20 on the same boards with the same foes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import sim
from benchmarks.measure import Row, beside_peer
from sim import rules
from sim.model.scenario import Scenario

SPEED_MAPS = Path(__file__).parents[1] / "tests" / "cases" / "speed"

# Movers about as able as the maps' d20 rogue. An Agility bonus of 6 goes as many squares a turn as its double move.
MOVERS: dict[str, dict[str, Any]] = {
    "flip": {"acrobatics": 7, "defense": 12, "resilience": 1, "hp": 14},
    "d100": {"agility": 60, "acrobatics": 10, "strength": 35, "somersaults": True, "toughness": 35, "dodge": 45},
    "pf2": {"speed": 30, "acrobatics": 11, "ac": 18},
    "5e": {"speed": 30, "acrobatics": 11, "ac": 18},
}


def under(game: str, scenario: Scenario) -> Scenario:
    """A d20 scenario with its creatures' numbers swapped for another game's."""
    ruleset, mover = rules.ruleset(game), scenario.mover()
    foes = []
    for foe in map(dict, scenario.foes):
        keys = foe | {"weapon_skill": 25 + 3 * foe["attack"], "reflex": foe["bab"], "reactive_strike": True}
        given = {key: keys[key] for key in ruleset.foe.model_fields if keys.get(key) is not None}
        foes.append(ruleset.foe.model_validate(given))
    movers = (ruleset.mover(name=mover.name, at=mover.at, goal=mover.goal, **MOVERS[game]),)
    return replace(scenario, ruleset=ruleset, options=ruleset.options(), movers=movers, foes=tuple(foes))


def run() -> list[Row]:
    rows = []
    for path in sorted(SPEED_MAPS.glob("*.toml")):
        d20 = sim.load(path)
        scenarios = {"d20": d20} | {game: under(game, d20) for game in MOVERS}
        for scenario in scenarios.values():
            sim.field(scenario)  # compiles
        timings = {game: beside_peer(lambda each=each: sim.field(each)) for game, each in scenarios.items()}
        for game in MOVERS:
            share = timings[game].seconds / timings["d20"].seconds
            measured = f"{timings[game]}, {share:.2f} of d20's"
            rows.append(Row(f"`field` under {game}: {path.stem}", measured, "no slower than d20", share <= 1))
    return rows
