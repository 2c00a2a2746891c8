"""D100 on a map. The usual mover has an Agility bonus of 4 and Acrobatics at 50; a foe hits on 30."""

from functools import partial
from itertools import pairwise, product

import pytest
from pytest import approx

import sim
from sim.board.square import DIRECTIONS, Square
from sim.board.straight import leads_straight
from sim.play.move import BENDS
from sim.rules.d100.turns import bends_after
from tests.support import games
from tests.support.games import refusal, targets, transcript

scene = partial(games.scene, "d100")
LEGEND = {
    "f": {"terrain": "dense rubble", "visibility": "poor"},
    "h": {"elevation": 20},
    "n": {"width": 1, "drop": 30},
    "l": "liquid",
    "c": {"tight": True},
}
HALL = "." * 27 + " " + "." * 27
ATTACK = {"attack": "Foe 1"}


def walk(steps):
    return " ".join(str(Square(0, column)) for column in range(1, steps + 1))


@pytest.mark.parametrize(
    ("word", "pace", "metres"),
    [
        ("", "double", 8),
        ("", "move", 4),
        ("disengage", "double", 4),
        ("evade", "double", 8),
        ("evade", "move", 4),
        ("run", "run", 24),
    ],
)
def test_each_budget(word, pace, metres):
    board = scene(HALL, ["A2"], table={"pace": pace})
    assert sim.odds(board, f"{word} {walk(metres)}").metres == metres
    assert f"this turn has {metres} m" in refusal(board, f"{word} {walk(metres + 1)}")


@pytest.mark.parametrize(("word", "unhurt", "attacks"), [("", 0.7, 1), ("disengage", 1, 0), ("evade", 0.8, 0.5)])
def test_leaving_an_engagement(word, unhurt, attacks):
    plan = sim.odds(scene(HALL, ["A2"]), f"{word} B1")
    assert (plan.unhurt, plan.expected_opportunity_attacks) == approx((unhurt, attacks))


def test_passing_a_foe_is_free_and_size_gives_no_reach():
    board = scene("..... ..... .....", [{"at": "C2", "size": "large"}])
    assert sim.odds(board, walk(4)).unhurt == 1


@pytest.mark.parametrize(
    ("route", "mover", "cause"),
    [
        ("evade B1", {}, "no foe at hand"),
        ("sure B1", {"acrobatics": None}, "has no acrobatics"),
        ("run B1", {}, "pace"),
        ("sure sure B1", {}, "one other word"),
        ("charge B1 C1 D1 E1", {}, "last turn"),
        ("B1 /", {}, "no step"),
        ("B1 / sure", {"goal": ATTACK}, "no step"),
        ("sure charge B1 C1 D1 E1", {"goal": ATTACK}, "does not combine"),
        ("B1 / charge C1 D1 E1", {"goal": ATTACK}, "4 steps"),
        ("charge B2 C1 D2 E1", {"goal": ATTACK}, "straight"),
        ("charge B1 A1 B1 A1 B1 A1 B1 C1 D1 E1 F2 G2 H2", {"goal": ATTACK}, "has 12 m"),
        ("B1 C1 D1 E1 / charge E2", {"goal": ATTACK}, "engaged"),
        ("B1 C1 D1 E1 / disengage E2", {"goal": ATTACK}, "no action"),
        ("B1 C1 D1 E1 E2", {"goal": ATTACK}, "has 4 m"),
    ],
)
def test_what_is_illegal(route, mover, cause):
    assert cause in refusal(scene(HALL, ["F1"], **mover), route)


def test_a_charge_may_bend_until_its_last_four_steps():
    board = scene(".#...... ........", ["H1"], goal=ATTACK, table={"turns": 1})
    plan = sim.plan(board)
    assert (plan.route.turns[0].words, plan.unhurt, plan.metres) == (("charge",), 1, 7)
    assert sim.plan(board, after="charge A2 B2 C2 D2 E2").unhurt == 1


def test_a_charge_knows_every_straight_line_and_no_other():
    for directions in product(range(8), repeat=4):
        bends, squares = (1, -1), [Square(0, 0)]
        for before, direction in pairwise((5, *directions)):
            bends = bends_after(bends, BENDS.get((direction - before) % 8))
            squares.append(squares[-1].shifted(*DIRECTIONS[direction]))
        assert (len(bends) == 3) == leads_straight(squares[0], squares[1:], squares[-1])


def test_sure_footing_is_one_test_at_the_worst_ground_in_sight():
    board = scene(".-:f.", legend=LEGEND)
    slow, sure = sim.odds(board, walk(4)), sim.odds(board, f"sure {walk(4)}")
    assert (slow.metres, slow.checks) == (7, ())
    assert (sure.metres, [check.dc for check in sure.checks], sure.outcomes["stalled"]) == (5, [40], approx(0.6))
    assert targets(scene(".f", legend=LEGEND), "sure B1") == []


def test_a_run_falls_on_the_first_treacherous_square_with_no_damage():
    board = scene("..-%", table={"pace": "run"})
    plan = sim.odds(board, f"run {walk(3)}")
    assert (plan.outcomes["fell"], plan.expected_damage) == approx((0.7, 0))
    ends = {str(sim.roll(board, plan.route, seed=seed)[-1]) for seed in range(20)}
    assert ends == {"fell at C1, unhurt", "arrived at D1, unhurt"}


