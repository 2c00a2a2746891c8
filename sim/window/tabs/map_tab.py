"""The Map tab: tools, the grounds to paint with, and the map's size."""

from dataclasses import replace
from functools import partial

import numpy as np
from pygame import Rect

from sim.board.board import Artwork
from sim.board.ground import MARKS, TERRAINS, Ground
from sim.chance.dice import Dice
from sim.draw.palette import BAD, TEXT
from sim.draw.text import label
from sim.draw.tiles import describe, swatch
from sim.errors import BadInput
from sim.files.map_table import GroundKeys, ImportOptions
from sim.window.hover import hazard_words
from sim.window.panel import Button, Panel
from sim.window.rewording import reworded
from sim.window.state import map_edits, tools
from sim.window.state.forms import FormField, with_typed
from sim.window.state.picture_grid import Grid, regridded, square_pixels
from sim.window.tabs.form import form, line
from sim.window.ui import Ui
from sim.wording import sentence

_HINT = 42  # pixels, so that what lies below stays put
_ACROSS = 9
_IN_A_DRAG = (1, 2, 3, 5, 10, 20)
_MOST_SWATCHES = 54
GROUNDS = (
    *TERRAINS.values(),
    *MARKS.values(),
    replace(TERRAINS["ice"], width=12, drop=20),
    Ground(elevation=10),
    Ground(elevation=20),
    Ground("water", current="rough"),
    replace(TERRAINS["pit trap"], hidden=True),
    Ground(save="reflex", dc=15, damage=Dice((6, 6)), half=True),
    Ground(furniture=True),
    Ground(tight=True),
    Ground(passage="small"),
    Ground(sticky=True),
    Ground(visibility="poor"),
)


def lay_out(ui: Ui, panel: Panel) -> None:
    state = ui.state
    artwork = state.scenario.board.artwork
    if artwork and state.tool.across:
        _grid(ui, panel, artwork)
        return
    _size(ui, panel)
    at_hand = (*tools.MAP_TOOLS, tools.GRID) if artwork else tools.MAP_TOOLS
    panel.buttons([Button(tool.name, partial(state.set_tool, tool), tool is state.tool, tool.hint) for tool in at_hand])
    top = panel.y
    panel.text(state.tool.hint)
    panel.y = top + _HINT
    _swatches(ui, panel)
    panel.heading(f"Ground: {describe(state.brush.ground)}")
    if state.brush.fault:
        panel.text(sentence(reworded(state.brush.fault)), BAD)
    elif stakes := hazard_words(state, state.brush.ground):
        panel.text(stakes)
    form(ui, panel, state.brush, state.set_brush, _first_keys(state.brush))


def _grid(ui: Ui, panel: Panel, artwork: Artwork) -> None:
    state, board = ui.state, ui.state.scenario.board
    panel.text("Fit the grid to the picture", TEXT, 17)
    panel.text("Drag across one of its squares, from corner to corner. A drag along several is more exact.", TEXT)
    panel.heading("Squares in the drag")
    counts = [tools.GRID._replace(across=count) for count in _IN_A_DRAG]
    panel.buttons([Button(str(tool.across), partial(state.set_tool, tool), tool == state.tool) for tool in counts])
    panel.text("Then a click shifts the lines. The wheel zooms.")
    panel.heading(f"Now {board.width} × {board.height} squares")
    pixels = FormField("pixels", "Pixels to a square", f"{round(square_pixels(artwork), 1):g}", (), "")
    line(ui, panel, pixels, partial(_set_square_pixels, ui, artwork))
    done = Button("Done", partial(state.set_tool, tools.BRUSH), tip="Go on to paint the walls", style="@primary")
    panel.y += 6
    panel.buttons([done])
    panel.text("A picture says nothing of walls, so paint them next. Then place the creatures.")


def _set_square_pixels(ui: Ui, artwork: Artwork, text: str) -> None:
    pixels = with_typed(ImportOptions(), "square_pixels", text).square_pixels
    if pixels:
        ui.state.edit(regridded(ui.state.scenario, Grid((0, 0), pixels / square_pixels(artwork))))


def _first_keys(brush: GroundKeys) -> tuple[str, ...]:
    """Those that matter most for this ground."""
    if brush.ground.is_hazard or brush.fault:
        return "terrain", "save", "dc", "damage", "half", "effect", "when", "hidden"
    if brush.terrain == "water":
        return "terrain", "current"
    if brush.ground.face or brush.elevation:
        return "terrain", "elevation", "face", "climb_dc"
    return "terrain", "slope", "width", "drop", "elevation", *["balance_dc"] * bool(brush.width or brush.balance_dc)


def _size(ui: Ui, panel: Panel) -> None:
    row, board = panel.row(28), ui.state.scenario.board
    for left, key, size in ((row.left, "columns", board.width), (row.centerx + 24, "rows", board.height)):
        words = panel.show(label(key.title(), 13), midleft=(left, row.centery))
        panel.entry(key, Rect(words.right + 10, row.top, 70, row.height), str(size), partial(_resize, ui, key))


def _swatches(ui: Ui, panel: Panel) -> None:
    state, board = ui.state, ui.state.scenario.board
    used = [board.grounds[kind] for kind in np.unique(board.kinds)]
    side = panel.width // _ACROSS
    for ground, frame in panel.grid(list(dict.fromkeys((*GROUNDS, *used)))[:_MOST_SWATCHES], _ACROSS, side - 1, gap=1):
        panel.show(swatch(ground, side - 7), center=frame.center)
        name = describe(ground)
        panel.button(
            frame, Button("", partial(state.set_brush, ground), ground == state.brush.ground, name, "@frame", name)
        )


def _resize(ui: Ui, key: str, text: str) -> None:
    scenario = ui.state.scenario
    if not text.strip().isdecimal() or len(text) > 9:
        raise BadInput(f"{key}: {text!r} is not a whole number")
    size = {"columns": scenario.board.width, "rows": scenario.board.height, key: int(text)}
    ui.state.edit(replace(scenario, board=map_edits.resized(scenario.board, *size.values())))
