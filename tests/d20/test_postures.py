"""Prone, bound and squeezing."""

import pytest

import sim
from sim.errors import BadInput
from tests.support.d20_scenes import best, dcs, orc, outcomes, refusal, scene, unhurt

NOOK = ".... .###"  # an orc at A2 threatens A1 alone
TIGHT = {"tight": True}


def test_standing_provokes_at_minus_4_and_takes_a_move_action():
    board = scene("........ .#######", orc("A2"), prone=True)
    assert unhurt(board, "stand B1 C1 D1 E1 F1 G1") == 0.3
    assert "takes 35 ft" in refusal(board, "stand B1 C1 D1 E1 F1 G1 H1")


@pytest.mark.parametrize(("reflexes", "misses", "attacks"), [(False, 0.3, 1), (True, 0.3 * 0.5, 2)])
def test_combat_reflexes_meets_both_the_stand_and_the_move(reflexes, misses, attacks):
    odds = sim.odds(scene(NOOK, orc("A2", combat_reflexes=reflexes), prone=True), "stand B1 C1")
    assert (odds.unhurt, odds.expected_opportunity_attacks) == pytest.approx((misses, attacks))
    assert len(odds.exposures) == attacks


def test_at_a_single_move_standing_leaves_a_5_foot_step():
    board = scene(NOOK, orc("A2", combat_reflexes=True), prone=True, pace="move")
    assert unhurt(board, "stand B1") == 0.3
    assert "no action is left for the step to C1" in refusal(board, "stand B1 C1")


def test_a_free_stand_is_dc_35_and_leaves_the_whole_turn():
    board = scene(NOOK, orc("A2"), prone=True, acrobatics=24, speed=10, goal="D1")
    assert best(board) == ("stand:free B1 C1 D1", 0.5)
    assert outcomes(board, "stand:free B1 C1 D1") == {"arrived": 0.5, "stalled": 0.5}


def test_a_failed_free_stand_is_tried_again_as_an_ordinary_one():
    plan = sim.plan(scene(NOOK, orc("A2"), prone=True, acrobatics=24, goal="C1"))
    assert plan.unhurt_with_retries == pytest.approx(0.5 + 0.5 * 0.3)


def test_a_crawl_is_5_ft_a_move_action_and_provokes():
    board = scene(NOOK, orc("A2"), prone=True)
    assert unhurt(board, "crawl B1") == 0.3
    assert unhurt(board, "crawl B1 C1") == 0.3
    assert "no action is left" in refusal(board, "crawl B1 C1 D1")
    assert "no action is left" in refusal(scene(NOOK, prone=True, pace="move"), "crawl B1 C1")


def test_prone_is_minus_4_in_melee_and_plus_4_against_a_shot():
    bow = {"attack": 4, "damage": "1d6"}
    assert unhurt(scene("....", orc("C1"), prone=True), "crawl B1 / stand") == 0.3 * 0.3
    assert unhurt(scene("....", orc("D1", ranged=bow), prone=True), "crawl B1 / stand") == 0.7


def test_pf1_tumbles_5_ft_while_prone_at_5_more():
    board = scene(NOOK, orc("A2", cmd=11), prone=True, rules="pf1", goal="B1")
    assert best(board) == ("crawl:tumble B1:tumble", 0.5 + 0.5 * 0.3)


@pytest.mark.parametrize(
    ("bond", "dc", "rounds", "retries"),
    [
        ("ropes", 15, 10, False),
        ("spell", 20, 1, True),
        ("snare", 23, 10, True),
        ("manacles", 30, 10, False),
        ("masterwork manacles", 35, 10, False),
    ],
)
def test_bonds(bond, dc, rounds, retries):
    plan = sim.plan(scene("..", bound=bond, escape_artist=dc - 11, goal="B1"))
    assert (str(plan.route), plan.checks[0].dc, plan.turns) == ("escape / B1", dc, rounds + 1)
    assert (plan.unhurt, plan.unhurt_with_retries) == pytest.approx((0.5, 1 if retries else 0.5))


def test_a_grapple_is_escaped_with_a_standard_action_and_may_be_tried_again():
    plan = sim.plan(scene("....", bound="grapple", binder=16, goal="D1"))
    assert (str(plan.route), plan.turns) == ("escape B1 C1 D1", 1)
    assert (plan.unhurt, plan.unhurt_with_retries) == pytest.approx((0.5, 1))