@pytest.mark.parametrize(("roll", "unhurt"), [(30, 1), (31, 0)])
def test_mid_turn_the_roll_is_held_against_worse_ground(roll, unhurt):
    board = scene(".-%%%%%", goal="G1", table={"turns": 1})
    assert sim.plan(board, after="sure B1", rolls=[roll]).unhurt == unhurt
    assert sim.plan(board, after="sure", rolls=[roll]).unhurt == unhurt
    assert sim.plan(board, after="sure").unhurt == approx(0.3)


def test_one_dodge_serves_the_whole_turn():
    board = scene("... ...", ["B2"], dodge=50, goal="C1")
    misses, dodged = 0.7, 0.3 * 0.5
    assert sim.odds(board, "B1 / disengage C1").unhurt == approx(misses * (misses + dodged) + dodged * misses)
    assert sim.odds(board, "/ disengage C1", after="B1", rolls=[1, 1]).unhurt == approx(misses)


def test_armor_toughness_penetration_and_wounds():
    foe = {"at": "A2", "weapon_skill": 100, "damage": 9, "penetration": 1}
    board = scene(HALL, [foe, foe | {"at": "B2", "penetration": 9}], toughness=39, armor_points=4)
    assert sim.odds(board.with_mover(wounds=9), "B1").damage[9] == 1
    assert sim.odds(board.with_mover(wounds=9), "B1").outcomes["arrived"] == 1
    downed = sim.odds(board.with_mover(wounds=2), "B1")
    assert (downed.outcomes["downed"], downed.expected_opportunity_attacks) == (1, 1)


def test_a_somersault_is_one_roll_that_each_further_foe_makes_harder():
    board = scene(".....", ["C1", "D1"], goal="E1")
    plan = sim.odds(board, "B1 C1:vault D1:vault E1")
    assert [check.dc for check in plan.checks] == [30]
    assert (plan.unhurt, plan.outcomes["blocked"], plan.expected_opportunity_attacks) == approx((0.3, 0.7, 0.7))
    assert "write C1:vault" in refusal(board, "B1 C1")
    assert "needs acrobatics" in refusal(board.with_mover(acrobatics=None), "B1 C1:vault D1:vault E1")


def test_the_planner_somersaults_only_on_request():
    board = scene("....", ["C1"], goal="D1", table={"d100": {"somersault": 20}})
    assert "somersaults = true" in sim.plan(board).why_not
    assert sim.plan(board.with_mover(somersaults=True)).unhurt == approx(0.7)


def test_an_evasion_and_a_somersault_are_both_listed():
    assert targets(scene("...", ["B1"]), "evade B1:vault C1") == [50, 40]


def test_a_dodge_spent_on_a_failed_somersault_is_gone_at_the_turns_end():
    board = scene("....", ["C1"], dodge=50, goal="D1", somersaults=True)
    happened = sim.plan(board, after="B1 C1:vault", rolls=[99, 1, 1, 1]).so_far
    assert str(happened[-1]) == "3 damage from Foe 1"


def test_a_leap_needs_strength_a_straight_line_and_degrees():
    board = scene(".___. .___.", strength=30, toughness=20, armor_points=9, goal="E1")
    plan = sim.plan(board)
    assert (str(plan.route), plan.unhurt) == ("B1:jump C1:jump D1:jump E1", approx(0.4))
    assert plan.expected_damage == approx(0.6 * (5.5 + 5 - 2))
    assert "turns in the air" in refusal(board, "B1:jump C2:jump D2:jump E2")
    assert not sim.plan(board.with_mover(strength=None)).reachable
    assert [sim.plan(board, after="B1:jump", rolls=[roll]).unhurt for roll in (40, 41)] == [1, 0]


def test_jumping_down():
    board = scene("h.", legend=LEGEND, goal="B1")
    plan = sim.plan(board)
    assert (str(plan.route), plan.unhurt, plan.outcomes["arrived"]) == ("B1:drop", approx(0.5), 1)
    assert sim.plan(board.with_mover(wounds=1)).outcomes["fell"] == approx(0.5)
    assert not sim.plan(board, prefer="no-rolls").reachable
    assert "write B1:drop" in refusal(board, "B1")


def test_narrow_squares_share_a_roll_and_a_near_miss_can_be_tried_again():
    board = scene(".==n.", legend=LEGEND, goal="E1")
    plan = sim.plan(board)
    assert (plan.unhurt, [check.dc for check in plan.checks]) == (approx(0.3), [30])
    assert plan.unhurt < plan.unhurt_with_retries < 1


@pytest.mark.parametrize(
    ("grid", "cause"), [(".h.", "20 ft up"), (".l.", "liquid"), (".c.", "tight"), ("._h", "chasm")]
)
def test_no_mover_walks_up_a_cliff_over_water_or_through_a_crack(grid, cause):
    board = scene(grid, legend=LEGEND, goal="C1", strength=50)
    assert cause in refusal(board, "B1 C1")
    assert not sim.plan(board).reachable


def test_the_preferences():
    board = scene(HALL, ["A2"], goal="I1")
    routes = {prefer: sim.plan(board, prefer=prefer).route for prefer in ("fastest", "survive", "no-rolls")}
    assert [route.turns[0].words for route in routes.values()] == [("evade",), ("disengage",), ("disengage",)]


def test_a_transcript():
    assert transcript("d100_shrine_escape", seed=5)[:8] == [
        "turn 1 evade",
        "evade: 80 against target 55, failed",
        "Cultist's free attack: 33 against target 38, hit",
        "dodge: 95 against target 45, failed",
        "4 damage from Cultist (1d10-2, rolled 6)",
        "Zealot's free attack: 89 against target 45, miss",
        "walk from C4 to D4",
        "walk from D4 to E5",
    ]
