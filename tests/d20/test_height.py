"""An orc misses on 10 or under: on 9 or under from higher ground, 8 if it flanks, and 14 past cover."""

from pathlib import Path

import pytest

import sim
from tests.support import games, rounds
from tests.support.by_hand import priced, safest
from tests.support.d20_scenes import orc, scene
from tests.support.rounds import NO_ATTACK, ONE_ATTACK, first_foe

STAYS = "wait / wait"  # through one round of the foes' attacks
BOW = {"attack": 4, "damage": "1d6"}
LEVEL, FROM_ABOVE, PAST_COVER, SAFE = 0.5, 0.45, 0.7, 1


def high(feet):
    return {"elevation": feet}


def test_nobody_strikes_up_a_cliff():
    board = sim.load(Path(__file__).parents[1] / "cases/faults/rules/no_reach_up_a_cliff.toml")
    safest(board, "B1 C1 D1", unhurt=1)


@pytest.mark.parametrize(
    ("feet", "unhurt"), [(5, LEVEL), (9, LEVEL), (10, SAFE), (-5, FROM_ABOVE), (-9, FROM_ABOVE), (-10, SAFE)]
)
def test_an_orc_reaches_5_ft_past_its_head_and_its_feet(feet, unhurt):
    priced(scene("x.", orc("B1"), x=high(feet)), STAYS, unhurt=unhurt)
    priced(scene("xx ..", orc("B2"), x=high(feet)), STAYS, unhurt=unhurt)


@pytest.mark.parametrize(("feet", "unhurt"), [(10, LEVEL), (15, LEVEL), (20, SAFE), (-10, FROM_ABOVE), (-15, SAFE)])
def test_an_ogre_is_10_ft_tall_and_reaches_10_ft(feet, unhurt):
    priced(scene("x.. x..", orc("B1", size="large"), x=high(feet)), STAYS, unhurt=unhurt)


@pytest.mark.parametrize(("feet", "unhurt"), [(5, SAFE), (10, LEVEL), (15, SAFE)])
def test_a_reach_weapon_strikes_at_a_ledge_next_to_it(feet, unhurt):
    priced(scene("x.", orc("B1", reach_weapon=True), x=high(feet)), STAYS, unhurt=unhurt)


def test_a_big_mover_on_the_floor_is_reached_from_a_ledge():
    priced(scene("..x ..x", orc("C1"), x=high(10), size="large"), STAYS, unhurt=FROM_ABOVE)


def test_a_big_foe_stands_on_the_highest_ground_under_it():
    priced(scene("..x ...", orc("B1", size="large"), x=high(5)), STAYS, unhurt=FROM_ABOVE)


@pytest.mark.parametrize(("grid", "unhurt"), [("xx.", LEVEL), ("x..", LEVEL), (".xx", FROM_ABOVE), ("..x", FROM_ABOVE)])
def test_a_step_gives_no_cover(grid, unhurt):
    priced(scene(grid, orc("C1", reach_weapon=True), x=high(5)), STAYS, unhurt=unhurt)


def test_higher_ground_counts_for_an_attack_of_opportunity_and_not_for_a_shot():
    safest(scene("x...", orc("A1"), x=high(5), at="B1", pace="move", armor="heavy", turns=1), "C1 D1", unhurt=0.45)
    priced(scene("...x", orc("D1", ranged=BOW), x=high(5)), STAYS, unhurt=LEVEL)


@pytest.mark.parametrize(("feet", "unhurt"), [(5, PAST_COVER), (10, SAFE)])
def test_a_blow_across_raised_ground(feet, unhurt):
    priced(scene(".x.", orc("C1", reach_weapon=True), x=high(feet)), STAYS, unhurt=unhurt)
    priced(scene(".x x.", orc("B2"), x=high(feet)), STAYS, unhurt=unhurt)
    priced(scene(".x ..", orc("B2"), x=high(feet)), STAYS, unhurt=PAST_COVER)


@pytest.mark.parametrize(
    ("lane", "unhurt"),
    [
        (".x....", PAST_COVER),
        ("..x..", PAST_COVER),  # as near to the one as to the other
        ("....x.", LEVEL),  # the archer is the nearer
        ("......x......", PAST_COVER),  # 30 ft from the mover
        (".......x.......", LEVEL),  # 35 ft
    ],
)
def test_a_low_wall_covers_whoever_is_near_it(lane, unhurt):
    archer = orc(f"{chr(ord('A') + len(lane) - 1)}1", ranged=BOW | {"increment": 100})
    priced(scene(lane, archer, x=high(5)), STAYS, unhurt=unhurt)


