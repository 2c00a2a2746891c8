"""Shading laid over the ground: threat, the goal, marked squares, and a field's odds or turns."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from sim.board.board import Board, Mask, neighbours
from sim.board.square import Square
from sim.chance.percent import percent
from sim.draw.palette import GOLD, INK, THREAT, Colour, faded, heat, shade, text_colour_on
from sim.draw.scaling import scalable
from sim.draw.sketch import Sketch, canvas, put
from sim.draw.text import MIN_CELL_FOR_TEXT, label
from sim.draw.view import EAST, NORTH, SIDES, SOUTH, WEST, View, bits
from sim.search.answers import Field

Figure = Literal["odds", "turns"]
_ALL_SIDES = NORTH | EAST | SOUTH | WEST
_PALE_THREAT = "#ffb9a3"
_DEEPEST_THREAT = 3  # foes


def tally(board: Board, groups: Iterable[Iterable[Square]]) -> NDArray[np.int64]:
    """How many of the groups hold each square."""
    counts = np.zeros(board.shape, np.int64)
    for squares in groups:
        for square in squares:
            if square in board:
                counts[square] += 1
    return counts


def _borders(mask: Mask) -> NDArray[np.int64]:
    return np.where(mask, bits(~neighbours(mask)) & _ALL_SIDES, -1)


@lru_cache(maxsize=512)
@scalable("cell")
def zone(cell: int, colour: Colour, sides: int = _ALL_SIDES, tint: float = 0.3, stripes: int = 0) -> Surface:
    """A square of an area, with a border on those of its sides where the area ends."""
    sketch = Sketch(cell)
    sketch.box(0, 0, 1, 1, faded(colour, tint))
    for stripe in range(2 * stripes + 1 if stripes else 0):
        along = stripe / stripes
        sketch.line([(along + 0.1, -0.1), (along - 1.1, 1.1)], faded(shade(colour, -0.15), tint + 0.22), 0.035)
    for side, ends in SIDES.items():
        if sides & side:
            sketch.line(ends, shade(colour, 0.12), max(0.07, 2.4 / cell))
    return sketch.surface()


@lru_cache(maxsize=256)
def _two_toned(cell: int, sides: int, stripes: int = 0, tint: float = 0, opacity: float = 0.75) -> Surface:
    """Threat in pale lines with dark edges, over a dark tint: that stands out from any colour, red too."""
    sketch = Sketch(cell)
    sketch.box(0, 0, 1, 1, faded(shade(THREAT, -0.72), tint))
    thin = max(0.022, 1 / cell)
    for colour, width in ((faded(INK, opacity), 2.6 * thin), (faded(_PALE_THREAT, opacity), thin)):
        for stripe in range(2 * stripes + 1 if stripes else 0):
            sketch.line([(stripe / stripes + 0.1, -0.1), (stripe / stripes - 1.1, 1.1)], colour, width)
    for colour, width in ((INK, 9 * thin), (_PALE_THREAT, 6.5 * thin), (THREAT, 3.5 * thin)):
        for side, ends in SIDES.items():
            if sides & side:
                sketch.line(ends, colour, width)
    return sketch.surface()


def threat_edge(cell: int, sides: int = _ALL_SIDES) -> Surface:
    """Only the outline of a threatened area, which leaves a heat map's colours as they are."""
    return _two_toned(cell, sides)


def draw_threat_edge(surface: Surface, view: View, mask: Mask) -> None:
    view.stamp(surface, _borders(mask), lambda sides: threat_edge(view.cell, sides))


def later_threat(cell: int, on_artwork: bool = False) -> Surface:
    """Of squares that foes threaten only once they have moved."""
    return _two_toned(cell, 0, 1, 0.22, 0.5) if on_artwork else zone(cell, THREAT, 0, 0.07, 2)


def threat(cell: int, foes: int = 1, sides: int = _ALL_SIDES, on_artwork: bool = False) -> Surface:
    """The more foes, the closer the stripes."""
    tint = 0.12 + 0.07 * foes
    return _two_toned(cell, sides, foes + 1, tint + 0.33) if on_artwork else zone(cell, THREAT, sides, tint, foes + 2)


