"""What the mover can do now, its party, and the goals `reach` and `away`. An orc hits half the time."""

import os
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import sim
from sim.model.route import Route
from tests.engine.test_moving_foes import with_live_foes
from tests.support import boards
from tests.support.brute_force import BruteForce
from tests.support.d20_scenes import best, orc, refusal, scene

FIGHT = Path(__file__).parents[1] / "cases/faults/foes/fight.toml"
JOZAN = {"name": "Jozan"}


def by_aim(scenario, **history):
    return {str(option.aim): option for option in sim.turn(scenario, **history).options}


def test_movers_on_different_squares_flank_together_and_do_not_share_a_square():
    fight = sim.load(FIGHT)
    plan = sim.plan(replace(fight, turns=1).with_mover("Rogue", goal="flank Troll"))
    assert str(plan.steps[-1].square) == "H5"
    assert "another creature's space" in refusal(fight, "D5 E5")
    assert sim.field(fight, "Rogue").turns[sim.Square.parse("E5")] == -1


def test_movers_on_one_square_are_alternatives():
    board = scene("...", goal="C1")
    twins = replace(board, movers=(board.mover(), board.mover().with_keys(name="Twin")))
    assert twins.alone("Twin").allies == ()


def test_reach_is_a_square_beside_the_friend_with_no_wall_between():
    ally = [JOZAN | {"at": "D1"}]
    assert best(scene("....", ally=ally, goal={"reach": "Jozan"})) == ("B1 C1", 1)
    assert best(scene(".... ....", ally=ally, goal="reach Jozan", walls=[[3, 0, 3, 1]]))[0].endswith("D2")
    with pytest.raises(sim.BadInput, match="no ally or mover named 'Jo'"):
        scene("....", ally=ally, goal="reach Jo")


def test_a_move_that_leaves_an_action_is_no_withdrawal():
    board = scene("..... #....", orc("A1"), at="B1", ally=[JOZAN | {"at": "E1"}], acrobatics=-20, goal="B1")
    options = by_aim(board)
    assert (options["reach Jozan"].unhurt, options["reach Jozan"].left) == (1, "")
    assert (options["reach Jozan and act"].unhurt, options["reach Jozan and act"].left) == (0.5, "a standard action")


def test_a_step_leaves_a_full_round_a_move_one_action_and_a_charge_nothing():
    def attack(square):
        option = by_aim(scene("." * 12, orc(square)))["attack Orc"]
        return str(option.route).split()[0], len(option.route.steps), option.left

    assert attack("B1") == ("wait", 0, "a full round")
    assert attack("C1") == ("B1", 1, "a full round")
    assert attack("H1") == ("B1", 6, "a standard action")
    assert attack("I1") == ("charge", 7, "")
    assert "attack Orc" not in by_aim(scene("." * 16, orc("P1")))


def test_a_charge_is_offered_beside_a_move():
    option = by_aim(scene("." * 5, orc("E1")))["attack Orc"]
    assert (str(option.route), option.afterwards.unhurt) == ("B1 C1 D1", 0.5)
    assert (str(option.charge.route), option.charge.left) == ("charge B1 C1 D1", "")
    assert option.charge.afterwards.unhurt == pytest.approx(0.4)  # 2 off its AC


@pytest.mark.parametrize("goal", ["attack orc", "reach Jozan", "reach Jozan and act", "away", "B1"])
def test_a_goal_gained_in_this_turn_is_listed_once(goal):
    board = scene("..... .....", orc("E1"), ally=[JOZAN | {"at": "D2"}], goal=goal)
    options = sim.turn(board).options
    assert sum(bool(each.towards) for each in options) == 1
    assert sorted(each.aim.verb for each in options if each.aim.verb) == ["attack", "reach"]
    assert len(options) == 3 + (goal == "B1")


def test_with_no_foe_there_is_nothing_to_get_away_from():
    assert by_aim(scene("...", goal="C1")).keys() == {"C1"}


