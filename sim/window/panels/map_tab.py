"""The Map tab: tools, the grounds to paint with, and the map's size."""

from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import Rect, Surface

from sim.board.ground import MARKS, TERRAINS, Ground
from sim.draw.text import label
from sim.draw.tiles import describe, swatch
from sim.errors import BadInput
from sim.window.panels.form import form
from sim.window.sheet import Press, Sheet
from sim.window.state import map_edits, tools

if TYPE_CHECKING:
    from sim.window.app import App

_HINT = 42  # pixels, so that what lies below stays put
_ACROSS = 7
_MOST_SWATCHES = 42
_GROUNDS = (
    *TERRAINS.values(),
    *MARKS.values(),
    replace(TERRAINS["ice"], width=12, drop=20),
    Ground(elevation=10),
    Ground(furniture=True),
    Ground(tight=True),
    Ground(passage="small"),
    Ground(sticky=True),
    Ground(visibility="poor"),
)


def lay_out(app: "App", sheet: Sheet) -> None:
    bench = app.bench
    _size(app, sheet)
    sheet.buttons(
        [Press(tool.name, partial(bench.take, tool), tool is bench.tool, tool.hint) for tool in tools.MAP_TOOLS]
    )
    top = sheet.y
    sheet.text(bench.tool.hint)
    sheet.y = top + _HINT
    _swatches(app, sheet)
    sheet.heading(f"Ground: {describe(bench.brush.ground)}")
    form(app, sheet, bench.brush, lambda entry: bench.dip(entry.ground), ("terrain", "slope", "width", "drop"))


def _size(app: "App", sheet: Sheet) -> None:
    row, board = sheet.row(28), app.bench.scenario.board
    for left, key, size in ((row.left, "columns", board.width), (row.centerx + 24, "rows", board.height)):
        words = sheet.show(label(key.title(), 13), midleft=(left, row.centery))
        sheet.entry(key, Rect(words.right + 10, row.top, 70, row.height), str(size), partial(_resize, app, key))


def _swatches(app: "App", sheet: Sheet) -> None:
    bench, board = app.bench, app.bench.scenario.board
    used = [board.grounds[kind] for kind in np.unique(board.kinds)]
    side = sheet.width // _ACROSS
    for place, ground in enumerate(list(dict.fromkeys((*_GROUNDS, *used)))[:_MOST_SWATCHES]):
        if place % _ACROSS == 0:
            row = sheet.row(side, 0)
        frame = Rect(row.left + side * (place % _ACROSS), row.top, side - 1, side - 1)
        sheet.show(_swatch(ground, side - 7), center=frame.center)
        name = describe(ground)
        sheet.button(frame, Press("", partial(bench.dip, ground), ground == bench.brush.ground, name, "@frame", name))


@cache
def _swatch(ground: Ground, size: int) -> Surface:
    return swatch(ground, size)


def _resize(app: "App", key: str, text: str) -> None:
    scenario = app.bench.scenario
    if not text.strip().isdecimal() or len(text) > 9:
        raise BadInput(f"{key}: {text!r} is not a whole number")
    size = {"columns": scenario.board.width, "rows": scenario.board.height, key: int(text)}
    app.bench.edit(replace(scenario, board=map_edits.resized(scenario.board, *size.values())))
