"""The manual of d100 on a map, worked by hand.

The usual mover has Agility 40, so a bonus of 4, and Acrobatics at 50. A foe hits on 30, and does 3.
"""

from functools import partial

import pytest

from tests.support import games
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest

scene = partial(games.scene, "d100")
ATTACK = {"attack": "Foe 1"}
ONE_TURN = {"turns": 1}
RUN = {"pace": "run", "turns": 1}
D10 = 5.5


def engaged(foe=None, grid="." * 16, **keys):
    return scene(grid, [{"at": "A1", **(foe or {})}], at="B1", **keys)


@pytest.mark.parametrize(
    ("agility", "word", "table", "last"), [(29, "", ONE_TURN, "E"), (30, "", ONE_TURN, "G"), (29, "run", RUN, "M")]
)
def test_the_tens_digit_sets_the_move(agility, word, table, last):
    board = scene("." * 14, agility=agility, table=table)
    safest(board, f"{word} {east('B', last)}", turns=1)
    no_way(board, f"{word} {east('B', chr(ord(last) + 1))}", TOO_FAR)


def test_diagonals_cost_as_under_d20():
    safest(scene(".___ _.__ __:_ ___.", acrobatics=None), "B2 C3 D4", metres=1 + 3 + 2)


@pytest.mark.parametrize(
    ("keys", "route", "unhurt"),
    [
        ({}, f"disengage {east('C', 'F')}", 1),
        ({}, f"evade {east('C', 'G')}", 0.5 + 0.5 * 0.6),
        ({"acrobatics": 20}, f"evade {east('C', 'J')}", 0.6 + 0.4 * 0.6),
        ({"acrobatics": None}, east("C", "G"), 0.7),
        ({"agility": 20, "acrobatics": 0}, east("C", "F"), 0.7),  # evading is 0.2 + 0.8 * 0.6
        ({}, f"run {east('C', 'K')}", 0.7),
    ],
)
def test_the_safest_way_out_of_an_engagement(keys, route, unhurt):
    safest(engaged(table=RUN, **keys), route, unhurt=unhurt)


def test_one_evasion_serves_against_every_engaged_foe():
    priced(scene(".. ..", ["A2", "B2"]), "evade B1", dcs=[50], unhurt=0.5 + 0.5 * 0.6**2, attacks=0.5 * 2)


@pytest.mark.parametrize("foe", [{"reach": 10}, {"reach_weapon": True}])
def test_reach_has_no_effect(foe):
    priced(engaged(foe), "C1 / D1", unhurt=0.7, attacks=1)


def test_a_mover_takes_one_square_whatever_its_size():
    safest(scene("... ###", size="huge"), "B1 C1", metres=2)


def test_the_last_turn_to_a_foe_is_a_half_move_or_a_charge():
    def board(foe):
        return scene("." * 15, [foe], agility=20, table=ONE_TURN)

    safest(board("D1"), "B1 C1", ATTACK, metres=2)
    no_way(board("E1"), "charge B1 C1 D1", "4|four", ATTACK)
    safest(board("F1"), f"charge {east('B', 'E')}", ATTACK, metres=4)
    safest(board("H1"), f"charge {east('B', 'G')}", ATTACK, metres=3 * 2)
    no_way(board("I1"), f"charge {east('B', 'H')}", TOO_FAR, ATTACK)


def test_a_run_bends_and_crosses_allies():
    board = scene("... ##.", agility=10, table={"ally": [{"name": "Bo", "at": "B1"}], **RUN})
    safest(board, "run B1 C1 C2", unhurt=1, metres=3)


