"""The window: it takes events, keeps the state up to date, and draws only when something has changed."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pygame
import pygame_gui
from pygame import Surface

from sim.compiled import on_first_compile
from sim.draw.tokens import token
from sim.errors import BadInput
from sim.files.bundled import DEFAULT_SCENARIO
from sim.model.events import Event
from sim.model.scenario import Scenario
from sim.window import keys
from sim.window.chrome import Chrome
from sim.window.dialogs import Dialogs
from sim.window.filing import Filing
from sim.window.map_view import MapView
from sim.window.mouse import Mouse
from sim.window.state.bench import Bench
from sim.window.state.editor import Editor
from sim.window.state.worker import explained
from sim.window.theme import Manager

SMALLEST = 1024, 700
_USUAL = 1360, 860
_FRAME, _DOZE = 1 / 60, 1 / 20  # seconds between looks at the events: while in use, and while idle
_LINGER = 0.4  # seconds of frames after an event, for widgets to finish changing
_SETTLE = 0.2  # seconds without an edit before the lesser searches start
_PATIENCE = 0.03  # seconds that a frame waits for new odds, so that a quick answer does not flicker in
_DISK_CHECK = 0.5
_POINTING = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_ACTING = (
    pygame.MOUSEBUTTONDOWN,
    pygame.MOUSEBUTTONUP,
    pygame.KEYDOWN,
    pygame.DROPFILE,
    pygame.QUIT,
    pygame_gui.UI_BUTTON_PRESSED,
    pygame_gui.UI_SELECTION_LIST_NEW_SELECTION,
    pygame_gui.UI_FILE_DIALOG_PATH_PICKED,
    pygame_gui.UI_TEXT_ENTRY_FINISHED,
)


def show(
    path_or_name: str | None,
    mover: str | None = None,
    seed: int | None = None,
    prefer: str = "safest",
    events: Sequence[Event] | None = None,
    edited: Scenario | None = None,
) -> None:
    """Open the window and play one attempt, or `events`. Returns when the window is closed.

    `edited` is shown in place of what the file holds, as an unsaved change that can be undone.
    """
    editor = Editor(path_or_name or DEFAULT_SCENARIO)
    if edited:
        # A batch's row has one mover and may have no expectations, and saving must not lose the others.
        (varied,), opened = edited.movers, editor.scenario
        mover = varied.name
        movers = tuple(varied if each.name == mover else each for each in opened.movers)
        editor.apply(replace(edited, movers=movers, expectations=opened.expectations))
    chosen = editor.scenario.movers.index(editor.scenario.mover(mover)) if mover else 0
    app = App(editor, open_display())
    app.bench.mover_number, app.bench.projector.seed, app.bench.prefer = chosen, seed, prefer
    if events is not None:
        app.bench.projector.replay(events)
    app.plays_when_ready = True
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.001)  # a frame gives up the interpreter often, and must not queue behind a search each time
    try:
        app.run()
    finally:
        sys.setswitchinterval(interval)
        pygame.display.quit()


def open_display(size: tuple[int, int] | None = None) -> Surface:
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver that shows nothing, and the window would seem to hang.
        if pygame.display.get_driver() in ("offscreen", "dummy", "evdev") and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("none was found")
        pygame.font.init()
        pygame.display.set_icon(token("mover", "T", 64))
        desktop = pygame.display.get_desktop_sizes()[0]
        width, height = (
            max(least, min(usual, room - 80)) for least, usual, room in zip(SMALLEST, _USUAL, desktop, strict=True)
        )
        return pygame.display.set_mode(size or (width, height), pygame.RESIZABLE)
    except pygame.error as error:
        pygame.display.quit()
        advice = "use `tumblegrid render SCENARIO -o FILE.png` (or .gif), which needs none"
        raise BadInput(f"there is no display to open a window on ({error}); {advice}") from None


class App:
    def __init__(self, editor: Editor, screen: Surface) -> None:
        self.screen = screen
        self.manager = Manager(screen.size)
        self._answered = threading.Event()
        self.bench = Bench(editor, self._answered.set)
        self.dialogs = Dialogs(self.manager)
        self.filing = Filing(self)
        self.map = MapView(self.bench)
        self.mouse = Mouse(self)
        self.chrome = Chrome(self, screen.size)
        self.running, self.plays_when_ready, self.compiling, self.settled = True, False, False, False
        self._outdated = True
        self._seen: object = None
        self._last_tick = self._last_event = self._last_edit = self._last_disk_check = time.monotonic()
        on_first_compile(self._note_compiling)
        pygame.key.set_repeat(350, 40)

    def _note_compiling(self) -> None:
        self.compiling = True
        self._answered.set()

    def stop(self) -> None:
        self.running = False

    def run(self) -> None:
        while self.running:
            began = time.monotonic()
            drew = self.tick()
            self._answered.wait(max(0, (_FRAME if drew else _DOZE) - (time.monotonic() - began)))
        self.bench.finish_errands()

    def tick(self) -> bool:
        """One pass of the loop. True if it drew a frame."""
        now = time.monotonic()
        elapsed, self._last_tick = min(0.1, now - self._last_tick), now
        for event in pygame.event.get():
            self._last_event = now
            with self._reporting():
                self._handle(event)
        with self._reporting():
            self._keep_up(now, elapsed)
        playing = self.bench.projector.playback and self.bench.projector.playback.playing
        if not (self._outdated or playing or now - self._last_event < _LINGER):
            return False
        self._draw(elapsed)
        return True

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.bench.tell(explained(error), bad=True)

    def _handle(self, event: pygame.Event) -> None:
        self._outdated |= event.type in _ACTING
        if event.type in (*_POINTING, pygame.WINDOWLEAVE):
            self.mouse.at = getattr(event, "pos", None)
        if event.type == pygame.QUIT:
            self.filing.quit()
        elif event.type == pygame.DROPFILE:
            self.filing.open(Path(event.file))
        elif self.dialogs.open:
            self.manager.process_events(event)
            self.dialogs.handle(event)
        else:
            self._handle_in_workbench(event)

    def _handle_in_workbench(self, event: pygame.Event) -> None:
        tab, typing = self.chrome.tab, self.chrome.tab.typing
        self.manager.process_events(event)
        if event.type == pygame.KEYDOWN:
            self.plays_when_ready = False
            if action := keys.action_of(self, event, typing):
                tab.commit()
                action()
            elif typing:
                tab.leave_on(event)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.plays_when_ready = False
            self.bench.tell("")
            tab.commit()
        self.mouse.handle(event)
        for sheet in self.chrome.sheets:
            sheet.handle(event)

    def _keep_up(self, now: float, elapsed: float) -> None:
        bench = self.bench
        self._follow_size()
        if self._answered.is_set():
            self._answered.clear()
            bench.collect_errands()
            self._outdated = True
        if bench.answers is not self._seen:
            self._seen, self._last_edit, self._outdated, self.settled = bench.answers, now, True, False
            bench.wait_for_odds(_PATIENCE)
        if not self.settled and now - self._last_edit > _SETTLE and bench.odds_are_in:
            self.settled = self._outdated = True
            self.compiling = False
        if self.plays_when_ready and self.settled:
            self.plays_when_ready = False
            if bench.projector.can_play:
                bench.projector.play()
        if bench.projector.playback and bench.projector.playback.playing:
            bench.projector.advance(elapsed)
            self._outdated |= not (bench.projector.playback and bench.projector.playback.playing)
        if now - self._last_disk_check > _DISK_CHECK:
            self._last_disk_check = now
            self._outdated |= bench.reload_if_changed()

    def _follow_size(self) -> None:
        size = max(self.screen.width, SMALLEST[0]), max(self.screen.height, SMALLEST[1])
        if size != self.manager.window_resolution:
            self.dialogs.close()
            self.manager.set_window_resolution(size)
            self.manager.clear_and_reset()  # type: ignore[no-untyped-call]
            self.chrome, self._outdated = Chrome(self, size), True

    def _draw(self, elapsed: float) -> None:
        bench, screen = self.bench, self.screen
        self.map.place(self.chrome.map)
        if self._outdated:
            self._outdated = False
            with self._reporting():
                self.chrome.lay_out()
            pygame.display.set_caption(f"{self.filing.name}{'*' * bench.editor.unsaved} - tumblegrid")
        self.manager.update(elapsed)
        with self._reporting():
            self.map.draw(screen, None if self.dialogs.open else self.mouse.at, self.mouse.gesture)
        self.chrome.draw(screen)
        self.manager.draw_ui(screen)
        pygame.display.flip()
