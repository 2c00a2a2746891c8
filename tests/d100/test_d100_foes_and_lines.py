"""How a foe moves, the straight end of a charge, leaps between heights, and what is read out."""

from itertools import accumulate, product

import pytest

import sim
from sim.board.ground import FLOOR, TERRAINS, Ground
from sim.board.square import DIRECTIONS, Square
from sim.board.straight import leads_straight
from sim.model.movement import SQUARE
from sim.model.rules import Entry, Setting
from sim.model.state import PRONE, STANDING
from sim.rules.d100.rules import D100Rules
from sim.rules.d100.turns import bends_after
from tests.support import games
from tests.support.by_hand import east, no_way, priced, refused, safest


def scene(*arguments, **keys):
    return games.scene("d100", *arguments, **keys)


def rules_of(board):
    return D100Rules(board.mover(), Setting(board.options, grounds=board.board.grounds))


@pytest.mark.parametrize(("speed", "half"), [(30, 3), (35, 4), (110, 11)])
def test_a_foe_has_a_half_move_a_full_one_and_a_charge(speed, half):
    foe = scene("..", [{"at": "B1", "speed": speed}]).foes[0]
    assert foe.movement[:4] == (half * SQUARE, 2 * half * SQUARE, 3 * half * SQUARE, 4)


def test_a_charging_foe_has_10_more():
    board = scene("." * 8, [{"at": "H1", "alert": True}], table={"foes": "chase"})
    priced(board, "wait / wait", unhurt=1 - 0.4)


def test_a_big_foe_has_the_worst_of_its_squares():
    rules, beam, scree = rules_of(scene("..")), Ground(width=6), TERRAINS["scree"]
    assert rules.underfoot([FLOOR, FLOOR], False).is_firm
    assert not rules.underfoot([FLOOR, TERRAINS["liquid"]], False).can_stop
    for worse in (beam, scree):
        under = rules.underfoot([FLOOR, worse], False)
        assert (under.ground, under.is_firm) == (worse, False)
    squeezed, mode = rules.underfoot([FLOOR], True), rules.turn((), STANDING, False, False)[0].mode
    assert (squeezed.is_firm, rules.step(mode, Entry(None, squeezed), ()).factor) == (False, 2)


@pytest.mark.parametrize("first", range(8))
def test_the_end_of_a_charge_is_straight_as_any_line_is(first):
    for bends in product((-1, 0, 1), repeat=3):
        steps = (DIRECTIONS[heading % 8] for heading in accumulate(bends, initial=first))
        start, *squares = accumulate(steps, lambda square, step: square.shifted(*step), initial=Square(9, 9))
        *_, kept = accumulate(bends, bends_after, initial=())
        assert (kept == bends) == leads_straight(start, squares, squares[-1]), bends


@pytest.mark.parametrize(
    ("grid", "at", "foe", "route"),
    [
        ("...### ...... ##....", "A1", "F3", "charge B1 C2 D2 E2"),
        ("##.... ...... ...###", "A3", "F1", "charge B3 C2 D2 E2"),
    ],
)
def test_the_planner_charges_along_a_slant(grid, at, foe, route):
    board = scene(grid, [foe], at=at, agility=20, table={"turns": 1})
    safest(board, route, {"attack": "Foe 1"}, unhurt=1, turns=1)


@pytest.mark.parametrize(
    ("take_off", "landing", "lands"), [(10, 15, True), (10, 5, True), (10, 0, False), (10, 20, False)]
)
def test_a_leap_lands_within_5_ft_of_where_it_took_off(take_off, landing, lands):
    board = scene("a_b", legend={"a": {"elevation": take_off}, "b": {"elevation": landing}}, strength=30)
    if lands:
        safest(board, "B1:jump C1", unhurt=0.5)
    else:
        no_way(board, "B1:jump C1", "within 5 ft")


def test_standing_up_is_a_half_action():
    board = scene("." * 7)
    rules = rules_of(board)
    still, moving = rules.turn(("stand",), PRONE, False, False)
    assert (still.most_steps, still.needs_step, moving.budget) == (0, False, 4 * SQUARE)
    refused(board, "stand B1", "is not prone")
    with pytest.raises(sim.BadInput, match="open with stand"):
        rules.turn((), PRONE, False, False)


def test_a_turn_takes_sure_once():
    refused(scene(".:"), "sure sure B1", "one other word")


def test_the_test_is_at_the_worst_ground_entered_and_not_the_worst_on_the_map():
    board = scene(f".{'x' * 6}.y", legend={"x": "scree", "y": "light rubble"}, table={"turns": 1})
    safest(board, f"sure {east('B', 'H')}", dcs=[50 - 10])
    safest(board, f"sure {east('B', 'I')}", dcs=[50 - 20])


@pytest.mark.parametrize(("drop", "words"), [(20, "fall 6 m"), (0, "fall prone")])
def test_a_fall_is_read_out_in_metres(drop, words):
    assert sim.odds(scene(".x", legend={"x": {"width": 6, "drop": drop}}), "B1").checks[0].failure.endswith(words)


@pytest.mark.parametrize(("feet", "warns"), [(20, False), (24, True)])
def test_a_jump_down_warns_if_a_bare_success_can_hurt(feet, warns):
    # A bare success takes 4 m off 6 m, or off 7 m, and 3 m is the lowest fall.
    plan = sim.odds(scene("x.", legend={"x": {"elevation": feet}}), "B1:drop")
    assert bool(plan.exposures) == warns


def test_a_sprawl_is_no_fall_from_a_height():
    board = scene(".:.........", table={"pace": "run"})
    assert sim.odds(board.with_mover(goal="K1"), f"run {east('B', 'K')}").played_out.arrived == pytest.approx(1)


def test_what_check_says():
    assert games.asked("d100", "balance", agility=40, drop=10).notes[0].startswith("The fall does 1d10+3,")
    assert games.asked("d100", "balance", agility=40).notes == ()
    assert games.asked("d100", "somersault", agility=40, acrobatics=0).check.failure == "blocked, and the foe attacks"


def test_a_turn_takes_one_manner():
    refused(scene("...", ["A1"], at="B1"), "evade disengage C1", "one other word")
