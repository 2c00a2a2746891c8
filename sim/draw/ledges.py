"""Height on the map: the face and lip of each ledge, what there is to climb it by, and its figures."""

import math
from functools import lru_cache, partial
from random import Random

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from sim.board.board import Board, neighbours
from sim.board.ground import Ground
from sim.board.square import DIRECTIONS
from sim.draw.palette import INK, shade
from sim.draw.sketch import Sketch, canvas, put, regular_polygon
from sim.draw.text import MIN_CELL_FOR_TEXT, outlined
from sim.draw.view import SIDES, View, bits

CHALK = "#f3ecd8"
_ROCK = "#6b6258"
_FACES = {"dungeon wall": "#596178", "brick wall": "#94553f", "smooth": "#8d97a8"}  # those that are not rock
_CLIMBED_BY = ("ladder", "knotted rope", "rope", "tree")
_NORTH = 3  # of the four sides, counted clockwise from the east
_SEEN = (0.6, 0.45, 0.6, 1)  # of a face on each side of its foot: the map is seen a little from the south
_TALL_FEET = 30  # a higher face is drawn no deeper
_OVERHANG = 0.22  # of a ladder, in squares


def draw_ledges(surface: Surface, view: View, board: Board, variants: NDArray[np.int64]) -> None:
    if not any(ground.elevation or ground.face or ground.ceiling for ground in board.grounds):
        return
    cell, land = view.cell, ~board.solid & ~board.table(lambda ground: ground.is_chasm)
    beside = (neighbours(land) & land[..., None])[..., ::2]

    def rises(height: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(beside, neighbours(height)[..., ::2] - height[..., None], 0)

    rise = rises(board.table(lambda ground: ground.elevation))
    made_of = board.table(lambda ground: [*_FACES].index(ground.face) + 1 if ground.face in _FACES else 0)
    for side in range(4):
        material = np.where(made_of, made_of, neighbours(made_of)[..., 2 * side])
        keys = (np.minimum(rise[..., side], _TALL_FEET) * 4 + material) * 2 + variants % 2
        view.stamp(surface, np.where(rise[..., side] > 0, keys, -1), partial(_face, cell, side))
    lips = bits(np.repeat(rise < 0, 2, axis=-1))
    view.stamp(surface, np.where(lips, lips, -1), partial(_lip, cell))
    _draw_ways_up(surface, view, board, rise)
    if cell >= MIN_CELL_FOR_TEXT:
        changes = rise.any(axis=-1) | rises(board.table(lambda ground: ground.ceiling or 0)).any(axis=-1)
        view.stamp(surface, np.where(changes, board.kinds, -1), lambda kind: figures(board.grounds[kind], cell))


def _draw_ways_up(surface: Surface, view: View, board: Board, rise: NDArray[np.int64]) -> None:
    """Each leans on the highest ledge beside its square, or else hangs down the deepest."""
    climbed = board.table(lambda ground: ground.face in _CLIMBED_BY)
    sides = np.where(rise.max(axis=-1) > 0, rise.argmax(axis=-1), rise.argmin(axis=-1))
    at_ledge = rise.any(axis=-1)

    def sprite(side: int, kind: int) -> Surface:
        return way_up(board.grounds[kind], view.cell, side)

    view.stamp(surface, np.where(climbed & ~at_ledge, board.kinds, -1), partial(sprite, _NORTH))
    for side, direction in enumerate(DIRECTIONS[::2]):
        # From above it reaches farther, down the face.
        for reach, there in ((_OVERHANG, rise[..., side] > 0), (2 * _OVERHANG, rise[..., side] < 0)):
            corner = view.point(*(each * reach for each in direction))
            keys = np.where(climbed & (sides == side) & there, board.kinds, -1)
            View(round(corner.x), round(corner.y), view.cell).stamp(surface, keys, partial(sprite, side))


def _turned(sketch: Sketch, side: int) -> Surface:
    """What was drawn along the top of a square, along that side."""
    return pygame.transform.rotate(sketch.surface(), 90 * (_NORTH - side))


@lru_cache(maxsize=256)
def _face(cell: int, side: int, key: int) -> Surface:
    feet, material, random = key // 8, key // 2 % 4, Random(key)
    sketch, depth = Sketch(cell), (0.16 + 0.3 * feet / _TALL_FEET) * _SEEN[side]
    colour = shade((_ROCK, *_FACES.values())[material], -0.25 * (side != _NORTH))
    sketch.box(0, 0, 1, depth * (1 if material else 0.8), shade(colour, -0.55))
    if not material:
        for left in (0, 0.2, 0.4, 0.6, 0.8):
            foot, right = depth * random.uniform(0.9, 1.2), left + 0.185
            crag = [(left, 0), (right, 0), (right, foot * 0.7), (left + 0.09, foot), (left, foot * 0.75)]
            sketch.polygon(crag, shade(colour, random.uniform(-0.2, 0.12)))
    elif [*_FACES][material - 1] == "smooth":
        sketch.box(0, 0, 1, depth * 0.85, colour)
    else:
        for row, joints in enumerate(((-0.17, 0.17, 0.5, 0.83), (0, 0.335, 0.67))):
            for left in joints:
                sketch.box(left + 0.01, row * depth / 2, 0.3, depth * 0.38, shade(colour, -0.15 * row))
    return _turned(sketch, side)


@lru_cache(maxsize=64)
def _lip(cell: int, lower: int) -> Surface:
    sketch = Sketch(cell)
    for side, ends in SIDES.items():
        if lower & side:
            sketch.line(ends, CHALK, 0.09)
    return sketch.surface()


@lru_cache(maxsize=64)
def way_up(ground: Ground, cell: int, side: int = _NORTH) -> Surface:
    """The ladder, rope or tree of this ground, if it has one, reaching to that side."""
    sketch = Sketch(cell)
    if ground.face == "ladder":
        for tint, width in ((INK, 0.11), ("#e6b26e", 0.06)):
            for rung in range(5):
                sketch.line([(0.32, 0.16 + rung * 0.17), (0.68, 0.16 + rung * 0.17)], tint, width * 0.85)
            for rail in (0.32, 0.68):
                sketch.line([(rail, 0.06), (rail, 0.94)], tint, width)
    elif ground.face == "tree":
        for radius, leaf in ((0.25, INK), (0.225, "#3f7a44"), (0.12, "#74b060")):
            for x, y in regular_polygon(0.5, 0.5, radius, 7):
                sketch.disc(x, y, radius * 0.9, leaf)
        sketch.disc(0.5, 0.5, 0.08, "#6b4420")
    elif ground.face in _CLIMBED_BY:
        rope = [(0.5 + 0.06 * math.sin(along / 2.4), 0.1 + along * 0.042) for along in range(21)]
        for tint, width in ((INK, 0.105), ("#f0d590", 0.055)):
            sketch.line(rope, tint, width)
            for x, y in rope[::5] if ground.face == "knotted rope" else rope[:1]:
                sketch.disc(x, y, width / 2 + 0.045, tint)
        for x, y in rope[2::2]:
            sketch.line([(x - 0.03, y + 0.015), (x + 0.03, y - 0.015)], "#8a6a30", 0.016)
    return _turned(sketch, side)


@lru_cache(maxsize=256)
def figures(ground: Ground, cell: int) -> Surface:
    """The ground's height in one corner, and in another that of its ceiling, under a bar."""
    surface, size = canvas(cell, cell), max(10, cell // 4)
    if ground.elevation:
        put(surface, outlined(f"{ground.elevation:+}", size, CHALK), bottomleft=(1, cell - 1))
    if ground.ceiling:
        place = put(surface, outlined(str(ground.ceiling), size, CHALK), topleft=(2, 3))
        surface.fill(INK, (place.left, 2, place.width, 4))
        surface.fill(CHALK, (place.left + 1, 3, place.width - 2, 2))
    return surface