def test_a_high_wall_stops_a_shot_from_the_ground_and_not_from_a_tower():
    # From 35 ft up to a head at 5 ft, five squares off: the line is at 23 ft where it leaves the wall.
    priced(scene("....x..", orc("G1", ranged=BOW), x=high(10)), STAYS, unhurt=SAFE)
    priced(scene("....x.y", orc("G1", ranged=BOW), x=high(10), y=high(30)), STAYS, unhurt=LEVEL)


def test_a_mover_close_behind_a_high_wall_is_covered_or_hidden_even_from_a_tower():
    # To the mover's far side the line leaves the wall at 10 ft for its head, and at 5.8 ft for its feet.
    priced(scene(".x....y", orc("G1", ranged=BOW), x=high(10), y=high(30)), STAYS, unhurt=PAST_COVER)
    priced(scene(".x....y", orc("G1", ranged=BOW), x=high(15), y=high(30)), STAYS, unhurt=SAFE)


@pytest.mark.parametrize(("at", "unhurt"), [("D1", LEVEL), ("C1", SAFE)])
def test_from_below_only_the_edge_of_a_cliff_is_seen(at, unhurt):
    priced(scene("xxxx..", orc("F1", ranged=BOW), x=high(40), at=at), STAYS, unhurt=unhurt)


def test_no_shot_slips_between_a_wall_and_raised_ground():
    priced(scene("...# ..x. .#.. #...", orc("D4", ranged=BOW), x=high(20)), STAYS, unhurt=SAFE)


def test_a_chasm_hides_nothing():
    priced(scene("x_x", orc("C1", ranged=BOW), x=high(-30)), STAYS, unhurt=LEVEL)


def test_height_adds_to_the_range_of_a_shot():
    # Four squares along and eight up are ten: the second increment of 30 ft, and more than 45 ft.
    priced(scene("....x", orc("E1", ranged=BOW | {"increment": 30}), x=high(40)), STAYS, unhurt=0.6)
    priced(scene("....x", orc("E1", ranged=BOW | {"range": 45}), x=high(40)), STAYS, unhurt=SAFE)


def test_an_archer_on_a_tower_shoots_over_heads():
    ally, archer = rounds.ally("D1"), orc("F1", ranged=BOW)
    priced(scene(".....x", archer, x=high(5), ally=ally), STAYS, unhurt=PAST_COVER)
    priced(scene(".....x", archer, x=high(20), ally=ally), STAYS, unhurt=LEVEL)


def test_flankers_are_within_a_step_of_the_level_or_on_opposite_sides_of_it():
    pike = {"reach_weapon": True}
    priced(scene("x..", orc("A1"), orc("C1", "Other"), x=high(5), at="B1"), STAYS, unhurt=0.35 * 0.4)
    priced(scene("x..", orc("A1", **pike), orc("C1", "Other"), x=high(10), at="B1"), STAYS, unhurt=0.45 * 0.5)
    slope = scene("x.y", orc("A1", **pike), orc("C1", "Other", **pike), x=high(10), y=high(-10), at="B1")
    priced(slope, STAYS, unhurt=0.35 * 0.4)


@pytest.mark.parametrize(("feet", "reachable"), [(0, True), (10, False)])
def test_the_mover_flanks_by_the_same_rule(feet, reachable):
    ally = [{"name": "Al", "at": "D1", "reach": 10}]
    board = scene("...x", orc("C1"), x=high(feet), ally=ally, goal={"flank": "Orc"})
    assert sim.plan(board).reachable == reachable


def test_the_mover_cannot_attack_up_a_cliff():
    assert not sim.plan(scene("..x", orc("C1"), x=high(20), goal={"attack": "Orc"}, turns=1)).reachable


def test_a_foe_goes_round_by_the_steps_to_strike():
    board = rounds.scene("xxy. ....", rounds.orc("A2"), x=high(10), y=high(5))
    assert first_foe(board) == ("B1", ONE_ATTACK)


@pytest.mark.parametrize(("feet", "wakes"), [(5, True), (10, False)])
def test_a_foe_sleeps_on_behind_high_ground(feet, wakes):
    board = rounds.scene(".x.. .x.. .x.. ....", rounds.orc("C1", alert=False), x=high(feet))
    assert first_foe(board) == (("B1", FROM_ABOVE) if wakes else ("C1", NO_ATTACK))


@pytest.mark.parametrize(("game", "misses"), [("flip", 7 / 13), ("d100", 0.7)])
def test_reach_counts_height_in_the_other_games(game, misses):
    priced(games.scene(game, ".x", ["B1"], {"x": high(5)}), STAYS, unhurt=misses)
    priced(games.scene(game, ".x", ["B1"], {"x": high(10)}), STAYS, unhurt=SAFE)
