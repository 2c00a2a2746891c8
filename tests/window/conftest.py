import pytest

from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState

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