def draw_threat(surface: Surface, view: View, foes: NDArray[np.int64], later: Mask, on_artwork: bool) -> None:
    view.stamp(surface, np.where(later, 0, -1), lambda _: later_threat(view.cell, on_artwork))
    keys = np.where(foes > 0, np.minimum(foes, _DEEPEST_THREAT) * 256 + _borders(foes > 0), -1)
    view.stamp(surface, keys, lambda key: threat(view.cell, key // 256, key % 256, on_artwork))


def draw_zone(
    surface: Surface, view: View, board: Board, squares: Iterable[Square], colour: Colour, tint: float
) -> None:
    view.stamp(surface, _borders(tally(board, [squares]) > 0), lambda sides: zone(view.cell, colour, sides, tint))


@lru_cache(maxsize=64)
@scalable("cell")
def goal(cell: int, flag: bool, sides: int = _ALL_SIDES) -> Surface:
    """Brackets mark the corners of a goal; those of its `sides` that lie within it have none."""
    sketch = Sketch(cell)
    sketch.box(0, 0, 1, 1, faded(GOLD, 0.3 if cell > 12 else 1))
    for colour, rim in ((INK, 0.04), (GOLD, 0)):
        for x, dx, beside in ((0.08, 0.18, WEST), (0.92, -0.18, EAST)):
            for y, dy, over in ((0.08, 0.18, NORTH), (0.92, -0.18, SOUTH)):
                if sides & beside and sides & over:
                    sketch.line([(x + dx, y), (x, y), (x, y + dy)], colour, 0.055 + rim)
        if flag:
            pennant = [(0.4, 0.22), (0.74, 0.36), (0.4, 0.5)]
            sketch.line([(0.4, 0.76), *pennant], colour, 0.05 + rim)
            sketch.polygon(pennant, colour)
    return sketch.surface()


def draw_goal(surface: Surface, view: View, mask: Mask, flag: bool) -> None:
    view.stamp(surface, _borders(mask), lambda sides: goal(view.cell, flag and int(mask.sum()) <= 4, sides))


def turns_colour(turns: int, most: int) -> Colour:
    return heat(1 - turns / max(most, 4) * 0.85)


def draw_field(surface: Surface, view: View, field: Field, figure: Figure) -> None:
    """Colour and number each square that a route ends on, and dim the others."""
    reached = field.turns >= 0
    view.stamp(
        surface, np.where(reached | ~field.scenario.board.enterable, -1, 0), lambda _: _heat_square(view.cell, INK)
    )
    if figure == "turns":
        most = int(field.turns.max())
        view.stamp(surface, field.turns, lambda turns: _heat_square(view.cell, turns_colour(turns, most), str(turns)))
        return
    chances, keys = np.unique(field.unhurt, return_inverse=True)

    def sprite(key: int) -> Surface:
        odds = float(chances[key])
        return certain(view.cell) if odds == 1 else _heat_square(view.cell, heat(round(odds, 2)), percent(odds)[:-1])

    view.stamp(surface, np.where(reached, keys.reshape(reached.shape), -1), sprite)


@lru_cache(maxsize=16)
def certain(cell: int) -> Surface:
    """A quiet tick, so that the eye goes to the squares with a risk."""
    sketch = Sketch(cell)
    side = 1 - 1.1 / cell * (cell >= 10)
    sketch.box(0, 0, side, side, faded(heat(1), 0.72))
    if cell >= 10:
        sketch.line([(0.4, 0.5), (0.48, 0.58), (0.62, 0.42)], "#4d8064cc", 0.04)
    return sketch.surface()


@lru_cache(maxsize=1024)
def _heat_square(cell: int, colour: Colour, text: str = "") -> Surface:
    surface = canvas(cell, cell)
    gap = cell >= 10
    surface.fill(faded(colour, 0.84 if text else 0.55), (0, 0, cell - gap, cell - gap))
    if text and cell >= MIN_CELL_FOR_TEXT - 4:
        size = min(round(cell * (0.44 if len(text) < 4 else 0.3)), 6 + cell // 5)
        put(surface, label(text, size, text_colour_on(colour), True), center=(cell / 2 - 0.5, cell / 2 - 0.5))
    return surface
