"""What gives a map depth: wall faces, cliffs and shadows. Each sprite depends on a square's neighbours."""

from functools import lru_cache
from random import Random

import numpy as np
import pygame
from pygame import Surface

from sim.board.square import DIRECTIONS
from sim.draw.palette import INK, faded, lit, mix
from sim.draw.sketch import Sketch, canvas
from sim.draw.textures import DEPTHS
from sim.draw.view import EAST, NORTH, SIDES, SOUTH, WEST

_FACE = 0.68  # where a wall's top ends and its front begins
_CLIFF = "#6b6258"
# How far a shadow reaches from a neighbour in each direction, in squares: the light is at the top left.
_SHADOW_REACH = (0.12, 0.08, 0.08, 0.08, 0.3, 0.3, 0.36, 0.12)


@lru_cache(maxsize=512)
def wall_edges(cell: int, open_sides: int) -> Surface:
    sketch = Sketch(cell)
    foot = _FACE if open_sides & SOUTH else 1
    if open_sides & SOUTH:
        sketch.box(0, _FACE, 1, 1, "#191c27")
        for row, joints in enumerate(((-0.17, 0.17, 0.5, 0.83), (0, 0.335, 0.67))):
            for left in joints:
                sketch.box(left + 0.01, _FACE + 0.02 + row * 0.15, 0.31, 0.125, lit("#2d3342", -0.22 * row), 0.02)
    for side, ends in SIDES.items():
        if open_sides & side:
            sketch.line([(x, min(y, foot)) for x, y in ends], "#727c98", 0.045 if side == SOUTH else 0.09)
    return sketch.surface()


@lru_cache(maxsize=512)
def cliffs(cell: int, land: int, variant: int) -> Surface:
    """The rim of a chasm square that has `land` beside it."""
    sketch, random = Sketch(cell), Random(variant)
    for side, edge, inward in ((WEST, 0, 1), (EAST, 1, -1)):
        if land & side:
            teeth = [(edge + inward * random.uniform(0.05, 0.15), step / 5) for step in range(1, 5)]
            sketch.polygon(
                [(edge, 0), (edge + inward * 0.08, 0), *teeth, (edge + inward * 0.08, 1), (edge, 1)], "#302e31"
            )
    if land & NORTH:
        for depth, dark in ((0.8, 0.84), (0.55, 0.6), (0.3, 0.25)):
            for left in (0, 0.25, 0.5, 0.75):
                foot = depth * random.uniform(0.7, 1.1)
                crag = [(left, 0), (left + 0.25, 0), (left + 0.25, foot * 0.7), (left + 0.12, foot), (left, foot * 0.8)]
                sketch.polygon(crag, mix(lit(_CLIFF, random.uniform(-0.2, 0.05)), DEPTHS, dark))
    if land & SOUTH:
        sketch.polygon([(0, 1), *((step / 5, 1 - random.uniform(0.02, 0.07)) for step in range(6)), (1, 1)], "#4a4541")
    return sketch.surface()


@lru_cache(maxsize=512)
def shadow(cell: int, taller: int) -> Surface:
    """The shade that `taller` neighbours cast on a square."""
    along = (np.arange(cell) + 0.5) / cell
    gaps = {-1: along, 0: along * 0, 1: 1 - along}
    depth = np.zeros((cell, cell))
    for bit, ((x, y), reach) in enumerate(zip(DIRECTIONS, _SHADOW_REACH, strict=True)):
        if taller >> bit & 1:
            depth = np.maximum(depth, 1 - np.hypot(gaps[x][:, None], gaps[y]) / reach)
    surface = canvas(cell, cell)
    pygame.surfarray.pixels_alpha(surface)[:] = 125 * depth**1.5
    return surface


@lru_cache(maxsize=16)
def grid_lines(cell: int) -> Surface:
    surface = canvas(cell, cell)
    for edge in ((0, cell - 1, cell, 1), (cell - 1, 0, 1, cell)):
        surface.fill(faded(INK, min(0.26, cell / 110)), edge)
    return surface
