"""Foes that fly up to the mover, and shots into melee. A blow or a shot misses half the time, and 70% at -4."""

import pytest

import sim
from tests.support.by_hand import priced, safest
from tests.support.rounds import BLOW, FLANKING, FULL_ATTACK, NO_ATTACK, ONE_ATTACK, first_foe, orc, scene

STAYS = "wait / wait"
PILLAR = {"elevation": 30}
CLEAR_SHOT, INTO_MELEE = 0.5, 0.7
FIELD = " ".join(["." * 8] * 5)
either_way = pytest.mark.parametrize("foes", ["hold", "chase"])


def harpy(at, name="Harpy", **keys):
    return orc(at, name, fly_speed=60, **keys)


def archer(at, **keys):
    return orc(at, "Archer", ranged={"attack": 4, "damage": "4d6", **keys})


def test_a_flier_comes_to_strike_a_mover_on_a_pillar():
    assert first_foe(scene("x....", harpy("E1"), x=PILLAR)) == ("B1", ONE_ATTACK)
    assert first_foe(scene("x....", orc("E1"), x=PILLAR)) == ("B1", NO_ATTACK)


def test_a_flier_swoops_on_a_mover_in_a_narrow_pit():
    pit, from_above = {"elevation": -15}, 0.45
    assert first_foe(scene("x...", harpy("D1"), x=pit)) == ("B1", from_above)
    assert first_foe(scene("xx..", harpy("D1"), x=pit)) == ("B1", ONE_ATTACK)  # there is room to come down
    assert first_foe(scene("x...", orc("D1"), x=pit)) == ("B1", NO_ATTACK)
    assert first_foe(scene("x...", harpy("B1", holds=True), x=pit)) == ("B1", NO_ATTACK)


@either_way
def test_fliers_flank_a_mover_on_a_pillar(foes):
    board = scene(".x.", harpy("A1"), harpy("C1", "Mate"), at="B1", x=PILLAR, foes=foes)
    priced(board, STAYS, unhurt=FLANKING**4)
    priced(scene(".x.", harpy("A1"), orc("C1"), at="B1", x=PILLAR, foes=foes), STAYS, unhurt=FULL_ATTACK)


def test_a_flier_threatens_along_a_ledge():
    safest(scene("xxxx ....", harpy("C2"), x=PILLAR, armor="heavy", turns=1), "B1 C1 D1", unhurt=ONE_ATTACK)


def test_a_flier_beside_a_ledge_can_be_struck_from_it():
    def can_attack(foe):
        return sim.plan(scene("xx.", foe, x=PILLAR, goal={"attack": foe["name"]}, foes="hold")).reachable

    assert can_attack(harpy("C1"))
    assert not can_attack(orc("C1"))


@either_way
@pytest.mark.parametrize(
    ("friend", "bow", "mover", "unhurt"),
    [
        (orc("B3"), {}, {}, FULL_ATTACK * INTO_MELEE),
        (orc("B3"), {"precise": True}, {}, FULL_ATTACK * CLEAR_SHOT),
        (orc("B3"), {}, {"improved_uncanny_dodge": True}, FULL_ATTACK * INTO_MELEE),
        (orc("B3", threatens=False), {}, {}, CLEAR_SHOT),
        (orc("B3", size="tiny"), {}, {}, FULL_ATTACK * CLEAR_SHOT),
        (orc("A3", reach_weapon=True), {}, {}, FULL_ATTACK * CLEAR_SHOT),
        (orc("B3"), {}, {"size": "large"}, FULL_ATTACK * CLEAR_SHOT),  # its far side is 10 ft from the orc
        (orc("D3"), {}, {}, FULL_ATTACK * 0.9),  # cover as well: it needs a 19
    ],
)
def test_a_shot_into_melee(friend, bow, mover, unhurt, foes):
    priced(scene(FIELD, friend, archer("H3", **bow), at="C3", foes=foes, **mover), STAYS, unhurt=unhurt)


def test_an_archer_that_shoots_before_its_friend_arrives_has_a_clear_shot():
    priced(scene(FIELD, archer("H3"), orc("A3"), at="C3"), STAYS, unhurt=CLEAR_SHOT * ONE_ATTACK)
    priced(scene(FIELD, orc("A3"), archer("H3"), at="C3"), STAYS, unhurt=ONE_ATTACK * INTO_MELEE)


def test_the_planner_shelters_beside_a_feeble_foe():
    """It misses 95% of the time, and only B1 is beside it. A tumble is sure to pass."""
    feeble = orc("A2", attacks=[BLOW | {"attack": -20}])
    board = scene("........ ........", feeble, archer("H1"), foes="hold", pace="move", speed=10, acrobatics=40)
    safest(board, "B1:fast-tumble / C1:fast-tumble D1", unhurt=0.95 * INTO_MELEE)


def waits(rounds):
    return " / ".join(["wait"] * rounds)


@pytest.mark.parametrize(
    ("keys", "feet", "rounds", "blow"),
    [
        ({"fly_speed": 40}, 40, 2, ONE_ATTACK),  # 5 + 85 + 5 ft, which leaves 15 for the second round
        ({"fly_speed": 40}, 60, 2, NO_ATTACK),  # 135 ft: the second round is a double move
        ({"fly_speed": 40}, 200, 6, ONE_ATTACK),  # 415 ft
        ({"climb_speed": 30}, 60, 2, ONE_ATTACK),  # 75 ft, at 60 a round
        ({"climb": 5}, 30, 3, ONE_ATTACK),  # 135 ft, at a quarter of speed
    ],
)
def test_a_foe_takes_as_many_turns_as_a_cliff_costs(keys, feet, rounds, blow):
    board = scene("xxx..", orc("E1", **keys), x={"elevation": feet})
    assert first_foe(board, waits(rounds - 1)) == ("D1", NO_ATTACK)
    assert first_foe(board, waits(rounds)) == ("B1", blow)


def test_the_planner_knows_when_a_flier_will_be_up_the_cliff():
    board = scene("xxxxxxx .######", orc("A2", fly_speed=40), x={"elevation": 40}, at="C1", speed=5)
    # It needs 85 ft to A1 and 10 more to C1, so it strikes at a mover on D1 in its second turn.
    safest(board, "D1 E1 / F1 G1", unhurt=NO_ATTACK)
    priced(board, "D1 / wait / E1", unhurt=ONE_ATTACK)


def test_a_foe_jumps_down_10_ft_but_no_more():
    assert first_foe(scene("xx...", orc("A1"), at="E1", x={"elevation": 10})) == ("D1", ONE_ATTACK)
    assert first_foe(scene("xx...", orc("A1"), at="E1", x={"elevation": 15})) == ("B1", NO_ATTACK)
