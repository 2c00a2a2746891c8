"""Asking what to do by clicking a creature, dragging the goal, and drawing a route of one's own."""

import threading

import pygame
import pytest

import sim
from sim.board.square import Square
from sim.briefing.menu import entries
from sim.window.state import creature_edits
from sim.window.state.creature_edits import CreatureRef
from tests.support.window import click, drag, key, pick, pixel, press, run_until, settle, type_in

SKIRMISH = """\
foes = "hold"
[map]
grid = '''
..........
..........
..........
..........
..........
'''
[[mover]]
name = "Lidda"
at = "A3"
goal = "J3"
acrobatics = 6
ac = 15
hp = 30
dodge_against = "Orc"
[[mover]]
name = "Tordek"
at = "A5"
goal = "reach Lidda"
acrobatics = 0
ac = 18
hp = 40
[[foe]]
name = "Orc"
at = "E1"
like = "orc"
[[ally]]
name = "Jozan"
at = "C5"
"""


@pytest.fixture
def crossing(tmp_path):
    path = tmp_path / "skirmish.toml"
    path.write_text(SKIRMISH)
    return path


def ask_about(app, square):
    """The options, from the top of the menu down."""
    click(app, pixel(app, square))
    run_until(app, lambda: "Option 0" in app.layout.tab.widgets)
    options = [entry.option for entry in entries(app.state.answers.menu().result)]
    return {name: options[int(name.split()[1])] for name in app.layout.tab.widgets if name.startswith("Option")}


def turn_ends(app):
    return [str(turn.steps[-1].square) for turn in settle(app.state).route.turns]


@pytest.mark.parametrize(("square", "aim"), [("E1", "attack Orc"), ("C5", "reach Jozan"), ("A5", "reach Tordek")])
def test_a_click_lists_that_creature_first_and_another_shows_the_route(app, square, aim):
    name, option = next(iter(ask_about(app, square).items()))
    assert str(option.aim) == aim
    press(app, name)
    assert settle(app.state).route == option.route
    assert app.state.mover.name == "Lidda" and not app.state.editor.unsaved
    key(app, pygame.K_ESCAPE)
    assert turn_ends(app) == ["J3"] and "Best" in app.layout.tab.widgets


def test_the_window_draws_while_the_menu_is_worked_out(app, monkeypatch):
    release, turn = threading.Event(), sim.turn
    monkeypatch.setattr(sim, "turn", lambda *args, **keys: release.wait(30) and turn(*args, **keys))
    click(app, pixel(app, "E1"))
    assert "Edit" in app.layout.tab.widgets and "Option 0" not in app.layout.tab.widgets
    release.set()
    run_until(app, lambda: "Option 0" in app.layout.tab.widgets)


def test_an_option_is_followed_at_the_table(app):
    name, option = next(iter(ask_about(app, "E1").items()))
    press(app, name)
    press(app, "Follow")
    assert app.state.tab == "Table" and app.state.menu_about is None
    assert app.state.scenario.mover(option.plan.mover).at == option.route.steps[-1].square


@pytest.mark.parametrize(("onto", "goal"), [("E1", "attack Orc"), ("C5", "reach Jozan"), ("A5", "reach Tordek")])
def test_the_goal_is_dragged_onto_a_creature_and_off_again(app, onto, goal):
    drag(app, pixel(app, "J3"), pixel(app, "H3"), pixel(app, onto))
    assert str(app.state.mover.goal) == goal
    drag(app, pixel(app, turn_ends(app)[-1]), pixel(app, "H4"))
    assert str(app.state.mover.goal) == "H4"
    for _ in range(2):
        key(app, pygame.K_z, pygame.KMOD_CTRL)
    assert str(app.state.mover.goal) == "J3"


@pytest.mark.parametrize("goal", ["away", "reach Jozan", "reach Jozan and act"])
def test_the_form_takes_every_goal(app, goal):
    click(app, pixel(app, "A3"))
    press(app, "Edit")
    type_in(app, "Mover.goal", goal)
    assert str(app.state.mover.goal) == goal and settle(app.state).reachable


def test_goals_follow_a_new_name_and_outlast_a_removal(state):
    state.set_goal("reach jozan and act")
    for role, name in (("ally", "Cleric"), ("mover", "Rogue"), ("foe", "Chief")):
        state.edit(creature_edits.with_keys(state.scenario, CreatureRef(role, 0), name=name))
    assert [str(each.goal) for each in state.scenario.movers] == ["reach Cleric and act", "reach Rogue"]
    assert state.mover.dodge_against == "Chief"
    for role in ("ally", "foe"):
        state.edit(creature_edits.removed(state.scenario, CreatureRef(role, 0)))
    assert (str(state.mover.goal), state.mover.dodge_against) == ("C5 and act", None)
    state.edit(creature_edits.removed(state.scenario, CreatureRef("mover", 0)))
    assert str(state.mover.goal) == "A3"


def test_turns_end_where_the_user_says_and_each_change_is_undone(app):
    assert turn_ends(app) == ["J3"]  # 45 ft is one double move
    pick(app, "G4", "End a turn on G4")
    assert turn_ends(app) == ["G4", "J3"]
    first = str(app.state.plan.steps[1].square)
    pick(app, first, f"End a turn on {first}")
    assert turn_ends(app) == [first, "G4", "J3"]
    click(app, pixel(app, "I1"))
    assert Square.parse("I1") in [step.square for step in settle(app.state).route.turns[-1].steps]
    key(app, pygame.K_BACKSPACE)
    assert app.state.own_route.waypoints == (Square.parse(first), Square.parse("G4"))
    press(app, "Unmark")
    assert turn_ends(app) == ["G4", "J3"]
    key(app, pygame.K_BACKSPACE)
    assert app.state.choice is None


def test_a_turn_can_end_on_the_goal(app):
    pick(app, "J3", "End a turn on J3")
    assert turn_ends(app) == ["J3"]


def test_a_turn_that_ends_beside_the_foe_keeps_the_attack(app):
    pick(app, "E1", "Goal: attack Orc")
    pick(app, "D1", "End a turn on D1")
    assert turn_ends(app) == ["D1"]


def test_a_turn_cannot_end_on_an_ally(app):
    pick(app, "C5", "End a turn on C5")
    settle(app.state)
    assert app.state.shown.error.startswith("No turn can end on C5")


def test_ones_own_route_is_followed_at_the_table(app):
    pick(app, "G5", "End a turn on G5")
    run_until(app, lambda: app.state.plan and {"Yours", "Best"} <= set(app.layout.tab.widgets))
    key(app, pygame.K_RETURN)
    assert app.state.scenario.movers[0].at == Square.parse("G5")
