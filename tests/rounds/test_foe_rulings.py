"""The manual's rulings on waking, posts, shots, bodies, goals and the other games, worked by hand."""

from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.files.document import Document
from sim.files.scenario import from_document
from tests.support import games
from tests.support.d20_scenes import unhurt
from tests.support.rounds import FULL_ATTACK, LANE, NO_ATTACK, ONE_ATTACK, ally, first_foe, orc, scene

SCREEN = ".#.. .#.. ...."  # from C1 it is 25 ft round the wall to A2
ALCOVE = "..... #.##. #.##."
SHOT = 0.3  # +8 against AC 15


def sleeper(at, **keys):
    return orc(at, alert=False, **keys)


def archer(at, damage, **keys):
    return orc(at, ranged={"attack": 8, "damage": damage, "range": 200}, **keys)


def test_a_foe_that_has_seen_nobody_does_nothing_unless_it_is_alert():
    assert first_foe(scene(SCREEN, sleeper("C1"))) == ("C1", NO_ATTACK)
    assert first_foe(scene(SCREEN, orc("C1"))) == ("A2", ONE_ATTACK)


def test_nobody_is_seen_round_the_edge_of_a_closed_door():
    door = {"grid": "..#...\n..#...\n......\n..#...", "doors": [{"line": [2, 2, 2, 3], "locked": True}]}
    board = scene("..#... ..#... ...... ..#...", sleeper("E3"), at="A2")
    assert first_foe(board)[0] != "E3"
    assert first_foe(
        replace(board, board=from_document(Document({"map": door}, Path("door.toml")), need_mover=False).board)
    ) == ("E3", NO_ATTACK)


def test_it_wakes_and_acts_when_a_turn_ends_in_its_sight():
    assert first_foe(scene(SCREEN, sleeper("D3")), "A2 A3") == ("B3", ONE_ATTACK)


def test_a_mover_that_crosses_its_sight_in_mid_turn_does_not_wake_it():
    assert first_foe(scene(ALCOVE, sleeper("B3")), "B1 C1 D1 E1 E2 E3") == ("B3", NO_ATTACK)


def test_passed_within_reach_it_makes_its_attack_of_opportunity_and_wakes():
    assert first_foe(scene(ALCOVE, sleeper("B2")), "B1 C1 D1 E1 E2 E3") == ("E2", ONE_ATTACK**2)


@pytest.mark.parametrize(("alert", "end"), [(True, ("A2", ONE_ATTACK)), (False, ("C1", NO_ATTACK))])
def test_it_wakes_on_seeing_a_foe_that_is_awake(alert, end):
    assert first_foe(scene(SCREEN, sleeper("C1"), orc("D1", "Sentry", holds=True, alert=alert))) == end


def test_once_awake_it_follows_a_mover_that_it_no_longer_sees():
    assert first_foe(scene(ALCOVE, sleeper("B3", speed=5)), "B1 / C1 D1 E1 E2 E3") == ("C1", ONE_ATTACK)


def test_flat_footed_ends_with_its_first_turn_awake():
    board = scene("..... .....", sleeper("C2", flat_footed=True, holds=True))
    assert unhurt(board, "B1 C1 D1 E1") == NO_ATTACK
    assert unhurt(board, "wait / B1 C1 D1 E1") == ONE_ATTACK
    assert unhurt(board.with_foes("hold"), "wait / B1 C1 D1 E1") == NO_ATTACK


def test_a_foe_that_sleeps_on_stays_flat_footed():
    assert unhurt(scene(SCREEN, sleeper("C1", flat_footed=True)), "wait / A2 A3 B3 C3 C2 D2 D1") == NO_ATTACK


@pytest.mark.parametrize(("guards", "end"), [(10, ("F1", ONE_ATTACK)), (5, ("H1", NO_ATTACK)), (0, ("H1", NO_ATTACK))])
def test_a_guard_comes_only_to_a_target_within_its_bounds(guards, end):
    assert first_foe(scene(LANE, orc("H1", guards=guards), at="E1")) == end


def test_a_guard_goes_back_to_its_post():
    assert first_foe(scene(LANE, orc("H1", guards=10), at="E1"), "wait / D1 C1") == ("H1", ONE_ATTACK)


def test_a_foe_whose_shot_does_more_damage_stays_and_shoots():
    assert first_foe(scene(LANE, archer("H1", "1d8"))) == ("H1", SHOT)
    assert first_foe(scene(LANE, archer("B1", "1d8"))) == ("B1", FULL_ATTACK)


@pytest.mark.parametrize("damage", ["1d3", "1d4"])
def test_a_lesser_shot_does_not_keep_it_at_a_distance(damage):
    assert first_foe(scene(LANE, archer("H1", damage))) == ("B1", ONE_ATTACK)
    assert first_foe(scene(LANE, archer("Z1", damage))) == ("N1", NO_ATTACK)


def test_it_takes_a_lesser_shot_that_loses_it_no_ground():
    assert first_foe(scene("._...", archer("E1", "1d4"))) == ("C1", SHOT)
    assert first_foe(scene(LANE, archer("H1", "1d4", holds=True))) == ("H1", SHOT)
    assert first_foe(scene(LANE, archer("H1", "1d4", guards=10))) == ("H1", SHOT)


def test_a_big_foe_moves_its_whole_space_and_stops_at_its_reach():
    assert first_foe(scene(f"{LANE} {LANE}", orc("I1", size="large"))) == ("C1", ONE_ATTACK)


@pytest.mark.parametrize(("speed", "attack"), [(30, ONE_ATTACK), (25, NO_ATTACK)])
def test_a_big_foe_squeezes_at_double_cost(speed, attack):
    # It is squeezed at E1, D1 and C1, which makes 30 ft, and in a passage this tight it attacks at no penalty.
    assert first_foe(scene("....... #####..", orc("F1", size="large", speed=speed))) == ("C1", attack)


