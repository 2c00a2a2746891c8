"""Jumps, bounces, drops, liquid and doors."""

import pytest

import sim
from sim.model.events import Stepped
from tests.support.by_hand import east, priced
from tests.support.d20_scenes import best, dcs, orc, outcomes, refusal, scene, unhurt

DOOR = {"line": [1, 0, 1, 1], "open": False}


def high(feet):
    return {"elevation": feet}


@pytest.mark.parametrize(
    ("game", "start", "dc"), [("d20", "A1", 10), ("d20", "B1", 20), ("pf1", "C1", 10), ("pf1", "D1", 20)]
)
def test_a_jump_is_5_a_square_and_double_without_a_run_up(game, start, dc):
    steps = ["B1", "C1", "D1", "E1", "F1:jump", "G1:jump", "H1"]["ABCD".index(start[0]) :]
    assert dcs(scene(".....__.", at=start, jump=5, rules=game), " ".join(steps)) == [dc]


def test_the_planner_backs_up_for_a_run_up():
    board = scene("....._.", at="E1", goal="G1", jump=0)
    assert best(board) == ("D1 C1 B1 A1 B1 C1 D1 E1 F1:jump G1", 0.8)
    assert outcomes(board, "F1:jump G1") == {"arrived": 0.55, "stalled": 0.2 * 0.3, "fell": 0.25 + 0.2 * 0.7}


def test_only_pf1_jumps_on_acrobatics():
    assert best(scene("._.", goal="C1")) == (None, 0)
    assert best(scene("._.", goal="C1", rules="pf1")) == ("B1:jump C1", 0.8)


@pytest.mark.parametrize(
    ("feet", "bonus", "chance"),
    [(9, -20, 1), (10, 5, 0.55), (19, 5, 0.55), (20, 19, 0.5), (30, 34, 0.5), (40, 49, 0.5), (50, 99, 0)],
)
def test_a_soft_landing_takes_off_10_ft_at_each_15(feet, bonus, chance):
    board = scene("x.", x=high(feet), acrobatics=bonus)
    assert (unhurt(board, "B1:drop"), outcomes(board, "B1:drop")) == (chance, {"arrived": 1})


@pytest.mark.parametrize(
    ("keys", "feet", "chance"),
    [
        ({"armor": "medium"}, 10, 0),
        ({"rules": "srd35"}, 10, 0),
        ({"rules": "srd35", "ranks": 1, "acrobatics": 89}, 500, 0.5),
        ({"rules": "pf1", "armor": "heavy"}, 10, 0.55),
        ({"rules": "pf1", "acrobatics": 60}, 20, 0),
    ],
)
def test_who_lands_softly(keys, feet, chance):
    assert unhurt(scene("x.", x=high(feet), **keys), "B1:drop") == chance


def test_pf1_softens_no_slip_and_a_hard_landing_ends_the_route():
    assert sim.odds(scene(".=", rules="pf1"), "B1").expected_damage == pytest.approx(0.25 * 7)
    assert outcomes(scene("x.", x=high(10), rules="pf1"), "B1:drop") == {"arrived": 0.55, "fell": 0.45}


def test_the_planner_drops_when_the_stairs_are_worse():
    def ledge(bonus):
        return scene("xy. .#. ...", orc("C1", attack=30, bab=30), x=high(10), y=high(5), goal="A3", acrobatics=bonus)

    assert best(ledge(12)) == ("A2:drop A3", 0.9)
    assert best(scene("xy. .#. ...", x=high(10), y=high(5), goal="A3", acrobatics=12)) == ("B1 C1 C2 C3 B3 A3", 1)


@pytest.mark.parametrize(
    ("grid", "start", "keys", "route"),
    [
        ("#.x", "B1", {}, "C1:bounce"),  # facing walls, 5 ft apart
        ("..x ##x", "B1", {}, "C1:bounce"),  # a corner
        ("..x", "B1", {"walls": [[1, 0, 1, 1]]}, "C1:bounce"),
        ("..x", "B1", {}, None),
        ("_.x", "B1", {}, None),
        ("#..x", "C1", {}, None),
        ("#..x", "C1", {"rules": "srd35", "ranks": 1}, "D1:bounce"),
        ("#...x", "D1", {"rules": "srd35", "ranks": 1}, None),
        ("#.x", "B1", {"rules": "pf1"}, None),
        ("#.x", "B1", {"armor": "medium"}, None),
        ("#.x", "B1", {"x": high(25)}, None),
    ],
)
def test_a_wall_bounce_is_dc_50_and_needs_two_surfaces(grid, start, keys, route):
    goal = chr(ord(start[0]) + 1) + "1"
    board = scene(grid, at=start, goal=goal, acrobatics=39, **{"x": high(20)} | keys)
    assert best(board) == (route, 0.5 if route else 0)


