"""The manual's "Ledges, gaps and doors" and its falls, worked by hand. With +5, DC 15 passes on 11 faces."""

import pytest

import sim
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

ATTACK = {"attack": "Orc"}
D6 = 3.5
CLUMSY = -20  # never lands softly


def high(feet, **ground):
    return {"elevation": feet, **ground}


def door(column, **keys):
    return {"line": [column, 0, column, 1], "open": False, **keys}


@pytest.mark.parametrize("grid", ["x.", ".x"])
def test_a_ledge_is_over_5_ft(grid):
    safest(scene(grid, x=high(5)), "B1", unhurt=1, feet=5, dcs=[])
    refused(scene(grid, x=high(6)), "B1", "drop|bounce")


@pytest.mark.parametrize(
    ("top", "foot", "bonus", "unhurt", "dice"),
    [
        (6, 0, CLUMSY, 1, 0),
        (10, 0, 5, 11 / 20, 9 / 20),
        (40, 30, 5, 11 / 20, 9 / 20),
        (0, -10, 5, 11 / 20, 9 / 20),
        (29, 0, CLUMSY, 0, 2),
        (30, 0, 5, 0, 11 / 20 * 2 + 9 / 20 * 3),
        (20, 0, 12, 3 / 20, 15 / 20 * 1 + 2 / 20 * 2),  # 18 up meets 30; 3 up meets 15
        (60, 0, 99, 0, 6 - 4),
        (200, 0, CLUMSY, 0, 20),
        (210, 0, CLUMSY, 0, 20),
        (220, 0, 29, 0, 15 / 20 * 20 + 5 / 20 * 19),  # 20 or 30 ft come off before the cap
    ],
)
def test_a_drop_does_a_d6_for_each_full_10_ft_and_costs_no_movement(top, foot, bonus, unhurt, dice):
    board = scene("xyy", x=high(top), y=high(foot), acrobatics=bonus)
    safest(board, "B1:drop C1", unhurt=unhurt, damage=dice * D6, arrived=1, feet=10)


@pytest.mark.parametrize(
    ("feet", "bonus", "hp", "deadly"),
    [
        (10, CLUMSY, 4, 3 / 6),
        (10, CLUMSY, 6, 1 / 6),
        (10, CLUMSY, 7, 0),
        (10, 5, 1, 9 / 20),
        (10, 5, 4, 9 / 20 * 3 / 6),
        (20, CLUMSY, 7, 21 / 36),
        (20, 5, 6, 11 / 20 * 1 / 6 + 9 / 20 * 26 / 36),
    ],
)
def test_a_drop_that_reaches_hp_ends_the_route(feet, bonus, hp, deadly):
    board = scene("x..", x=high(feet), acrobatics=bonus, hp=hp)
    safest(board, "B1:drop C1", deadly=deadly, arrived=1 - deadly)


def test_nobody_with_3_hp_walks_away_from_100_ft():
    board = scene("x..", x=high(100), hp=3, goal="C1")
    priced(board, "B1:drop C1", arrived=0, deadly=1, damage=(11 / 20 * 9 + 9 / 20 * 10) * D6)
    assert sim.plan(board).route is None


@pytest.mark.parametrize("route", ["B1:drop C1:drop", "B1:drop / C1:drop"])
def test_drops_have_a_roll_each_and_their_damage_adds_up(route):
    board = scene("xy.", x=high(20), y=high(10), hp=7)
    priced(board, route, unhurt=(11 / 20) ** 2, deadly=(9 / 20) ** 2 * 21 / 36)


def test_a_mover_downed_by_a_drop_draws_no_more_attacks():
    board = scene("x.. #.#", orc("B2"), x=high(10), hp=1, acrobatics=CLUMSY)
    priced(board, "B1:drop C1", attacks=0, damage=D6)


def test_the_planner_takes_two_short_drops_over_one_long():
    safest(scene("xy ..", x=high(20), y=high(10)), "B1:drop A2:drop", unhurt=(11 / 20) ** 2, feet=10)


def test_a_drop_onto_a_beam_takes_both_checks():
    safest(scene("x=", x=high(10)), "B1:drop", unhurt=(11 / 20) ** 2, stalled=4 / 20, fell=5 / 20)


@pytest.mark.parametrize(
    ("keys", "unhurt", "fell"),
    [
        ({"load": "medium"}, 0, 0),
        ({"armor": "light"}, 11 / 20, 0),
        ({"rules": "srd35"}, 0, 0),
        ({"rules": "srd35", "ranks": 1}, 11 / 20, 0),
        ({"rules": "srd35", "ranks": 1, "armor": "heavy", "slow_and_steady": True}, 11 / 20, 0),
        ({"rules": "pf1", "load": "heavy"}, 11 / 20, 9 / 20),
        ({"balance": 20, "escape_artist": 20}, 11 / 20, 0),
        ({"jump": 20}, 1, 0),
    ],
)
def test_who_lands_softly_and_who_is_left_prone(keys, unhurt, fell):
    safest(scene("x..", x=high(10), **keys), "B1:drop C1", unhurt=unhurt, fell=fell, arrived=1 - fell)


