"""The real window on a virtual X display, worked with a real mouse and keyboard."""

import shutil
import subprocess
import sys
import time

import pygame
import pytest

import sim
from sim.board.square import Square
from sim.window.app import SMALLEST, App, drafts_folder, open_display
from sim.window.state.editor import Editor
from tests.support.window import panel_with

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
PATIENCE = 120  # seconds: the first search may have to compile


@pytest.fixture
def display(monkeypatch, tmp_path):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*SMALLEST), "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
        monkeypatch.chdir(tmp_path)
        yield
        pygame.display.quit()
        server.terminate()


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True, timeout=PATIENCE, stdout=subprocess.DEVNULL)


class User:
    """Asks the window only where things are and what it shows. All input goes through the X server."""

    def __init__(self):
        self.app = App(Editor("ice_bridge"), open_display(SMALLEST), drafts_folder())
        self.state = self.app.state
        self.app.tick()
        self.do("windowfocus", "--sync", pygame.display.get_wm_info()["window"])

    def do(self, *words):
        xdotool(*words)
        for _ in range(4):
            time.sleep(0.01)
            self.app.tick()

    def sees(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline and not self.state.notice.bad, self.state.notice.text
            time.sleep(0.01)
            self.app.tick()
        self.app.tick()

    def points_at(self, target):
        view = self.app.map.camera.view
        pixel = view.centre(Square.parse(target)) if isinstance(target, str) else view.point(*target)
        self.do("mousemove", *map(int, pixel))

    def presses(self, name):
        panel = panel_with(self.app, name)
        for _ in range(20):
            if panel.place_of(name).centery < panel.box.rect.bottom:
                break
            self.do("mousemove", *map(int, panel.box.rect.center), "click", 5)  # the wheel
            self.sees(lambda: not panel.box.vert_scroll_bar.has_moved_recently)
        self.do("mousemove", *panel.place_of(name).center)
        self.do("click", 1)

    def clicks(self, square):
        self.points_at(square)
        self.do("click", 1)

    def drags(self, start, end):
        self.points_at(start)
        self.do("mousedown", 1)
        self.points_at(end)
        self.do("mouseup", 1)

    def types(self, text):
        self.do("key", "ctrl+a")
        self.do("type", text)
        self.do("key", "Return")


def build_an_encounter(user):
    user.presses("New")
    for ground, tool, start, end in (("chasm", "Box", "G1", "I10"), ("beam 6 in, 20 ft drop", "Brush", "G5", "I5")):
        user.presses(ground)
        user.presses(tool)
        user.drags(start, end)
    for tool, start, end in (("Wall", (3, 0), (3, 10)), ("Door", (3, 4), (3, 5))):
        user.presses(tool)
        user.drags(start, end)
    user.presses("Creatures")
    for ready, square in (("foe Ogre", "L2"), ("mover Rogue 5", "B5")):
        user.presses(ready)
        user.clicks(square)
    user.clicks("O5")
    user.drags("L2", "K6")
    user.clicks("B5")
    user.presses("Mover.acrobatics")
    user.types("9")


def test_a_new_user_builds_saves_reopens_and_plays_an_encounter(display, tmp_path):
    user = User()
    state, path = user.state, tmp_path / "my first.toml"
    build_an_encounter(user)
    user.sees(lambda: state.plan and state.mover.acrobatics == 9)
    odds = state.plan.unhurt
    assert 0 < odds < 1 and {"balance", "tumble"} == {check.kind for check in state.plan.checks}

    user.do("key", "ctrl+s")
    user.types(path)
    user.sees(path.exists)
    saved = sim.load(path)
    assert (str(saved.foes[0].at), str(saved.movers[0].goal), len(saved.board.doors)) == ("K6", "O5", 1)
    assert sim.plan(saved).unhurt == odds

    user.presses("New")
    user.sees(lambda: not state.mover)
    user.presses("Open")
    user.types(path)
    user.sees(lambda: state.plan)
    assert state.plan.unhurt == odds

    user.presses("Play")
    user.sees(lambda: state.playback and state.playback.moment.clip.before.steps)
    user.presses("Table")
    rolled_in = None  # the round of the first die
    while not (rolled_in and state.table.fight.round > rolled_in):
        user.sees(lambda: state.plan or state.table)
        if state.table and state.table.missing:
            rolled_in = rolled_in or state.table.fight.round
            user.types("1" if state.table.fight.is_foes_turn else "20")
        else:
            user.presses("Go on")
    user.sees(lambda: state.plan)
    assert state.plan.unhurt > odds


def test_show_runs_until_it_is_quit(display):
    script = "from sim.window.app import show; show(None, seed=1)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as window:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--class", ".", "windowfocus", "--sync")
            xdotool("key", "ctrl+q")
            assert window.communicate(timeout=PATIENCE)[0] == b"" and window.returncode == 0
        finally:
            window.kill()


def test_work_is_offered_after_a_kill(display, crossing, tmp_path):
    script = "import sim, sim.window.app as app; app.show('crossing', edited=sim.load('crossing').with_mover(ac=31))"
    with subprocess.Popen([sys.executable, "-c", script]) as window:
        deadline = time.monotonic() + PATIENCE
        while not list(tmp_path.glob("data/**/draft.toml")) and time.monotonic() < deadline:
            time.sleep(0.05)
        window.kill()
    user = User()
    user.app.files.offer_draft()
    user.presses("Restore")
    user.sees(lambda: user.state.mover.ac == 31)
    assert user.state.editor.path == crossing and "ac = 15" in crossing.read_text()
