"""tumblegrid: the safest way across a battle map, with exact odds.

>>> import sim
>>> scenario = sim.load("ice_bridge")
>>> plan = sim.plan(scenario)
>>> sim.odds(scenario, plan.route).unhurt == plan.unhurt
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.api import advise, extend, field, odds, plan, roll, turn
    from sim.board.square import Square
    from sim.errors import BadInput, MissingRoll
    from sim.files.library import creatures
    from sim.files.scenario import load
    from sim.model.route import Route

__all__ = [
    "BadInput",
    "MissingRoll",
    "Route",
    "Square",
    "advise",
    "creatures",
    "extend",
    "field",
    "load",
    "odds",
    "plan",
    "roll",
    "turn",
]

# Names are imported when first used, so that `tumblegrid --help` does not wait for Numba.
_HOMES = {
    "BadInput": "sim.errors",
    "MissingRoll": "sim.errors",
    "Route": "sim.model.route",
    "Square": "sim.board.square",
    "creatures": "sim.files.library",
    "load": "sim.files.scenario",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "sim.api")), name)


def __dir__() -> list[str]:
    return __all__
