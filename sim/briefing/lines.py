"""What a briefing is made of."""

from typing import Literal, NamedTuple

Tone = Literal["plain", "good", "warning", "bad", "muted"]  # each display has its own colours for these


class Bar(NamedTuple):
    name: str
    length: float  # from 0 to 1
    figure: str
    tone: Tone = "plain"


class Chart(NamedTuple):
    title: str
    bars: list[Bar]


class Line(NamedTuple):
    """One fact under its label. The window draws `chart` in place of `text`; the others do so if there is no text."""

    label: str
    text: str
    tone: Tone = "plain"
    notes: tuple[str, ...] = ()  # further lines under the same label
    chart: Chart | None = None
