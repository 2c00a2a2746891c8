import os
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pygame
import pytest
from PIL import Image

import sim
from sim import rules
from sim.board.square import Square
from sim.briefing.lines import Line
from sim.draw.palette import PANEL
from sim.draw.trail import badges_of
from sim.model.route import Route
from sim.play.crossing import Crossing
from sim.window import hover
from sim.window.state.editor import Editor
from sim.window.state.own_route import OwnRoute
from tests.support.window import edit, key, panel_with, pixel, press, send, settle, type_in


def test_a_hovered_route_that_is_not_proven_is_marked_and_then_improved(app, monkeypatch):
    state, square, release = app.state, Square.parse("D2"), threading.Event()
    field = state.field
    poor = replace(field, unhurt=field.unhurt / 2, upper_bound=field.unhurt.clip(min=0.8))
    monkeypatch.setattr(state.answers.quick_field(), "result", poor)
    state.settled = False
    state.answers.ask("in the way", "proof", release.wait)
    first = hover.over_square(state, square)
    assert first.title == "D2: 30%* unhurt" and "no route beats 80%" in first.text and first.steps[-1].square == square
    release.set()
    settle(state)
    assert hover.over_square(state, square).title == "D2: 60% unhurt"  # DC 15 at +6


def test_no_frame_plays_a_plan_out(app, monkeypatch):
    threads, explore = set(), Crossing._explore
    monkeypatch.setattr(Crossing, "_explore", lambda *given: threads.add(threading.current_thread()) or explore(*given))
    app.state.set_goal("I1")
    for choice in ("safest", Route.parse("B2 C2 D2 E2 F2 G1 H1 I1"), OwnRoute((Square.parse("B1"),))):
        app.state.choose(choice)
        settle(app.state)
        app.layout.lay_out()
        app.state.play()
    assert threads and threading.main_thread() not in threads


def test_a_foes_form_has_its_orders_and_the_map_shows_a_guards_bounds(app):
    edit(app, "G2")
    assert {f"Foe.{key}" for key in ("alert", "holds", "guards", "opens_doors")} <= app.layout.tab.widgets.keys()
    corners = {name: app.map.camera.view.rect(Square.parse(name)).move(9, 9).topleft for name in ("C1", "B1")}
    before = {name: app.screen.get_at(at) for name, at in corners.items()}
    app.layout.tab.widgets["Foe.guards"].action("20")
    settle(app.state)
    key(app, pygame.K_1)
    assert [name for name, at in corners.items() if app.screen.get_at(at) != before[name]] == ["C1"]
    press(app, "Rules")
    assert "Settings.foes" in app.layout.tab.widgets


def test_a_tab_opens_at_its_top_though_the_last_was_scrolled(app):
    tab = app.layout.tab
    tab.box.scrollable_container.set_relative_position((0, -200))
    press(app, "Table")
    assert tab.area.contains(tab.place_of("Go on"))


def test_hovering_gives_the_odds_and_a_foes_dcs(app):
    tooltip = hover.over_square(app.state, Square.parse("D2"))
    assert tooltip.title == "D2: 60% unhurt" and str(tooltip.steps[-1].square) == "D2"
    assert "DC 11 (10 + 1 BAB)" in hover.over_square(app.state, Square.parse("G2")).text


def test_a_badge_tells_of_the_present_plan_though_another_route_was_drawn(app):
    send(app, pygame.MOUSEMOTION, pos=pixel(app, "B1"), rel=(0, 0), buttons=(0, 0, 0))
    app.state.edit(app.state.scenario.with_mover(None, acrobatics=10))
    badge = badges_of(app.map.camera.view, settle(app.state), app.state.scene.spaces)[0]
    assert "roll 5+, 80%" in app.map.hover_at(badge.rect.center).text


def test_a_number_and_a_name_in_any_script_are_typed_in(app):
    edit(app, "A2")
    type_in(app, "Mover.name", "リッダ <b>%{x}")
    type_in(app, "Mover.acrobatics", "+14")
    assert (app.state.mover.name, settle(app.state).unhurt) == ("リッダ <b>%{x}", 1)
    type_in(app, "Mover.acrobatics", "lots")
    assert app.state.mover.acrobatics == 14 and app.state.notice.bad


def test_closing_with_unsaved_changes_asks(app, crossing):
    app.state.set_goal("I1")
    send(app, pygame.QUIT)
    press(app, "Cancel")
    assert app.running and not app.dialogs.open
    send(app, pygame.QUIT)
    press(app, "Save")
    assert not app.running and 'goal = "I1"' in crossing.read_text()


