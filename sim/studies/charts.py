"""Charts of chances. Users' names are shown as they are: never read as mathematics, never dropped from a legend."""

import io
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.briefing import unproven

Place = bool | int | float | str
Series = Mapping[str, Mapping[Any, float]]  # by name, the chance at each place
Unproven = Collection[tuple[str, Place]]  # the name and place of each chance that may be higher

COLOURS = ("#2f8fe8", "#e8803a", "#2fae8f", "#c568d8", "#d9b128", "#e0526a", "#5ac3dd", "#8f9a3c")
MOST_LINES = len(COLOURS)
_MARKERS = "osD^vPX*"
_PALE = 0.35
_MARK_GAP = 0.025  # from the chance that it marks
_MOST_LABELS = 60
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LABEL_ENDS = 24  # characters kept at each end of a long label


def written(place: Place) -> str:
    text = str(place).lower() if isinstance(place, bool) else str(place)
    return (text if len(text) <= 2 * _LABEL_ENDS else f"{text[:_LABEL_ENDS]}…{text[-_LABEL_ENDS:]}").replace("$", r"\$")


def lines(
    series: Series,
    across: str,
    figure: str,
    size: tuple[float, float] = (8, 4.8),
    behind: Series | None = None,
    marked: Unproven = (),
    pale: float = _PALE,
) -> Figure:
    """`behind` has a paler line for any of the series."""
    chart, axes = _chart(*size)
    places = _places(series)
    numeric = all(type(place) in (int, float) for place in places)
    position = {place: float(place) if numeric else index for index, place in enumerate(places)}

    def plot(points: Mapping[Any, float], **style: Any) -> Line2D:
        xs, ys = zip(*sorted((position[place], chance) for place, chance in points.items()), strict=True)
        return axes.plot(xs, ys, markersize=4 * (len(xs) <= 50), linewidth=1.8, **style)[0]

    named = []
    for (name, points), colour, marker in zip(series.items(), COLOURS, _MARKERS, strict=False):
        if behind and name in behind:
            plot(behind[name], color=colour, marker=marker, alpha=pale, linestyle="--")
        named.append(plot(points, color=colour, marker=marker))
    _mark(
        axes,
        [
            (position[place], series[name][place] + _MARK_GAP)
            for name, points in series.items()
            for place in points
            if (name, place) in marked
        ],
    )
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    else:
        _name_ticks(axes.xaxis, places, 12)
    axes.set(xlabel=written(across), ylabel=figure, ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", alpha=0.25)
    chart.legend(named, map(written, series), loc="outside upper center", ncols=2, frameon=False)
    return chart


def bars(chances: Mapping[str, float], figure: str, behind: Mapping[str, float], marked: Unproven = ()) -> Figure:
    chart, axes = _chart(8, 1.2 + 0.25 * min(len(chances), _MOST_LABELS))
    axes.barh(range(len(chances)), [behind.get(name, 0) for name in chances], color=COLOURS[0], alpha=_PALE)
    axes.barh(range(len(chances)), list(chances.values()), color=COLOURS[0])
    _mark(
        axes,
        [(chance + _MARK_GAP / 2, row) for row, (name, chance) in enumerate(chances.items()) if (name, "") in marked],
    )
    _name_ticks(axes.yaxis, list(chances), _MOST_LABELS)
    axes.set(xlabel=figure, xlim=(0, 1), ylim=(len(chances) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.25)
    axes.set_axisbelow(True)
    return chart


def grid(series: Series, across: str, figure: str, marked: Unproven = ()) -> Figure:
    """A row of colours for each series, for when there are too many to tell apart as lines."""
    chart, axes = _chart(9, 2 + 0.2 * min(len(series), _MOST_LABELS))
    places = _places(series)
    table = [[points.get(place, np.nan) for place in places] for points in series.values()]
    image = axes.imshow(table, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    _mark(axes, [(x, y) for y, name in enumerate(series) for x, place in enumerate(places) if (name, place) in marked])
    _name_ticks(axes.xaxis, places, 21)
    _name_ticks(axes.yaxis, list(series), _MOST_LABELS)
    axes.set_xlabel(written(across))
    chart.colorbar(image, label=figure, format=PercentFormatter(1))
    return chart


def saved(chart: Figure, kind: str, transparent: bool = False) -> bytes:
    """In SVG, text is left to the viewer's fonts, which have more scripts than matplotlib's."""
    file = io.BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tumblegrid"}):
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|constrained_layout")
        chart.savefig(file, format=kind, dpi=150, transparent=transparent, metadata=_UNDATED.get(kind))
    return file.getvalue()


def _chart(width: float, height: float) -> tuple[Figure, Axes]:
    chart = Figure((width, height), layout="constrained")
    axes = chart.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return chart, axes


def _mark(axes: Axes, points: Sequence[tuple[float, float]]) -> None:
    if points:
        axes.plot(
            *zip(*points, strict=True), "k*", markersize=9, markeredgecolor="white", markeredgewidth=0.5, clip_on=False
        )
        axes.set_title(unproven.in_chart(), loc="right", fontsize="small")


def _places(series: Series) -> list[Place]:
    return list(dict.fromkeys(place for points in series.values() for place in points))


def _name_ticks(axis: Axis, places: Sequence[Place], most: int) -> None:
    ticks = range(0, len(places), -(-len(places) // most) or 1)
    axis.set_ticks(ticks, [written(places[tick]) for tick in ticks])
