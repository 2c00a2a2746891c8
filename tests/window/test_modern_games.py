"""Pathfinder 2e and 5e in the window."""

import os

import pygame
import pytest

import sim
from sim.board.square import Square
from sim.window.state.game_switch import switched
from sim.window.state.own_route import OwnRoute
from tests.support.modern_scenes import BEAM, ICE, scene
from tests.support.window import click, pixel, press
from tests.window.test_table import Gm


@pytest.fixture
def opened(tmp_path, drafts, monkeypatch):
    if not os.environ.get("DISPLAY"):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def gm_of(text):
        (path := tmp_path / "game.toml").write_text(text)
        return Gm(path, drafts)

    yield gm_of
    pygame.display.quit()


def marked(scenario, route, square, choice):
    ways = OwnRoute().ways_to_enter(Square.parse(square), sim.odds(scenario, route))
    return str(ways[choice].price(scenario, None).route)


@pytest.mark.parametrize(
    ("square", "choice", "route"),
    [
        ("C1", "Begin a Step", "step C1 balance D1 E1 F1 G1 stride H1"),
        ("D1", "Begin a fast Balance", "C1 balance:fast D1 E1 F1 G1 stride H1"),
        ("F1", "Jump", "C1 balance D1 E1 leap F1:jump G1 / H1"),
        ("F1", "Begin a Step", "C1 balance D1 E1 step F1 / G1 H1"),
        ("H1", "Walk into H1", "C1 balance D1 E1 F1 G1 stride H1"),
    ],
)
def test_a_route_of_ones_own_gets_the_actions_that_it_needs(square, choice, route):
    assert marked(scene(BEAM), "C1 balance D1 E1 F1 G1 stride H1", square, choice) == route


@pytest.mark.parametrize("text", [BEAM, ICE])
@pytest.mark.parametrize("other", ["d20", "pf2", "5e", "d100"])
def test_another_game_and_back_keeps_the_numbers(text, other):
    scenario = scene(text)
    away, remembered = switched(scenario, other, {})
    assert switched(away, scenario.ruleset.name, remembered)[0] == scenario


def test_a_failed_balance_is_tried_again_at_the_table(opened):
    gm = opened(BEAM)
    gm.shot("pf2 plan")
    gm.does(click, pixel(gm.app, "B2"))
    gm.shot("pf2 menu")
    gm.does(press, "Edit")
    gm.shot("pf2 form")
    gm.does(press, "Table")
    gm.state.follow(sim.Route.parse("C1 balance D1 E1"))
    gm.waits()
    gm.rolls(("Reactive Strike", 2), ("balance", 5))
    gm.shot("pf2 stalled")
    gm.does(press, "Go on")
    gm.rolls(("balance", 20))
    assert gm.fight.is_foes_turn and gm.hp == {"Meri": 30}


def test_a_slip_is_got_up_from_at_the_table(opened):
    gm = opened(ICE)
    gm.does(press, "Table")
    gm.state.follow(sim.Route.parse("dodge C1 D1"))
    gm.waits()
    gm.shot("5e die")
    gm.rolls(("with disadvantage", 2), ("with advantage", 3))
    gm.shot("5e slipped")
    gm.does(press, "Stand")
    assert gm.fight.is_foes_turn and gm.state.table.party[0].conditions == ""