def test_a_dropped_file_opens_and_a_bad_one_is_reported(app, tmp_path):
    (tmp_path / "bad.toml").write_text("map = ")
    send(app, pygame.DROPFILE, file=str(tmp_path / "bad.toml"))
    assert "bad.toml" in app.state.notice.text and app.state.scenario.title == "Crossing"
    (tmp_path / "room.txt").write_text("#####\n#...#\n#####\n")
    send(app, pygame.DROPFILE, file=str(tmp_path / "room.txt"))
    assert app.state.scenario.board.shape == (3, 5)


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_export(app, tmp_path, kind):
    getattr(app.files, f"export_{kind}")()
    key(app, pygame.K_RETURN)
    app.state.finish_exports()
    with Image.open(tmp_path / f"crossing.{kind}") as image:
        assert image.format == kind.upper()


def test_the_file_dialog_leaves_out_hidden_files(app, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".secret.toml").touch()
    app.files.browse()
    (chooser,) = app.manager.get_window_stack().get_full_stack()
    assert [item["text"] for item in chooser.file_selection_list.item_list] == ["crossing.toml"]


def test_every_example_opens(app):
    examples = app.files.examples()
    for open_example in examples.values():
        open_example()
        assert app.state.mover
    assert "Ice bridge" in examples


def test_zooming_keeps_the_square_under_the_mouse(app):
    at, cell = pixel(app, "G2"), app.map.camera.view.cell
    send(app, pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(0, 0, 0))
    send(app, pygame.MOUSEWHEEL, x=0, y=2)
    assert app.map.camera.view.cell > cell and str(app.map.square_at(at)) == "G2"


def test_an_idle_window_draws_nothing(app):
    deadline = time.monotonic() + 30
    while (app.tick() or app.state.answers.busy or not app.state.settled) and time.monotonic() < deadline:
        time.sleep(0.02)
    app.tick()
    assert not any(app.tick() for _ in range(10))


def test_every_tab_lays_out_for_each_game_and_its_widgets_do_not_overlap(app):
    for game in rules.FOLDERS:
        app.state.change_rules(game)
        settle(app.state)
        for tab in ("Table", "Map", "Creatures", "Rules", "Routes"):
            press(app, tab)
            assert app.state.tab == tab and not app.state.notice.bad
            for panel in app.layout.panels:
                places = [panel.place_of(name) for name in panel.widgets]
                assert all(len(place.collidelistall(places)) == 1 for place in places)
                assert all(panel.area.left <= place.left < place.right <= panel.area.right for place in places)


def test_with_no_display_it_points_to_render():
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    script = "import sim, sim.window.app as app\ntry: app.show(None)\nexcept sim.BadInput as error: print(error)"
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    bare.pop("XDG_RUNTIME_DIR", None)
    said = subprocess.run([sys.executable, "-c", script], env=bare, capture_output=True, text=True, timeout=60).stdout
    assert said.startswith("there is no display") and "tumblegrid render" in said


def test_a_heat_map_whose_search_stopped_says_so(app, monkeypatch):
    field, said = sim.field(app.state.scenario), []
    stopped = replace(field, upper_bound=field.unhurt.clip(min=0.64))
    monkeypatch.setattr(type(app.state), "field", stopped)
    monkeypatch.setattr(app.layout.legend, "text", lambda text, colour: said.append(text))
    key(app, pygame.K_2)
    assert "had to stop" in said[-1] and "no route there beats 64%" in said[-1]


def test_the_scroll_bar_keeps_its_margin_from_tab_to_tab(app):
    for tab in ("Map", "Creatures", "Map", "Rules"):
        press(app, tab)
        area = app.layout.tab.area
        assert app.screen.get_at((area.right - 2, area.top + 40)) == pygame.Color(PANEL)


@pytest.mark.parametrize("tab", ["Routes", "Table"])
def test_a_tab_gives_the_briefing_in_the_order_of_play(app, monkeypatch, tab):
    said = []
    monkeypatch.setattr("sim.briefing.plan._alternatives", lambda *_: [Line("Afterwards", "Orc can charge")])
    app.state.edit(app.state.scenario.with_mover(None, at="H2", goal="C2", speed=60))
    settle(app.state)
    app.state.choose(Route.parse("G1 F2 E2 D2 C2"))
    settle(app.state)
    monkeypatch.setattr(app.layout.tab, "text", lambda text, *_, **__: said.append(text))
    press(app, tab)
    said.clear()
    app.layout.lay_out()
    starts = ("G1: Orc", "E2 · roll", "Orc can charge")
    assert [start for text in said for start in starts if text.startswith(start)] == list(starts)


@pytest.mark.parametrize(("name", "label"), [("Lidda", "Go on with Lidda"), ("Riswynn (Dwarf Rogue)", "Go on")])
def test_a_long_name_is_left_off_the_table_s_buttons(app, crossing, name, label):
    crossing.write_text(crossing.read_text().replace("Lidda", name))
    app.state.set_editor(Editor(crossing))
    settle(app.state)
    app.tick()
    press(app, "Table")
    widgets = panel_with(app, "Go on").widgets
    assert (widgets["Go on"].element.text, widgets["Stay put"].element.text) == (label, "Stay put")
