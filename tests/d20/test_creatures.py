"""Attacks, sizes and flanking."""

import numpy as np
import pytest

import sim
from sim.board.square import Square
from sim.play.encounter import Encounter
from tests.support.d20_scenes import best, dcs, orc, outcomes, refusal, scene, unhurt

BOW = {"attack": 2, "damage": "1d8"}  # hits 40%
CLAWS = [{"attack": 4, "damage": "1d4"}, {"attack": -1, "damage": "1d4"}]  # hit 50% and 25%


def test_a_full_attack_comes_only_at_the_end_of_a_turn():
    board = scene("...", orc("C1", attacks=CLAWS, attack=6), pace="move", goal="A1")
    assert unhurt(board, "B1 / A1") == 0.5 * 0.75
    assert unhurt(board, "B1 A1") == 0.4


@pytest.mark.parametrize(
    ("grid", "archer", "keys", "misses"),
    [
        (".....", orc("E1", ranged=BOW), {}, 0.6),
        (".....", orc("C1", ranged=BOW), {}, 0.5),  # it threatens, so it strikes instead
        (".....", orc("E1", ranged=BOW | {"range": 15}), {}, 0.6),
        (".....", orc("E1", ranged=BOW | {"range": 10}), {}, 1),
        (".....", orc("E1", ranged=BOW, threatens=False), {}, 1),
        ("..#.. ..#.. ..#..", orc("E3", ranged=BOW), {}, 1),
        (".._..", orc("E1", ranged=BOW), {}, 0.6),
        (".....", orc("E1", ranged=BOW), {"walls": [[3, 0, 3, 1]]}, 1),
        (".....", orc("E1", ranged=BOW), {"walls": [{"line": [3, 0, 3, 1], "stops_sight": False}]}, 0.6),
    ],
)
def test_an_archer_shoots_what_it_sees_at_the_end_of_a_turn(grid, archer, keys, misses):
    assert unhurt(scene(grid, archer, **keys), "B1 / A1") == misses


def test_the_planner_ends_its_turns_out_of_sight():
    # Up its passage the archer sees D1, E1 and F1, where two moves of 20 ft would stop.
    board = scene("......... ####.#### ####.#### ####.####", orc("E4", ranged=BOW), goal="I1", speed=20, pace="move")
    plan = sim.plan(board, prefer="safest")
    assert (plan.turns, plan.unhurt, plan.fewer_turns[0].unhurt) == (3, 1, pytest.approx(0.6))


@pytest.mark.parametrize("grid", ["..#..", "..#.. ....."])
def test_no_shot_slips_along_the_face_of_a_wall(grid):
    assert unhurt(scene(grid, orc("E1", ranged=BOW)), "B1 / A1") == 1


@pytest.mark.parametrize(
    ("keys", "walking", "through", "staying"),
    [
        ({}, 0.5, 0.55, 0.5),
        ({"flat_footed": True}, 1, 0, 0.5),
        ({"flat_footed": True, "combat_reflexes": True}, 0.5, 0.55, 0.5),
        ({"threatens": False}, 1, 0, 1),
    ],
)
def test_who_makes_attacks_of_opportunity(keys, walking, through, staying):
    board = scene("....", orc("C1", **keys), pace="move")
    assert (unhurt(board, "B1 A1"), unhurt(board, "B1 / A1")) == (walking, staying)
    odds = sim.odds(board, "B1 C1:tumble D1:tumble")
    assert (odds.outcomes["blocked"], odds.expected_opportunity_attacks) == pytest.approx((0.55, through))


@pytest.mark.parametrize(("reflexes", "attacks"), [(False, 1), (True, 1.55)])
def test_combat_reflexes_adds_an_attack_for_a_failed_tumble_through_but_not_for_more_steps(reflexes, attacks):
    board = scene("... ...", orc("B2", combat_reflexes=reflexes), pace="move")
    assert sim.odds(board, "B1 C1 C2").expected_opportunity_attacks == 1
    assert sim.odds(board, "B1 B2:tumble C2:tumble").expected_opportunity_attacks == pytest.approx(attacks)


def test_a_tiny_foe_threatens_only_its_own_square():
    board = scene("... ...", orc("B1", size="tiny"), pace="move")
    assert unhurt(board, "A2 B2 C2") == 1
    assert dcs(board, "B1:tumble C1:tumble") == [17]


@pytest.mark.parametrize(("mover", "foe"), [("medium", "diminutive"), ("tiny", "large"), ("small", "huge")])
def test_three_sizes_apart_is_free_passage_that_still_provokes(mover, foe):
    board = scene("..... ..... .....", orc("B1", size=foe), size=mover, pace="move")
    assert (unhurt(board, "B1 A1"), outcomes(board, "B1 A1")) == (0.5, {"arrived": 1})
    assert "another creature's space" in refusal(board, "B1")


def test_two_sizes_apart_takes_a_tumble():
    assert "takes a tumble" in refusal(scene("... ...", orc("B1", size="large"), size="small"), "B1 A1")


def test_a_big_mover_has_the_worst_ground_under_it():
    board = scene("... ..% ...", orc("A3"), size="large", pace="move")
    assert (sim.odds(board, "B1").feet, dcs(board, "B1:tumble")) == (10, [22])


def test_a_big_mover_is_threatened_and_blocked_on_any_of_its_squares():
    assert unhurt(scene(".... .... ....", orc("A3"), size="large", pace="move"), "B1 C1") == 0.5
    assert "Orc holds B1" in refusal(scene("... ...", orc("C2"), size="large"), "B1 A1")


def test_squeezing_costs_double_and_4_ac():
    plan = sim.plan(scene("..... ..#..", size="large", goal="D1"))
    assert (str(plan.route), plan.feet) == ("B1 C1 D1", 25)
    assert unhurt(scene("..... ..#..", orc("E1"), size="large"), "B1 C1 / B1") == 0.3
    assert best(scene("....... ...#... ...#...", size="huge", goal="E1")) == (None, 0)


def goal_squares(scenario):
    return {str(Square(*place)) for place in np.argwhere(Encounter(scenario).goal).tolist()}


@pytest.mark.parametrize(
    ("size", "ally", "squares"),
    [
        ("medium", {"at": "D3"}, {"B3"}),
        ("medium", {"at": "D4"}, {"B2"}),
        ("medium", {"at": "E3"}, set()),  # it does not threaten
        ("medium", {"at": "E3", "reach_weapon": True}, {"B3"}),
        ("large", {"at": "E3"}, {"B3", "B4"}),
        ("large", {"at": "E5"}, {"B2"}),
    ],
)
def test_flanking_is_across_opposite_sides(size, ally, squares):
    board = scene("..... " * 5, orc("C3", size=size), ally=[{"name": "Tordek", **ally}], goal={"flank": "Orc"})
    assert goal_squares(board) == squares


def test_the_planner_tumbles_into_a_flank():
    board = scene(".... #.##", orc("C1"), ally=[{"name": "Tordek", "at": "B1"}], goal={"flank": "Orc"}, turns=1)
    assert best(board) == ("B1 C1:tumble D1:tumble", 0.45)
