"""Rolled crossings against the played-out figures."""

from math import sqrt
from statistics import fmean, pstdev

import pytest

import sim
from sim.files import bundled
from sim.studies.trials import roll_trials
from tests.support import d20_scenes
from tests.support.rounds import scene

CROSSINGS = 1500
ERRORS = 4.5  # standard errors, since some two hundred figures are compared


def assert_agrees(plan):
    played, tally = plan.played_out, roll_trials(plan, range(CROSSINGS))
    assert played.arrived + played.danger + played.stuck == pytest.approx(1)
    counts = {**tally.outcomes, "stuck": tally.outcomes["blocked"] + tally.outcomes["stalled"], "unhurt": tally.unhurt}
    for name in ("arrived", "downed", "fell", "stuck", "unhurt"):
        chance = getattr(played, name)
        error = sqrt(chance * (1 - chance) / CROSSINGS)
        assert counts.get(name, 0) / CROSSINGS == pytest.approx(chance, abs=ERRORS * error + 1e-9), name
    for found, exact in ((tally.damage, played.expected_damage), (tally.rounds, played.expected_rounds)):
        sample = list(found.elements())
        error = pstdev(sample) / sqrt(len(sample))
        assert fmean(sample) == pytest.approx(exact, abs=ERRORS * error + 1e-9)


@pytest.mark.parametrize("name", bundled.listing("scenarios"))
def test_every_mover_of_every_bundled_scenario(name):
    scenario = sim.load(name)
    for mover in scenario.movers:
        assert_agrees(sim.plan(scenario, mover.name))


def test_a_trial_with_a_harmless_fall_is_not_unhurt():
    assert_agrees(sim.plan(scene(".x.", x={"width": 6, "drop": 0}, goal="C1")))


def test_a_route_that_waits_stands_each_round_of_attacks():
    played = sim.odds(d20_scenes.scene("...", d20_scenes.orc("A1"), at="B1", goal="C1"), "wait / wait / C1").played_out
    assert (played.arrived, played.unhurt, played.expected_rounds) == (1, pytest.approx(0.25), pytest.approx(3))
