"""The players' screen, the playback speed and a large window."""

import pygame
import pytest
from PIL import Image
from pygame import Rect, Vector2

from sim.board.square import Square
from sim.errors import BadInput
from sim.model.route import Route
from sim.window.app import App, open_display
from sim.window.players_screen import Follower, PlayersScreen
from sim.window.state.creature_edits import CreatureRef, with_keys
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from tests.support.window import key, press, send, settle

HALL = """
map = { grid = ";;;;;;;;;;" }
mover = [{ name = "Lidda", at = "A1", goal = "E1", acrobatics = 4, ac = 12, hp = 30 }]
"""
FIRE = 'terrain = { C1 = { damage = "1d6", dc = 15, hidden = true } }'


def opened(path, text):
    path.write_text(text)
    settle(state := WindowState(Editor(path)))
    return state


def seen(state):
    surface = pygame.Surface((960, 576), depth=32)
    PlayersScreen(state).draw(surface, 0)
    return pygame.image.tobytes(surface, "RGB")


@pytest.mark.parametrize("overlay", ["Threat", "Odds"])
def test_the_players_see_the_same_with_a_hidden_hazard_as_without(tmp_path, overlay):
    states = opened(tmp_path / "plain.toml", HALL), opened(tmp_path / "trapped.toml", HALL + FIRE)
    for state in states:
        state.set_overlay(overlay)
        settle(state)
    assert seen(states[0]) == seen(states[1])
    for state in states:
        state.play().seconds = 0.9  # on the way to the square before it
    assert seen(states[0]) == seen(states[1])


def test_a_sprung_hazard_stays_in_sight_through_saving_until_it_is_undone(tmp_path):
    state, fire = opened(tmp_path / "trapped.toml", HALL + FIRE), Square.parse("C1")
    screen = PlayersScreen(state)
    state.follow(Route.parse("B1 C1 D1"))
    state.stop_playing()
    assert not screen.scene.board[fire].is_hazard
    state.type_roll("20")
    state.stop_playing()
    assert screen.scene.board[fire].is_hazard
    state.editor.fights.save(tmp_path / "fight.toml")
    assert PlayersScreen(WindowState(Editor(tmp_path / "fight.toml"))).scene.board[fire].is_hazard
    state.undo()
    assert not screen.scene.board[fire].is_hazard


def test_a_card_loses_hit_points_only_once_the_damage_is_seen(tmp_path):
    state = opened(tmp_path / "trapped.toml", HALL + FIRE)
    screen = PlayersScreen(state)
    state.follow(Route.parse("B1 C1"))
    state.type_roll("1")
    state.stop_playing()
    assert screen._party()[0].hp == 30
    state.type_roll("4")
    assert screen._party()[0].hp == 30
    state.advance(0.5)
    assert screen._party()[0].hp == 26


def test_the_camera_follows_on_a_large_map_and_stops_at_its_edge():
    camera, area = Follower(), Rect(0, 0, 800, 450)
    assert camera.view(area, (60, 60), Vector2(0.5, 0.5), 0) == (0, 0, 50)
    assert camera.view(area, (60, 60), Vector2(1.5, 1.5), 1) == (0, 0, 50)
    assert area.collidepoint(camera.view(area, (60, 60), Vector2(30, 30), 5).point(30, 30))
    assert camera.view(area, (60, 60), Vector2(59.5, 59.5), 5).bounds((60, 60)).bottomright == area.bottomright
    camera.toggle_whole()
    assert area.contains(camera.view(area, (60, 60), Vector2(59.5, 59.5), 0).bounds((60, 60)))


def test_only_f11_closes_the_players_screen_and_its_clicks_edit_nothing(app):
    press(app, "Players")
    window, before = app.players.window, app.state.choice
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        send(app, kind, pos=app.layout.map.center, button=1, window=window)
    for code in (pygame.K_ESCAPE, pygame.K_RIGHTBRACKET, pygame.K_SPACE):
        send(app, pygame.KEYDOWN, key=code, mod=0, unicode="", window=window)
    assert (app.players.window, app.state.choice, app.speed.factor) == (window, before, 2)
    assert app.state.playing
    assert not app.state.notice.bad
    send(app, pygame.KEYUP, key=pygame.K_F11, mod=0, window=window)
    assert app.players.window is None


def test_the_speed_multiplies_the_time_played(app):
    for _ in range(5):
        key(app, pygame.K_RIGHTBRACKET)
    playback = app.state.play()
    app._update(0, 0.1)
    assert playback.seconds == pytest.approx(0.4)


def test_a_large_window_has_larger_buttons_that_work(app, crossing, drafts):
    usual = app.layout.toolbar.place_of("Help").height
    large = App(Editor(crossing), open_display((2560, 1440)), drafts)
    settle(large.state)
    large.tick()
    assert large.layout.toolbar.place_of("Help").height == pytest.approx(1.75 * usual, abs=1)
    press(large, "Rules")
    assert large.state.tab == "Rules"


def test_a_picture_typed_in_a_form_outlasts_a_change_of_game_and_saving(app, crossing):
    Image.new("RGB", (8, 8), "green").save(face := crossing.with_name("orc.png"))
    app.state.show_tab("Creatures")
    app.state.select(CreatureRef("foe", 0))
    key(app, pygame.K_0)
    app.layout.tab.widgets[next(name for name in app.layout.tab.widgets if name.endswith(".picture"))].action("orc.png")
    app.state.change_rules("flip")
    app.state.editor.save(crossing)
    assert Editor(crossing).scenario.foes[0].picture.contents == face.read_bytes()


def test_a_bundled_scenario_has_no_folder_for_pictures():
    editor = Editor("ice_bridge")
    with pytest.raises(BadInput, match="Save the scenario first"):
        editor.apply(with_keys(editor.scenario, CreatureRef("foe", 0), picture="ogre.png"))
