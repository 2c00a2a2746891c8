"""The manual of flip on a map, worked by hand.

With the usual +4 a target of n passes on 18 - n cards of 13. A foe's +2 misses defense 10 on 7 cards, and does 3.
"""

from functools import partial

import pytest

import sim
from tests.support import games
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest

scene = partial(games.scene, "flip")
ONE_TURN = {"turns": 1}
MISS = 7 / 13


def both(cards):
    """The chance that two cards are both among so many ranks."""
    return 4 * cards * (4 * cards - 1) / (52 * 51)


def onto(ground, **keys):
    return scene(".x", legend={"x": ground}, **keys)


@pytest.mark.parametrize("pace", ["move", "double", "run"])
def test_a_turn_is_one_move_whatever_the_pace(pace):
    board = scene("." * 8, table={"pace": pace, **ONE_TURN})
    safest(board, east("B", "G"), feet=30)
    no_way(board, east("B", "H"), TOO_FAR)


def test_diagonals_alternate_and_a_difficult_one_costs_three_squares():
    safest(scene(".___ _.__ __%_ ___."), "B2 C3 D4", feet=5 + 15 + 10)


@pytest.mark.parametrize(
    ("ground", "target", "passes", "falls"),
    [
        ({"width": 13}, 7, 11 / 13, 0),
        ({"width": 12}, 12, 6 / 13, 4 / 13),
        ({"width": 6}, 15, 3 / 13, 7 / 13),
        ({"width": 2.9}, 18, 0, 10 / 13),
        ({"width": 12, "slope": 40}, 12, 6 / 13, 4 / 13),
        ({"width": 12, "sticky": True}, 12, 1 - both(7), both(4)),
        ({"width": 12, "slippery": "light"}, 15, 3 / 13, 7 / 13),
        ({"width": 12, "slippery": "severe"}, 12, both(6), 1 - both(9)),
        ({"width": 12, "obstruction": "severe"}, 12, both(6), 1 - both(9)),
        ({"width": 12, "terrain": "flagstone"}, 12, both(6), 1 - both(9)),
        ({"width": 12, "terrain": "flagstone", "obstruction": "light"}, 12, both(6), 1 - both(9)),
        ({"width": 12, "slippery": "severe", "sticky": True}, 12, 6 / 13, 4 / 13),
    ],
)
def test_balancing_at_full_speed(ground, target, passes, falls):
    check = safest if passes else priced
    check(onto(ground, speed=5), "B1:fast-balance", dcs=[target], unhurt=passes, fell=falls, feet=5)


def test_no_failure_at_the_foot_of_the_ladder_is_a_fall():
    safest(onto({"width": 60}, speed=5, acrobatics=-5), "B1:fast-balance", unhurt=4 / 13, stalled=9 / 13)


@pytest.mark.parametrize(
    ("size", "dcs", "feet", "cards"),
    [
        ("medium", [], 5, 13),
        ("small", [], 5, 13),
        ("large", [5], 10, 13),
        ("huge", [12], 10, 13),
        ("gargantuan", [18], 10, 14 - (18 - 12)),
        ("colossal", [25], 10, 14 - (25 - 12)),
    ],
)
def test_a_passage(size, dcs, feet, cards):
    board = onto({"passage": "medium"}, size=size, acrobatics=12)
    safest(board, "B1", dcs=dcs, feet=feet, unhurt=cards / 13, stalled=1 - cards / 13)


def test_a_passage_five_sizes_too_small_cannot_be_entered():
    no_way(onto({"passage": "small"}, size="colossal", acrobatics=30), "B1", "small")


@pytest.mark.parametrize(("ground", "cards"), [({}, 9), ({"vault_target": 15}, 3)])
def test_a_vault_saves_the_cost_and_may_stall(ground, cards):
    safest(onto({"furniture": True, **ground}, speed=5), "B1:vault", unhurt=cards / 13, stalled=1 - cards / 13)


def test_a_vault_does_not_save_the_cost_of_the_ground():
    priced(onto({"furniture": True, "cost": 2}), "B1:vault", feet=10)


@pytest.mark.parametrize(
    ("size", "foe", "target"),
    [("medium", "medium", 15), ("large", "medium", 18), ("medium", "small", 18), ("tiny", "medium", 9)],
)
def test_tumbling_through_goes_by_size(size, foe, target):
    board = scene("...", [{"at": "B1", "size": foe}], size=size, acrobatics=7, table=ONE_TURN)
    through, out = (21 - target) / 13, 9 / 13 + 4 / 13 * MISS
    safest(board, "B1:tumble C1:tumble", dcs=[target, 12], unhurt=through * out, blocked=1 - through)


def test_a_step_within_a_foes_space_is_an_ordinary_tumble():
    board = scene(".... _.._", [{"at": "B1", "size": "large"}])
    priced(board, east("B", "D", ":tumble"), dcs=[12, 12, 12], blocked=7 / 13)


def test_one_tumble_passes_two_foes_and_a_failure_draws_both():
    board = scene(".. ..", ["A2", "B2"])
    safest(board, "B1:tumble", dcs=[15], unhurt=3 / 13 + 10 / 13 * MISS**2, attacks=10 / 13 * 2)


