"""Tiny d20 scenarios with round numbers.

The mover has +5 and AC 15. An orc hits it half the time; tumbling past one passes 70% of the time, and through 45%.
"""

from pathlib import Path

import pytest

import sim
from sim.errors import IllegalRoute
from sim.files.document import Document
from sim.files.scenario import from_document

MOVER = {"name": "Lidda", "at": "A1", "acrobatics": 5, "ac": 15}


def orc(at, name="Orc", **keys):
    return {"name": name, "at": at, "bab": 2, "attack": 4, "damage": "1d6", **keys}


def scene(grid, *foes, x=None, y=None, walls=(), doors=(), **keys):
    """Rows are parted by spaces; `x` and `y` are legend entries. A key is the mover's unless it is a scenario's."""
    settings = {
        key: keys.pop(key) for key in ("rules", "pace", "turns", "diagonals", "house", "ally", "foes") if key in keys
    }
    legend = {mark: ground for mark, ground in (("x", x), ("y", y)) if ground}
    board = {"grid": grid.replace(" ", "\n"), "legend": legend, "walls": list(walls), "doors": list(doors)}
    mover = {key: value for key, value in (MOVER | keys).items() if value is not None}
    mover.setdefault("goal", mover["at"])
    return from_document(
        Document({"foes": "hold", "map": board, "mover": [mover], "foe": list(foes), **settings}, Path("tiny.toml"))
    )


def unhurt(scenario, route):
    return pytest.approx(sim.odds(scenario, route).unhurt, abs=1e-12)


def outcomes(scenario, route):
    """Those that can happen."""
    return pytest.approx({name: chance for name, chance in sim.odds(scenario, route).outcomes.items() if chance})


def dcs(scenario, route):
    return [check.dc for check in sim.odds(scenario, route).checks]


def best(scenario):
    plan = sim.plan(scenario, prefer="safest")
    return plan.route and str(plan.route), pytest.approx(plan.unhurt, abs=1e-12)


def refusal(scenario, route):
    with pytest.raises(IllegalRoute) as caught:
        sim.odds(scenario, route)
    return str(caught.value)
