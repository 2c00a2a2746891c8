"""The manual from "Routes" to "Balance, running and falls", worked by hand.

With +5 a DC of n passes on 26 - n faces of the d20. The orc has BAB 2 and +4, so it misses AC n on n - 5 faces.
"""

import pytest

import sim
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

ATTACK = {"attack": "Orc"}
BOW = {"attack": 4, "damage": "1d6"}


def beside_orc(grid="......", foe=None, **keys):
    """The orc at A1 threatens the mover at B1, and no square beyond."""
    return scene(grid, orc("A1", **foe or {}), at="B1", **keys)


@pytest.mark.parametrize(
    ("word", "keys", "squares"),
    [
        ("", {"pace": "move"}, 3),
        ("", {}, 2 * 3),
        ("run", {"pace": "run"}, 4 * 3),
        ("run", {"pace": "run", "armor": "medium", "load": "medium"}, 4 * 3),
        ("run", {"pace": "run", "armor": "heavy"}, 3 * 3),
        ("run", {"pace": "run", "load": "heavy"}, 3 * 3),
    ],
)
def test_how_far_a_turn_goes(word, keys, squares):
    board = scene("." * 14, speed=15, turns=1, **keys)
    safest(board, f"{word} {east('B', chr(ord('A') + squares))}", feet=5 * squares)
    no_way(board, f"{word} {east('B', chr(ord('B') + squares))}", TOO_FAR)


def test_the_last_turn_to_an_attack_is_one_move_or_a_charge_of_two():
    def board(foe):
        return scene("." * 9, orc(foe), speed=15, turns=1, goal=ATTACK)

    safest(board("E1"), east("B", "D"), ATTACK, feet=15)
    refused(board("F1"), east("B", "E"), TOO_FAR)
    safest(board("H1"), f"charge {east('B', 'G')}", ATTACK, feet=30)
    no_way(board("I1"), f"charge {east('B', 'H')}", TOO_FAR, ATTACK)


@pytest.mark.parametrize(
    ("grid", "pace", "route", "unhurt"),
    [
        ("...", "move", "C1", 1),
        ("..:", "move", "C1", 1),
        ("..%", "move", "C1", 0.5),
        ("..x", "move", "C1", 0.5),
        ("....", "move", "C1 D1", 0.5),
        ("..%.", "double", "C1 D1", 1),
        ("....", "run", "C1 D1", 1),
    ],
)
def test_only_a_5_foot_step_or_the_start_of_a_withdrawal_provokes_nothing(grid, pace, route, unhurt):
    safest(beside_orc(grid, x={"width": 12}, pace=pace, turns=1, armor="heavy", acrobatics=9), route, unhurt=unhurt)


def test_the_second_step_of_a_withdrawal_provokes():
    safest(beside_orc(foe={"reach": 10}, armor="heavy", turns=1), "C1 D1", unhurt=0.5, attacks=1)


def test_a_runner_is_flat_footed_until_its_next_turn():
    keys = {"flat_footed_ac": 12, "mobility": True, "ranks": 10, "pace": "run", "speed": 5}
    safest(beside_orc(turns=1, **keys), "run C1 D1 E1 F1", unhurt=(12 - 5) / 20)
    priced(scene("...", orc("C1"), **keys), "run B1 / A1", unhurt=(12 - 5) / 20)
    priced(scene(".... ....", orc("D1"), **keys), "run B1 / C1 / B1", unhurt=(15 + 1 - 5) / 20)
    refused(scene(".."), "run B1", "pace")


def test_a_charge_is_at_minus_2_and_provokes_from_its_first_step():
    board = scene("." * 7, orc("A1", "Other"), orc("G1"), at="B1", speed=10, turns=1)
    safest(board, "charge C1 D1 E1 F1", ATTACK, unhurt=(15 - 2 - 5) / 20)


@pytest.mark.parametrize(
    ("grid", "keys", "route", "cause"),
    [
        ("... ##.", {}, "B1 C1 C2", "straight"),
        (".%..", {}, "B1 C1 D1", "run"),
        (".*..", {}, "B1 C1 D1", "run"),
        (".=..", {}, "B1 C1 D1", "run|narrow"),
        (".x..", {"x": "liquid", "acrobatics": 69}, "B1 C1 D1", "run"),
        ("....", {"ally": [{"name": "Tordek", "at": "B1"}]}, "B1 C1 D1", "run|creature"),
    ],
)
def test_where_no_run_goes(grid, keys, route, cause):
    no_way(scene(grid, pace="run", speed=5, turns=1, **keys), f"run {route}", cause)


def test_a_run_crosses_ice_at_its_cost_and_never_tumbles():
    board = scene(".~..", pace="run", speed=5, turns=1, acrobatics=11)
    safest(board, "run B1 C1 D1", dcs=[10 + 12], feet=20, unhurt=10 / 20, stalled=4 / 20, fell=6 / 20)
    refused(board, "run B1:fast-tumble", "tumble")