def test_a_big_foe_squeezes_to_attack_only_where_it_has_no_room():
    # Squeezed at C1 it would reach the mover, but it goes on to where it can stand at its full size.
    board = scene("....... ..###.. ..#####", orc("F1", size="large", speed=60), at="A3")
    assert first_foe(board) == ("A1", ONE_ATTACK)


@pytest.mark.parametrize(("balance", "end"), [(14, ("B1", ONE_ATTACK)), (13, ("D1", NO_ATTACK))])
def test_a_foe_takes_a_beam_only_if_it_cannot_fail(balance, end):
    assert first_foe(scene("..=..", orc("E1", balance=balance))) == end


def test_a_foe_gets_off_the_beam_that_it_starts_on():
    assert first_foe(scene("...==", orc("E1"))) == ("B1", ONE_ATTACK)


@pytest.mark.parametrize("ground", [{"terrain": "liquid"}, {"elevation": 20}, {"tight": True}])
def test_ground_that_stops_a_foe(ground):
    assert first_foe(scene("..x..", orc("E1"), x=ground)) == ("D1", NO_ATTACK)


@pytest.mark.parametrize(
    ("door", "keys", "end"),
    [
        ({"open": True}, {}, ("B1", ONE_ATTACK)),
        ({"open": False}, {}, ("B1", NO_ATTACK)),  # the door takes one of its two moves
        ({"open": False}, {"opens_doors": False}, ("D1", NO_ATTACK)),
        ({"open": False, "locked": True}, {}, ("D1", NO_ATTACK)),
    ],
)
def test_a_foe_opens_a_door_that_is_not_locked(door, keys, end):
    assert first_foe(scene(".....", orc("E1", **keys), doors=[{"line": [3, 0, 3, 1], **door}])) == end


def test_a_door_stays_open_behind_a_foe_for_the_mover_and_for_other_foes():
    door = {"doors": [{"line": [3, 0, 3, 1]}]}
    board = scene("..... .....", orc("E1"), walls=[[3, 1, 3, 2]], **door)
    assert sim.odds(board, "wait / A2 B2 C2 C1 D1").reachable
    bow = {"attack": 4, "damage": "1d6"}
    archer = orc("F1", name="Archer", ranged=bow, holds=True)
    plan = sim.odds(scene("......", orc("E1"), archer, **door), "wait / wait")
    assert [each.foe for each in plan.exposures] == ["Archer"]


def test_a_foe_opens_the_door_that_the_mover_hides_behind_and_attacks_once():
    claws = [{"attack": 4, "damage": "1d6"}] * 2
    hides = {"doors": [{"line": [1, 0, 1, 1]}]}
    assert len(sim.odds(scene("....", orc("B1", attacks=claws), **hides), "wait / wait").exposures) == 1
    assert len(sim.odds(scene("....", orc("D1", attacks=claws), **hides), "wait / wait / wait").exposures) == 0 + 2


def test_an_attack_goal_is_where_the_foe_then_is():
    # It is 75 ft off, past any charge. It runs to within 15 ft of the mover, who then closes.
    board = scene(LANE, orc("P1"), goal={"attack": "Orc"}, turns=2, pace="move")
    assert sim.odds(board, "wait / B1 C1").played_out.arrived == 1
    assert sim.odds(board.with_foes("hold"), "wait / B1 C1").played_out is None
    plan = sim.plan(board)
    assert (plan.unhurt, plan.turns) == (1, 2)


def test_a_flank_goal_is_where_the_foe_then_is():
    board = scene("#.# #.# ...", orc("B1"), at="A3", ally=ally("C3"), goal={"flank": "Orc"}, turns=2)
    assert sim.plan(board).unhurt == ONE_ATTACK
    assert not sim.plan(board.with_foes("hold")).reachable


def in_game(game, grid, at, **keys):
    return games.scene(game, grid, [{"at": at, "alert": True, **keys}], table={"foes": "chase"})


@pytest.mark.parametrize(
    ("at", "end"),
    [("B1", ("B1", 7 / 13)), ("H1", ("B1", 7 / 13)), ("I1", ("C1", NO_ATTACK))],  # +2 misses defense 10 on 1 to 7
)
def test_a_flip_foe_has_one_move_and_an_attack(at, end):
    assert first_foe(in_game("flip", LANE, at)) == end


@pytest.mark.parametrize(
    ("at", "speed", "end"),
    [
        ("B1", 30, ("B1", 0.7)),
        ("E1", 30, ("B1", 0.7)),  # a half move of 3 m
        ("F1", 30, ("B1", 0.6)),  # a charge of 4 m to 9 m, at +10
        ("K1", 30, ("B1", 0.6)),
        ("L1", 30, ("F1", NO_ATTACK)),  # a full move
        ("F1", 40, ("B1", 0.7)),
        ("E1", 20, ("B1", NO_ATTACK)),  # too short for a charge
    ],
)
def test_a_d100_foe_makes_a_half_move_a_charge_or_a_full_move(at, speed, end):
    assert first_foe(in_game("d100", LANE, at, speed=speed)) == end


@pytest.mark.parametrize(
    ("game", "key", "sure", "unsure"), [("flip", "acrobatics", 30, 0), ("d100", "agility", 100, 30)]
)
def test_each_game_has_its_key_for_a_foe_on_a_beam(game, key, sure, unsure):
    def end(skill):
        foe = {"at": "D1", "alert": True, "speed": 60, key: skill}
        return first_foe(
            games.scene(game, "..b.", [foe], {"b": {"width": 12, "slippery": "light"}}, {"foes": "chase"})
        )[0]

    assert (end(sure), end(unsure)) == ("B1", "D1")
