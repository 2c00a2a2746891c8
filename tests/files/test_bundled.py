from dataclasses import replace

import pytest

import sim
from sim.board.square import Square
from sim.files import bundled
from sim.files.scenario import open_file
from sim.search.planner import Planner
from tests.support.safest import safest


@pytest.mark.parametrize("name", bundled.listing("scenarios"))
def test_a_scenario_meets_its_expectations(name):
    scenario = sim.load(name)
    assert all((scenario.title, scenario.description, scenario.expectations))
    for mover in scenario.movers:
        plan = safest(scenario.with_mover(mover.name))
        assert plan.misses(Planner(scenario, plan.mover).plan) == []
        assert sim.plan(scenario, mover.name).optimal
        assert sim.field(scenario, mover.name).optimal
    assert scenario.foes_do == "chase"


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("flagstone_charge", "charge"),
        ("guarded_corridor", "H4:tumble"),
        ("knocked_down", "stand:free"),
        ("netted", "escape"),
        ("tight_squeeze", "squeeze F2"),
        ("wall_bounce", ":bounce"),
        ("ledge_drop", ":drop"),
        ("water_walk", "E2"),
        ("side_door", "open"),
        ("chasm_jump", ":jump"),
        ("large_squeeze", "F3"),
        ("spider_lair", "F5 "),
        ("cliff_watch", "D4:fast-climb"),
        ("flooded_crypt", ":careful"),
        ("burning_hall", "open"),
    ],
)
def test_the_plan_makes_the_point(name, point):
    scenario = sim.load(name)
    assert point in str(sim.plan(scenario, scenario.movers[0].name).route)


def test_the_knight_has_to_be_drawn_off_the_door():
    scenario = sim.load("drawn_off")
    assert sim.plan(scenario).unhurt == 1
    assert sim.plan(scenario.with_foes("hold")).unhurt == pytest.approx(0.05)  # through him: +2 against DC 22


def test_lidda_would_jump_the_pit_if_she_knew_of_it():
    scenario, pit = sim.load("spider_lair"), Square.parse("F5")
    known = scenario.board.with_ground([pit], replace(scenario.board[pit], hidden=False))
    assert "F5:jump" in str(sim.plan(replace(scenario, board=known)).route)


def test_mialee_goes_round_although_the_plank_is_likelier_to_leave_her_unhurt():
    plan = sim.plan(sim.load("party_crossing"), "Mialee")
    assert "H3" in str(plan.better_with_retries.route)
    assert "H3" not in str(plan.route)


def test_the_default_shows_tumbling_balancing_and_an_ogre_that_comes_for_her():
    plan = safest(sim.load(bundled.DEFAULT_SCENARIO))
    assert {check.kind for check in plan.checks} == {"tumble", "balance"}
    assert plan.foes_after[0] != plan.foes_before


@pytest.mark.parametrize("name", bundled.listing("maps"))
def test_a_map_opens_alone(name):
    scenario = open_file(bundled.find("maps", name)).scenario
    assert scenario.title
    assert not scenario.movers
