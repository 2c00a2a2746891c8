"""Flip on a map. With the usual +4, Average passes on 6 cards of 13, and a foe's attack hits on 6."""

from functools import partial

import pytest
from pytest import approx

import sim
from tests.support import games
from tests.support.games import refusal, targets, transcript

scene = partial(games.scene, "flip")
LEGEND = {
    "b": {"width": 12, "drop": 20},
    "n": {"width": 4},
    "u": {"width": 12, "obstruction": "light", "sticky": True},
    "t": {"furniture": True},
    "p": {"passage": "tiny"},
    "a": {"furniture": True, "passage": "small", "width": 12},
    "h": {"elevation": 10},
    "s": {"elevation": 5},
    "l": "liquid",
    "c": {"tight": True},
}
PASSES = HITS = 6 / 13
HITS_THE_VULNERABLE = 1 - 28 * 27 / (52 * 51)


@pytest.mark.parametrize(
    ("ground", "marks", "feet", "checks"),
    [
        (".", ":tumble:vault:fast-balance:guarded", 5, []),
        ("&", "", 10, []),
        (";", "", 5, []),
        ("b", "", 10, []),
        ("b", ":fast-balance", 5, [12]),
        ("b", ":guarded", 10, [12]),
        ("u", "", 10, [12]),
        ("o", "", 10, [7]),
        ("~", ":fast-balance", 10, [5]),
        ("t", "", 10, []),
        ("t", ":vault", 5, [9]),
        ("p", "", 10, [12]),
        ("c", "", 10, [12]),
        ("s", "", 5, []),
        ("a", ":vault:fast-balance", 10, [9, 5, 12]),
    ],
)
def test_what_a_square_costs_and_asks(ground, marks, feet, checks):
    board = scene(f".{ground}", legend=LEGEND)
    assert (sim.odds(board, f"B1{marks}").feet, targets(board, f"B1{marks}")) == (feet, checks)


@pytest.mark.parametrize(
    ("grid", "route", "cause"),
    [
        (".h", "B1", "10 ft up"),
        ("h.", "B1", "10 ft down"),
        (".l", "B1", "liquid"),
        ("._", "B1", "chasm"),
        (".# ..", "B2", "corner of the wall at B1"),
        ("..", "B1:fast-tumble", "not a mark"),
        ("..", "run B1", "not a word"),
        ("..", "stand B1", "not prone"),
        ("..", "B1 /", "no step"),
        (".&&&.", "B1 C1 D1 E1", "takes 35 ft, and this turn has 30 ft"),
    ],
)
def test_what_is_illegal(grid, route, cause):
    assert cause in refusal(scene(grid, legend=LEGEND), route)


@pytest.mark.parametrize("grid", [".h.", "hh.", ".l."])
def test_the_planner_keeps_off_cliffs_and_water(grid):
    assert not sim.plan(scene(grid, legend=LEGEND, goal="C1")).reachable


def test_a_closed_door_stops_a_step_and_is_named():
    board = scene("..", goal="B1", table={"map": {"grid": "..", "doors": [{"line": [1, 0, 1, 1]}]}})
    assert "closed door" in refusal(board, "B1")
    assert "closed door" in sim.plan(board).why_not


def test_a_colossal_mover_takes_one_square_but_fits_no_tiny_passage():
    assert sim.plan(scene("..p", legend=LEGEND, size="colossal", goal="B1")).unhurt == 1
    assert "too small" in refusal(scene(".p", legend=LEGEND, size="colossal"), "B1")


@pytest.mark.parametrize(
    ("route", "checks"),
    [
        ("B1:fast-balance C1 D1:fast-balance", [12]),
        ("B1:fast-balance C1 / D1:fast-balance", [12, 12]),
        ("B1:fast-balance C1 D1:guarded", [12, 12]),
        ("B1:fast-balance C1 D1:fast-balance E1:fast-balance D1:fast-balance", [12, 15, 12]),
    ],
)
def test_only_the_last_balance_check_of_the_turn_spares_its_like(route, checks):
    assert targets(scene(".b.bn", legend=LEGEND), route) == checks


def test_a_foe_attacks_as_often_as_it_is_provoked():
    board = scene("... ...", ["B2"])
    walked, tumbled = (sim.odds(board, route) for route in ("B1 C1", "B1:tumble C1:tumble"))
    assert (walked.expected_opportunity_attacks, walked.unhurt) == approx((2, (1 - HITS) ** 2))
    assert tumbled.unhurt == approx((1 - (1 - PASSES) * HITS) ** 2)
    assert tumbled.feet == walked.feet


def test_a_failed_tumble_through_is_blocked_and_draws_that_foe_alone():
    board = scene("... ...", ["B1", "A2"], acrobatics=8)
    plan = sim.odds(board, "B1:tumble C1:tumble")
    assert [check.dc for check in plan.checks] == [18, 15]
    assert plan.outcomes["blocked"] == approx(9 / 13)
    assert plan.expected_opportunity_attacks == approx(9 / 13 + 4 / 13 * 6 / 13 * 2)
    assert "takes a tumble" in refusal(board, "B1 C1")