@pytest.mark.parametrize(
    ("ground", "difficulty"),
    [
        *((name, 0) for name in ("shallow bog", "deep bog", "marbles")),
        *((name, -10) for name in ("scree", "light undergrowth", "heavy undergrowth", "ice", "oil")),
        *((name, -20) for name in ("light rubble", "dense rubble")),
        ({"slope": 31}, -10),
        ({"terrain": "light rubble", "slope": 40}, -20),
        ({"difficulty": 20}, 20),
        ({"terrain": "dense rubble", "difficulty": 0}, 0),
    ],
)
def test_treacherous_ground(ground, difficulty):
    def board(grid, table, **keys):
        return scene(grid, legend={"x": ground}, table=table, **keys)

    passes = (50 + difficulty) / 100
    safest(board(".x", ONE_TURN), "B1", metres=2, unhurt=1)
    safest(board(".xxxxx", ONE_TURN), f"sure {east('B', 'F')}", metres=5, unhurt=passes, stalled=1 - passes)
    untrained = board(".xxxxx", RUN, acrobatics=None)
    safest(untrained, f"run {east('B', 'F')}", metres=10, unhurt=passes - 0.1, fell=1.1 - passes, damage=0)


@pytest.mark.parametrize("ground", ["hewn stone", "flagstone", {"slope": 30}])
def test_ground_that_is_not_treacherous(ground):
    safest(scene(".xxx", legend={"x": ground}, agility=10, table=RUN), "run B1 C1 D1", metres=3, dcs=[])


def test_poor_visibility_slows_a_sure_step_and_hinders_a_charge():
    board = scene(".x....", ["F1"], {"x": {"visibility": "poor"}}, table=ONE_TURN)
    priced(board, "sure B1", metres=2, dcs=[])
    safest(board, f"charge {east('B', 'E')}", ATTACK, metres=5, unhurt=0.4, fell=0.6)


def test_free_attacks_come_before_the_test_of_footing():
    priced(engaged(grid="..:"), "sure C1", attacks=1, unhurt=0.7 * 0.4, stalled=0.6)
    priced(engaged(grid="..:"), "sure evade C1", dcs=[50, 40], unhurt=0.8 * 0.4)


@pytest.mark.parametrize(
    ("foe", "mover", "expected"),
    [
        ({}, {"dodge": 40}, {"unhurt": 1 - 0.3 * 0.6}),
        ({}, {"toughness": 29}, {"damage": 0.3 * (3 - 2)}),
        ({}, {"toughness": 30}, {"unhurt": 1}),
        ({"penetration": 2}, {"armor_points": 4}, {"damage": 0.3 * (3 - 2)}),
        ({"penetration": 9}, {"toughness": 10, "armor_points": 4}, {"damage": 0.3 * (3 - 1)}),
        ({"damage": "1d10"}, {"toughness": 40}, {"unhurt": 1 - 0.3 * 0.6, "damage": 0.3 * 21 / 10}),
        ({}, {"wounds": 3}, {"downed": 0}),
        ({}, {"wounds": 2}, {"downed": 0.3}),
        ({"threatens": False}, {}, {"unhurt": 1}),
    ],
)
def test_an_attack(foe, mover, expected):
    safest(engaged(foe, acrobatics=None, table=ONE_TURN, **mover), east("C", "G"), **expected)


def test_each_turn_has_a_new_dodge():
    priced(scene("...", ["C1"], dodge=40), "B1 / A1", unhurt=(1 - 0.3 * 0.6) ** 2)


def test_a_somersault_over_a_big_foe_counts_it_once():
    board = scene("..... __.._", [{"at": "C1", "size": "large"}], somersaults=True)
    safest(board, "B1 C1:vault D1:vault E1", dcs=[40], unhurt=0.4, blocked=0.6, attacks=0.6, damage=0.6 * 0.3 * 3)


def test_a_somersault_has_no_place_in_a_run_or_the_turn_of_an_attack():
    keys = {"somersaults": True, "agility": 10}
    no_way(scene(".....", ["C1"], table=RUN, **keys), "run B1 C1:vault D1", "somersault|vault")
    board = scene(".....", ["E1", "C1"], somersaults=True, table=ONE_TURN)
    no_way(board, "B1 C1:vault D1", "somersault|vault", ATTACK)


