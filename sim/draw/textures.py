"""A pattern for each terrain, so that none is known by colour alone."""

import math
from collections.abc import Callable
from itertools import pairwise
from random import Random

from sim.draw.palette import INK, WHITE, Colour, faded, shade
from sim.draw.sketch import Point, Sketch, regular_polygon, star

Painter = Callable[[Sketch, Random, Colour], None]


def scattered(random: Random, across: int, margin: float = 0.14) -> list[Point]:
    """Points that look strewn but never bunch, from the back to the front."""
    gap = (1 - 2 * margin) / across
    return [
        (margin + gap * (column + random.uniform(0.1, 0.9)), margin + gap * (row + random.uniform(0.1, 0.9)))
        for row in range(across)
        for column in range(across)
    ]


def rock(sketch: Sketch, random: Random, at: Point, radius: float, colour: Colour) -> None:
    x, y = at
    corners = regular_polygon(0, 0, radius, 6, random.random())
    edge = [(x + dx * random.uniform(0.8, 1.15), y + dy * random.uniform(0.7, 1)) for dx, dy in corners]
    sketch.polygon([(px + radius * 0.2, py + radius * 0.35) for px, py in edge], shade(colour, -0.62))
    sketch.polygon(edge, shade(colour, -0.15))
    sketch.polygon(
        [(x + (px - x) * 0.72 - radius * 0.14, y + (py - y) * 0.68 - radius * 0.2) for px, py in edge], colour
    )


def sheen(sketch: Sketch, random: Random, colour: Colour) -> None:
    x, y = random.uniform(0.16, 0.3), random.uniform(0.48, 0.58)
    sketch.line([(x, y), (x + 0.32, y - 0.32)], colour, 0.04)
    sketch.line([(x + 0.16, y + 0.02), (x + 0.33, y - 0.15)], colour, 0.022)
    sketch.polygon(star(random.uniform(0.66, 0.8), random.uniform(0.64, 0.8), 0.1, 0.025, 4), colour)


def _wave(sketch: Sketch, at: Point, length: float, colour: Colour, width: float) -> None:
    x, y = at
    sketch.line(
        [(x + length * (i / 12 - 0.5), y + 0.028 * math.sin(i / 12 * 3 * math.pi)) for i in range(13)], colour, width
    )


def _tuft(sketch: Sketch, at: Point, height: float, colour: Colour) -> None:
    x, y = at
    for lean, share in ((-0.6, 0.7), (0.6, 0.75), (0, 1)):
        sketch.polygon([(x - 0.028, y), (x + lean * height, y - height * share), (x + 0.028, y)], colour)


