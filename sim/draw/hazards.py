"""Hazards, drawn on a clear sprite so that they can lie on any ground or on artwork."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from pygame import Surface

from sim.board.ground import Effect, Ground
from sim.draw.palette import GOLD, INK, VIOLET, WHITE
from sim.draw.sketch import Point, Sketch, canvas, regular_polygon, star, translucent
from sim.draw.textures import DEPTHS, scattered


def _grease(sketch: Sketch, random: Random) -> None:
    """A splash, with the marks of a skid through it."""
    turned, bulge = random.uniform(0, math.tau), random.uniform(0, math.tau)
    angles = [math.tau * each / 60 for each in range(60)]
    edge = [(0.38 + 0.05 * math.sin(5 * at + turned) + 0.045 * math.sin(3 * at + bulge), at) for at in angles]
    drops = random.sample([(0.1, 0.1), (0.9, 0.12), (0.11, 0.9), (0.9, 0.89)], 2)
    for rim, tint in ((0.022, "#57490f"), (0, "#cdb848")):
        sketch.polygon([(0.5 + (far + rim) * math.cos(at), 0.5 + (far + rim) * math.sin(at)) for far, at in edge], tint)
        for x, y in drops:
            sketch.disc(x, y, 0.045 + rim, tint)
    for y in (0.46, 0.61):
        skid = [(0.26 + i * 0.04, y + 0.06 * math.sin(i / 2) - (i - 6) * 0.012) for i in range(13)]
        sketch.line(skid, "#8a7722", 0.06)
        sketch.line([(px, py - 0.04) for px, py in skid], "#fbf3bd", 0.025)


def _web(sketch: Sketch, random: Random) -> None:
    """Its spokes end at the corners and the middles of the sides, where they meet the next square's."""
    x, y = random.uniform(0.42, 0.58), random.uniform(0.42, 0.58)
    ends = [(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5), (0, 0)]
    for end in ends:
        sketch.line([(x, y), end], "#f4f4fa", 0.022)
    for share in (0.28, 0.55, 0.84):
        for (x0, y0), (x1, y1) in pairwise(ends):
            sag = (x0, y0, share), ((x0 + x1) / 2, (y0 + y1) / 2, share * 0.84), (x1, y1, share)
            sketch.line([(x + (px - x) * out, y + (py - y) * out) for px, py, out in sag], "#dcdde8", 0.018)


def _entangle(sketch: Sketch, random: Random) -> None:
    for x, y in scattered(random, 2, 0.1):
        turned = random.uniform(0, math.tau)
        spiral = [(0.29 - i * 0.0125, turned + i * 0.42) for i in range(21)]
        vine = [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for radius, angle in spiral]
        sketch.line(vine, "#14290f", 0.08)
        sketch.line(vine, "#8fdc4e", 0.04)
        for at in vine[1:10:4]:
            sketch.polygon(star(*at, 0.065, 0.03, 3), "#d3f58a")


def _caltrops(sketch: Sketch, random: Random) -> None:
    for x, y in scattered(random, 3, 0.08)[::2]:
        turned = random.random()
        for tint, outer, inner in ((INK, 0.19, 0.06), ("#e4e9f2", 0.13, 0.028)):
            tips, notches = regular_polygon(x, y, outer, 3, turned), regular_polygon(x, y, inner, 3, turned + 0.5)
            sketch.polygon([point for pair in zip(tips, notches, strict=True) for point in pair], tint)


_FLAME = (
    (0, 0), (-0.24, -0.05), (-0.38, -0.22), (-0.39, -0.42), (-0.28, -0.66), (-0.19, -0.5), (-0.13, -0.76), (0.08, -1),
    (0.1, -0.76), (0.22, -0.56), (0.31, -0.66), (0.39, -0.42), (0.38, -0.22), (0.24, -0.05),
)  # fmt: skip