def test_a_charge_has_two_steps_and_ends_on_the_nearest_square():
    board = scene("..... .....", orc("D1"), goal=ATTACK)
    priced(board, "charge B2 C2", feet=10)
    refused(board, "charge B1 C2 D2", "nearest|nearer")
    refused(board, "B1 / charge C1", "step|10 ft")
    refused(board, "charge B1 C1 / C2", "last")


def test_bad_footing_neither_makes_a_mover_flat_footed_nor_calls_for_a_check_after_a_hit():
    board = scene(";;;;;", orc("A1", "Other"), orc("E1"), at="B1", flat_footed_ac=5, goal=ATTACK)
    priced(board, "charge C1 D1", dcs=[15], unhurt=(15 - 2 - 5) / 20 * 11 / 20, fell=5 / 20)


@pytest.mark.parametrize(
    ("ground", "cost"),
    [
        *((name, 1) for name in ("floor", "hewn stone", "flagstone", "scree", "light rubble", "marbles", "oil")),
        *((name, 2) for name in ("light undergrowth", "shallow bog", "dense rubble", "ice")),
        *((name, 4) for name in ("heavy undergrowth", "deep bog")),
        ({"slope": 45}, 1),
        ({"cost": 3}, 3),
    ],
)
def test_what_each_ground_costs(ground, cost):
    safest(scene(".x", x=ground), "B1", feet=5 * cost, dcs=[])
    safest(scene("._ _x", x=ground), "B2", feet=5 * (3 * cost // 2))


@pytest.mark.parametrize(
    ("marks", "cost"), [("", 2 * 2), (":tumble", 2 * 2 * 2), (":fast-balance", 2), (":fast-tumble:fast-balance", 2)]
)
def test_tumbling_and_balancing_each_double_a_step(marks, cost):
    priced(scene(".x", x={"cost": 2, "width": 6}), f"B1{marks}", feet=5 * cost)


def test_walls_allies_slopes_and_bog():
    no_way(scene(".# _."), "B2", "corner")
    no_way(scene("._ #."), "B2", "corner")
    no_way(scene(".x.", x={"slope": 46}), "B1 C1", "steep")
    refused(scene("@."), "B1:tumble", "bog")
    board = scene("...", ally=[{"name": "Tordek", "at": "B1"}])
    safest(board, "B1 C1", unhurt=1, feet=10)
    refused(board, "B1 / C1", "space")


@pytest.mark.parametrize("diagonals", ["5-10-5", "10-5-10", "5", "10", "exact"])
@pytest.mark.parametrize(
    ("reach", "square", "unhurt"), [(5, "B2", 0.5), (15, "D2", 0.5), (15, "D3", 1), (20, "D4", 0.5)]
)
def test_reach_is_counted_5_10_5_whatever_the_diagonals(diagonals, reach, square, unhurt):
    start = f"{chr(ord(square[0]) + 1)}{square[1]}"
    board = scene("..... " * 4, orc("A1", reach=reach), at=start, diagonals=diagonals)
    priced(board, f"{square} / {start}", unhurt=unhurt)


@pytest.mark.parametrize(
    ("foe", "keys", "unhurt"),
    [
        ({"attack": 30}, {}, 1 / 20),
        ({"attack": -30}, {}, 19 / 20),
        ({"damage": "1d4-9"}, {}, 0.5),
        ({}, {"mobility": True, "ranks": 20}, (15 + 4 + 2 - 5) / 20),
        ({"attacks": [{"attack": 30, "damage": "1d4"}]}, {}, 0.5),
    ],
)
def test_an_attack_of_opportunity(foe, keys, unhurt):
    safest(beside_orc(foe=foe, pace="move", turns=1, armor="heavy", **keys), "C1 D1", unhurt=unhurt)


def test_mobility_is_no_help_at_the_end_of_a_turn_and_the_last_turn_has_no_attack():
    board = scene("...", orc("C1"), mobility=True)
    priced(board, "B1 / A1", unhurt=0.5, attacks=0, damage=(0.5 + 1 / 20 * 0.5) * 3.5)
    safest(board, "B1", unhurt=1)


def test_foes_attack_in_listed_order():
    deadly, feeble = orc("C1", damage="1d6+10"), orc("C2", "Other", damage="1d6")
    big, small = 13.5 * 1.05, 3.5 * 1.05  # a hit, with its criticals
    priced(scene("... ...", deadly, feeble, hp=1), "B1 / A1", damage=0.5 * big + 0.25 * small)
    priced(scene("... ...", feeble, deadly, hp=1), "B1 / A1", damage=0.5 * small + 0.25 * big)


def test_a_shot_passes_creatures_as_cover_and_is_made_once():
    archer = orc("A1", ranged=BOW, attacks=[BOW, BOW])
    board = scene(".....", archer, at="C1", ally=[{"name": "Tordek", "at": "B1"}], pace="move", speed=5)
    safest(board, "D1 / E1", unhurt=0.7)


def test_one_roll_is_held_against_every_dc_that_a_foe_sets():
    board = beside_orc("...:.", {"reach": 15}, pace="move", turns=1)
    safest(board, east("C", "E", ":tumble"), dcs=[10 + 2 + 4], unhurt=10 / 20 + 10 / 20 * 0.5, attacks=10 / 20)
    # Past at 12 and then through at 17: 6 faces fail the first, 5 more the second, and all 11 are blocked.
    priced(scene("....", orc("C1", reach=10), pace="move"), east("B", "D", ":tumble"), blocked=11 / 20, attacks=11 / 20)


def test_after_one_failure_a_roll_fails_the_rest():
    # Past onto rubble is 10 + 2 + 10; through would be only 17.
    board = scene(".%..", orc("C1", reach=10), pace="move", speed=60)
    priced(board, east("B", "D", ":tumble"), dcs=[22], blocked=16 / 20)


def test_each_turn_has_new_rolls_and_new_attacks():
    board = beside_orc(foe={"reach": 10}, pace="move")
    priced(board, "C1:tumble / D1:tumble", dcs=[12, 12], unhurt=0.85 * 0.5 * 0.85, attacks=2 * 6 / 20)


def test_a_step_meets_the_foe_entered_first_and_a_block_meets_no_more():
    board = scene("... .__", orc("A2", "Other", bab=9), orc("B1"), pace="move")
    priced(board, "B1:tumble C1:tumble", dcs=[15 + 2, 10 + 9 + 2], attacks=11 / 20 + 9 / 20 * 15 / 20)


@pytest.mark.parametrize(("babs", "order"), [((1, 2), ["Other", "Orc"]), ((2, 2), ["Orc", "Other"])])
def test_foes_as_hard_as_each_other_are_met_by_bab_and_then_as_listed(babs, order):
    foes = orc("A2", bab=babs[0]), orc("B2", "Other", bab=babs[1])
    plan = sim.odds(scene(".. ..", *foes, pace="move", rules="srd35", ranks=1), "B1:tumble")
    assert [(check.foe, check.dc) for check in plan.checks] == list(zip(order, [15, 15 + 2], strict=True))


def test_a_foe_walked_past_is_not_rolled_against_and_adds_nothing():
    priced(beside_orc(foe={"reach": 10}, pace="move"), "C1 D1:tumble", dcs=[], unhurt=0.5)
    board = scene("..... .__._", orc("A2", "Other"), orc("D2"), pace="move")
    priced(board, "B1 C1 D1:tumble", dcs=[12], unhurt=0.5 * 0.85)


def test_a_flat_footed_foe_is_not_rolled_against_to_pass():
    board = scene(".. ..", orc("A2", bab=9, flat_footed=True), orc("B2", "Other"), pace="move")
    priced(board, "B1:tumble", dcs=[12], unhurt=0.85)


def test_a_tumbled_whole_move_doubles_its_diagonals_too():
    board = scene("..... " * 4, house={"tumbling_halves": "move"})
    priced(board, "B1:tumble C2 D3", feet=10 + 15 + 15)
    priced(board, "tumbling B1 C1", feet=20)
    priced(board, "B1:fast-tumble C1", feet=10)
    priced(board, "B1:tumble / C1 D1", feet=10 + 10)
    refused(scene(".."), "tumbling B1", "tumbling")


@pytest.mark.parametrize(("last", "rolls"), [("D", 1), ("E", 2), ("G", 2)])
def test_a_balance_roll_is_held_until_the_movement_passes_a_multiple_of_speed(last, rolls):
    safest(scene(".======", turns=1, acrobatics=13, house={"fast_balance": 20}), east("B", last), unhurt=0.95**rolls)


def test_floor_between_beams_spends_none_of_a_balance_roll_and_a_new_turn_does():
    board = scene(".x..=", x={"width": 12}, speed=20)
    # Rolls of 1 to 4 stall at DC 10. Of the rest, a 5 falls at DC 15.
    priced(board, "B1 C1 D1 E1", dcs=[15], unhurt=11 / 20, fell=1 / 20)
    priced(board, "B1 / C1 D1 E1", dcs=[10, 15], unhurt=16 / 20 * 11 / 20)


def test_the_check_after_a_hit_has_the_surface_but_not_the_haste():
    board = scene(".x.", orc("C1"), x={"width": 6, "terrain": "scree"}, acrobatics=13)
    # Onto it at 15 + 4 + 5: 10 faces pass and 6 fall. After a hit it is 19, which 5 faces fail.
    priced(board, "B1:fast-balance / A1", fell=6 / 20 + 10 / 20 * 0.5 * 5 / 20)


def test_flat_footed_on_a_beam_loses_mobility():
    board = beside_orc(".=...", pace="move", turns=1, armor="heavy", mobility=True, flat_footed_ac=13)
    safest(board, "C1 D1", unhurt=(13 - 5) / 20)
    safest(board.with_mover(ranks=5), "C1 D1", unhurt=(15 + 4 - 5) / 20)


def test_a_double_buys_a_diagonal_that_costs_more_than_it_has():
    safest(scene(".@ @@", speed=10, turns=1), "B2", feet=30)


def test_a_turn_with_no_word_needs_a_step():
    refused(scene("..."), "B1 / / C1", "step|empty")
