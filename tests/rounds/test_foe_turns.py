"""The manual's "A foe's turn", worked by hand. The mover waits, at A1 unless a test says otherwise."""

import pytest

from tests.support.rounds import (
    CHARGE,
    FLANKING,
    FULL_ATTACK,
    LANE,
    NO_ATTACK,
    ONE_ATTACK,
    PAST_COVER,
    ally,
    bystander,
    first_foe,
    orc,
    scene,
)

CORNER = ".#. ..."  # B2 reaches A1 past cover, and A2 threatens it


def open_floor(columns, rows):
    return " ".join(["." * columns] * rows)


@pytest.mark.parametrize("holds", [False, True])
def test_step_1_a_foe_that_threatens_stays_for_its_full_attack(holds):
    assert first_foe(scene(".. ..", orc("B2", holds=holds))) == ("B2", FULL_ATTACK)


@pytest.mark.parametrize("at", ["C1", "H1"])
def test_step_2_it_moves_up_to_its_speed_and_attacks_once(at):
    assert first_foe(scene(LANE, orc(at))) == ("B1", ONE_ATTACK)


def test_step_2_one_clear_attack_comes_before_a_full_one_past_cover():
    assert first_foe(scene(CORNER, orc("B2"))) == ("A2", ONE_ATTACK)


def test_step_2_a_pikeman_backs_off_to_its_reach():
    assert first_foe(scene(LANE, orc("B1", reach_weapon=True))) == ("C1", ONE_ATTACK)


def test_step_3_with_no_clear_attack_it_stays_for_a_full_one_past_cover():
    assert first_foe(scene(CORNER, orc("B2", holds=True))) == ("B2", PAST_COVER**2)
    assert first_foe(scene(CORNER, orc("B2"), ally=ally("A2"))) == ("B2", PAST_COVER**2)
    # A2 costs 10 ft, which is more than its speed.
    assert first_foe(scene(".# *.", orc("B2", speed=5))) == ("B2", PAST_COVER**2)


@pytest.mark.parametrize("keys", [{"holds": True}, {"threatens": False}])
def test_step_4_a_holder_and_a_bystander_stay(keys):
    assert first_foe(scene(LANE, orc("C1", **keys))) == ("C1", NO_ATTACK)


def test_step_5_it_goes_as_near_as_it_can_and_attacks_once_past_cover():
    assert first_foe(scene(CORNER, orc("C2"), ally=ally("A2"))) == ("B2", PAST_COVER)
    assert first_foe(scene("._...", orc("E1"))) == ("C1", NO_ATTACK)


@pytest.mark.parametrize("at", ["I1", "N1"])
def test_step_6_it_charges_up_to_twice_its_speed(at):
    assert first_foe(scene(LANE, orc(at))) == ("B1", CHARGE)


@pytest.mark.parametrize("ground", [{"cost": 2}, {"slippery": "light"}, {"width": 12}])
def test_step_6_no_charge_over_bad_ground(ground):
    assert first_foe(scene("....x....", orc("I1", balance=20), x=ground)) == ("B1", NO_ATTACK)


def test_step_6_no_charge_through_a_creature_round_a_bend_or_of_one_step():
    assert first_foe(scene(LANE, orc("I1"), bystander("E1"))) == ("B1", NO_ATTACK)
    assert first_foe(scene("....... ######. ######.", orc("G3"))) == ("B1", NO_ATTACK)
    assert first_foe(scene(".*.", orc("C1", speed=5))) == ("B1", NO_ATTACK)


def test_step_6_no_attack_past_cover_after_a_double_move():
    assert first_foe(scene(".######## .........", orc("I2"), ally=ally("A2"))) == ("B2", NO_ATTACK)


@pytest.mark.parametrize(("at", "speed", "end"), [("O1", 30, "C1"), ("Z1", 30, "N1"), ("Z1", 20, "R1")])
def test_step_7_from_farther_off_it_moves_twice(at, speed, end):
    assert first_foe(scene(LANE, orc(at, speed=speed))) == (end, NO_ATTACK)


def test_step_7_it_follows_the_way_even_where_that_leads_away():
    assert first_foe(scene(".#. .#. .#. ...", orc("C1", speed=5))) == ("C3", NO_ATTACK)