def test_a_balancing_mover_is_vulnerable_unless_guarded_in_that_turn():
    board = scene("bb. ___ _._", [{"at": "B3", "reach": 10}], LEGEND, acrobatics=30, goal="C1")

    def attacks(route):
        return [each.warning for each in sim.odds(board, route).exposures]

    assert ["vulnerable" in each for each in attacks("B1:tumble:guarded / C1")] == [False, True]
    assert sim.odds(board, "B1:tumble / C1:tumble").unhurt == approx(1 - HITS_THE_VULNERABLE)
    assert sim.odds(board, "B1:tumble:guarded / C1:tumble").unhurt == approx(1 - HITS)


def test_damage_on_a_beam_calls_for_a_check_and_a_hit_for_nothing_does_not():
    board = scene("b. ..", ["A2"], LEGEND)
    assert sim.odds(board, "B1").outcomes["fell"] == approx(HITS_THE_VULNERABLE * (1 - PASSES))
    assert sim.odds(board.with_mover(resilience=3), "B1").unhurt == 1


def test_the_deck_and_the_fall_damage_can_be_set():
    table = {"flip": {"deck": [1], "fall_stun": 5, "fall_lethal": 1}}
    plan = sim.odds(scene(".b", legend=LEGEND, table=table, hp=1), "B1:fast-balance")
    assert (plan.outcomes["fell"], plan.expected_stun, plan.expected_damage) == (1, 10, 2)


def test_standing_up_takes_the_turn_half_of_it_or_none():
    board = scene("......", prone=True, speed=25, goal="F1")
    assert "is prone" in refusal(board, "B1")
    assert "too long" in refusal(board, "stand B1")
    assert "too long" in refusal(board, "stand:quick B1 C1 D1")
    assert sim.odds(board, "stand:quick B1 C1").unhurt == approx(9 / 13)
    assert str(sim.plan(board).route) == "stand / B1 C1 D1 E1 F1"
    assert str(sim.plan(board, prefer="fastest").route) == "stand:free B1 C1 D1 E1 F1"
    assert sim.plan(board.with_mover(goal="A1")).turns == 0


@pytest.mark.parametrize(("card", "turns"), [(11, 1), (5, 2), (4, 2)])
def test_play_goes_on_from_a_free_stand(card, turns):
    plan = sim.plan(scene("......", prone=True, speed=25, goal="F1"), after="stand:free", rolls=[card])
    assert (plan.unhurt, plan.turns, len(plan.route.turns)) == (1, turns, 1 + (card == 5))


def test_retries_count_the_half_turn_that_a_near_miss_leaves():
    board = scene("...", prone=True, goal="C1", table={"turns": 1})
    assert sim.odds(board, "stand:free B1 C1").unhurt_with_retries == approx(9 / 13)


def test_a_passed_balance_check_is_remembered_mid_turn():
    board = scene(".bbbb.", legend=LEGEND, goal="F1", table={"turns": 1})
    assert sim.plan(board).unhurt == approx(PASSES)
    assert sim.plan(board, after="B1:fast-balance", rolls=[8]).unhurt == 1


def test_survive_and_no_rolls_keep_off_the_quick_way():
    board = scene(".bbbb. .tttt.", legend=LEGEND, goal="F1", acrobatics=2, table={"turns": 1})
    assert sim.plan(board).deadly > 0
    assert not sim.plan(board, prefer="no-rolls").reachable
    wide = scene(".bbbb. .tttt.", legend=LEGEND, goal="F1", acrobatics=2, speed=35, table={"turns": 1})
    assert sim.plan(wide, prefer="survive").deadly == 0


def test_a_transcript():
    assert transcript("flip_rafters", seed=24) == [
        "turn 1 stand:quick",
        "stand quickly: 12+8 = 20 against target 9, passed",
        "now standing",
        "balance from D6 to E5",
        "Pikeman is alerted",
        "turn 2",
        "balance, flip -1 (guarded): 7+8 = 15 against target 12, passed",
        "balance from E5 to F5",
        "tumble past Pikeman: 3+8 = 11 against target 12, failed",
        "Pikeman's attack of opportunity: 4+4 against defense 12, miss",
        "tumble and balance from F5 to G5",
        "tumble past Pikeman: 3+8 = 11 against target 12, failed",
        "Pikeman's attack of opportunity: 4+4 against defense 12, miss",
        "tumble and balance from G5 to H5",
        "tumble past Pikeman: 3+8 = 11 against target 12, failed",
        "Pikeman's attack of opportunity: 11+4 against defense 12, hit",
        "4 damage from Pikeman",
        "stay up after the hit, flip -1 (guarded): 2+8 = 10 against target 12, failed",
        "breakfall: 12, 3 stun and 3 lethal",
        "3 damage from the fall",
        "fell at H5, 7 damage taken",
    ]
