"""A pattern for each terrain, so that none is known by colour alone."""

import math
from collections.abc import Callable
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
    """Still, with the rings that a footstep leaves: it is walked on, where water is swum."""
    x, y = random.uniform(0.42, 0.58), random.uniform(0.35, 0.65)
    for radius, light in ((0.38, 0.2), (0.25, 0.4), (0.12, 0.6)):
        sketch.disc(x, y, radius, shade(colour, light), 0.6)
        sketch.disc(x, y, radius - 0.035, colour, 0.57)


def _water(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 2):
        sketch.disc(x, y, random.uniform(0.14, 0.22), shade(colour, -0.07), 0.45)
    for x, y in scattered(random, 2, 0.18)[:: random.choice((2, 3))]:
        crests = [(x + (i - 8) * 0.026, y + 0.07 * abs(math.sin((i + 4) / 8 * math.pi))) for i in range(17)]
        sketch.line(crests, shade(colour, 0.7), 0.03)


def whitecaps(sketch: Sketch, random: Random, stormy: bool) -> None:
    for x, y in scattered(random, 2, 0.12)[:: 1 if stormy else 3]:
        crest = [(x - 0.2, y + 0.08), (x - 0.06, y), (x + 0.02, y - 0.11), (x + 0.13, y - 0.1), (x + 0.08, y - 0.03)]
        sketch.polygon([*crest, (x + 0.19, y + 0.08)], "#eefaff")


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
    "liquid": ("#3b569f", _liquid),
    "water": ("#2f93b8", _water),
    **dict.fromkeys(("ladder", "rope", "grease", "caltrops", "pit trap"), (FLOOR, _floor)),
    "web": ("#5b5766", _floor),
    "entangle": ("#3f5f2c", _floor),
    "fire": ("#4a1d14", _floor),
    "wall": ("#3d4458", _masonry),
    "chasm": (DEPTHS, _depths),
}


def planks(sketch: Sketch, random: Random, colour: Colour) -> None:
    for x, y in scattered(random, 4, 0):
        sketch.line([(x - 0.04, y), (x + 0.04, y)], faded(INK, 0.14), 0.018)
