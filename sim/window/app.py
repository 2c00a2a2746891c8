"""The window: it takes events, keeps the state up to date, and draws only when something has changed."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pygame
import pygame_gui
from pygame import Surface

from sim.compiled import on_first_compile
from sim.draw.tokens import token_sprite
from sim.errors import BadInput
from sim.files.bundled import DEFAULT_SCENARIO
from sim.model.scenario import Scenario
from sim.window import creature_card
from sim.window.controls import Mouse, key_action
from sim.window.dialogs import Dialogs
from sim.window.file_commands import FileCommands
from sim.window.layout import WindowLayout
from sim.window.map_view import MapView
from sim.window.players_window import PlayersWindow
from sim.window.state.drafts import Drafts
from sim.window.state.editor import Editor
from sim.window.state.playback import Speed
from sim.window.state.window_state import WindowState
from sim.window.state.worker import message_for
from sim.window.theme import Manager, scale_for
from sim.window.ui import Ui

SMALLEST = 1024, 700
_USUAL = 1360, 860
_FRAME, _IDLE_FRAME = 1 / 60, 1 / 20  # seconds between looks at the events: while in use, and while idle
_LINGER = 0.4  # seconds of frames after an event, for widgets to finish changing
_SETTLE = 0.2  # seconds without an edit before the searches for other routes start
_ODDS_WAIT = 0.03  # seconds that a frame waits for new odds, so that a quick answer does not flicker in
_DISK_CHECK = 0.5  # seconds between looks at the open file, and between drafts
_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_STATE_CHANGING_EVENTS = (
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
    prefer: str = "best",
    edited: Scenario | None = None,
) -> None:
    """Open the window and play one attempt. Returns when the window is closed.

    `edited` is shown in place of what the file holds, as an unsaved change that can be undone.
    """
    editor = Editor(path_or_name or DEFAULT_SCENARIO)
    if edited:
        editor.apply(replace(edited, expectations=editor.scenario.expectations))  # saving must not lose them
    chosen = editor.scenario.movers.index(editor.scenario.mover(mover)) if mover else 0
    app = App(editor, open_display(), drafts_folder())
    app.state.seed, app.state.prefer = seed, prefer
    if mover:
        app.state.mover_number = chosen
    app.files.offer_draft()
    app.plays_when_ready = not app.dialogs.open
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.001)  # a frame gives up the interpreter often, and must not queue behind a search each time
    try:
        app.run()
    finally:
        sys.setswitchinterval(interval)
        pygame.display.quit()


def drafts_folder() -> Path:
    """In the user's data folder, or else in their home. If neither can be written to, the first edit says so."""
    try:
        return Path(pygame.system.get_pref_path("", "tumblegrid"), "drafts")
    except pygame.error:
        return Path.home() / ".tumblegrid" / "drafts"


def open_display(size: tuple[int, int] | None = None) -> Surface:
    try:
        pygame.display.init()
        # With no display SDL falls back on a driver that shows nothing, and the window would seem to hang.
        if pygame.display.get_driver() in ("offscreen", "dummy", "evdev") and not os.environ.get("SDL_VIDEODRIVER"):
            raise pygame.error("none was found")
        pygame.font.init()
        pygame.display.set_icon(token_sprite("mover", "T", 64))
        desktop = pygame.display.get_desktop_sizes()[0]
        width, height = (
            max(least, min(round(usual * scale_for(desktop)), room - 80))
            for least, usual, room in zip(SMALLEST, _USUAL, desktop, strict=True)
        )
        return pygame.display.set_mode(size or (width, height), pygame.RESIZABLE)
    except pygame.error as error:
        pygame.display.quit()
        advice = "use `tumblegrid render SCENARIO -o FILE.png` (or .gif), which needs none"
        raise BadInput(f"there is no display to open a window on ({error}); {advice}") from None


