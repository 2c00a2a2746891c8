"""An immediate-mode layer over pygame_gui: a panel is described afresh after each change, and reuses its widgets."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import pygame
import pygame_gui
from pygame import Rect, Surface
from pygame_gui.core import ObjectID
from pygame_gui.elements import UIButton, UIImage, UIScrollingContainer, UITextEntryLine

from sim.draw.palette import EDGE, MUTED, PANEL, Colour
from sim.draw.scaling import enlarged
from sim.draw.sketch import Point, rounded_box
from sim.draw.text import label, shortened, width_of, wrapped
from sim.errors import BadInput
from sim.window.theme import TEXT_SIZE, Manager

Action = Callable[[], object]
Item = TypeVar("Item")
ROW, GAP, MARGIN = 30, 6, 14
_SCROLL_BAR = 20


class Button(NamedTuple):
    """Without an action it is greyed out."""

    text: str
    action: Action | None
    chosen: bool = False
    tip: str = ""
    style: str = ""  # a class of the theme
    key: str = ""  # tells it from others with the same text


@dataclass
class Widget:
    element: UIButton | UITextEntryLine
    shape: tuple[Any, ...]  # its size and style; if these change, the element is made anew
    text: str
    action: Callable[..., object] | None = None
    tip: str = ""


class Panel:
    """Places are measured from its top left. `y` is where the next row goes; what overflows scrolls."""

    def __init__(self, manager: Manager, area: Rect, colour: Colour = PANEL, layer: int = 1) -> None:
        self.manager, self.area, self.colour = manager, area, colour
        self.box = UIScrollingContainer(manager.pixels(area), manager, starting_height=layer, allow_scroll_x=False)
        self._background = UIImage(
            Rect((0, 0), area.size), Surface(area.size), manager, container=self.box, starting_height=0
        )
        self.widgets: dict[str, Widget] = {}
        self._left_over: dict[str, Widget] = {}
        self._sprites: list[tuple[Surface, Rect]] = []
        self._drawn: list[tuple[Surface, Rect]] | None = None
        self.y, self.width = 0, area.width - 2 * MARGIN

    @contextmanager
    def laid_out(self, top: int = 0, scrolls: bool = False) -> Iterator["Panel"]:
        self._left_over, self.widgets, self._sprites = self.widgets, {}, []
        self.y, self.width = top, self.area.width - MARGIN - (_SCROLL_BAR if scrolls else MARGIN)
        yield self
        for widget in self._left_over.values():
            widget.element.kill()  # type: ignore[no-untyped-call]
        scrolled = -self.box.scrollable_container.relative_rect.top  # it must still fill the area if it has shrunk
        scale, seen = self.manager.scale, self.box.rect
        size = int(seen.width), int(max(seen.height + scrolled, (self.y + GAP) * scale * scrolls))
        if size != self._background.rect.size:
            self.box.set_scrollable_area_dimensions(size)
            self._background.set_dimensions(size)
            self._drawn = None
            if (bar := self.box.vert_scroll_bar) and bar.sliding_button:
                bar.sliding_button.rebuild()  # it lost its border while it had no length
        if self._sprites != self._drawn:
            background = Surface(size)
            background.fill(self.colour)
            background.fblits((enlarged(sprite, scale), self.manager.pixels(at)) for sprite, at in self._sprites)
            self._background.set_image(background)
            self._drawn = self._sprites

    def scroll_to_top(self) -> None:
        self.box.scrollable_container.set_relative_position((0, 0))
        if self.box.vert_scroll_bar:
            self.box.vert_scroll_bar.set_scroll_from_start_percentage(0)

    def show(self, sprite: Surface, **anchor: Point) -> Rect:
        self._sprites.append((sprite, place := sprite.get_rect(**anchor)))
        return place

    def block(self, place: Rect, colour: Colour, radius: int = 0) -> None:
        if place.width > 0 and place.height > 0:
            self.show(rounded_box(place.size, colour, min(radius, min(place.size) // 2)), topleft=place.topleft)

    def row(self, height: int = ROW, gap: int = GAP) -> Rect:
        self.y += height + gap
        return Rect(MARGIN, self.y - height - gap, self.width, height)

    def grid(self, items: Iterable[Item], across: int, height: int, gap: int) -> Iterator[tuple[Item, Rect]]:
        """Each item with its cell, in rows of equal cells."""
        width = (self.width + gap) // across
        for place, item in enumerate(items):
            if place % across == 0:
                row = self.row(height, gap)
            yield item, row.move_to(left=row.left + width * (place % across), width=width - gap)

    def heading(self, text: str) -> None:
        self.y += GAP
        row = self.row(18)
        words = self.show(label(text.upper(), 11, MUTED, True, row.width), midleft=row.midleft)
        self.block(Rect(words.right + 8, row.centery, row.right - words.right - 8, 1), EDGE)

    def text(self, text: str, colour: Colour = MUTED, size: int = 13) -> None:
        for line in wrapped(text, size, self.width):
            self.show(label(line, size, colour), topleft=self.row(round(size * 1.4), 0).topleft)
        self.y += GAP

    def buttons(self, buttons: Sequence[Button], row: Rect | None = None, gap: int = 4) -> None:
        """A row that the buttons share, each by the length of its text."""
        row = row or self.row()
        widths = [width_of(button.text, TEXT_SIZE) for button in buttons]
        spare, left = (row.width - sum(widths) - gap * (len(buttons) - 1)) / len(buttons), float(row.left)
        for button, width in zip(buttons, widths, strict=True):
            self.button(Rect(round(left), row.top, round(width + spare), row.height), button)
            left += width + spare + gap

    def fit(self, buttons: Sequence[Button]) -> bool:
        """Whether they can share a row with no text cut short."""
        return sum(width_of(button.text, TEXT_SIZE) + 12 for button in buttons) <= self.width

    def button(self, place: Rect, button: Button) -> None:
        text = shortened(button.text, TEXT_SIZE, place.width - 8 - 12 * (button.style == "@choice"))
        place = self.manager.pixels(place)
        make = partial(UIButton, place, text, self.manager, self.box, object_id=ObjectID(None, button.style or None))
        widget = self._keep(button.key or button.text, (place.size, button.style), text, make, place)
        widget.action, widget.tip, element = button.action, button.tip, widget.element
        assert isinstance(element, UIButton)
        if element.is_enabled != bool(button.action):
            element.enable() if button.action else element.disable()
        if element.is_selected != button.chosen and button.action:
            element.select() if button.chosen else element.unselect()

    def entry(
        self, key: str, place: Rect, text: str, commit: Callable[[str], object], tip: str = ""
    ) -> UITextEntryLine:
        """A line to type in, taken on Enter or on leaving it."""
        place = self.manager.pixels(place)
        make = partial(UITextEntryLine, place, self.manager, self.box, initial_text=text)
        widget = self._keep(key, (place.size, "entry"), text, make, place)
        widget.action, widget.tip = commit, tip
        assert isinstance(widget.element, UITextEntryLine)
        return widget.element

    def _keep(self, key: str, shape: tuple[Any, ...], text: str, make: Callable[[], Any], place: Rect) -> Widget:
        assert key not in self.widgets, key
        kept = key in self._left_over and self._left_over[key].shape == shape
        widget = self.widgets[key] = self._left_over.pop(key) if kept else Widget(make(), shape, text)
        if widget.element.get_relative_rect().topleft != place.topleft:
            widget.element.set_relative_position(place.topleft)
        if widget.text != text:
            widget.element.set_text(text)
            widget.text = text
        return widget

    def _lines(self) -> list[tuple[UITextEntryLine, Widget]]:
        return [(each.element, each) for each in self.widgets.values() if isinstance(each.element, UITextEntryLine)]

    @property
    def typing(self) -> bool:
        return any(line.is_focused for line, _ in self._lines())

    def focus(self, line: UITextEntryLine) -> None:
        """Typing then replaces what the line holds."""
        self.manager.set_focus_set(line)
        line.select_range, line.edit_position = [0, len(line.get_text())], len(line.get_text())

    def focus_on(self, key: str) -> None:
        line = self.widgets[key].element
        assert isinstance(line, UITextEntryLine)
        self.focus(line)

    def leave_on(self, key: pygame.Event) -> None:
        """Enter and Tab take what was typed, and Escape drops it. Tab goes on to the next line in sight."""
        if key.key not in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_TAB, pygame.K_ESCAPE):
            return
        self.revert() if key.key == pygame.K_ESCAPE else self.commit()
        self.focus_next(key) if key.key == pygame.K_TAB else self.manager.set_focus_set(None)

    def focus_next(self, tab: pygame.Event) -> None:
        if lines := [line for line, _ in self._lines() if line.is_focused or self.box.rect.contains(line.rect)]:
            place = next((place for place, line in enumerate(lines) if line.is_focused), -1)
            self.focus(lines[(place + (-1 if tab.mod & pygame.KMOD_SHIFT else 1)) % len(lines)])

    @property
    def typed(self) -> dict[str, str]:
        """What each line holds, by its key."""
        widgets = self.widgets.items()
        return {key: each.element.get_text() for key, each in widgets if isinstance(each.element, UITextEntryLine)}

    @property
    def pending(self) -> dict[str, str]:
        """The text that has been typed and not yet taken, by the key of its line."""
        return {key: text for key, text in self.typed.items() if text != self.widgets[key].text}

    def commit(self) -> None:
        """Take what has been typed. A value that is refused raises BadInput, and stays in its line."""
        for key, typed in self.pending.items():
            widget = self.widgets[key]
            assert widget.action
            try:
                widget.action(typed)
            except BadInput as error:
                raise BadInput(f"{error}\nCorrect it, or press Esc to drop it.") from None
            widget.element.set_text(widget.text)  # the next layout shows the value as the state has it

    def revert(self) -> None:
        for key in self.pending:
            self.widgets[key].element.set_text(self.widgets[key].text)

    def resume_typing(self, pending: Mapping[str, str]) -> None:
        """Put text that was not taken back in its line, with the cursor, after a dialog or a new layout."""
        for key, typed in pending.items():
            if key in self.widgets and isinstance(line := self.widgets[key].element, UITextEntryLine):
                line.set_text(typed)
                self.manager.set_focus_set(line)
                line.edit_position = len(typed)

    def is_typing_at(self, pixel: tuple[int, int]) -> bool:
        return any(line.is_focused and line.rect.collidepoint(pixel) for line, _ in self._lines())

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_BUTTON_PRESSED:
            for widget in list(self.widgets.values()):
                if widget.element is event.ui_element and widget.action:
                    widget.action()

    def tip_at(self, pixel: tuple[int, int]) -> str:
        tips = (widget.tip for widget in self.widgets.values() if widget.element.rect.collidepoint(pixel))
        return next(tips, "") if self.box.rect.collidepoint(pixel) else ""

    def place_of(self, key: str) -> Rect:
        """Where a widget is in the window."""
        return Rect(self.widgets[key].element.rect)