@pytest.mark.parametrize(
    ("last", "keys", "target"),
    [
        ("B", {}, 50),
        ("C", {}, 50),
        ("D", {}, 50 - 10),
        ("E", {"strength": 65}, 65 - 20),
        ("B", {"acrobatics": None}, 30),
    ],
)
def test_a_leap_clears_2_m_and_1_m_more_for_each_degree(last, keys, target):
    board = scene(f".{'_' * (ord(last) - ord('A'))}.", **{"strength": 30} | keys)
    route = f"{east('B', last, ':jump')} {chr(ord(last) + 1)}1"
    safest(board, route, unhurt=target / 100, fell=1 - target / 100, damage=(1 - target / 100) * (D10 + 5))


def test_each_leap_has_its_own_roll():
    safest(scene("._._.", strength=30), "B1:jump C1 D1:jump E1", unhurt=0.5**2)


@pytest.mark.parametrize("rise", [-5, 5])
def test_a_leap_lands_within_5_ft_of_its_own_height(rise):
    safest(scene("._x", legend={"x": {"elevation": rise}}, strength=30), "B1:jump C1", unhurt=0.5)
    no_way(scene("._x", legend={"x": {"elevation": rise * 6 // 5}}, strength=30), "B1:jump C1", "5 ft|height")


def test_a_step_changes_elevation_by_5_ft_freely():
    safest(scene(".x.", legend={"x": {"elevation": 5}}), "B1 C1", dcs=[], metres=2)
    no_way(scene(".x", legend={"x": {"elevation": 6}}), "B1", "6 ft")
    refused(scene("x.", legend={"x": {"elevation": 6}}), "B1", "drop")


@pytest.mark.parametrize(
    ("feet", "keys", "unhurt", "damage"),
    [
        (9, {}, 1, 0),
        (10, {}, 0.5, 0.5 * (D10 + 3)),
        (10, {"acrobatics": None, "armor_points": 9}, 0.4, 0.6 * (D10 + 3)),
        (10, {"toughness": 50}, 0.5 + 0.5 * 0.2, 0.5 * 36 / 10),
        # 9 m less 4 is 5; up to two degrees leave 3 m or more, and three or four less.
        (30, {}, 0.2, 0.3 * (D10 + 3) + 0.5 * (D10 + 7)),
        # 12 m less 4 is 8; up to two degrees leave 6 m or more.
        (40, {}, 0, 0.2 * (D10 + 3) + 0.3 * (D10 + 5) + 0.5 * (D10 + 9)),
        (200, {}, 0, D10 + 20),
    ],
)
def test_a_jump_down(feet, keys, unhurt, damage):
    safest(
        scene("x..", legend={"x": {"elevation": feet}}, **keys), "B1:drop C1", unhurt=unhurt, damage=damage, arrived=1
    )


@pytest.mark.parametrize(("wounds", "deadly"), [(3, 0.5), (8, 0.5 * 0.5), (12, 0.5 * 0.1), (13, 0)])
def test_a_jump_down_ends_the_route_if_the_damage_is_over_wounds(wounds, deadly):
    board = scene("x..", legend={"x": {"elevation": 10}}, wounds=wounds)
    safest(board, "B1:drop C1", deadly=deadly, arrived=1 - deadly)


@pytest.mark.parametrize(("width", "target"), [(12, 60), (6.5, 60), (6, 50), (2, 50), (1.9, 30)])
def test_a_narrow_square(width, target):
    board = scene(".xx.", legend={"x": {"width": width, "drop": 10}})
    falls = (100 - target - 19) / 100
    safest(board, "B1 C1 D1", dcs=[target], unhurt=target / 100, stalled=0.19, fell=falls, damage=falls * (D10 + 3))


def test_narrow_squares_take_a_new_roll_each_turn_and_a_wide_one_none():
    priced(scene(".==."), "B1 / C1 D1", unhurt=0.5**2)
    safest(scene(".x", legend={"x": {"width": 13}}), "B1", dcs=[])


def test_a_closed_door_stops_a_step():
    no_way(scene("..", table={"map": {"grid": "..", "doors": [{"line": [1, 0, 1, 1]}]}}), "B1", "door")
