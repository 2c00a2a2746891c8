import threading

import pytest

import sim
from sim.board.square import Square
from sim.errors import BadInput
from sim.model.events import Ended
from sim.window.state.bench import Bench
from sim.window.state.editor import Editor
from sim.window.state.own_route import OwnRoute
from tests.support.window import settle, stroke


def test_odds_from_before_an_edit_are_never_shown(bench, monkeypatch):
    old, search, release = settle(bench), sim.plan, threading.Event()
    monkeypatch.setattr(sim, "plan", lambda *given, **named: release.wait() and search(*given, **named), raising=False)
    stroke(bench, "G2", "A1")
    assert bench.plan is None and bench.scene.plan is None
    release.set()
    assert settle(bench).unhurt == search(bench.scenario).unhurt != old.unhurt


def test_waypoints_are_passed_on_the_way_to_the_goal(bench):
    best = settle(bench)
    for square in ("B1", "H3"):
        stroke(bench, square)
    own = settle(bench)
    squares = [str(step.square) for step in own.route.steps]
    assert squares.index("B1") < squares.index("H3") and squares[-1] == "I2"
    assert own.unhurt == sim.odds(bench.scenario, str(own.route)).unhurt <= best.unhurt
    for square in ("B1", "H3"):
        stroke(bench, square)
    assert settle(bench) is best


def test_a_route_of_ones_own_can_end_in_an_attack(bench):
    bench.set_goal({"attack": "Orc"})
    stroke(bench, "B1")
    assert bench.scenario.encounter().layout.goal[settle(bench).route.steps[-1].square]


def test_marked_steps_that_no_longer_fit_go_into_the_next_turn(bench):
    route = sim.Route.parse("B2 C2 D2 E2 F2 G1 H1 I2")
    bench.choose(route)
    for square in ("B2", "C2", "F2"):
        own = bench.choice if isinstance(bench.choice, OwnRoute) else OwnRoute()
        bench.choose(own.ways_to_enter(Square.parse(square), settle(bench))["Tumble"])
    assert str(settle(bench).route) == "B2:tumble C2:tumble D2 E2 F2:tumble G1 H1 / I2"  # five steps of 2 and two of 1


def test_at_the_table_a_stall_is_tried_again(bench):
    bench.show("Table")
    settle(bench)
    bench.go_on()
    assert "balance" in bench.table.asked and "DC 15" in bench.table.asked and bench.plan is None
    assert [str(step.square) for step in bench.table.waiting_steps] == ["D2"]
    with pytest.raises(BadInput, match="from 1 to 20"):
        bench.type_roll("21")
    bench.type_roll("8")
    assert str(bench.table.events[-1]) == "stalled at C2, unhurt"
    assert settle(bench).unhurt == sim.plan(bench.scenario, after=bench.table.made, rolls=[8]).unhurt
    bench.take_back()
    bench.type_roll("1")
    while bench.table.missing:
        bench.type_roll(str(bench.table.missing.low))
    assert "fell" in settle(bench).why_not


@pytest.mark.parametrize("name", ["ice_bridge", "pike_line", "flagstone_charge", "knocked_down", "flanking", "netted"])
def test_the_best_of_dice_at_the_table_reach_the_goal(name):
    bench = Bench(Editor(name))
    bench.show("Table")
    while (plan := settle(bench)).steps or len(plan.route.turns) > 1:
        bench.go_on()
        while missing := bench.table.missing:
            bench.type_roll(str(missing.low if "attack" in missing.purpose else missing.high))
    assert bench.scenario.encounter().layout.goal[plan.start]
    assert not any(isinstance(event, Ended) for event in bench.table.events)


def test_an_attempt_plays_pauses_steps_and_ends(bench):
    plan, projector = settle(bench), bench.projector
    projector.seed = 4
    playback = projector.play()
    assert projector.attempt().events == sim.roll(bench.scenario, plan.route, seed=4)
    seen = []
    for _ in playback.film.shots:
        projector.step()
        projector.advance(60)
        seen.append(playback.moment)
    assert seen == [(shot, 1) for shot in playback.film.shots]
    projector.step_back()
    assert playback.moment == seen[-2] and not playback.playing
    projector.play_or_pause()
    projector.advance(60)
    assert projector.playback is None and "seed 4" in bench.notice.text
