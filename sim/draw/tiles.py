"""The picture and the name of one square's ground: its terrain, with a sign for each further feature."""

import math
from functools import lru_cache
from random import Random

import pygame
from pygame import Surface

from sim.board.ground import FLOOR, STEEPEST_SLOPE, TERRAINS, Effect, Ground
from sim.board.square import DIRECTIONS
from sim.draw import ledges, textures
from sim.draw.hazards import hazard
from sim.draw.palette import EDGE, GOLD, INK, WHITE, faded, shade
from sim.draw.scaling import scalable
from sim.draw.sketch import Sketch, canvas, put, regular_polygon, translucent
from sim.draw.text import MIN_CELL_FOR_TEXT, outlined
from sim.draw.view import EAST, WEST
from sim.model.hazards import SAVE_NAMES

VARIANTS = 6
_TIMBER = "#c8965a"
_ROPE_INCHES = 2
_OVER_ARTWORK = 0.72  # opacity
_DRAWN_ON_FOOTING = (
    "obstruction",
    "slippery",
    "slope",
    "sticky",
    "visibility",
    "tight",
    "passage",
    "furniture",
    "difficulty",
)
_EFFECTS: dict[Effect | None, str] = {
    "none": "no other effect",
    "fall": "knocks down",
    "stop": "stops",
    "held": "holds",
    "slowed": "slows",
}


def describe(ground: Ground) -> str:
    """
    >>> describe(Ground(width=6, drop=20)), describe(Ground("liquid", slope=20))
    ('beam 6 in, 20 ft drop', 'liquid, slope 20°')
    >>> describe(Ground("ice", width=12, drop=20, slippery="light"))
    'ice beam 12 in, 20 ft drop, slippery'
    """
    phrases = {
        "width": f"beam {ground.width or 0:g} in",
        "slope": f"slope {ground.slope:g}°" + ", too steep" * (ground.slope > STEEPEST_SLOPE),
        "drop": f"{ground.drop} ft drop",
        "elevation": f"{abs(ground.elevation)} ft {'up' if ground.elevation > 0 else 'down'}",
        "cost": f"cost ×{ground.cost}",
        "obstruction": f"{ground.obstruction} obstruction".replace("none", "no"),
        "slippery": {"none": "not slippery", "light": "slippery", "severe": "very slippery"}[ground.slippery],
        "tight": "tight",
        "sticky": "sticky",
        "furniture": "furniture",
        "vault_target": f"vault {ground.vault_target}",
        "passage": f"{ground.passage} passage",
        "difficulty": f"difficulty {ground.difficulty or 0:+}",
        "visibility": "poor visibility",
        "face": f"{ground.face} to climb",
        "climb_dc": f"Climb DC {ground.climb_dc}",
        "balance_dc": f"Balance DC {ground.balance_dc}",
        "current": ground.current,
        "ceiling": f"{ground.ceiling} ft ceiling",
        "save": "no save" if ground.save == "none" else SAVE_NAMES.get(ground.save or "", ""),
        "dc": f"DC {ground.dc}",
        "damage": f"{ground.damage} damage",
        "half": "half on a save" if ground.half else "none on a save",
        "effect": _EFFECTS.get(ground.effect, ""),
        "when": "on ending a turn" if ground.when == "ending" else f"on {ground.when}",
    }
    is_beam = ground.width is not None
    plain = FLOOR if is_beam else ground.usual  # a beam's terrain is only what it is made of
    features = ", ".join(phrase for key, phrase in phrases.items() if getattr(ground, key) != getattr(plain, key))
    name = "hidden " * ground.hidden + (ground.hazard_name if ground.is_hazard else ground.terrain)
    if not features or name == "floor":
        return features or name
    return f"{name}{' ' if is_beam else ', '}{features}"


@lru_cache(maxsize=1024)
def tile(ground: Ground, cell: int, variant: int = 0) -> Surface:
    """The whole square. For a beam that is what lies below it."""
    if ground.width is not None:
        below = tile(TERRAINS["chasm"] if ground.drop else FLOOR, cell, variant).copy()
        below.fill("#ffffff" if ground.drop else "#8c8c96", special_flags=pygame.BLEND_RGB_MULT)
        return below
    return _top(ground, cell, variant)


@lru_cache(maxsize=1024)
def over_artwork(ground: Ground, cell: int, variant: int) -> Surface:
    """The picture shows through the ground, and stands for plain floor, but hides no hazard."""
    if ground.width is not None:
        return translucent(tile(ground, cell, variant), _OVER_ARTWORK)
    surface = canvas(cell, cell)
    seen = ground.as_it_seems
    is_bare = textures.TEXTURES[seen.terrain] == textures.TEXTURES["floor"]
    if not is_bare or any(getattr(seen, key) != getattr(FLOOR, key) for key in _DRAWN_ON_FOOTING):
        surface.blit(translucent(_footing(ground, cell, variant), _OVER_ARTWORK))
    return _with_signs(surface, ground, variant)


def _top(ground: Ground, cell: int, variant: int) -> Surface:
    return _with_signs(_footing(ground, cell, variant), ground, variant)


