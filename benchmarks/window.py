"""The window on `skirmish`: a frame while hovering, new odds after an edit, and the cost of doing nothing."""

import os
import threading
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import Row, Timing, beside_peer
from sim.board.square import Square
from sim.window.app import App, open_display
from sim.window.state import creature_edits
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.editor import Editor
from sim.window.state.window_state import Overlay

# isort: split
import pygame  # after sim.window, which silences its greeting

SKIRMISH = Path(__file__).parents[1] / "tests/cases/speed/skirmish.toml"
IDLE_SECONDS = 3
PATIENCE = 120  # seconds: the first search may have to compile


def _run_until(app: App, done: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError("the window gave no answer")
        app.tick()
        time.sleep(0.001)


def _settle(app: App) -> None:
    _run_until(app, lambda: not app.tick() and app.state.settled and not app.state.answers.busy)


def _hovering(app: App, foes: str) -> Row:
    """Each frame is on a new square."""
    random, board, seconds = Random(0), app.state.scenario.board, []

    def frame() -> None:
        square = Square(random.randrange(board.height), random.randrange(board.width))
        pixel = tuple(map(int, app.map.camera.view.centre(square)))
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=pixel, rel=(1, 1), buttons=(0, 0, 0)))
        start = time.perf_counter()
        app.tick()
        seconds.append(time.perf_counter() - start)

    timing, slow = beside_peer(frame, repeats=200), float(np.percentile(seconds, 95))
    what = f"window: a frame while hovering on skirmish, {foes}"
    return Row(what, f"{timing}; 95% in {slow * 1000:.3g} ms", "16 ms", slow <= 0.016)


def _editing(app: App, overlay: Overlay) -> Timing:
    """From moving a foe to a frame that shows the new route, and the new heat map if that is the overlay."""
    state, places = app.state, cycle(("O13", "N13", "O14"))
    state.set_overlay(overlay)

    def edit() -> None:
        state.edit(creature_edits.with_keys(state.scenario, CreatureRef("foe", 8), at=next(places)))
        _run_until(app, lambda: state.scene.plan and (overlay == "Threat" or state.scene.heat))
        app.tick()

    return beside_peer(edit, repeats=15)


def _idle_share(app: App) -> float:
    _settle(app)
    threading.Timer(IDLE_SECONDS, app.stop).start()
    start = time.process_time()
    app.run()
    return (time.process_time() - start) / IDLE_SECONDS


def run() -> list[Row]:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    drafts = TemporaryDirectory()
    app = App(Editor(SKIRMISH), open_display((1360, 860)), Path(drafts.name))
    _settle(app)
    held = _hovering(app, "foes holding")
    odds, heat, idle = _editing(app, "Threat"), _editing(app, "Odds"), _idle_share(app)
    app = App(Editor(SKIRMISH), open_display((1360, 860)), Path(drafts.name, "chased"))
    app.state.edit(app.state.scenario.with_foes("chase"))
    _settle(app)
    chased = _hovering(app, "foes chasing")
    pygame.display.quit()
    drafts.cleanup()
    return [
        held,
        chased,
        Row("window: new odds after an edit on skirmish", str(odds), "100 ms", odds.seconds <= 0.1),
        Row("window: new heat map after an edit on skirmish", str(heat), "100 ms", heat.seconds <= 0.1),
        Row("window: CPU while idle", f"{idle:.1%} of a core", "2%", idle <= 0.02),
    ]
