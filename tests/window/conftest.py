import pygame
import pytest

from sim.window.app import SMALLEST, App, open_display
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from tests.support.window import settle

CROSSING = """\
# A beam, and an orc beyond it.
title = "Crossing"

[map]
grid = '''
...__....
...==....
...__....
'''

[[mover]]
name = "Lidda"
at = "A2"
goal = "I2"
acrobatics = 6  # at second level
ac = 15
hp = 30

[[foe]]
name = "Orc"
at = "G2"
bab = 1
attack = 4
damage = "1d8+2"
"""


@pytest.fixture
def crossing(tmp_path):
    path = tmp_path / "crossing.toml"
    path.write_text(CROSSING)
    return path


@pytest.fixture
def state(crossing):
    return WindowState(Editor(crossing))


@pytest.fixture
def drafts(tmp_path_factory):
    return tmp_path_factory.mktemp("drafts")


@pytest.fixture
def app(crossing, drafts, monkeypatch, capfd):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    app = App(Editor(crossing), open_display(SMALLEST), drafts)
    settle(app.state)
    app.tick()
    yield app
    app.drafts.discard()
    pygame.display.quit()
    assert capfd.readouterr() == ("", "")
