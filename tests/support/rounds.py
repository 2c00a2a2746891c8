"""Tiny d20 scenarios in which the foes take their turns.

The orc's blow misses half the time, so the chance of being left unhurt tells which attack it made.
"""

import pytest

import sim
from tests.support import d20_scenes

BLOW = {"attack": 4, "damage": "1d6"}
NO_ATTACK, ONE_ATTACK, FULL_ATTACK, CHARGE = 1, 0.5, 0.5**2, 0.4
FLANKING, PAST_COVER = 0.4, 0.7  # one attack at +2, and one against +4 AC
LANE = "." * 26


def scene(grid, *foes, **keys):
    return d20_scenes.scene(grid, *foes, **{"foes": "chase", **keys})


def orc(at, name="Orc", **keys):
    return d20_scenes.orc(at, name, **{"alert": True, "attacks": [BLOW, BLOW], **keys})


def bystander(at):
    return d20_scenes.orc(at, f"Bystander {at}", threatens=False)


def ally(at):
    return [{"name": "Tordek", "at": at}]


def first_foe(scenario, route="wait"):
    """Where the first foe stands after that route and the foes' turns, and the chance that the mover is unhurt."""
    plan = sim.odds(scenario, f"{route} / wait")
    return str(plan.foes_after[-1][scenario.foes[0].name]), pytest.approx(plan.unhurt, abs=1e-12)