def _floor(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        sketch.disc(x, y, random.uniform(0.008, 0.02), shade(colour, random.choice((-0.1, 0.1))))


def _hewn_stone(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        facet = regular_polygon(x, y, random.uniform(0.16, 0.3), 5, random.random())
        sketch.polygon(facet, faded(random.choice((INK, WHITE)), 0.05))
    sketch.line([(0, 1), (0, 0), (1, 0)], shade(colour, 0.12), 0.06)
    for x, y in random.sample(scattered(random, 2, 0.2), 2):
        for groove in (-0.07, 0, 0.07):
            cut = [(x + groove - 0.03, y - 0.06), (x + groove + 0.03, y + 0.06)]
            sketch.line([(px + 0.018, py) for px, py in cut], shade(colour, 0.15), 0.02)
            sketch.line(cut, shade(colour, -0.2), 0.02)


def _flagstone(sketch: Sketch, random: Random, colour: Colour) -> None:
    sketch.box(0, 0, 1, 1, shade(colour, -0.33))
    middle = random.uniform(0.42, 0.58)
    for top, bottom, joint in ((0, middle, random.uniform(0.3, 0.45)), (middle, 1, random.uniform(0.55, 0.7))):
        for left, right in ((0, joint), (joint, 1)):
            slab, size = shade(colour, random.uniform(-0.08, 0.08)), (right - left - 0.04, bottom - top - 0.06)
            sketch.box(left + 0.02, top + 0.02, *size, shade(slab, 0.2), 0.06)
            sketch.box(left + 0.02, top + 0.045, *size, slab, 0.06)


def _stones(across: int, smallest: float, largest: float, tint: Colour) -> Painter:
    def paint(sketch: Sketch, random: Random, _: Colour) -> None:
        for at in scattered(random, across, largest * 0.6):
            rock(sketch, random, at, random.uniform(smallest, largest), shade(tint, random.uniform(-0.15, 0.12)))

    return paint


def _broken_bricks(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        corners = regular_polygon(x, y, random.uniform(0.09, 0.14), 12, random.uniform(0, 12))
        brick = [corners[each] for each in (0, 2, 6, 8)]
        sketch.polygon([(px + 0.02, py + 0.035) for px, py in brick], shade(colour, -0.5))
        sketch.polygon(brick, shade(colour, 0.35))


def _grass(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        _tuft(sketch, (x + 0.02, y + 0.11), 0.2, shade(colour, -0.35))
        _tuft(sketch, (x, y + 0.09), 0.2, "#b4d67e")


def _thicket(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2, 0.16):
        for radius, rise, leaf in ((0.17, -0.04, shade(colour, -0.5)), (0.15, 0, "#3f7a44"), (0.08, 0.04, "#64a057")):
            for px, py in regular_polygon(x, y - rise, radius * 0.7, 5, random.random()):
                sketch.disc(px, py, radius * 0.66, leaf)


def _shallow_bog(sketch: Sketch, random: Random, colour: Colour) -> None:
    spots = scattered(random, 2)
    for x, y in spots[::3]:
        sketch.disc(x, y + 0.02, 0.2, shade(colour, -0.3), 0.5)
        sketch.disc(x, y + 0.035, 0.18, "#74a098", 0.45)
    for x, y in spots[1:3]:
        sketch.line([(x, y + 0.1), (x + 0.02, y - 0.1)], "#bcc47e", 0.022)
        sketch.line([(x + 0.016, y - 0.05), (x + 0.022, y - 0.12)], "#4a3220", 0.05)


def _deep_bog(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        radius = random.uniform(0.06, 0.16)
        sketch.disc(x, y, radius, shade(colour, 0.28), 0.65)
        sketch.disc(x, y, radius - 0.025, shade(colour, -0.25), 0.6)


def _marbles(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 3, 0.08)[::2]:
        sketch.disc(x + 0.02, y + 0.04, 0.07, shade(colour, -0.4))
        sketch.disc(x, y, 0.07, random.choice(("#3f8fd6", "#2fae8f", "#e0a23a", "#b06fd0")))
        sketch.disc(x - 0.022, y - 0.024, 0.022, WHITE)


def _oil(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in regular_polygon(0.5, 0.5, 0.2, 6, random.random()):
        sketch.disc(x, y, random.uniform(0.18, 0.27), "#2e2739")
    for row, gleam in enumerate(("#a678d8", "#4cc0b8", "#d8b857")):
        _wave(sketch, (0.5 + random.uniform(-0.04, 0.04), 0.39 + row * 0.1), 0.46 - row * 0.09, gleam, 0.028)


def _ice(sketch: Sketch, random: Random, colour: Colour) -> None:
    cut = random.uniform(0.45, 0.85)
    sketch.polygon([(0, 0), (cut + 0.15, 0), (0, cut + 0.15)], faded(WHITE, 0.16))
    sketch.polygon([(1, cut - 0.2), (1, 1), (cut - 0.3, 1)], faded("#3d86b8", 0.14))
    sheen(sketch, random, shade(colour, 0.8))


def _liquid(sketch: Sketch, random: Random, colour: Colour) -> None:
    for row in range(3):
        _wave(sketch, (random.uniform(0.3, 0.7), 0.2 + row * 0.3), 0.42, shade(colour, 0.42), 0.035)


def _water(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        sketch.disc(x, y, random.uniform(0.14, 0.22), shade(colour, -0.07), 0.45)
    for x, y in scattered(random, 2, 0.18)[:: random.choice((2, 3))]:
        crests = [(x + (i - 8) * 0.026, y + 0.07 * abs(math.sin((i + 4) / 8 * math.pi))) for i in range(17)]
        sketch.line(crests, shade(colour, 0.7), 0.03)


def _ladder(sketch: Sketch, random: Random, colour: Colour) -> None:
    for tint, width in ((INK, 0.1), ("#dba765", 0.06)):
        for rung in range(5):
            sketch.line([(0.33, 0.12 + rung * 0.17), (0.67, 0.12 + rung * 0.17)], tint, width * 0.85)
        for rail in (0.33, 0.67):
            sketch.line([(rail, 0), (rail, 0.9)], tint, width)


def _rope(sketch: Sketch, random: Random, colour: Colour) -> None:
    coil = [(0.5 + (0.2 - i / 200) * math.sin(i / 3), 0.7 - (0.2 - i / 200) * math.cos(i / 3)) for i in range(32)]
    for tint, width in ((INK, 0.09), ("#ecd9a4", 0.05)):
        sketch.line([(0.5, 0), (0.47, 0.25), *coil], tint, width)


def _grease(sketch: Sketch, random: Random, colour: Colour) -> None:
    blobs = [(x, y, random.uniform(0.2, 0.26)) for x, y in regular_polygon(0.5, 0.5, 0.22, 7, random.random())]
    for rim, tint in ((0.025, "#6d5413"), (0, "#e3c044"), (-0.1, "#f0d76c")):
        for x, y, radius in blobs:
            sketch.disc(x, y, radius + rim, tint)
    sheen(sketch, random, "#fffbe6")


def _web(sketch: Sketch, random: Random, colour: Colour) -> None:
    """Its spokes end at the corners and the middles of the sides, where they meet the next square's."""
    x, y = random.uniform(0.42, 0.58), random.uniform(0.42, 0.58)
    ends = [(0, 0), (0.5, 0), (1, 0), (1, 0.5), (1, 1), (0.5, 1), (0, 1), (0, 0.5), (0, 0)]
    for end in ends:
        sketch.line([(x, y), end], "#f4f4fa", 0.022)
    for share in (0.28, 0.55, 0.84):
        for (x0, y0), (x1, y1) in pairwise(ends):
            sag = (x0, y0, share), ((x0 + x1) / 2, (y0 + y1) / 2, share * 0.84), (x1, y1, share)
            sketch.line([(x + (px - x) * out, y + (py - y) * out) for px, py, out in sag], "#dcdde8", 0.018)


def _entangle(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2, 0.1):
        turned = random.uniform(0, math.tau)
        spiral = [(0.29 - i * 0.0125, turned + i * 0.42) for i in range(21)]
        vine = [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for radius, angle in spiral]
        sketch.line(vine, "#14290f", 0.08)
        sketch.line(vine, "#8fdc4e", 0.04)
        for at in vine[1:10:4]:
            sketch.polygon(star(*at, 0.065, 0.03, 3), "#d3f58a")


def _caltrops(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 3, 0.08)[::2]:
        turned = random.random()
        for tint, outer, inner in ((INK, 0.19, 0.06), ("#e4e9f2", 0.13, 0.028)):
            tips, notches = regular_polygon(x, y, outer, 3, turned), regular_polygon(x, y, inner, 3, turned + 0.5)
            sketch.polygon([point for pair in zip(tips, notches, strict=True) for point in pair], tint)


_FLAME = (
    (0, 0), (-0.24, -0.05), (-0.38, -0.22), (-0.39, -0.42), (-0.28, -0.66), (-0.19, -0.5), (-0.13, -0.76), (0.08, -1),
    (0.1, -0.76), (0.22, -0.56), (0.31, -0.66), (0.39, -0.42), (0.38, -0.22), (0.24, -0.05),
)  # fmt: skip


def _fire(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y, height in ((0.24, 0.6, 0.52), (0.77, 0.64, 0.56), (0.5, 0.94, 0.8)):
        tall, facing = height * random.uniform(0.88, 1.05), random.choice((-1, 1))
        for share, tint in ((1, "#e8501a"), (0.74, "#ff9d23"), (0.44, "#ffec8a")):
            sketch.polygon([(x + dx * height * share * facing * 0.9, y + dy * tall * share) for dx, dy in _FLAME], tint)


def _pit_trap(sketch: Sketch, random: Random, colour: Colour) -> None:
    sketch.box(0.07, 0.07, 0.86, 0.86, "#4a4238", 0.03)
    sketch.box(0.12, 0.12, 0.76, 0.76, DEPTHS)
    sketch.polygon([(0.12, 0.12), (0.88, 0.12), (0.72, 0.38), (0.28, 0.38)], "#2c2a2e")
    for hinge, edge in ((0.12, 0.3), (0.88, 0.7)):
        sketch.polygon([(hinge, 0.12), (edge, 0.3), (edge, 0.8), (hinge, 0.88)], "#b57a3c")
        sketch.line([((hinge + edge) / 2, 0.22), ((hinge + edge) / 2, 0.83)], "#6b4420", 0.02)


def _masonry(sketch: Sketch, random: Random, colour: Colour) -> None:
    sketch.box(0, 0, 1, 1, shade(colour, -0.22))
    for row in range(3):
        for left in (-0.25, 0.25, 0.75) if row % 2 else (0, 0.5):
            light = random.uniform(-0.07, 0.04) if 0 <= left <= 0.5 else 0
            sketch.box(left + 0.012, row / 3 + 0.012, 0.47, 0.3, shade(colour, light), 0.03)


def _depths(sketch: Sketch, random: Random, colour: Colour) -> None:
    sketch.line([(1, 0), (1, 1), (0, 1)], "#121828", 0.03)
    for x, y in scattered(random, 2)[:: random.randint(2, 3)]:
        sketch.disc(x, y, random.uniform(0.008, 0.02), "#27344f")


FLOOR = "#a59c8a"
DEPTHS = "#090c16"
TEXTURES: dict[str, tuple[Colour, Painter]] = {
    "floor": (FLOOR, _floor),
    "hewn stone": ("#878d99", _hewn_stone),
    "flagstone": ("#b3a78f", _flagstone),
    "scree": ("#937f66", _stones(4, 0.035, 0.07, "#cbbba0")),
    "light rubble": ("#8f8478", _broken_bricks),
    "dense rubble": ("#5f5850", _stones(2, 0.19, 0.26, "#a8a198")),
    "light undergrowth": ("#72904f", _grass),
    "heavy undergrowth": ("#36573a", _thicket),
    "shallow bog": ("#6b7350", _shallow_bog),
    "deep bog": ("#39524b", _deep_bog),
    "marbles": (FLOOR, _marbles),
    "oil": ("#867e74", _oil),
    "ice": ("#9ccbe2", _ice),
    "liquid": ("#2f6ea6", _liquid),
    "water": ("#2f93b8", _water),
    "ladder": (FLOOR, _ladder),
    "rope": (FLOOR, _rope),
    "grease": (FLOOR, _grease),
    "web": ("#5b5766", _web),
    "entangle": ("#3f5f2c", _entangle),
    "caltrops": (FLOOR, _caltrops),
    "fire": ("#4a1d14", _fire),
    "pit trap": (FLOOR, _pit_trap),
    "wall": ("#3d4458", _masonry),
    "chasm": (DEPTHS, _depths),
}


def planks(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 4, 0):
        sketch.line([(x - 0.04, y), (x + 0.04, y)], faded(INK, 0.14), 0.018)
