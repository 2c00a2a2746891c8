"""Tiny flip and d100 scenarios, and what their tests ask of them."""

import pytest

import sim
from sim import rules
from sim.errors import IllegalRoute, UnreadableRoute
from tests.support.boards import scenario

MOVERS = {"flip": {"acrobatics": 4, "defense": 10}, "d100": {"agility": 40, "acrobatics": 10}}
FOES = {"flip": {"attack": 2, "damage": 3}, "d100": {"weapon_skill": 30, "damage": 3}}


def scene(game, grid, foes=(), legend=None, table=None, **mover):
    """The mover starts at A1. A foe is a square, or its keys; `table` holds further top-level keys."""
    foes = [{"at": foe} if isinstance(foe, str) else foe for foe in foes]
    keys = {"name": "Wren", "at": "A1", "goal": "A1", **MOVERS[game], **mover}
    file = {
        "rules": game,
        "map": {"grid": "\n".join(grid.split()), "legend": legend or {}},
        "mover": [{key: value for key, value in keys.items() if value is not None}],
        "foe": [{"name": f"Foe {number}", **FOES[game], **foe} for number, foe in enumerate(foes, 1)],
    }
    return scenario(**file | (table or {}))


def targets(scene, route):
    return [check.dc for check in sim.odds(scene, route).checks]


def refusal(scene, route):
    with pytest.raises((IllegalRoute, UnreadableRoute)) as caught:
        sim.odds(scene, route)
    return str(caught.value)


def asked(game, kind, **options):
    ruleset = rules.ruleset(game)
    answer = ruleset.questions[kind](**options).answer(ruleset.options())
    assert sum(answer.results.values()) == pytest.approx(1)
    assert min(answer.results.values()) >= 0
    return answer


def transcript(name, seed):
    bundled = sim.load(name)
    return [str(event) for event in sim.roll(bundled, sim.plan(bundled, prefer="safest").route, seed=seed)]