def test_under_pf1_only_a_drop_that_hurts_ends_the_route():
    safest(scene("x.", x=high(9), rules="pf1", acrobatics=CLUMSY), "B1:drop", arrived=1)
    priced(scene("x.", x=high(20), rules="pf1", acrobatics=99), "B1:drop", fell=1, damage=D6)


@pytest.mark.parametrize(
    ("game", "dice"), [("d20", 11 / 20 * 2 + 9 / 20 * 3), ("srd35", 11 / 20 * 2 + 9 / 20 * 3), ("pf1", 3)]
)
def test_a_slip_is_as_deep_as_the_drop_whatever_the_elevation(game, dice):
    board = scene("xy", x=high(100), y=high(100, width=6, drop=30), rules=game, ranks=1, hp=1)
    priced(board, "B1", fell=5 / 20, downed=0, damage=5 / 20 * dice * D6)


STUNTS = [("#x...", "C1:drop D1"), ("#.xxx", "C1:bounce D1"), ("#._..", "C1:jump D1")]


@pytest.mark.parametrize(("grid", "steps"), STUNTS)
def test_no_stunt_is_part_of_a_crawl_and_only_a_jump_of_a_run_or_a_charge(grid, steps):
    keys = {"x": high(10), "at": "B1", "acrobatics": 49, "jump": 49, "turns": 1}
    safest(scene(grid, speed=5, **keys), steps, unhurt=1, feet=10)
    if "jump" not in steps:
        no_way(scene(grid, speed=5, pace="run", **keys), f"run {steps} E1", "run")
        no_way(scene(grid, orc("E1"), speed=5, **keys), f"charge {steps}", "charge", ATTACK)
    no_way(scene(grid, speed=5, prone=True, house={"free_stand": False}, **keys), f"crawl {steps}", "crawl")


@pytest.mark.parametrize(("grid", "step"), [("xx.", "C1:drop"), ("..x ###", "C1:bounce")])
def test_no_stunt_is_a_5_foot_step(grid, step):
    board = scene(grid, orc("A1", bab=99), x=high(10), at="B1", acrobatics=49, pace="move")
    safest(board, step, unhurt=0.5, attacks=1)


@pytest.mark.parametrize(
    ("grid", "start", "step", "keys"),
    [
        ("y.x", "B1", "C1", {}),  # a ledge behind
        (".x yx", "A1", "B1", {}),  # a ledge beside
        ("#x .x", "A2", "B2", {}),  # a wall on the other hand
        ("x.#", "B1", "A1", {}),
        ("# . x", "A2", "A3", {}),
        ("x# .#", "A2", "A1", {}),
        (".x", "A1", "B1", {"walls": [[0, 1, 1, 1]], "grid": ".x __"}),
        ("#.x", "B1", "C1", {"x": high(6)}),
        ("#.x", "B1", "C1", {"x": high(20, terrain="scree")}),
    ],
)
def test_a_bounce_with_a_second_surface(grid, start, step, keys):
    board = scene(**{"grid": grid, "x": high(20), "y": high(20)} | keys, at=start, acrobatics=34)
    safest(board, f"{step}:bounce", dcs=[50], unhurt=5 / 20, stalled=15 / 20, feet=5)


@pytest.mark.parametrize(
    ("grid", "start", "step", "keys", "cause"),
    [
        (".x", "A1", "B1", {}, "wall|surface"),  # the map's edge is none
        ("y.x", "B1", "C1", {"y": high(5)}, "wall|surface"),
        ("y.x", "B1", "C1", {"y": high(-20)}, "wall|surface"),
        ("#.x", "B1", "C1", {"x": high(21)}, "20"),
        ("#._ #_x", "B1", "C2", {}, "straight|diagonal"),
        ("#.x", "B1", "C1", {"load": "medium"}, "tumble"),
        ("#.x", "B1", "C1", {"rules": "srd35"}, "tumble"),
    ],
)
def test_no_bounce(grid, start, step, keys, cause):
    no_way(scene(grid, **{"x": high(20)} | keys, at=start, acrobatics=49), f"{step}:bounce", cause)


@pytest.mark.parametrize("last", "FGH")
def test_a_jump_is_one_roll_at_5_a_square(last):
    squares = "FGH".index(last) + 1
    route = f"{east('B', 'E')} {east('F', last, ':jump')} {chr(ord(last) + 1)}1"
    board = scene(f".....{'_' * squares}.", jump=2, acrobatics=30)
    safest(board, route, dcs=[5 * squares], unhurt=(21 - (5 * squares - 2)) / 20, feet=5 * (5 + squares))


