"""The manual's "Routes", "The best play" and "Played out", worked by hand.

On a beam the mover's +5 against DC 15 passes 55% of the time, stalls 20% and falls 25%.
"""

import pytest

import sim
from tests.support.d20_scenes import refusal
from tests.support.rounds import BLOW, CHARGE, FULL_ATTACK, LANE, ONE_ATTACK, orc, scene

FALL = 0.55 * 3.5 + 0.45 * 7  # 20 ft, less 10 at DC 15
SWING = (0.5 + 0.05 * 0.5) * 3.5  # the orc's blow, with its criticals


def assert_played_out(plan, **expected):
    expected = dict.fromkeys(("arrived", "downed", "fell", "stuck"), 0) | expected
    assert {name: getattr(plan.played_out, name) for name in expected} == pytest.approx(expected, abs=1e-12)


def test_foes_act_after_each_turn_but_the_last():
    board = scene(LANE, orc("H1"))
    plans = [sim.odds(board, " / ".join(["wait"] * turns)) for turns in (1, 2, 3)]
    assert [plan.unhurt for plan in plans] == pytest.approx([1, ONE_ATTACK, ONE_ATTACK * FULL_ATTACK])
    assert [plan.as_json()["foes_after"] for plan in plans] == [[{"Orc": "B1"}] * count for count in range(3)]


@pytest.mark.parametrize("turn", ["B1", "B1 C1", "B1:tumble", "run B1 C1"])
def test_a_turn_that_runs_into_a_foe_says_where_it_will_be(turn):
    message = refusal(scene(LANE, orc("H1"), pace="run"), f"wait / {turn}")
    assert "turn 2" in message
    assert "Orc will be at B1" in message


def test_the_square_that_a_foe_has_left_is_free():
    board = scene("..... .....", orc("E1"))
    assert sim.odds(board, "wait / A2 B2 C2 D2 E1").unhurt == pytest.approx(ONE_ATTACK**2)


@pytest.mark.parametrize("keys", [{}, {"prone": True}, {"bound": "net"}, {"goal": {"attack": "Orc"}}])
def test_wait_is_legal_at_any_time(keys):
    plan = sim.odds(scene(LANE, orc("Z1"), **keys), "wait / wait")
    assert (plan.unhurt, plan.turns, plan.feet) == (1, 2, 0)


@pytest.mark.parametrize(("route", "cause"), [("wait B1", "step"), ("wait run", "whole turn")])
def test_wait_is_a_whole_turn(route, cause):
    assert cause in refusal(scene(LANE), route)


def test_the_planner_lets_a_foe_come_off_the_goal():
    # The orc sets off round the top of the wall, and the mover then goes round the bottom.
    board = scene("......... .#######. .........", orc("I2", speed=10), at="A2", goal="I2", turns=2)
    plan = sim.plan(board)
    assert (plan.unhurt, plan.turns, plan.feet) == (1, 2, 50)
    assert sim.odds(board, "wait / A3 B3 C3 D3 E3 F3 G3 H3 I3 I2").unhurt == 1
    assert not sim.plan(board.with_foes("hold")).reachable


def test_a_stall_is_tried_again_for_as_long_as_it_takes():
    plan = sim.plan(scene(".=.", goal="C1"))
    assert (plan.unhurt, plan.unhurt_with_retries) == pytest.approx((0.55, 0.55 / 0.8))
    assert_played_out(plan, arrived=0.55 / 0.8, fell=0.25 / 0.8, expected_damage=FALL * 0.25 / 0.8)
    assert plan.played_out.expected_rounds == pytest.approx(1 / 0.8)


def test_a_mover_that_runs_out_of_turns_is_stuck():
    plan = sim.plan(scene(".=.", goal="C1", turns=2))
    rounds = (0.55 + 2 * 0.2 * 0.55) / 0.66
    assert_played_out(plan, arrived=0.66, fell=0.3, stuck=0.04, expected_damage=0.3 * FALL, expected_rounds=rounds)


def test_after_a_block_the_foes_act_and_a_hurt_mover_goes_on():
    # Through the orc is 45%. A failure draws an attack, and another on the orc's turn unless time is up.
    board = scene("...", orc("B1", attacks=[BLOW]), goal="C1", turns=2)
    unhurt = 0.45 + 0.55 * 0.5**2 * 0.45
    swings = 0.55 * (2 + 0.55)
    assert_played_out(
        sim.plan(board), arrived=1 - 0.55**2, stuck=0.55**2, unhurt=unhurt, expected_damage=swings * SWING
    )
    stuck = 0.55 * 0.5**2 * 0.55 * 0.5
    assert_played_out(sim.plan(board.with_mover(hp=1)), arrived=unhurt, stuck=stuck, downed=1 - unhurt - stuck)


