"""An orc misses on 10 or under: on 8 or under if it flanks, and on 14 or under past cover."""

import pytest

from tests.support import games
from tests.support.by_hand import priced, safest
from tests.support.d20_scenes import orc, scene

ROOM = "..... ..... ..... ..... ....."
STAYS = "wait / wait"  # through one round of the foes' attacks


def orcs(*squares, **keys):
    return [orc(square, f"Orc at {square}", **keys) for square in squares]


@pytest.mark.parametrize(
    ("squares", "unhurt"),
    [
        (["B3", "D3"], 0.4**2),
        (["C2", "C4"], 0.4**2),
        (["B2", "D4"], 0.4**2),
        (["B2", "D2"], 0.5**2),
        (["B3", "D2"], 0.5**2),
        (["B3", "D3", "C2"], 0.4**2 * 0.5),
        (["B3", "E3"], 0.5),  # the second is out of reach
    ],
)
def test_foes_on_opposite_sides_flank(squares, unhurt):
    priced(scene(ROOM, *orcs(*squares), at="C3"), STAYS, unhurt=unhurt)


def test_a_flanker_has_its_bonus_on_an_attack_of_opportunity():
    board = scene(ROOM, *orcs("B3", "D3"), at="C3", pace="move", turns=1, armor="heavy")
    safest(board, "C4 C5", unhurt=0.4**2)


def test_the_square_that_is_left_decides_who_flanks():
    board = scene(ROOM, *orcs("B3", "D3"), at="C2", pace="move")
    priced(board, "C3 C4 C5", unhurt=0.5**2)


def test_a_foe_that_never_attacks_gives_no_flank():
    priced(scene(ROOM, orc("B3"), orc("D3", "Child", threatens=False), at="C3"), STAYS, unhurt=0.5)


def test_any_square_of_a_big_foe_serves_and_so_does_reach():
    priced(scene(ROOM, orc("B3"), orc("D2", "Ogre", size="large"), at="C3"), STAYS, unhurt=0.4**2)
    priced(scene(ROOM, orc("B3"), orc("E3", "Pikeman", reach_weapon=True), at="C3"), STAYS, unhurt=0.4**2)


def test_each_attack_of_a_full_attack_gains_and_a_shot_does_not():
    claws, bow = [{"attack": 4, "damage": 2}] * 2, {"attack": 4, "damage": 2}
    foes = orc("B3", attacks=claws), orc("D3", "Other"), orc("C1", "Archer", ranged=bow)
    priced(scene(ROOM, *foes, at="C3"), STAYS, unhurt=0.4**3 * 0.7)  # the shot is into melee


def test_round_a_corner_there_is_an_attack_at_minus_4_and_none_of_opportunity():
    board = scene(".# .. .#", orc("B2"), pace="move")
    priced(board, STAYS, unhurt=0.7)
    priced(scene("...# ###.", orc("D2"), at="C1", pace="move"), "B1 A1", unhurt=1, attacks=0)


def test_two_walls_that_touch_stop_the_attack():
    priced(scene(".# #.", orc("B2")), STAYS, unhurt=1)


def test_a_creature_in_between_is_cover_and_a_wall_stops_the_attack():
    pikeman, ally = orc("C1", reach_weapon=True), [{"name": "Al", "at": "B1"}]
    priced(scene("...", pikeman), STAYS, unhurt=0.5)
    priced(scene("...", pikeman, ally=ally), STAYS, unhurt=0.7)
    priced(scene(".#.", pikeman), STAYS, unhurt=1)


def test_a_foe_behind_cover_flanks_and_is_flanked_with():
    priced(scene("... ..# ...", *orcs("A1", "C3"), at="B2"), STAYS, unhurt=0.4 * 0.6)


def test_the_planner_rests_behind_cover_if_it_must_rest_in_reach():
    # One square a turn, each a 5-foot step. A3 is in the open, and A2 and A4 are round a corner.
    board = scene(".# .# .. .# .#", orc("B3"), speed=9, pace="move")
    safest(board, "A2 / A3 / A4 / A5", unhurt=0.7 * 0.5 * 0.7)


@pytest.mark.parametrize(("game", "misses"), [("flip", 7 / 13), ("d100", 0.7)])
def test_the_other_games_have_neither(game, misses):
    priced(games.scene(game, "...", ["A1", "C1"], at="B1", goal="B1"), STAYS, unhurt=misses**2)
    priced(games.scene(game, ".# ..", ["B2"]), STAYS, unhurt=1)