def test_a_short_jump_falls_into_the_first_square_not_cleared():
    pits = {"x": {"terrain": "chasm", "drop": 10}, "y": {"terrain": "chasm", "drop": 30}}
    board = scene(".xy.", **pits, jump=0, acrobatics=CLUMSY, house={"catch_edge": False})
    safest(board, "B1:jump C1:jump D1", unhurt=1 / 20, fell=19 / 20, damage=(9 / 20 * 1 + 10 / 20 * 3) * D6)


def test_each_jump_has_its_own_roll():
    safest(scene("._._.", jump=4 + 12, speed=10, turns=1), "B1:jump C1 D1:jump E1", dcs=[10, 10], unhurt=(15 / 20) ** 2)


@pytest.mark.parametrize(
    ("start", "route", "dc"),
    [
        ("A1", "B1 C1 D1 E1 F1:jump G1", 5),
        ("A1", "B1 / C1 D1 E1 F1:jump G1", 10),
        ("A1", "B1 C1 D1 E1 / F1:jump G1", 10),
        ("A2", "B1 C1 D1 E1 F1:jump G1", 10),
        ("A1", "B2 C3 D4 E5 F6:jump G7", 5),
        ("B2", "C3 D4 E5 F6:jump G7", 5),  # three diagonals are 20 ft
        ("C3", "D4 E5 F6:jump G7", 10),
        ("A5", "B5 C5 D5 E5 F6:jump G7", 10),
    ],
)
def test_a_run_up_is_20_ft_in_the_same_direction_and_turn(start, route, dc):
    priced(scene("....._. " * 7, at=start, jump=0), route, dcs=[dc])


def test_costly_steps_count_5_ft_of_a_run_up():
    safest(scene("%%%%_.", jump=0), "B1 C1 D1 E1:jump F1", dcs=[10], unhurt=11 / 20)


@pytest.mark.parametrize("rise", [-5, 5])
def test_a_jump_lands_within_5_ft_of_its_own_height(rise):
    safest(scene("x_y", x=high(20), y=high(20 + rise), jump=4), "B1:jump C1", unhurt=15 / 20)
    no_way(scene("x_y", x=high(20), y=high(20 + rise * 6 // 5), jump=4), "B1:jump C1", "5 ft")


def test_a_jump_keeps_to_one_of_the_eight_directions():
    safest(scene(".__ ___ __.", jump=4), "B2:jump C3", dcs=[10], unhurt=15 / 20, feet=15)
    no_way(scene(".__ __.", jump=40), "B1:jump C2", "straight|direction")


def test_a_jump_has_to_land_within_the_turn():
    no_way(scene(".__.", jump=40, speed=5), "B1:jump C1:jump D1", TOO_FAR)


def test_under_pf1_a_jump_bonus_of_its_own_comes_first():
    safest(scene("._.", rules="pf1", jump=0), "B1:jump C1", unhurt=11 / 20)


@pytest.mark.parametrize("column", [1, 3, 6])
def test_a_door_is_opened_anywhere_along_a_single_move(column):
    board = scene("." * 8, doors=[door(column)], turns=1)
    safest(board, f"open {east('B', 'G')}", unhurt=1, feet=30)
    no_way(board, f"open {east('B', 'H')}", TOO_FAR)


def test_each_door_takes_a_turn_and_stays_open():
    board = scene("...", doors=[door(1), door(2)])
    safest(board, "open B1 / open C1", turns=2)
    priced(board, "open B1 / open A1", turns=2)
    priced(board, "open B1 / A1", turns=2)
    refused(board, "open B1 C1", "door")


@pytest.mark.parametrize(("keys", "words"), [({"pace": "move"}, "open"), ({"prone": True}, "stand open")])
def test_with_no_move_action_left_a_door_is_one_step(keys, words):
    safest(scene("...", doors=[door(1)], turns=1, **keys), f"{words} B1", unhurt=1)
    no_way(scene("...", doors=[door(1)], turns=1, **keys), f"{words} B1 C1", TOO_FAR)
    no_way(scene("...", doors=[door(2)], turns=1, **keys), f"{words} B1 C1", TOO_FAR)


def test_a_turn_that_opens_a_door_provokes_from_its_first_step():
    board = scene(".....", orc("A1"), at="B1", doors=[door(3)], turns=1)
    safest(board, "open C1:tumble D1 E1", unhurt=14 / 20 + 6 / 20 * 0.5)
    priced(board, "open C1 D1 E1", unhurt=0.5)


def test_no_run_or_charge_passes_a_closed_door():
    no_way(scene("....", doors=[door(2)], speed=5, pace="run", turns=1), "run B1 C1 D1", "door")
    no_way(scene("....", orc("D1"), doors=[door(1)], turns=1), "charge B1 C1", "door", ATTACK)
