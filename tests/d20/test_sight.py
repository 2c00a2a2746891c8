"""What can be seen, and what follows for shots, charges and attacks of opportunity.

An orc misses on 10 or under: on 14 or under past cover, and on 2 more for each increment after the first.
"""

import pytest

from sim.board.sight import View
from sim.play.threats import can_see
from tests.support import rounds
from tests.support.by_hand import priced, safest
from tests.support.d20_scenes import orc, scene
from tests.support.rounds import CHARGE, LANE, NO_ATTACK, first_foe

STAYS = "wait / wait"
BOW = {"attack": 4, "damage": "2d6"}
CURTAIN = {"line": [2, 0, 2, 1], "stops_movement": False}
BOTH = pytest.mark.parametrize("foes", ["hold", "chase"])


def test_walls_and_curtains_stop_sight():
    view = View.of(scene("...#.", walls=[CURTAIN]).board)
    assert [can_see(view, 0, 1, other, 1) for other in (1, 2)] == [True, False]
    assert not can_see(view, 2, 1, 4, 1)


def test_nobody_is_seen_between_two_walls_that_touch():
    priced(scene(".#.. #... .... ....", orc("D4", ranged=BOW)), STAYS, unhurt=1)


@BOTH
def test_a_creature_in_between_is_cover_from_a_shot(foes):
    priced(scene("....", orc("D1", ranged=BOW), foes=foes), STAYS, unhurt=0.5)
    priced(scene("....", orc("D1", ranged=BOW), foes=foes, ally=rounds.ally("B1")), STAYS, unhurt=0.7)


@BOTH
def test_a_corner_covers_the_mover_and_not_the_archer_behind_it(foes):
    priced(scene(".#... ..... .....", orc("E3", ranged=BOW), foes=foes), STAYS, unhurt=0.7)
    priced(scene(".#... ..... .....", orc("A1", ranged=BOW), foes=foes, at="E3"), STAYS, unhurt=0.5)


@BOTH
@pytest.mark.parametrize(("at", "unhurt"), [("C1", 0.5), ("D1", 0.6), ("E1", 0.6), ("K1", 0.9), ("C3", 0.6)])
def test_each_increment_after_the_first_is_minus_2(foes, at, unhurt):
    board = scene(f"{LANE} {LANE} {LANE}", orc(at, ranged=BOW | {"increment": 10}), foes=foes)
    priced(board, STAYS, unhurt=unhurt)


def test_the_planner_rests_behind_a_creature():
    # Two squares a turn, so the rest is on row 2 or 3. Of those only row 3 has Tordek in the way.
    grid = " ".join([".______", ".______", "._.___.", ".______"])
    board = scene(grid, orc("G3", ranged=BOW), ally=rounds.ally("C3"), speed=10, pace="move", turns=2)
    safest(board, "A2 A3 / A4", unhurt=0.7)


def test_there_is_no_attack_of_opportunity_through_a_curtain():
    priced(scene("...", orc("C1"), at="B1", pace="move", armor="heavy"), "A1 B1", unhurt=0.5)
    priced(scene("...", orc("C1"), at="B1", pace="move", armor="heavy", walls=[CURTAIN]), "A1 B1", unhurt=1)


def test_half_of_the_hits_through_a_curtain_miss():
    for foes in ("hold", "chase"):
        priced(scene("...", orc("C1"), at="B1", walls=[CURTAIN], foes=foes), STAYS, unhurt=1 - 0.5 / 2)


@BOTH
def test_a_blind_blow_may_be_past_cover_and_from_above_too(foes):
    # It hits on 14 or more. Each turn is one step, so the mover rests once in reach.
    pikeman = orc("C2", reach_weapon=True, speed=0)
    keys = {"walls": [CURTAIN | {"line": [2, 0, 2, 3]}], "ally": rounds.ally("B2"), "speed": 5, "pace": "move"}
    board = scene(".__ ..x .__", pikeman, x={"elevation": 5}, foes=foes, **keys)
    safest(board, "A2 / A3", unhurt=1 - 0.35 / 2)


def test_a_foe_does_not_charge_what_it_cannot_see():
    assert first_foe(rounds.scene(LANE, rounds.orc("J1"))) == ("B1", CHARGE)
    assert first_foe(rounds.scene(LANE, rounds.orc("J1"), walls=[CURTAIN])) == ("B1", NO_ATTACK)