@pytest.mark.parametrize(
    ("foe", "unhurt"),
    [({}, 1), ({"reach": 10}, MISS), ({"reach_weapon": True}, MISS), ({"reach": 10, "threatens": False}, 1)],
)
def test_threat_is_as_under_d20(foe, unhurt):
    safest(scene("....", [{"at": "A1", **foe}], at="C1", acrobatics=-9), "D1", unhurt=unhurt)


@pytest.mark.parametrize(
    ("foe", "mover", "expected"),
    [
        ({}, {}, {"unhurt": MISS, "damage": 6 / 13 * 3}),
        ({"attack": 9}, {}, {"unhurt": 0}),
        ({"attack": -4}, {}, {"unhurt": 1}),
        ({}, {"resilience": 2}, {"unhurt": MISS, "damage": 6 / 13}),
        ({"damage": "1d6"}, {"resilience": 2}, {"unhurt": 1 - 6 / 13 * 4 / 6, "damage": 6 / 13 * 10 / 6}),
        ({}, {"hp": 3}, {"downed": 6 / 13}),
        ({}, {"hp": 4}, {"downed": 0}),
    ],
)
def test_an_attack(foe, mover, expected):
    safest(scene("...", [{"at": "A1", **foe}], at="B1", acrobatics=-9, **mover), "C1", **expected)


def test_a_guarded_mover_stays_up_after_a_hit_at_the_guards_flip():
    board = scene(".x.", ["C1"], {"x": {"width": 12}})
    # In at flip -1; hit at the end of the turn, and checked at -1; then, unguarded, hit on leaving and checked at 0.
    stays = both(6) * (1 - 6 / 13 * (1 - both(6))) * (1 - (1 - both(7)) * 7 / 13)
    priced(board, "B1:guarded / A1", arrived=stays, unhurt=both(6) * MISS * both(7))


@pytest.mark.parametrize(
    ("drop", "result", "resilience", "damage"),
    [
        (9, 6, 0, 0),
        (19, 6, 0, 4),
        (30, 6, 0, 12),
        (30, 7, 0, 12 - 1),
        (30, 11, 0, 12 - 1),
        (30, 12, 0, 12 - 2),
        (30, 14, 0, 12 - 2),
        (30, 15, 0, 12 - 3),
        (30, 17, 0, 12 - 3),
        (30, 18, 0, 12 - 6),
        (30, 20, 0, 12 - 6),
        (10, 15, 0, 4 - 2),
        (30, 18, 4, 12 - 6 - 4),
        (30, 18, 9, 0),
    ],
)
def test_breakfall(drop, result, resilience, damage):
    # The one card is a 1, so the foe's blow always knocks the mover off at a target of 21.
    legend = {"x": {"width": 1, "slippery": "light", "drop": drop}}
    keys = {"acrobatics": result - 1, "resilience": resilience, "table": {"flip": {"deck": [1]}}}
    board = scene(".x.", [{"at": "A1", "attack": 9, "damage": 10}], legend, at="B1", **keys)
    priced(board, "C1", fell=1, damage=10 - resilience + damage, stun=damage)


def test_fractions_of_a_breakfall_round_down_for_each_total():
    table = {"flip": {"deck": [1], "fall_stun": 15, "fall_lethal": 7}}
    board = onto({"width": 1, "slippery": "light", "drop": 10}, acrobatics=14, table=table)
    priced(board, "B1", stun=15 - 15 // 4, damage=7 - 2)


def test_no_stand_provokes_and_the_turn_ends_with_the_usual_attacks():
    board = scene("...", ["A1"], at="B1", prone=True, acrobatics=11)
    priced(board, "stand / C1:tumble", unhurt=MISS, attacks=0, turns=2)
    safest(board, "stand:quick C1:tumble", unhurt=1, attacks=0)


@pytest.mark.parametrize(("speed", "last"), [(30, "D"), (35, "D"), (40, "E")])
def test_a_quick_stand_takes_half_the_squares_rounded_up(speed, last):
    board = scene("." * 7, prone=True, speed=speed, table=ONE_TURN)
    farther = east("B", chr(ord(last) + 1))
    safest(board, f"stand:quick {east('B', last)}", dcs=[9], unhurt=9 / 13, stalled=4 / 13)
    refused(board, f"stand:quick {farther}", TOO_FAR)
    safest(board, f"stand:free {farther}", dcs=[15], unhurt=3 / 13, stalled=10 / 13)


@pytest.mark.parametrize("grid", [".x", "x."])
def test_a_step_changes_elevation_by_5_ft_at_most(grid):
    safest(scene(grid, legend={"x": {"elevation": 5}}), "B1", feet=5)
    no_way(scene(grid, legend={"x": {"elevation": 6}}), "B1", "6 ft")


def test_a_deck_is_drawn_without_putting_back():
    board = onto({"width": 12, "slippery": "severe"}, table={"flip": {"deck": [2, 2, 8, 9]}})
    safest(board, "B1:fast-balance", unhurt=2 / 4 * 1 / 3)
    with pytest.raises(sim.BadInput, match="200"):
        scene("..", table={"flip": {"deck": [1] * 201}})
