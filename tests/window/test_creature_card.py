import json
from dataclasses import replace

import pygame
import pytest

from sim.files import library
from sim.window.state.editor import Editor
from tests.support.scenario_files import write
from tests.support.stat_blocks import BRUTE, KEPT_BRUTE, UNSURE, named
from tests.support.window import click, half_type, key, pixel, press, send


@pytest.fixture
def paste(app, reads_as, monkeypatch, kept_folder):
    def paste(*blocks):
        reads_as(*blocks)
        key(app, pygame.K_v, pygame.KMOD_CTRL)

    monkeypatch.setattr(pygame.scrap, "get_text", lambda: "text")
    return paste


def test_a_paste_is_placed_once_what_it_lacks_is_typed(app, paste):
    paste(UNSURE)
    for wrong in ("", "much"):
        half_type(app, "attack", wrong)
        key(app, pygame.K_RETURN)
        assert app.dialogs.panel.typed == {"attack": wrong}
    half_type(app, "attack", "+8")
    key(app, pygame.K_RETURN)
    click(app, pixel(app, "H1"))
    foe = app.state.scenario.foe("Brute")
    assert (foe.attack, foe.speed, str(foe.at)) == (8, 40, "H1")


def test_one_of_several_as_a_mover_is_asked_only_what_a_mover_needs(app, paste):
    paste(BRUTE, replace(UNSURE, keys={"name": "Chief", "ac": 20}))
    press(app, "Next creature")
    press(app, "Mover")
    assert app.dialogs.panel.typed == {"acrobatics": ""}
    half_type(app, "acrobatics", "3")
    press(app, "Place")
    click(app, pixel(app, "A1"))
    assert (app.state.mover.name, app.state.mover.ac, app.state.mover.acrobatics) == ("Chief", 20, 3)


def test_another_game_is_not_placed_until_the_scenario_is_switched(app, paste):
    paste(replace(named("Brute", cmd=18), rules="pf1"))
    key(app, pygame.K_RETURN)
    assert "Place" not in app.dialogs.panel.widgets
    press(app, "Switch the scenario to pf1")
    press(app, "Place")
    click(app, pixel(app, "H1"))
    assert (app.state.scenario.ruleset.name, app.state.scenario.foe("Brute").cmd) == ("pf1", 18)


def test_keep_takes_what_was_typed_and_asks_before_it_replaces(app, paste):
    path = library.keep(BRUTE)
    paste(UNSURE)
    half_type(app, "attack", "8")
    for answer, attack in (("Leave it", 6), ("Replace", 8)):
        press(app, "Keep")
        press(app, answer)
        assert library.read_file(path) == [named("Brute", attack=attack)]


def test_a_creature_of_the_map_is_kept_and_picked(app, kept_folder):
    press(app, "Creatures")
    click(app, pixel(app, "G2"))
    press(app, "Keep")
    press(app, "‹ Roster")
    press(app, "Kept")
    (item,) = app.dialogs._parts[-1].item_list
    click(app, item["button_element"].rect.center)
    press(app, "Place")
    click(app, pixel(app, "H1"))
    assert str(app.state.scenario.foe("Orc 2").damage) == "1d8+2"


def test_a_dropped_file_is_a_creature_or_a_map_or_told_to_be_neither(app, tmp_path):
    send(app, pygame.DROPFILE, file=str(write(tmp_path, KEPT_BRUTE, "brute.toml")))
    press(app, "Close")
    send(app, pygame.DROPFILE, file=str(write(tmp_path, '{"what": 1}', "odd.json")))
    assert [line.split(":")[0] for line in app.state.notice.text.splitlines()] == [
        "odd.json",
        "As a creature",
        "As a map",
    ]
    send(app, pygame.DROPFILE, file=str(write(tmp_path, "..#\n...\n", "room.txt")))
    assert app.state.scenario.board.shape == (2, 3)


def test_a_click_gives_numbers_to_a_token_and_its_namesakes(app, paste, tmp_path):
    tokens = [{"name": name, "x": 100 * number} for number, name in enumerate(("Cultist", "Cultist", "Mimic"))]
    scene = {"width": 400, "height": 200, "grid": 100, "padding": 0, "tokens": tokens}
    app.state.set_editor(Editor(write(tmp_path, json.dumps(scene), "scene.json")))
    paste(BRUTE)
    press(app, "Place")
    click(app, pixel(app, "B1"))
    scenario = app.state.scenario
    assert [(foe.name, str(foe.at), foe.attack) for foe in scenario.foes] == [
        ("Cultist 1", "A1", 6),
        ("Cultist 2", "B1", 6),
    ]
    assert [ally.name for ally in scenario.allies] == ["Mimic (no numbers)"]
