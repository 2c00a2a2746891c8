"""Foes with no reach, and foes with Step Up."""

import pytest

from tests.support.by_hand import priced, safest
from tests.support.rounds import CHARGE, FULL_ATTACK, LANE, NO_ATTACK, ONE_ATTACK, first_foe, orc, scene


def cat(at, **keys):
    return orc(at, "Cat", size="tiny", **keys)


@pytest.mark.parametrize(
    ("at", "attack"), [("B1", FULL_ATTACK), ("C1", ONE_ATTACK), ("G1", ONE_ATTACK), ("H1", CHARGE)]
)
def test_a_tiny_foe_darts_in_for_one_more_square_of_its_move(at, attack):
    assert first_foe(scene(LANE, cat(at))) == ("B1", attack)


@pytest.mark.parametrize("others", [(), (orc("Z1", holds=False),)], ids=["alone", "while another chases"])
@pytest.mark.parametrize(
    ("at", "speed", "attack"), [("B1", 30, FULL_ATTACK), ("C1", 30, NO_ATTACK), ("B1", 0, NO_ATTACK)]
)
def test_a_tiny_foe_that_holds_darts_at_a_mover_beside_it(at, speed, attack, others):
    assert first_foe(scene(LANE, cat(at, holds=True, speed=speed), *others)) == (at, attack)


def test_the_planner_ends_no_turn_beside_a_tiny_foe_that_holds():
    board = scene("........ ........", cat("G2"), foes="hold", pace="move")
    priced(board, "B1 C1 D1 E1 F1 / G1 H1", unhurt=FULL_ATTACK)
    safest(board, "B1 C1 D1 E1 / F1 G1 H1", unhurt=1)


def test_a_tiny_foe_makes_no_attack_of_opportunity_beside_it():
    priced(scene(LANE, cat("A1"), at="B1", armor="heavy"), "C1 D1", unhurt=1)


def test_a_tiny_foe_goes_round_a_corner_first():
    assert first_foe(scene(".# ..", cat("B2"))) == ("A2", ONE_ATTACK)


def test_a_tiny_foe_neither_flanks_nor_helps_to():
    priced(scene("...", cat("A1"), orc("C1"), at="B1"), "wait / wait", unhurt=FULL_ATTACK**2)


@pytest.mark.parametrize(
    ("grid", "at", "end", "attack"),
    [
        ("....", "C1", "B1", FULL_ATTACK),
        ("... ... ...", "C3", "B2", FULL_ATTACK),
        ("....", "D1", "B1", ONE_ATTACK),
        (".%..", "C1", "B1", ONE_ATTACK),
    ],
)
def test_step_up_keeps_the_full_attack_after_one_easy_square(grid, at, end, attack):
    assert first_foe(scene(grid, orc(at, step_up=True))) == (end, attack)
    assert first_foe(scene(grid, orc(at))) == (end, ONE_ATTACK)
