"""The mechanism of hazards, with numbers of our own. The mover saves at +4, so DC 15 is even odds."""

import pytest

import sim
from tests.support.d20_scenes import best, outcomes, scene, unhurt

EVEN = {"save": "reflex", "dc": 15}


def hall(grid, **hazard):
    return scene(grid, x=EVEN | hazard, reflex=4, goal=f"{'ABCDEFG'[len(grid.split()[0]) - 1]}1")


def test_each_square_entered_takes_a_roll_but_an_area_crossed_takes_one_a_turn():
    assert unhurt(hall(".xx.", damage=1), "B1 C1 D1") == 0.25
    assert unhurt(hall(".xx.", damage=1, when="crossing"), "B1 C1 D1") == 0.5
    assert unhurt(hall(".xx.", damage=1, when="crossing"), "B1 / C1 D1") == 0.25


def test_a_hazard_for_ending_a_turn_spares_those_who_pass():
    assert unhurt(hall(".xx.", damage=1, when="ending"), "B1 C1 D1") == 1
    assert unhurt(hall(".xx.", damage=1, when="ending"), "B1 / wait / C1 D1") == 0.25


def test_it_counts_afterwards_for_a_route_that_ends_there():
    assert sim.odds(hall(".x", damage=1, when="ending"), "B1").afterwards.unhurt == 0.5


def test_half_damage_is_rounded_down():
    plan = sim.odds(hall(".x", damage="1d4", half=True), "B1")
    assert plan.unhurt == pytest.approx(0.5 * 0.25)  # a pass, and a 1 on the die
    assert plan.expected_damage == pytest.approx(0.5 * 2.5 + 0.5 * (0 + 1 + 1 + 2) / 4)


def test_a_save_always_passes_on_a_20_and_fails_on_a_1():
    assert unhurt(hall(".x", damage=1, dc=40), "B1") == 0.05
    assert unhurt(hall(".x", damage=1, dc=0), "B1") == 0.95


def test_a_stop_leaves_the_mover_on_the_square_and_it_goes_on_next_turn():
    scenario = hall(".x.", effect="stop")
    assert outcomes(scenario, "B1 C1") == {"arrived": 0.5, "stalled": 0.5}
    played = sim.plan(scenario).played_out
    assert (played.unhurt, played.expected_rounds) == (1, pytest.approx(1.5))


def test_a_fall_is_as_deep_as_the_drop():
    assert sim.plan(hall(".x.", effect="fall", drop=30)).played_out.fell == pytest.approx(0.5)
    assert sim.plan(hall(".x.", effect="fall")).played_out.arrived == 1  # it gets up again


def test_a_known_hazard_is_avoided_and_a_hidden_one_is_not():
    assert best(hall(".x. ...", damage=1)) == ("B2 C1", 1)
    hidden = hall(".x. ...", damage=1, hidden=True)
    assert best(hidden) == ("B1 C1", 0.5)
    assert sim.plan(hidden).played_out.unhurt == 0.5
    assert sim.field(hidden).unhurt[0].tolist() == [1, 0.5, 0.5]


def test_a_careful_step_costs_double_and_avoids_caltrops():
    plan = sim.plan(scene(".x.", x="caltrops", goal="C1"))
    assert (str(plan.route), plan.feet, plan.unhurt) == ("B1:careful C1", 15, 1)