@pytest.mark.parametrize(("game", "dc"), [("d20", 15), ("srd35", 17), ("pf1", 27)])
def test_ropes_follow_the_binder_in_the_published_games(game, dc):
    assert dcs(scene("..", bound="ropes", binder=7, rules=game), "escape") == [dc]


@pytest.mark.parametrize("keys", [{"bound": "grapple"}, {"bound": "ropes", "rules": "srd35"}])
def test_a_missing_binder_is_asked_for(keys):
    with pytest.raises(BadInput, match="needs binder"):
        sim.plan(scene("..", goal="B1", **keys))


def test_foes_attack_a_bound_mover_flat_footed_in_every_round_of_the_work():
    board = scene(NOOK, orc("A2"), bound="ropes", flat_footed_ac=13, escape_artist=14, goal="B1")
    assert best(board) == ("escape / B1", 0.4**9 * 0.5)


def test_a_tight_space_is_dc_30_for_each_square_and_a_minute_to_enter():
    board = scene(".xx.", x=TIGHT, acrobatics=19)
    odds = sim.odds(board, "squeeze B1 / squeeze C1 / D1")
    assert ([check.dc for check in odds.checks], odds.turns) == ([30, 30], 12)
    assert outcomes(board, odds.route) == {"arrived": 0.25, "stalled": 0.75}


def test_the_planner_takes_20_when_it_has_the_time():
    assert best(scene(".x.", x=TIGHT, acrobatics=10, goal="C1")) == ("squeeze:take-20 B1 / C1", 1)
    assert sim.plan(scene(".x.", x=TIGHT, acrobatics=10, goal="C1")).turns == 201
    assert best(scene(".x.", x=TIGHT, acrobatics=10, goal="C1", turns=11)) == ("squeeze B1 / C1", 0.05)
    assert best(scene(".x.", x=TIGHT, acrobatics=9, goal="C1")) == (None, 0)


def test_a_mover_in_a_tight_space_is_at_minus_4():
    assert unhurt(scene(".x.", orc("C1"), x=TIGHT, acrobatics=29), "squeeze B1 / A1") == 0.3


@pytest.mark.parametrize(
    ("keys", "route", "message"),
    [
        ({"prone": True}, "B1", "open with stand or crawl"),
        ({"prone": True, "pace": "run"}, "run B1", "a prone mover cannot run"),
        ({"prone": True, "pace": "run"}, "stand run B1", "cannot follow stand"),
        ({"prone": True}, "crawl B1:tumble", "a crawl cannot tumble"),
        ({"prone": True}, "crawl:tumble B1:tumble", "pf1"),
        ({"prone": True, "rules": "pf1"}, "stand:free", "use stand"),
        ({"prone": True, "armor": "heavy"}, "stand:free", "cannot tumble in heavy armor"),
        ({"prone": True}, "stand stand:free", "cannot be both"),
        ({}, "stand B1", "Lidda is not prone"),
        ({}, "crawl B1", "only a prone mover crawls"),
        ({}, "escape", "Lidda is not bound"),
        ({"bound": "spell"}, "B1", "open with escape"),
        ({"bound": "net"}, "escape B1", "the escape takes the whole turn"),
        ({}, "B1 C1", "C1 is tight: enter it in a turn that starts with squeeze"),
        ({}, "squeeze B1", "B1 is not tight"),
        ({}, "B1 / squeeze:take-20 C1", "even a 20 does not pass DC 30"),
    ],
)
def test_illegal_routes(keys, route, message):
    assert message in refusal(scene("..x", x=TIGHT, **keys), route)


def test_there_is_no_taking_20_under_attack():
    assert "no taking 20" in refusal(scene(".x.", orc("C1"), x=TIGHT, acrobatics=20), "squeeze:take-20 B1")


def test_a_foe_that_has_had_its_attack_is_not_warned_of_again():
    odds = sim.odds(scene("...", orc("B1"), prone=True), "stand B1:tumble C1:tumble")
    assert (odds.checks[0].failure, odds.expected_opportunity_attacks) == ("blocked", pytest.approx(1))
