"""The advice under Pathfinder 2e and 5e, each in its own words."""

import sim
from sim.briefing.menu import entries, notes
from sim.briefing.plan import brief
from tests.support.modern_scenes import BEAM, ICE, scene


def lead(plan):
    return {line.label: line.text for line in brief(plan).lead}


def test_pathfinder_tells_each_action_and_who_can_react():
    plan = sim.odds(scene(BEAM), "step C1 balance D1 E1 stride F1 / G1 H1")
    moves = [turn.move for turn in brief(plan).turns]
    assert moves == ["Step to C1, Balance to E1 and Stride to F1", "Stride to H1"]
    assert lead(plan)["Reactions"] == "Guard can make a Reactive Strike; no other foe can"


def test_a_fast_balance_tells_which_rolls_fall_short():
    (turn,) = brief(sim.odds(scene(BEAM), "step C1 balance:fast D1 E1")).turns
    (roll,) = (risk for risk in turn.risks if risk.check)
    assert "roll 18+, 15%" in roll.text
    assert roll.notes[-1] == "it fails on 1 (critical failure), 2-7 (failure) and 8-17 (success)"


def test_a_stalled_balance_leaves_the_third_action():
    plan = sim.plan(scene(BEAM), after="C1 balance:fast D1", rolls=[2, 12])
    assert brief(plan).so_far[1].text.endswith("19 against DC 15, success, but not enough")
    assert lead(plan)["Not over"] == "the turn goes on, with 1 action left"
    assert lead(plan)["Reactions"] == "Guard has reacted in this turn; no other foe can make a Reactive Strike"


def test_steps_that_go_on_with_an_action_are_no_new_stride():
    plan = sim.odds(scene(BEAM), "E1 stride F1", after="C1 balance D1", rolls=[2, 15])
    assert brief(plan).turns[0].move == "go on to E1 and Stride to F1"
    assert "Not over" not in lead(plan)


def test_the_menu_counts_the_actions_left():
    found = {entry.title: entry for entry in entries(sim.turn(scene(BEAM)))}
    assert found["Attack Guard"].left == "3 actions"
    stalled = sim.turn(scene(BEAM.replace('at = "B1"', 'at = "C1"')), after="balance D1", rolls=[5, 2])
    assert {entry.title: entry.left for entry in entries(stalled)}["Attack Guard"] == "2 actions"


def test_5e_tells_the_action_to_take():
    plan = sim.odds(scene(ICE), "disengage C1 D1 E1 / dash F1 G1 H1 I1 J1")
    assert [turn.move for turn in brief(plan).turns] == ["Disengage, then move to E1", "Dash, then move to J1"]
    assert "Reactions" not in lead(plan)
    assert {entry.title: entry.how for entry in entries(sim.turn(scene(ICE)))}["Towards J1"] == "with Disengage"


def test_a_slip_leaves_the_rest_of_the_movement():
    menu = sim.turn(scene(ICE), after="dash C1", rolls=[2, 3])
    assert notes(menu)[:2] == ["The turn goes on, with 50 ft of movement left.", "Orc has reacted in this turn."]


def test_a_contest_is_told_with_its_real_odds():
    """d20+5 beats d20+1 in 264 of the 400 pairs."""
    text = ICE.replace('at = "A1"', 'at = "C1", acrobatics = 1').replace("~", ".") + "[5e]\ntumble = true"
    (roll,) = brief(sim.odds(scene(text), "disengage C1:tumble D1 E1")).turns[0].risks
    assert roll.text == "tumble through Orc: contest, 1d20+5 has to beat 1d20+1, 66%"
    assert roll.notes == ("on a failure: blocked",)
