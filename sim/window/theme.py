"""How widgets look: our colours, and our fonts, so that a name in any script can be typed."""

import math
import warnings
from typing import Any

import pygame
from pygame import Color, Rect, Surface
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme
from pygame_gui.core.gui_font_pygame import GUIFontPygame

from sim.draw.palette import BACKDROP, EDGE, GOLD, INK, MUTED, PANEL, RAISED, SKY, TEXT, WHITE, faded, shade
from sim.draw.scaling import scaled
from sim.draw.sketch import canvas
from sim.draw.text import font_file, label

TEXT_SIZE, MENU_ROW = 14, 28
CHOSEN = "#2a69ad"
_CLEAR = "#00000000"


def _states(part: str, normal: str, hovered: str, chosen: str, disabled: str) -> dict[str, str]:
    colours = {"normal": normal, "hovered": hovered, "selected": chosen, "active": chosen, "disabled": disabled}
    return {f"{state}_{part}": colour for state, colour in colours.items()}


def _shape(radius: int = 6, border: int = 1, **more: str) -> dict[str, str]:
    shape = "rounded_rectangle" if radius else "rectangle"
    return {
        "shape": shape,
        "shape_corner_radius": str(radius),
        "border_width": str(border),
        "shadow_width": "0",
        **more,
    }


_THEME = {
    "defaults": {
        "colours": {
            **_states("bg", RAISED, shade(RAISED, 0.12), CHOSEN, PANEL),
            **_states("border", EDGE, shade(EDGE, 0.25), shade(CHOSEN, 0.25), RAISED),
            **_states("text", TEXT, WHITE, WHITE, shade(MUTED, -0.4)),
            "dark_bg": BACKDROP,
        }
    },
    "button": {"misc": _shape(text_horiz_alignment_padding="0")},
    "@primary": {
        "colours": {
            **_states("bg", GOLD, shade(GOLD, 0.3), shade(GOLD, -0.1), PANEL),
            **_states("border", GOLD, WHITE, GOLD, RAISED),
            **_states("text", INK, INK, INK, shade(MUTED, -0.4)),
        }
    },
    "@choice": {"misc": _shape(text_horiz_alignment="left", text_horiz_alignment_padding="6")},
    "@frame": {  # lies over what the panel has drawn
        "colours": {
            **_states("bg", _CLEAR, faded(WHITE, 0.07), faded(SKY, 0.1), _CLEAR),
            **_states("border", faded(EDGE, 0.6), shade(EDGE, 0.25), SKY, _CLEAR),
        }
    },
    "text_entry_line": {"misc": _shape(padding="5,1"), "colours": {"selected_bg": CHOSEN}},
    "selection_list": {"misc": _shape(0, list_item_height="28"), "colours": {"dark_bg": RAISED}},
    "selection_list.button": {"misc": _shape(0, 0, text_horiz_alignment="left", text_horiz_alignment_padding="10")},
    "#directory_list_item": {"colours": {"normal_text": SKY}},
    "vertical_scroll_bar": {"misc": _shape(0, 0, enable_arrow_buttons="0"), "colours": {"dark_bg": PANEL}},
    "vertical_scroll_bar.#sliding_button": {
        "misc": _shape(9, 5),
        "colours": _states("border", *[PANEL] * 4) | _states("bg", EDGE, MUTED, MUTED, PANEL),
    },
    "panel": {"misc": _shape(0, 0), "colours": {"dark_bg": _CLEAR}},
    "@veil": {"colours": {"dark_bg": faded(INK, 0.65)}},
    "file_dialog": {"misc": _shape(0, title_bar_height="34"), "colours": {"dark_bg": PANEL}},
    "file_dialog.#title_bar": {"misc": _shape(0, 0)},
    "file_dialog.#close_button": {"misc": _shape(0, 0)},
}


class _Font(GUIFontPygame):
    def __init__(self, size: int) -> None:
        super().__init__(font_file(), size)
        self._size = size
        self._ascent = super().get_rect("a").top

    def get_rect(self, text: str) -> Rect:
        return label(text, self._size).get_rect(top=self._ascent) if text else Rect()

    def get_metrics(self, text: str) -> list[tuple[int, ...]]:
        """A text entry asks only to learn whether it can show a letter."""
        return [(0, 0, 0, 0, 0)] * len(text)

    def render_premul(self, text: str, text_color: Color) -> Surface:
        words = label(text, self._size, "#" + bytes(Color(text_color)).hex())
        return words.premul_alpha() if words.width else words

    def render_premul_to(
        self, text: str, text_colour: Color, surf_size: tuple[int, int], surf_position: tuple[int, int]
    ) -> Surface:
        surface, (x, baseline) = canvas(*surf_size), surf_position
        surface.blit(
            self.render_premul(text, text_colour), (x, baseline - self._ascent), None, pygame.BLEND_PREMULTIPLIED
        )
        return surface


class _Theme(UIAppearanceTheme):
    font: _Font
    usual_font: _Font

    def get_font(self, combined_element_ids: list[str]) -> _Font:
        # The file chooser lays itself out, in rows of a fixed height.
        return self.usual_font if any("file_dialog" in each for each in combined_element_ids) else self.font


def scale_for(size: tuple[int, int]) -> float:
    """How many times larger than usual everything is in a window of this size.

    >>> [scale_for(size) for size in ((1280, 720), (1920, 1080), (2560, 1440))]
    [1, 1.25, 1.75]
    """
    return max(1, int(4 * min(size[0] / 1360, size[1] / 780)) / 4)


class Manager(UIManager):
    """Panels are measured as if `scale` were 1, within `area`. The mouse, menus and the map are in pixels."""

    def __init__(self, size: tuple[int, int]) -> None:
        # A scroll bar is made with no length at first, and complains that its border does not fit.
        warnings.filterwarnings("ignore", "Clamping", module="pygame_gui")
        super().__init__(size, enable_live_theme_updates=False)
        self.set_window_resolution(size)

    def set_window_resolution(self, window_resolution: tuple[int, int]) -> None:
        super().set_window_resolution(window_resolution)
        self.scale = scale_for(window_resolution)
        self.area = Rect(0, 0, *(math.ceil(length / self.scale) for length in window_resolution))
        theme = self.get_theme()
        assert isinstance(theme, _Theme)
        theme.font = _Font(int(TEXT_SIZE * self.scale))
        rows = {"misc": {"list_item_height": str(round(MENU_ROW * self.scale))}}
        theme.load_theme({"@menu": rows})

    def pixels(self, place: Rect) -> Rect:
        return scaled(place, self.scale)

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        theme = _Theme(self.resource_loader, self.get_locale())  # type: ignore[no-untyped-call]
        theme.font = theme.usual_font = _Font(TEXT_SIZE)
        theme.load_theme(_THEME)
        return theme