class App:
    def __init__(self, editor: Editor, screen: Surface, drafts: Path) -> None:
        self.screen = screen
        self.manager = Manager(screen.size)
        self._answered = threading.Event()
        self.state = WindowState(editor, self._answered.set, self._keep_drawing)
        self.dialogs = Dialogs(self.manager)
        self.drafts = Drafts(drafts)
        self.files = FileCommands(self.state, self.dialogs, self.drafts, lambda: self.layout.tab, self.stop)
        self.map = MapView(self.state)
        self.speed = Speed()
        self.players = PlayersWindow(self.state, self.speed)
        self.ui = Ui(self.state, self.dialogs, self.files, self.map, self.players, self.speed)
        self.mouse = Mouse(self.ui)
        self.layout = WindowLayout(self.ui, self.manager)
        self.running, self.plays_when_ready = True, False
        self._outdated = True
        self._seen: object = None
        self._drawn_notice = self.state.notice
        self._last_tick = self._last_event = self._last_edit = self._last_disk_check = time.monotonic()
        on_first_compile(self._note_compiling)
        pygame.key.set_repeat(350, 40)

    def _keep_drawing(self) -> None:
        self._last_event = time.monotonic()

    def _note_compiling(self) -> None:
        self.state.compiling = True
        self._answered.set()

    def stop(self) -> None:
        self.running = False

    def run(self) -> None:
        try:
            while self.running:
                began = time.monotonic()
                drew = self.tick()
                self._answered.wait(max(0, (_FRAME if drew else _IDLE_FRAME) - (time.monotonic() - began)))
        except BaseException:
            with suppress(BadInput):
                self.layout.tab.commit()
            self.drafts.flush(self.state.editor)
            raise
        finally:
            self.players.close()
        self.drafts.discard()
        self.state.finish_exports()

    def tick(self) -> bool:
        """One pass of the loop. True if it drew a frame."""
        now = time.monotonic()
        elapsed, self._last_tick = min(0.1, now - self._last_tick), now
        for event in pygame.event.get():
            self._last_event = now
            with self._showing_errors():
                self._handle(event)
        with self._showing_errors():
            self._update(now, elapsed)
        self._outdated |= self.state.notice != self._drawn_notice
        if not (self._outdated or self.state.playing or self.players.is_changing or now - self._last_event < _LINGER):
            return False
        self._draw(elapsed)
        return True

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.state.notify(message_for(error), bad=True)

    def _handle(self, event: pygame.Event) -> None:
        if event.type in _STATE_CHANGING_EVENTS:
            if self._outdated:
                self._lay_out()  # so that a form acts on what an earlier event of this frame left
            self._outdated = True
        if self.players.takes(event, self.dialogs.open):
            self._outdated |= event.type == pygame.WINDOWCLOSE
            return
        if event.type in (*_MOUSE_EVENTS, pygame.WINDOWLEAVE):
            self.mouse.at = getattr(event, "pos", None)
        # With the players' screen open, closing this window is not yet a QUIT.
        if event.type == pygame.QUIT or (event.type == pygame.WINDOWCLOSE and self.players.window):
            self._outdated = True
            self.files.quit()
        elif event.type == pygame.DROPFILE:
            creature_card.drop(self.ui, Path(event.file))
        elif self.dialogs.open:
            self.manager.process_events(event)
            self.dialogs.handle(event)
        else:
            self._handle_without_dialog(event)

    def _handle_without_dialog(self, event: pygame.Event) -> None:
        """A refused value raises, so the click or key that would have left its line does nothing more."""
        tab = self.layout.tab
        if not tab.typing:
            tab.resume_typing(tab.pending)
        typing = tab.typing
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self.plays_when_ready = False
            self.state.notify("")
            if not tab.is_typing_at(event.pos):
                tab.commit()
        self.manager.process_events(event)
        if event.type == pygame.KEYDOWN:
            self.plays_when_ready = False
            if action := key_action(self.ui, event, typing):
                if action != self.files.quit:  # which asks about a refused value
                    tab.commit()
                action()
            elif typing:
                tab.leave_on(event)
                if not tab.pending and self.state.notice.bad:
                    self.state.notify("")
        self.mouse.handle(event)
        for panel in self.layout.panels:
            panel.handle(event)

    def _update(self, now: float, elapsed: float) -> None:
        state = self.state
        self._follow_size()
        if self._answered.is_set():
            self._answered.clear()
            state.report_exports()
            state.play_if_rolled()
            self._outdated = True
        if state.answers is not self._seen:
            self._seen, self._last_edit, self._outdated, state.settled = state.answers, now, True, False
            state.wait_for_odds(_ODDS_WAIT)
        if not state.settled and now - self._last_edit > _SETTLE and state.odds_are_in:
            state.settled = self._outdated = True
            state.compiling = False
        if self.plays_when_ready and state.settled:
            self.plays_when_ready = False
            if state.can_play:
                state.play()
        if state.playing:
            state.advance(elapsed * self.speed.factor)
            self._outdated |= not state.playing
        if now - self._last_disk_check > _DISK_CHECK:
            self._last_disk_check = now
            if not self.mouse.gesture:
                self.drafts.update(state.editor)
            if not (self.dialogs.open or self.mouse.gesture):
                self.files.check_disk()
                self._outdated |= self.dialogs.open

    def _follow_size(self) -> None:
        size = max(self.screen.width, SMALLEST[0]), max(self.screen.height, SMALLEST[1])
        if size != self.manager.window_resolution:
            reopen, pending = self.dialogs.reopen, self.layout.tab.pending
            self.dialogs.close()
            self.manager.set_window_resolution(size)
            self.manager.clear_and_reset()  # type: ignore[no-untyped-call]
            self.layout, self._outdated = WindowLayout(self.ui, self.manager), True
            self._lay_out()
            self.layout.tab.resume_typing(pending)
            if reopen:
                reopen()

    def _lay_out(self) -> None:
        with self._showing_errors():
            self.layout.lay_out()

    def _draw(self, elapsed: float) -> None:
        state, screen = self.state, self.screen
        self.map.place(self.layout.map, self.manager.scale)
        if self._outdated:
            self._outdated = False
            self._lay_out()
            pygame.display.set_caption(f"{state.editor.name}{'*' * state.unsaved} - tumblegrid")
        self.manager.update(elapsed)
        self._drawn_notice = state.notice
        with self._showing_errors():
            typed = "".join(self.layout.tab.pending.values()) if state.tab == "Table" else ""
            self.players.draw(elapsed, typed, self.dialogs.open)
        if self.players.is_in_front:
            return
        with self._showing_errors():
            self.map.draw(screen, None if self.dialogs.open else self.mouse.at, self.mouse.gesture)
        self._drawn_notice = state.notice
        self.layout.draw(screen, self.mouse.at)
        self.manager.draw_ui(screen)
        pygame.display.flip()
