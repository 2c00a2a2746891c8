"""What the player is told, and the edges of the ladder and of Breakfall."""

import pytest

import sim
from sim.board.ground import FLOOR, TERRAINS
from sim.model.rules import Setting
from sim.rules.flip.rules import FlipRules
from tests.support import games
from tests.support.by_hand import priced


def scene(*arguments, **keys):
    return games.scene("flip", *arguments, **keys)


def asked(kind, **options):
    return games.asked("flip", kind, **options)


@pytest.mark.parametrize(
    ("options", "failure"),
    [
        ({"width": 10, "drop": 20}, "stall; under 9, fall 20 ft"),
        ({"width": 10, "slippery": "light"}, "stall; under 12, fall"),
        ({}, "stall"),
    ],
)
def test_what_failing_to_balance_brings(options, failure):
    assert asked("balance", **options).check.failure == failure


@pytest.mark.parametrize(("options", "optional"), [({}, True), ({"guarded": True}, False), ({"uneven": True}, False)])
def test_check_says_where_half_speed_needs_none(options, optional):
    assert bool(asked("balance", width=10, **options).notes) == optional


def test_a_tumble_names_two_foes_and_counts_three():
    titles = [asked("tumble", foes=foes).check.title for foes in (2, 3)]
    assert titles == ["tumble past one foe and another", "tumble past 3 foes"]
    assert asked("tumble", through=True).check.failure == "blocked, and the foe attacks"


@pytest.mark.parametrize(
    ("target", "shift", "acrobatics", "working"),
    [
        (7, 1, 0, "7 Very Easy - 2 for the shift"),
        (21, -1, 0, "21 Near Impossible + 4 for the shift"),
        (5, 1, 9, "5 Extremely Easy - 1 for the shift, off the ladder"),
        (5, 1, 0, "5 Extremely Easy - 4 for the shift, off the ladder"),
        (25, -1, 0, "25 Impossible + 1 for the shift, off the ladder"),
        (25, -1, 20, "25 Impossible + 9 for the shift, off the ladder"),
    ],
)
def test_the_ends_of_the_ladder(target, shift, acrobatics, working):
    assert asked("flip", target=target, shift=shift, acrobatics=acrobatics).check.working == working


def test_a_passage_one_size_too_small_or_far_too_small():
    for passage, verdict in (("medium", "needs no check"), ("fine", "cannot enter")):
        with pytest.raises(sim.BadInput, match=verdict):
            asked("contortion", size="large" if passage == "fine" else "medium", passage=passage)


def test_breakfall_is_first_of_use_on_a_7():
    assert asked("breakfall", drop=10).check.dc == 7


def test_breakfall_on_a_route_adds_the_bonus():
    # Target 18 at +4 always fails, and falls on 10 or under. Of 4 lethal, a card of 3 to 7 takes off 1, and 8 up 2.
    board = scene(".x", legend={"x": {"width": 2, "drop": 10}}, table={"flip": {"fall_stun": 0}})
    priced(board, "B1:fast-balance", fell=10 / 13, damage=10 / 13 * (2 * 4 + 5 * 3 + 6 * 2) / 13, stun=0)


def test_a_fall_that_only_stuns_is_still_told():
    ruleset = sim.rules.ruleset("flip")
    answer = ruleset.questions["breakfall"](drop=10).answer(ruleset.options(fall_lethal=0))
    assert answer.results["4 stun and 0 lethal"] == pytest.approx(6 / 13)


def test_a_mover_that_waits_on_a_beam_is_vulnerable():
    # The higher of two cards has to be 8 or more.
    priced(scene("x.", ["B1"], legend={"x": {"width": 10}}), "wait / wait", unhurt=7 / 13 * 27 / 51)


def test_a_big_foe_has_the_worst_of_its_squares():
    board = scene("..")
    rules = FlipRules(board.mover(), Setting(board.options))
    assert not rules.underfoot([FLOOR, TERRAINS["liquid"]], False).can_stop