def test_a_failed_bounce_stalls_and_may_be_tried_again():
    board = scene("#.x", at="B1", goal="C1", acrobatics=39, x=high(20))
    assert outcomes(board, "C1:bounce") == {"arrived": 0.5, "stalled": 0.5}
    assert sim.plan(board).unhurt_with_retries == pytest.approx(1)


@pytest.mark.parametrize(("game", "dc"), [("d20", 70), ("srd35", 90)])
def test_liquid_is_crossed_at_full_speed(game, dc):
    plan = sim.plan(scene(".xx.", x="liquid", goal="D1", acrobatics=dc - 11, rules=game))
    assert (str(plan.route), plan.feet, plan.checks[0].dc, plan.unhurt) == ("B1 C1 D1", 15, dc, pytest.approx(0.5))


def test_a_stall_on_liquid_is_a_fall():
    board = scene(".xxx.", x="liquid", acrobatics=59, speed=10)
    assert outcomes(board, "B1 C1 D1 E1") == {"arrived": 0.25, "stalled": 0.2, "fell": 0.3 + 0.25}
    assert best(scene(".xxxx.", x="liquid", acrobatics=99, speed=10, goal="F1")) == (None, 0)


def test_a_door_costs_a_move_action():
    assert best(scene("........", doors=[DOOR], goal="G1")) == ("open B1 C1 D1 E1 F1 G1", 1)
    assert sim.plan(scene("........", doors=[DOOR], goal="H1")).turns == 2
    assert best(scene("...", doors=[DOOR], goal="C1", pace="move")) == ("open B1 / C1", 1)
    assert best(scene("...", doors=[DOOR | {"open": True}], goal="C1")) == ("B1 C1", 1)
    assert best(scene("...", doors=[DOOR | {"locked": True}], goal="C1")) == (None, 0)


def test_opening_a_door_is_no_withdrawal():
    assert unhurt(scene(".. .#", orc("A2"), doors=[DOOR]), "open B1") == 0.5


@pytest.mark.parametrize(
    ("grid", "keys", "route", "message"),
    [
        ("._.", {}, "B1:jump C1", "no jump bonus"),
        ("._.", {"jump": 0}, "B1 C1", "write B1:jump"),
        ("._.", {"jump": 0}, "B1:jump", "cannot end at B1, on chasm"),
        ("._. ...", {"jump": 0}, "B1:jump B2", "straight line"),
        ("._x", {"jump": 0, "x": high(10)}, "B1:jump C1", "within 5 ft"),
        ("x.", {"x": high(10)}, "B1", "10 ft down; write B1:drop"),
        ("x..", {"x": high(10), "pace": "run"}, "run B1:drop C1", "which a run cannot make"),
        (".x #x", {"x": high(10)}, "B1", "write B1:bounce"),
        (".x", {"x": high(10)}, "B1:bounce", "a second wall"),
        (".x.", {"x": "liquid"}, "B1", "cannot end at B1, on liquid"),
        (".x.", {"x": "liquid"}, "B1:tumble C1", "full speed"),
        (".x.", {"x": "liquid", "prone": True}, "crawl B1 C1", "full speed"),
        (".x.", {"x": "liquid", "rules": "pf1"}, "B1 C1", "B1 is liquid"),
        (".x", {"x": {"slope": 46}}, "B1", "too steep"),
        (".@", {}, "B1:tumble", "deep bog"),
        ("..", {"doors": [DOOR]}, "B1", "starts with open"),
        ("...", {"doors": [DOOR, DOOR | {"line": [2, 0, 2, 1]}]}, "open B1 C1", "closed door parts B1 from C1"),
        ("..", {"doors": [DOOR | {"locked": True}]}, "open B1", "locked door"),
    ],
)
def test_illegal_routes(grid, keys, route, message):
    assert message in refusal(scene(grid, **keys), route)


def test_an_attempt_says_how_each_step_was_made():
    board = scene("x._.x ####x", x=high(10), jump=30, acrobatics=60)
    events = sim.roll(board, "B1:drop C1:jump D1 E1:bounce", seed=1)
    assert [event.gaits for event in events if isinstance(event, Stepped)] == [("drop",), ("jump",), (), ("climb",)]


@pytest.mark.parametrize(("between", "dc"), [(3, 10), (4, 5)])
def test_a_run_up_starts_afresh_on_landing(between, dc):
    board, last = scene(f"._{'.' * between}_.", jump=5), chr(ord("B") + between)
    priced(board, f"B1:jump {east('C', last)} {chr(ord(last) + 1)}1:jump {chr(ord(last) + 2)}1", dcs=[10, dc])
