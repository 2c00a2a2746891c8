import threading
from dataclasses import replace

import pygame
import pytest

import sim
from sim.board.square import Square
from sim.draw import picture
from sim.errors import BadInput
from sim.model.creatures import Goal
from sim.model.events import Ended
from sim.play.encounter import Encounter
from sim.play.timeline import Timeline
from sim.studies.trials import trial
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from tests.support.window import key, press, run_until, settle, stroke


def test_odds_from_before_an_edit_are_never_shown(state, monkeypatch):
    old, search, release = settle(state), sim.plan, threading.Event()
    monkeypatch.setattr(sim, "plan", lambda *given, **named: release.wait() and search(*given, **named), raising=False)
    stroke(state, "G2", "A1")
    assert state.plan is None and state.scene.plan is None
    release.set()
    assert settle(state).unhurt == search(state.scenario).unhurt != old.unhurt


def test_waypoints_are_passed_on_the_way_to_the_goal(state):
    best = settle(state)
    for square in ("B1", "H3"):
        stroke(state, square)
    own = settle(state)
    squares = [str(step.square) for step in own.route.steps]
    assert squares.index("B1") < squares.index("H3") and squares[-1] == "I2"
    assert own.unhurt == sim.odds(state.scenario, str(own.route)).unhurt <= best.unhurt
    for square in ("B1", "H3"):
        stroke(state, square)
    assert settle(state) is best


def test_a_route_of_ones_own_can_end_in_an_attack(state):
    state.set_goal({"attack": "Orc"})
    stroke(state, "B1")
    assert Timeline.of(Encounter(state.scenario), settle(state).route).on_goal


def test_marked_steps_that_no_longer_fit_go_into_the_next_turn(state):
    route = sim.Route.parse("B2 C2 D2 E2 F2 G1 H1 I2")
    state.choose(route)
    for square in ("B2", "C2", "F2"):
        state.choose(state.own_route.ways_to_enter(Square.parse(square), settle(state))["Tumble"])
    assert str(settle(state).route) == "B2:tumble C2:tumble D2 E2 F2:tumble G1 H1 / I2"  # five steps of 2 and two of 1


def test_at_the_table_a_stall_is_tried_again(state):
    state.follow(sim.Route.parse("B2 C2 D2 E2 F2"))
    assert "balance" in state.table.fight.asked and "DC 15" in state.table.fight.asked and state.plan is None
    assert str(state.table.waiting_steps[0].square) == "D2"
    with pytest.raises(BadInput, match="from 1 to 20"):
        state.type_roll("21")
    state.type_roll("8")
    assert state.table.log[-1].text == "Lidda: stalled at C2"
    state.go_on()  # the orc's move
    assert settle(state).unhurt == sim.plan(state.editor.scenario, after="B2 C2 D2", rolls=[8]).unhurt
    state.undo()
    state.undo()
    state.type_roll("1")
    while state.table.missing:
        state.type_roll(str(state.table.missing.low))
    assert state.table.fight.is_lost and "fell" in state.table.log[-1].text


@pytest.mark.parametrize("name", ["ice_bridge", "pike_line", "flagstone_charge", "knocked_down", "flanking", "netted"])
def test_the_best_of_dice_at_the_table_reach_the_goal(name):
    state = WindowState(Editor(name))
    state.show_tab("Table")
    while not (plan := settle(state)) or plan.steps or len(plan.route.turns) > 1:
        state.go_on()
        while missing := state.table.missing:
            state.type_roll(str(missing.low if "attack" in missing.purpose else missing.high))
    assert state.scene.goal[plan.start]
    assert not any(line.bad for line in state.table.log)


def test_at_the_table_the_foes_and_their_threat_move(state):
    state.follow(sim.Route.parse("B2 C2 D2 E2 F2"))
    state.type_roll("8")  # a stall at C2, and the orc comes as near as it can: to the end of the beam
    state.go_on()
    settle(state)
    assert [(token.creature.name, token.x, token.y) for token in state.scene.others] == [("Orc", 5, 1)]
    assert Square.parse("E2") in state.scene.threats["Orc"] and Square.parse("H2") not in state.scene.threats["Orc"]


def test_playback_goes_on_after_a_stall(state):
    settle(state)
    ends = []
    for state.seed in range(40):
        ends.append([event.outcome for event in state.attempt(reroll=True).events if isinstance(event, Ended)])
    assert ["stalled", "arrived"] in ends


def test_an_attempt_plays_pauses_steps_and_ends(state):
    plan = settle(state)
    state.seed = 4
    playback = state.play()
    assert state.attempt().events == trial(plan)(4)[0]
    seen = []
    for _ in playback.animation.clips:
        state.step()
        state.advance(60)
        seen.append(playback.moment)
    assert seen == [(clip, 1) for clip in playback.animation.clips]
    state.step_back()
    assert playback.moment == seen[-2] and not playback.playing
    state.play_or_pause()
    state.advance(60)
    assert state.playback is None and "seed 4" in state.notice.text


def test_a_route_of_ones_own_is_not_priced_in_mid_turn():
    state = WindowState(Editor("flanking"))
    state.follow(settle(state).route)
    for _ in ("the tumble fails", "the ogre misses"):
        state.type_roll("1")
    state.add_waypoint(Square.parse("G2"))
    assert state.answers.after.turns and settle(state) is None
    assert "starts with a turn" in state.shown.error


def test_a_move_that_drew_an_attack_is_not_planned_on_as_a_withdrawal(state):
    state.edit(state.scenario.with_mover(None, at="H2", goal="F1"))
    state.follow(sim.Route.parse("I1 I2 I3"), Goal(squares=["I3"], act=True))
    for shown in ("15", "3"):
        state.type_roll(shown)
    job = state.answers.menu()
    assert [str(step.square) for step in settle(state).route.steps] == ["I2", "I3"]
    assert any(option.aim.away for option in job.result.options)
    state.follow(sim.Route())
    assert (str(state.mover.at), state.table.party[0].hp) == ("I1", 30 - 5)


def test_the_party_plays_together_until_it_is_switched_off(app):
    state = app.state
    assert "Party" not in app.layout.controls.widgets
    second = state.mover.with_keys(name="Tordek", at="A1")
    state.edit(replace(state.scenario, movers=(state.mover, second)))
    run_until(app, lambda: "Party" in app.layout.controls.widgets)
    state.seed = 7
    press(app, "Party")
    run_until(app, lambda: state.playback)
    assert state.playback.seed == 7 and state.playback.animation.mover.name == "Lidda"
    state.playback.seconds = next(
        clip.start
        for clip in state.playback.whole.clips
        if clip.part and state.playback.whole.parts[clip.part].mover.name == "Tordek"
    )
    app.tick()
    assert state.playback.animation.mover.name == "Tordek"
    state.advance(1e6)
    assert state.notice.text.startswith("That crossing (seed 7): ")
    state.play(reroll=True)
    run_until(app, lambda: state.playback)
    assert state.playback.party
    press(app, "Party")
    settle(state)
    assert not state.play().party


def test_the_partys_crossing_is_exported_as_it_was_played(app, tmp_path):
    state = app.state
    state.edit(replace(state.scenario, movers=(state.mover, state.mover.with_keys(name="Tordek", at="A1"))))
    state.seed = 7
    state.play_party()
    app.files.export_gif()  # at once, while the crossing may still be being rolled
    key(app, pygame.K_RETURN)
    state.finish_exports()
    run_until(app, lambda: state.playback)
    # A mark that says who wrote the file goes before its last byte.
    assert (tmp_path / "crossing.gif").read_bytes().startswith(picture.party_gif(state.playback.party, 7)[:-1])
