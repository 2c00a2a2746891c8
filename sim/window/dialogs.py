"""What covers the window until it is answered: menus, questions, the file chooser and the help."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import pygame
import pygame_gui
from pygame import Rect
from pygame_gui.core import ObjectID, UIElement
from pygame_gui.elements import UIPanel, UISelectionList
from pygame_gui.windows import UIFileDialog

from sim.draw.palette import GOLD, RAISED, TEXT
from sim.draw.text import label, shortened, width_of, wrapped
from sim.window.panel import MARGIN, Action, Button, Panel
from sim.window.theme import MENU_ROW, TEXT_SIZE, Manager

_LAYER = 50  # above every panel


class _FileChooser(UIFileDialog):
    """Leaves hidden files out of the list. Their names can still be typed."""

    def update_current_file_list(self, should_try_again: bool = True) -> None:
        super().update_current_file_list(should_try_again)
        self.current_file_list = [item for item in self.current_file_list or () if not item[0].startswith(".")]


class Dialogs:
    """At most one is open. Escape closes it, and so does a click outside a menu or the help."""

    def __init__(self, manager: Manager) -> None:
        self.manager = manager
        self.panel: Panel | None = None
        self._parts: list[UIElement] = []
        self._on_event: Callable[[pygame.Event], None] | None = None
        self.reopen: Action | None = None  # shows the open question or file chooser again, in a resized window

    @property
    def open(self) -> bool:
        return bool(self._parts)

    @property
    def _window(self) -> Rect:
        return Rect((0, 0), self.manager.window_resolution)

    def close(self) -> None:
        for part in self._parts:
            part.kill()
        self._parts, self.panel, self._on_event, self.reopen = [], None, None, None

    def _then(self, action: Action) -> None:
        self.close()
        action()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.close()
        elif self._on_event:
            self._on_event(event)

    def _cover(self, style: str | None) -> None:
        self.close()
        self.manager.set_focus_set(None)
        self._parts = [UIPanel(self._window, _LAYER, self.manager, object_id=ObjectID(None, style))]

    def _close_on_click_outside(self, area: Rect, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and not area.collidepoint(event.pos):
            self.close()

    def menu(self, under: Rect, choices: Mapping[str, Action]) -> None:
        self._cover(None)
        width = min(420, max(under.width / self.manager.scale, 50 + max(width_of(text, TEXT_SIZE) for text in choices)))
        choices = {shortened(text, TEXT_SIZE, width - 50): action for text, action in choices.items()}
        width, row = round(width * self.manager.scale), round(MENU_ROW * self.manager.scale)
        height = min(len(choices), (self._window.height - 80) // row) * row + 2
        area = Rect(under.left, under.bottom + 2, width, height).clamp(self._window)
        style = ObjectID(None, "@menu")
        self._parts.append(UISelectionList(area, [*choices], self.manager, starting_height=_LAYER + 5, object_id=style))

        def on_event(event: pygame.Event) -> None:
            if event.type == pygame_gui.UI_SELECTION_LIST_NEW_SELECTION:
                self._then(choices[event.text])
            self._close_on_click_outside(area, event)

        self._on_event = on_event

    def _card(self, width: int, height: int) -> Panel:
        self._cover("@veil")
        area = Rect(0, 0, width, height).move_to(center=self.manager.area.center)
        self.panel = Panel(self.manager, area, RAISED, _LAYER + 5)
        self._parts.append(self.panel.box)
        return self.panel

    def card(self, width: int, height: int, on_event: Callable[[pygame.Event], None], reopen: Action) -> Panel:
        """An empty one, for the caller to lay out."""
        panel = self._card(width, height)
        self._on_event, self.reopen = on_event, reopen
        return panel

    def ask(self, title: str, text: str, answers: Mapping[str, Action], cancel: bool = True) -> None:
        """Enter gives the first answer, so that one must lose nothing. Escape gives none."""
        width = 440
        with self._card(width, 112 + 20 * len(wrapped(text, 14, width - 2 * MARGIN))).laid_out(MARGIN) as panel:
            panel.text(title, TEXT, 19)
            panel.text(text, size=14)
            panel.y += 12
            first, *rest = [Button(name, partial(self._then, action)) for name, action in answers.items()]
            panel.buttons([first._replace(style="@primary"), *rest, *[Button("Cancel", self.close)] * cancel], gap=8)
        self.reopen = partial(self.ask, title, text, answers, cancel)

        def on_event(event: pygame.Event) -> None:
            panel.handle(event)
            if event.type == pygame.KEYDOWN and event.key == pygame.K_RETURN and first.action:
                first.action()

        self._on_event = on_event

    def help(self, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        height = 62 + sum(30 + 21 * len(rows) for rows in sections.values())
        with self._card(620, height).laid_out(MARGIN) as panel:
            panel.text("Keys and mouse", TEXT, 19)
            for heading, rows in sections.items():
                panel.heading(heading)
                for keys, meaning in rows:
                    row = panel.row(21, 0)
                    panel.show(label(keys, 13, GOLD, True), midleft=row.midleft)
                    panel.show(label(meaning, 13), midleft=(row.left + 190, row.centery))
        self._on_event = partial(self._close_on_click_outside, Rect())

    def file(self, title: str, start: Path, chosen: Callable[[Path], object], existing: bool = False) -> None:
        self._cover("@veil")
        area = Rect(0, 0, 680, 500).move_to(center=self._window.center)
        chooser = _FileChooser(
            area, self.manager, title, initial_file_path=str(start), allow_existing_files_only=existing
        )
        chooser.set_blocking(True)
        chooser.delete_button.hide()
        chooser.refresh_button.hide()
        for button, text, left in ((chooser.parent_directory_button, "↑ Up", 10), (chooser.home_button, "Home", 84)):
            button.set_dimensions((70, 28))
            button.set_relative_position((left, 7))
            button.set_text(text)
            button.tool_tip_text = None
        chooser.cancel_button.set_text("    Cancel    ")  # these two are as wide as their text
        chooser.ok_button.set_text("    Open    " if existing else "    Save    ")
        line = chooser.file_path_text_line
        if existing:
            line.focus()
            line.select_range = [0, len(line.get_text())]
        self._parts.append(chooser)
        self.reopen = partial(self.file, title, start, chosen, existing)

        def on_event(event: pygame.Event) -> None:
            if event.type == pygame_gui.UI_FILE_DIALOG_PATH_PICKED:
                self._then(partial(chosen, Path(event.text)))
            elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and chooser.current_file_path:
                self._then(partial(chosen, chooser.current_file_path))
            elif event.type == pygame_gui.UI_WINDOW_CLOSE and event.ui_element is chooser:
                self.close()

        self._on_event = on_event