def test_a_mover_that_falls_on_level_ground_gets_up_but_is_not_unhurt():
    assert_played_out(sim.plan(scene(".x.", x={"width": 6, "drop": 0}, goal="C1")), arrived=1, unhurt=0.55 / 0.8)


def test_a_fall_into_liquid_ends_the_crossing():
    plan = sim.plan(scene(".x.", x={"terrain": "liquid"}, goal="C1", acrobatics=60))  # DC 70, as the beam's DC 15
    assert_played_out(plan, arrived=0.55 / 0.8, fell=0.25 / 0.8)


def test_the_best_strategy_counts_second_tries_where_the_safest_route_does_not():
    # The beam is 80% and only ever stalls. Past the orc is 70% by tumbling, and half its attacks miss.
    board = scene(".=. .#. ... #.#", orc("B4", holds=True, bab=7), goal="C1", acrobatics=10)
    best, safest = sim.plan(board), sim.plan(board, prefer="safest")
    assert (str(best.route), best.unhurt, best.unhurt_with_retries) == ("B1 C1", pytest.approx(0.8), pytest.approx(1))
    assert safest.unhurt == pytest.approx(0.85)


def test_among_equals_the_fewest_turns_then_the_safest_square_then_the_fewest_feet():
    def route(goal, *foes):
        return str(sim.plan(scene(LANE, *foes, at="P1", goal=goal)).route)

    holder = orc("R1", holds=True)
    assert route(["A1", "Q1"], holder) == "Q1"
    assert route(["N1", "Q1"], holder) == "O1 N1"
    assert route(["N1", "Q1"]) == "Q1"


@pytest.mark.parametrize(("at", "unhurt"), [("C1", FULL_ATTACK), ("I1", ONE_ATTACK), ("J1", CHARGE), ("P1", 1)])
def test_afterwards_is_the_foes_next_round(at, unhurt):
    plan = sim.plan(scene(LANE, orc(at), goal="B1", hp=1))
    assert plan.unhurt == 1
    assert plan.as_json()["afterwards"] == pytest.approx({"unhurt": unhurt, "downed": 1 - unhurt})


def test_afterwards_counts_the_hit_points():
    plan = sim.plan(scene(LANE, orc("I1", damage="3"), goal="B1", hp=4))
    assert (plan.afterwards.unhurt, plan.afterwards.downed) == pytest.approx((0.5, 0.05 * 0.5))  # only a critical


def beam_or_scratch(**keys):
    """The way round draws one attack for 1 damage, since armor forbids tumbling."""
    return scene(".=. .#. ... #.#", orc("B4", holds=True, damage="1"), goal="C1", armor="medium", **keys)


@pytest.mark.parametrize(
    ("keys", "by_the_beam"),
    [
        ({}, 0.55 / 0.8),
        # It falls 5% of the time, which is just enough.
        ({"acrobatics": 9, "turns": 1}, 0.75),
    ],
)
def test_nobody_risks_death_to_avoid_a_scratch(keys, by_the_beam):
    plan = sim.plan(beam_or_scratch(**keys))
    assert str(plan.route) == "A2 A3 B3 C3 C2 C1"
    assert_played_out(plan, arrived=1, unhurt=0.5)
    assert str(plan.better_with_retries.route) == "B1 C1"
    assert plan.better_with_retries.unhurt_with_retries == pytest.approx(by_the_beam)


def test_less_than_five_points_of_danger_does_not_change_the_plan():
    # The beam falls 6.25% of the time, and the orc downs 2 hp with a critical, 2.5% of the time.
    plan = sim.plan(beam_or_scratch(acrobatics=9, hp=2))
    assert (str(plan.route), plan.better_with_retries) == ("B1 C1", None)


def test_a_way_that_is_safer_but_arrives_less_often_does_not_change_the_plan():
    # Through a bystander is 45%, with no danger at all, and the beam is 55%.
    plan = sim.plan(scene(".=. .#. ...", orc("B3", threatens=False), goal="C1", turns=1))
    assert (str(plan.route), plan.better_with_retries) == ("B1 C1", None)


def test_where_every_way_hurts_the_least_dangerous_is_taken():
    board = scene(".xy", x={"elevation": 80}, y={"elevation": 40}, at="B1", goal=["A1", "C1"], hp=25)
    plan = sim.plan(board)
    assert str(plan.route) == "C1:drop"
    assert_played_out(plan, arrived=1, unhurt=0)  # 4d6 at most
