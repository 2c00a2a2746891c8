"""A record's fields as rows to edit."""

from collections.abc import Callable, Collection
from functools import partial

from pygame import Rect

from sim.draw.palette import MUTED, TEXT
from sim.draw.text import label, wrapped
from sim.window.panel import Button, Panel
from sim.window.state.forms import YES_NO, AnyRecord, FormField, fields_of, with_typed
from sim.window.ui import Ui

_LABELS = 136  # pixels
_UNSET = "—"


def form(
    ui: Ui, panel: Panel, record: AnyRecord, change: Callable[[AnyRecord], object], first: Collection[str] = ()
) -> None:
    """The keys in `first` come before the rest."""

    def commit(key: str, text: str) -> None:
        change(with_typed(record, key, text))

    for field in sorted(fields_of(record), key=lambda field: field.key not in first):
        line(ui, panel, field, partial(commit, field.key), type(record).__name__)


def line(ui: Ui, panel: Panel, field: FormField, commit: Callable[[str], object], group: str = "") -> None:
    row, key = panel.row(28, 3), f"{group}.{field.key}"
    place = Rect(row.left + _LABELS, row.top, row.width - _LABELS, row.height)
    lines = wrapped(field.label, 13, _LABELS - 4)
    for number, words in enumerate(lines):
        middle = row.centery + (2 * number + 1 - len(lines)) * 7
        panel.show(label(words, 13, TEXT if field.text else MUTED), midleft=(row.left, middle))
    tip = f"{field.label}: {field.hint}" * bool(field.hint)

    def choose() -> None:
        ui.dialogs.menu(panel.place_of(key), {each or _UNSET: partial(commit, each) for each in field.choices})

    if field.choices == YES_NO:
        on = field.text == YES_NO[0]
        panel.button(place, Button(field.text, partial(commit, YES_NO[on]), on, tip, "@choice", key))
    elif field.choices:
        panel.button(place, Button(f"{field.text or _UNSET}  ▾", choose, False, tip, "@choice", key))
    else:
        panel.entry(key, place, field.text, commit, tip)
