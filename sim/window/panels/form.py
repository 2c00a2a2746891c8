"""A record's fields as rows to edit."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from sim.draw.palette import MUTED, TEXT
from sim.draw.text import label, wrapped
from sim.window.sheet import Press, Sheet
from sim.window.state.forms import YES_NO, Blank, Filled, blanks, filled

if TYPE_CHECKING:
    from sim.window.app import App

_LABELS = 136  # pixels
_UNSET = "—"


def form(
    app: "App", sheet: Sheet, record: Filled, change: Callable[[Filled], object], first: Collection[str] = ()
) -> None:
    """The keys in `first` come before the rest."""

    def commit(key: str, text: str) -> None:
        change(filled(record, key, text))

    for blank in sorted(blanks(record), key=lambda blank: blank.key not in first):
        line(app, sheet, blank, partial(commit, blank.key), type(record).__name__)


def line(app: "App", sheet: Sheet, blank: Blank, commit: Callable[[str], object], group: str = "") -> None:
    row, key = sheet.row(28, 3), f"{group}.{blank.key}"
    place = Rect(row.left + _LABELS, row.top, row.width - _LABELS, row.height)
    lines = wrapped(blank.label, 13, _LABELS - 4)
    for number, words in enumerate(lines):
        middle = row.centery + (2 * number + 1 - len(lines)) * 7
        sheet.show(label(words, 13, TEXT if blank.text else MUTED), midleft=(row.left, middle))
    tip = f"{blank.label}: {blank.hint}" * bool(blank.hint)

    def choose() -> None:
        app.dialogs.menu(sheet.place_of(key), {each or _UNSET: partial(commit, each) for each in blank.choices})

    if blank.choices == YES_NO:
        on = blank.text == YES_NO[0]
        sheet.button(place, Press(blank.text, partial(commit, YES_NO[on]), on, tip, "@choice", key))
    elif blank.choices:
        sheet.button(place, Press(f"{blank.text or _UNSET}  ▾", choose, False, tip, "@choice", key))
    else:
        sheet.entry(key, place, blank.text, commit, tip)