def test_step_7_the_diagonals_of_the_way_on_are_counted_afresh():
    # To B2 it is 20 ft from E5 (three diagonals), as from D5 and E4. E5 is the cheapest of them.
    assert first_foe(scene(open_floor(6, 6), orc("F6", speed=5))) == ("E5", NO_ATTACK)


def test_step_7_ties_go_to_the_cheapest():
    # To B1 it is 15 ft from E1 and from E2. E1 is nearer to it, but costs 20 ft against 15.
    board = scene("....*... ##......", orc("H1", speed=10), bystander("D1"), bystander("D2"))
    assert first_foe(board) == ("E2", NO_ATTACK)


def test_step_7_then_to_the_nearest_to_the_target_the_top_row_and_the_left_column():
    wide, tall = open_floor(8, 3), open_floor(3, 8)
    assert first_foe(scene(wide, orc("H2", speed=5), at="A2")) == ("F2", NO_ATTACK)
    assert first_foe(scene(wide, orc("H2", speed=5), bystander("F2"), at="A2")) == ("F1", NO_ATTACK)
    assert first_foe(scene(tall, orc("B8", speed=5), bystander("B6"), at="B1")) == ("A6", NO_ATTACK)


@pytest.mark.parametrize(("at", "attack"), [("F6", ONE_ATTACK), ("G7", CHARGE)])
def test_four_diagonals_are_30_ft_and_five_are_35(at, attack):
    assert first_foe(scene(open_floor(7, 7), orc(at))) == ("B2", attack)


def test_it_passes_foes_but_neither_the_mover_nor_an_ally():
    assert first_foe(scene(LANE, orc("D1"), bystander("C1"))) == ("B1", ONE_ATTACK)
    assert first_foe(scene(LANE, orc("D1"), ally=ally("C1"))) == ("D1", NO_ATTACK)
    assert first_foe(scene(LANE, orc("D1"), bystander("C1"), at="B1")) == ("D1", NO_ATTACK)


def test_its_target_is_the_cheapest_then_the_nearest_to_it_then_by_row_and_column():
    assert first_foe(scene(".... .*.. .*..", orc("D3"), at="A2")) == ("B3", ONE_ATTACK)  # all cost 15 ft
    assert first_foe(scene(".... .*.. .*..", orc("D2"), at="A2")) == ("B1", ONE_ATTACK)
    assert first_foe(scene(open_floor(4, 3), orc("D2"), at="A2")) == ("B2", ONE_ATTACK)
    assert first_foe(scene(open_floor(4, 3), orc("D2"), bystander("B2"), at="A2")) == ("B1", ONE_ATTACK)
    assert first_foe(scene(open_floor(3, 4), orc("B4"), bystander("B2"), at="B1")) == ("A2", ONE_ATTACK)


@pytest.mark.parametrize(
    ("grid", "mover", "at", "end"),
    [
        pytest.param("._.. ._.. .=..", "A1", "D1", "C3", id="the end of the beam, though C1 is nearer"),
        pytest.param("__.. .=.. __..", "A2", "D1", "C2", id="of three ends the nearest to the mover"),
        pytest.param("._.. ._..", "A2", "D1", "C2", id="with no walk the nearest to the mover"),
        pytest.param("._*. ._#. ._..", "A2", "D2", "C3", id="then the cheapest"),
        pytest.param("._.* ._#. ._.* .__.", "A2", "D2", "C1", id="then the top row"),
        pytest.param("... ___ .#. ...", "B1", "B4", "A3", id="then the left column"),
    ],
)
def test_its_target_where_it_cannot_threaten_the_mover(grid, mover, at, end):
    assert first_foe(scene(grid, orc(at), at=mover)) == (end, NO_ATTACK)


def test_an_attack_counts_earlier_foes_where_they_have_gone_and_later_ones_where_they_are():
    near, far = orc("A2"), orc("E2", "Other")
    assert first_foe(scene(open_floor(5, 3), near, far, at="B2")) == ("A2", FULL_ATTACK * FLANKING)
    assert first_foe(scene(open_floor(5, 3), far, near, at="B2")) == ("C2", FLANKING**3)
