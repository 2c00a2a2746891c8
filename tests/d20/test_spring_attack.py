"""Spring Attack, tiny movers and charges. An orc hits half the time."""

from pathlib import Path

import pytest

import sim
from tests.support.d20_scenes import best, orc, refusal, scene, unhurt

CASES = Path(__file__).parents[1] / "cases/faults/rules"


def test_the_target_of_a_spring_attack_makes_no_attack_but_others_do():
    scenario = scene("...... ......", orc("B2"), orc("E2", "Orc 2"), spring_attack=True, pace="move")
    assert unhurt(scenario, "B1 C1 D1 E1 F1") == 0.25
    assert unhurt(scenario, "spring:orc B1 C1 D1 E1 F1") == unhurt(scenario, "spring:orc-2 B1 C1 D1 E1 F1") == 0.5


def test_the_attack_has_a_step_before_it_and_one_after():
    scenario = scene(".....", orc("D1"), spring_attack=True)
    assert "and then moves on" in refusal(scenario, "spring:orc B1 C1")
    assert "and then moves on" in refusal(scene(".....", orc("D1"), spring_attack=True, at="C1"), "spring:orc B1 A1")
    assert "too long" in refusal(scenario, "spring:orc B1 C1 B1 A1 B1 A1 B1")


def test_pathfinders_takes_ten_feet_first_and_a_foe_that_was_not_in_reach():
    def at(square):
        return scene("..... .....", orc("D1", cmd=14), spring_attack=True, rules="pf1", at=square)

    assert unhurt(at("A1"), "spring:orc B1 C1 B1") == 1
    assert "10 ft or more" in refusal(at("B1"), "spring:orc C1 B1")
    assert "in reach" in refusal(at("C1"), "spring:orc C2 D2 E2")


def test_the_planner_goes_back_and_forth_to_make_up_the_ten_feet():
    keys = {"spring_attack": True, "rules": "pf1", "goal": {"attack": "Orc"}, "turns": 1, "foes": "chase"}
    plan = sim.plan(scene("...", orc("C1", cmd=14, holds=True), **keys))
    assert (str(plan.route), plan.afterwards.unhurt) == ("spring:orc B1 A1 B1 A1", 1)


def test_heavy_armor_bars_it_under_3_5():
    assert "heavy armor" in refusal(scene("....", orc("D1"), spring_attack=True, armor="heavy"), "spring:orc B1 C1 B1")


def test_the_planner_springs_in_past_a_long_reach_and_out_again():
    ogre = orc("E1", "Ogre", reach=10, holds=True)
    keys = {"goal": {"attack": "Ogre"}, "turns": 1, "acrobatics": -20, "foes": "chase"}
    assert sim.plan(scene(".....", ogre, **keys)).unhurt == 0.5
    plan = sim.plan(scene(".....", ogre, spring_attack=True, **keys))
    assert (str(plan.route), plan.unhurt, plan.afterwards.unhurt) == ("spring:ogre B1 C1 D1 C1 B1", 1, 1)


def test_a_tiny_mover_walks_through_with_no_check():
    plan = sim.plan(sim.load(CASES / "tiny_mover_walks_through.toml").with_foes("hold"))
    assert (plan.unhurt, plan.checks) == (pytest.approx(0.55), ())


def test_a_tiny_mover_attacks_from_within_the_foes_square_which_provokes():
    scenario = scene("..", orc("B1"), size="tiny", goal={"attack": "Orc"}, acrobatics=-20, pace="move")
    assert best(scenario) == ("B1", 0.5)


def test_there_is_no_charge_at_a_foe_that_cannot_be_seen():
    scenario = sim.load(CASES / "no_charge_at_an_unseen_foe.toml").with_foes("hold")
    assert not sim.plan(scenario).reachable
    assert "in sight" in refusal(scenario, "charge B2 C2 D2 E2 F2 G2 H2")