def test_away_takes_a_risk_now_to_spare_a_worse_one_in_the_foes_turn():
    claws = [{"attack": 4, "damage": 1}] * 3
    slow = orc("A1", attacks=claws, speed=5, reach=10, alert=True)
    board = scene("........", slow, at="B1", acrobatics=-20, foes="chase", goal="away")
    plan = sim.plan(board)
    assert (str(plan.steps[-1].square), plan.unhurt, plan.afterwards.unhurt) == ("H1", 0.5, 1)
    assert by_aim(board)["away"].route == plan.route


def test_the_way_to_a_far_goal_is_the_first_turn_of_the_plan():
    board = sim.load("ice_bridge")
    (option,) = (each for each in sim.turn(board).options if each.towards)
    assert Route(option.route.turns + option.then.turns) == sim.plan(board).route


def test_in_mid_turn_only_the_rest_of_the_movement_is_left():
    board = scene("." * 12, orc("I1"))
    assert "attack Orc" in by_aim(board)
    assert by_aim(board, after="B1 A1").keys() == {"away", "A1"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("BOARDS", 3))))
@pytest.mark.parametrize("maker", [boards.d20, boards.d20_hazards, boards.flip, boards.d100], ids=lambda m: m.__name__)
def test_each_option_is_the_best_of_every_legal_turn_and_has_the_figures_of_odds(maker, seed):
    scenario = with_live_foes(maker, Random(seed).randrange(1000))
    menu = sim.turn(scenario)
    options = menu.options
    assert [each.whole_round for each in options] == pytest.approx(sorted(e.whole_round for e in options)[::-1])
    for option in options:
        aiming = scenario.with_mover(goal=str(option.aim))
        priced = sim.odds(aiming, option.route)
        assert (option.unhurt, option.afterwards.unhurt) == pytest.approx((priced.unhurt, priced.afterwards.unhurt))
    for aim in ("away", *(f"attack {foe.name}" for foe in scenario.foes)):
        aiming = scenario.with_mover(goal=aim)
        brute_force = BruteForce(aiming)
        turns = brute_force.legal_turns(brute_force.encounter.start, last=True)
        plans = [sim.odds(aiming, Route((turn,))) for turn, _ in turns]
        if aim != "away" and str(scenario.mover().stance) == "bound":  # it may wait beside a foe, but not attack
            plans = [each for each in plans if str(each.route) != "wait"]
        odds = [each.unhurt * (each.afterwards.unhurt if aim == "away" else 1) for each in plans if each.crossing]
        found = [each.whole_round if aim == "away" else each.unhurt for each in options if str(each.aim) == aim]
        if aim == "away" and not scenario.foes and menu.is_safe:  # there is nothing to get away from
            found = [1]
        assert max(found, default=0) == pytest.approx(max(odds, default=0)), aim


def test_a_tiny_mover_can_attack_any_foe_but_gets_away_to_an_empty_square():
    board = scene("......", orc("A1"), orc("C1", "Chief"), at="B1", size="tiny")
    ends = {
        str(each.aim): str(each.plan.route.steps[-1].square)
        for each in sim.turn(board).options
        if each.plan.route.steps
    }
    assert (ends["attack Orc"], ends["attack Chief"]) == ("A1", "C1") and ends.get("away") not in ("A1", "C1")


def test_a_turn_that_is_legal_only_with_an_action_left_is_offered_so():
    mover = {"name": "Rogue", "at": "A1", "goal": "attack Foe", "speed": 5, "acrobatics": 4, "ac": 15, "focus": 1}
    foe = {"name": "Foe", "at": "B1", "attack": 4, "damage": "1d6", "reach": 10}
    keys = {"rules": "5e", "5e": {"drop_prone": True}, "foes": "chase", "map": {"grid": "...\n~#."}}
    board = boards.scenario(mover=[mover], foe=[foe], **keys)
    (away,) = (each for each in sim.turn(board).options if each.aim.away)
    assert sim.odds(board.with_mover(goal=str(away.aim)), str(away.plan.route)).unhurt == 1