def _fire(sketch: Sketch, random: Random) -> None:
    for x, y, height in ((0.24, 0.6, 0.52), (0.77, 0.64, 0.56), (0.5, 0.94, 0.8)):
        tall, facing = height * random.uniform(0.88, 1.05), random.choice((-1, 1))
        for share, tint in ((1, "#e8501a"), (0.74, "#ff9d23"), (0.44, "#ffec8a")):
            sketch.polygon([(x + dx * height * share * facing * 0.9, y + dy * tall * share) for dx, dy in _FLAME], tint)


def _pit_trap(sketch: Sketch, random: Random) -> None:
    sketch.box(0.07, 0.07, 0.86, 0.86, "#4a4238", 0.03)
    sketch.box(0.12, 0.12, 0.76, 0.76, DEPTHS)
    sketch.polygon([(0.12, 0.12), (0.88, 0.12), (0.72, 0.38), (0.28, 0.38)], "#2c2a2e")
    for hinge, edge in ((0.12, 0.3), (0.88, 0.7)):
        sketch.polygon([(hinge, 0.12), (edge, 0.3), (edge, 0.8), (hinge, 0.88)], "#b57a3c")
        sketch.line([((hinge + edge) / 2, 0.22), ((hinge + edge) / 2, 0.83)], "#6b4420", 0.02)


PAINTERS: dict[str, Callable[[Sketch, Random], None]] = {
    "grease": _grease,
    "web": _web,
    "entangle": _entangle,
    "caltrops": _caltrops,
    "fire": _fire,
    "pit trap": _pit_trap,
}
# An arrow down, a bar, a cage and an hourglass. A hazard that only does damage has a burst.
_SIGNS: dict[Effect | None, list[list[Point]]] = {
    "fall": [[(0.5, 0.35), (0.5, 0.65)], [(0.39, 0.54), (0.5, 0.66), (0.61, 0.54)]],
    "stop": [[(0.34, y), (0.66, y)] for y in (0.475, 0.525)],
    "held": [line for at in (0.43, 0.57) for line in ([(at, 0.36), (at, 0.64)], [(0.36, at), (0.64, at)])],
    "slowed": [[(0.41, 0.37), (0.59, 0.37), (0.41, 0.63), (0.59, 0.63), (0.41, 0.37)]],
}


def _warning_sign(sketch: Sketch, ground: Ground) -> None:
    """Red if it hurts."""
    sketch.polygon(regular_polygon(0.5, 0.5, 0.42, 4), INK)
    sketch.polygon(regular_polygon(0.5, 0.5, 0.36, 4), "#ff7a45" if ground.damage else GOLD)
    for line in _SIGNS.get(ground.effect, ()):
        sketch.line(line, INK, 0.055)
    if ground.effect not in _SIGNS:
        sketch.polygon(star(0.5, 0.5, 0.22, 0.1, 8), INK)


def _secret(cell: int) -> Surface:
    """A broken outline, and an eye that is struck out."""
    sketch = Sketch(cell)
    corners = [(0.06, 0.06), (0.94, 0.06), (0.94, 0.94), (0.06, 0.94), (0.06, 0.06)]
    for colour, width in ((INK, 0.085), (VIOLET, 0.045)):
        for (x0, y0), (x1, y1) in pairwise(corners):
            for dash in ((0, 0.14), (0.38, 0.62), (0.86, 1)):
                sketch.line([(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) for share in dash], colour, width)
    sketch.disc(0.77, 0.23, 0.22, INK)
    sketch.disc(0.77, 0.23, 0.17, VIOLET, 0.58)
    sketch.disc(0.77, 0.23, 0.06, INK)
    sketch.line([(0.65, 0.35), (0.89, 0.11)], INK, 0.08)
    sketch.line([(0.65, 0.35), (0.89, 0.11)], WHITE, 0.035)
    return sketch.surface()


def hazard(ground: Ground, cell: int, variant: int) -> Surface:
    sketch = Sketch(cell)
    if ground.terrain in PAINTERS:
        PAINTERS[ground.terrain](sketch, Random(variant))
    else:
        _warning_sign(sketch, ground)
    if not ground.hidden:
        return sketch.surface()
    surface = canvas(cell, cell)
    surface.blit(translucent(sketch.surface(), 0.55))
    surface.blit(_secret(cell))
    return surface