def _with_signs(surface: Surface, ground: Ground, variant: int) -> Surface:
    cell = surface.width
    if ground.is_hazard:
        surface.blit(hazard(ground, cell, variant))
    if cell >= MIN_CELL_FOR_TEXT and ground.width is None and ground.cost != ground.usual.cost:
        put(surface, outlined(f"×{ground.cost}", max(10, cell // 4), ledges.CHALK), bottomright=(cell - 1, cell))
    return surface


def _footing(ground: Ground, cell: int, variant: int) -> Surface:
    random, ground = Random(variant), ground.as_it_seems
    colour, paint = textures.TEXTURES.get(ground.terrain, textures.TEXTURES["floor"])
    if ground.width is not None and ground.terrain == "floor":
        colour, paint = _TIMBER, textures.planks
    if not (ground.is_wall or ground.is_chasm):
        colour = shade(colour, random.uniform(-0.025, 0.025) + 0.45 * math.tanh(ground.elevation / 22))
    sketch = Sketch(cell, background=colour)
    paint(sketch, random, colour)
    _add_footing(sketch, random, ground)
    _add_obstacles(sketch, ground)
    return sketch.surface()


def _add_footing(sketch: Sketch, random: Random, ground: Ground) -> None:
    usual = ground.usual
    if ground.obstruction not in ("none", usual.obstruction):
        for at in textures.scattered(random, 2):
            textures.rock(sketch, random, at, 0.07 if ground.obstruction == "light" else 0.14, "#c4bbac")
    if ground.slippery not in ("none", usual.slippery):
        sketch.box(0, 0, 1, 1, faded("#8fd0f0", 0.2 if ground.slippery == "light" else 0.45))
        textures.sheen(sketch, random, "#eefaff")
    if ground.current != "calm":
        textures.whitecaps(sketch, random, ground.current == "stormy")
    if ground.slope:
        _add_slope(sketch, ground.slope)
    if ground.sticky:
        for x, y in textures.scattered(random, 2):
            for tint, rim in (("#5a3410", 0.02), ("#d98e2b", 0)):
                sketch.disc(x, y + 0.09, 0.13 + rim, tint, 0.5)
                sketch.polygon([(x - 0.05 - rim, y + 0.07), (x, y - 0.14 - 3 * rim), (x + 0.05 + rim, y + 0.07)], tint)
    if ground.visibility == "poor":
        sketch.box(0, 0, 1, 1, faded("#5d6078", 0.5))
        for row in range(3):
            sketch.box(random.uniform(0.04, 0.36), 0.14 + row * 0.28, 0.6, 0.15, faded("#e6e8f5", 0.5), 0.07)


def _add_slope(sketch: Sketch, degrees: float) -> None:
    """More chevrons for a steeper slope, and a dark square for one that cannot be entered."""
    count = 1 + (degrees > 15) + (degrees > 30)
    sketch.box(0, 0, 1, 1, faded(INK, 0.55 if degrees > STEEPEST_SLOPE else 0.04 * count))
    for place in range(count):
        y = 0.5 + (place - (count - 1) / 2) * 0.22
        for drop, colour in ((0.03, "#4a4238"), (0, "#e9e0c8")):
            sketch.line([(0.28, y + 0.08 + drop), (0.5, y - 0.08 + drop), (0.72, y + 0.08 + drop)], colour, 0.045)


def _add_obstacles(sketch: Sketch, ground: Ground) -> None:
    if ground.tight:
        for edge, tip in ((0, 0.38), (1, 0.62)):
            sketch.polygon([(edge, 0.08), (tip, 0.53), (edge, 1)], "#262a38")
            sketch.polygon([(edge, 0.02), (tip, 0.47), (edge, 0.86)], "#5a627a")
    if ground.passage:
        sketch.box(0.16, 0.12, 0.68, 1.1, "#5a627a", 0.34)
        sketch.box(0.3, 0.28, 0.4, 1, "#1c1f2b", 0.2)
    if ground.furniture:
        sketch.box(0.14, 0.26, 0.78, 0.62, faded(INK, 0.35), 0.06)
        sketch.box(0.1, 0.22, 0.78, 0.58, "#553419", 0.05)
        for row in range(3):
            sketch.box(0.1, 0.18 + row * 0.18, 0.78, 0.16, shade("#a86d38", row % 2 * 0.08), 0.03)
    if ground.difficulty is not None:
        sketch.polygon(regular_polygon(0.78, 0.26, 0.21, 3), INK)
        sketch.polygon(regular_polygon(0.78, 0.26, 0.15, 3), GOLD)
        sketch.line([(0.78, 0.2), (0.78, 0.29)], INK, 0.035)


@lru_cache(maxsize=1024)
def beam(ground: Ground, cell: int, links: int) -> Surface:
    """A beam of this ground, running from the square's centre to each neighbour in `links`."""
    inches = ground.width or 0
    width = 0.07 if inches < _ROPE_INCHES else min(0.86, 0.1 + inches**0.5 * 0.095)
    arms = [(0.5 + x, 0.5 + y) for bit, (x, y) in enumerate(DIRECTIONS) if links >> bit & 1] or [(0.5, 0.5)]
    side, shape = Sketch(cell), Sketch(cell)
    for x, y in arms:
        side.line([(0.5, 0.5 + width * 0.2), (x, y + width * 0.2)], "#3a2c24", width * 1.15 + 0.02)
        shape.line([(0.5, 0.5), (x, y)], WHITE, width)
    top, surface = shape.surface(), side.surface()
    top.blit(_top(ground, cell, 0), special_flags=pygame.BLEND_RGBA_MULT)
    surface.blit(top)
    return surface


@lru_cache(maxsize=256)
@scalable("cell")
def swatch(ground: Ground, cell: int) -> Surface:
    """A ground by itself, for a legend or a button."""
    surface = tile(ground, cell).copy()
    if ground.width is not None:
        surface.blit(beam(ground, cell, EAST | WEST))
    surface.blit(ledges.way_up(ground, cell))
    if cell >= MIN_CELL_FOR_TEXT:
        surface.blit(ledges.figures(ground, cell))
    pygame.draw.rect(surface, EDGE, surface.get_rect(), 1)
    return surface
