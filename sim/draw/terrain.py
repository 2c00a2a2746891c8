"""A whole board: ground, artwork, shadows, cliffs, beams, thin walls and doors."""

from functools import lru_cache
from random import Random

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from sim.board.board import Artwork, Board, Mask, neighbours
from sim.board.ground import FLOOR, TERRAINS, Ground
from sim.board.square import DIRECTIONS
from sim.board.walls import Door, Wall
from sim.draw.ledges import draw_ledges
from sim.draw.palette import GOLD, INK, SKY, faded, mix, shade
from sim.draw.sketch import Sketch, canvas, decoded, put, stroke
from sim.draw.textures import DEPTHS
from sim.draw.tiles import VARIANTS, beam, over_artwork, tile
from sim.draw.view import EAST, NORTH, SIDES, SOUTH, WEST, View, bits

_LONGEST_ARTWORK = 4096  # pixels kept of an artwork's longer side
_STONE, _OAK = "#aab3cc", "#d08a3e"
_FACE = 0.68  # where a wall's top ends and its front begins
_CLIFF = "#6b6258"
# How far a shadow reaches from a neighbour in each direction, in squares: the light is at the top left.
_SHADOW_REACH = (0.12, 0.08, 0.08, 0.08, 0.3, 0.3, 0.36, 0.12)


def draw_ground(surface: Surface, view: View, board: Board) -> None:
    """All that lies under the shading, which thin walls and doors do not."""
    variants = _variants(board.shape)
    cell, grounds, water = view.cell, (*board.grounds, TERRAINS["water"]), _water(board)
    keys = np.where(water & board.table(_is_plank), len(board.grounds), board.kinds) * VARIANTS + variants

    def ground(key: int) -> Surface:
        return (over_artwork if board.artwork else tile)(grounds[key // VARIANTS], cell, key % VARIANTS)

    if board.artwork:
        surface.fill(INK, view.bounds(board.shape).clip(surface.get_clip()))
        _draw_artwork(surface, view, board.artwork, board.shape)
        keys[board.table(lambda each: each == FLOOR)] = -1
    view.stamp(surface, keys, ground)
    _draw_relief(surface, view, board, variants)
    banks = bits(neighbours(~water))
    view.stamp(surface, np.where(water & (banks > 0), banks, -1), lambda key: _foam(cell, key))
    draw_ledges(surface, view, board, variants)
    _draw_beams(surface, view, board)


@lru_cache(maxsize=4)
def _variants(shape: tuple[int, int]) -> NDArray[np.int64]:
    rows, columns = np.indices(shape)
    return np.asarray((rows * 73856093 ^ columns * 19349663) // 7 % VARIANTS)


def _draw_relief(surface: Surface, view: View, board: Board, variants: NDArray[np.int64]) -> None:
    cell, solid = view.cell, board.solid
    void = board.table(lambda ground: ground.is_chasm or (ground.width is not None and ground.drop > 0))
    height = np.where(solid, np.inf, np.where(void, -np.inf, board.table(lambda ground: ground.elevation)))
    on_map = neighbours(np.ones(board.shape, np.bool_))
    taller = bits(on_map & (neighbours(height) > height[..., None]))
    view.stamp(surface, np.where(solid | void, -1, 0), lambda _: _grid_lines(cell))
    view.stamp(surface, np.where(void | (taller == 0), -1, taller), lambda key: _shadow(cell, key))
    rims = np.where(void & (taller > 0), taller * VARIANTS + variants, -1)
    view.stamp(surface, rims, lambda key: _cliffs(cell, *divmod(key, VARIANTS)))
    view.stamp(surface, np.where(solid, bits(neighbours(~solid)), -1), lambda key: _wall_edges(cell, key))


def _is_plank(ground: Ground) -> bool:
    return ground.width is not None and not ground.drop


def _water(board: Board) -> Mask:
    """It runs on under a plank."""
    water: Mask = board.table(lambda ground: ground.terrain == "water")
    water |= board.table(_is_plank) & neighbours(water)[..., ::2].any(axis=-1)
    return water


@lru_cache(maxsize=256)
def _foam(cell: int, banks: int) -> Surface:
    sketch = Sketch(cell)
    for side, ((x0, y0), (x1, y1)) in SIDES.items():
        for step in range(6 if banks & side else 0):
            sketch.disc(x0 + (x1 - x0) * step / 5, y0 + (y1 - y0) * step / 5, 0.12, faded("#d8f3fa", 0.6))
    return sketch.surface()


def beam_links(board: Board) -> Mask:
    """Where each beam runs, as [row, column, direction]: to the beams beside it, and on to land at its ends."""
    narrow = board.table(lambda ground: ground.width is not None)
    links, land = neighbours(narrow), neighbours(board.enterable & ~narrow)
    straight = links[..., ::2].copy()
    links[..., 1::2] &= ~(straight | np.roll(straight, -1, axis=-1))
    for row, column in np.argwhere(narrow & (links.sum(axis=-1) < 2)):
        own, shore = links[row, column], land[row, column]
        if own.any():
            onward = int(own.argmax()) + 4
            ends = [end for bend in (0, 1, -1, 2, -2) if shore[end := (onward + bend) % 8]][:1]
        else:
            axis = max((0, 2, 1, 3), key=lambda each: int(shore[each]) + int(shore[each + 4]))
            ends = [axis, axis + 4]
        own[ends] = True
    links[~narrow] = False
    return links


def _draw_beams(surface: Surface, view: View, board: Board) -> None:
    if all(ground.width is None for ground in board.grounds):
        return
    links = bits(beam_links(board))
    keys = np.where(board.table(lambda ground: ground.width is not None), board.kinds * 256 + links, -1)
    # A slanting beam crosses the corners of the two squares beside it, so it is drawn again, centred on that corner.
    for bit in range(1, len(DIRECTIONS), 2):
        corner = view.point(*(each / 2 for each in DIRECTIONS[bit]))
        both_ways = 1 << bit | 1 << (bit + 4) % 8
        joints = np.where(links >> bit & 1, board.kinds * 256 + both_ways, -1)
        _stamp_beams(surface, View(round(corner.x), round(corner.y), view.cell), board, joints)
    _stamp_beams(surface, view, board, keys)


def _stamp_beams(surface: Surface, view: View, board: Board, keys: NDArray[np.int64]) -> None:
    view.stamp(surface, keys, lambda key: beam(board.grounds[key // 256], view.cell, key % 256))


@lru_cache(maxsize=2)
def _decoded(picture: bytes) -> Surface:
    return decoded(picture, _LONGEST_ARTWORK, "the map's picture")


def _draw_artwork(surface: Surface, view: View, artwork: Artwork, shape: tuple[int, int]) -> None:
    """Only the part in sight is scaled, so zooming in costs nothing."""
    picture, (left, top, width, height) = _decoded(artwork.picture), artwork.box
    corner, clip = view.point(left, top), surface.get_clip()
    seen = view.bounds(shape).clip(clip)
    across, down = width * view.cell / picture.width, height * view.cell / picture.height
    part = Rect((seen.x - corner.x) / across, (seen.y - corner.y) / down, seen.width / across, seen.height / down)
    part = part.inflate(4, 4).clip(picture.get_rect())
    if seen and part:
        scaled = pygame.transform.smoothscale(picture.subsurface(part), round(Vector2(part.w * across, part.h * down)))
        surface.set_clip(seen)
        put(surface, scaled, topleft=corner + Vector2(part.x * across, part.y * down))
        surface.set_clip(clip)


def draw_walls(surface: Surface, view: View, walls: tuple[Wall, ...]) -> None:
    width, clip = max(1.0, view.cell * 0.08), surface.get_clip().inflate(2 * view.cell, 2 * view.cell)
    placed = [(wall, view.point(*wall.line[:2]), view.point(*wall.line[2:])) for wall in walls]
    placed = [(wall, start, end) for wall, start, end in placed if clip.clipline(start, end)]
    thin = [each for each in placed if not isinstance(each[0], Door)]
    for _, start, end in thin:
        stroke(surface, start, end, INK, width * 1.4 + 2)
    for wall, start, end in thin:
        if wall.stops_movement:
            stroke(surface, start, end, _STONE if wall.stops_sight else SKY, width if wall.stops_sight else width / 2)
        else:
            dots = max(1, round(start.distance_to(end) / (width * 3)))
            for dot in range(dots + 1):
                pygame.draw.aacircle(surface, _STONE, start.lerp(end, dot / dots), max(1, width / 2))
    for wall, _, _ in placed:
        if isinstance(wall, Door):
            draw_door(surface, view, wall, wall.open)


def draw_door(surface: Surface, view: View, door: Door, swing: float) -> None:
    """`swing` runs from 0, shut, to 1, open."""
    cell, start, end = view.cell, view.point(*door.line[:2]), view.point(*door.line[2:])
    width, leaf = max(2.0, cell * (0.15 - 0.06 * swing)), end - start
    swung = start + leaf.lerp(leaf.clamp_magnitude(cell * 0.7), swing).rotate(-70 * swing) if leaf else end
    stroke(surface, start, swung, INK, width + 3)
    stroke(surface, start, swung, _OAK, width)
    for post in (start, end):
        stroke(surface, post, post, INK, cell * 0.2 + 3)
        stroke(surface, post, post, _STONE, cell * 0.2)
    if door.locked and not swing:
        put(surface, _padlock(max(8, cell // 2)), center=(start + end) / 2)


@lru_cache(maxsize=8)
def _padlock(size: int) -> Surface:
    sketch = Sketch(size)
    for colour, rim in ((INK, 0.08), (GOLD, 0)):
        sketch.line(
            [(0.33, 0.5), (0.33, 0.26), (0.43, 0.15), (0.57, 0.15), (0.67, 0.26), (0.67, 0.5)], colour, 0.1 + 2 * rim
        )
        sketch.box(0.2 - rim, 0.44 - rim, 0.6 + 2 * rim, 0.44 + 2 * rim, colour, 0.08)
    sketch.disc(0.5, 0.66, 0.08, INK)
    return sketch.surface()


def describe_wall(wall: Wall) -> str:
    if isinstance(wall, Door):
        return "open door" if wall.open else "locked door" if wall.locked else "closed door"
    if not wall.stops_movement:
        return "blocks sight only" if wall.stops_sight else "blocks nothing"
    return "thin wall" if wall.stops_sight else "see-through wall"


@lru_cache(maxsize=512)
def _wall_edges(cell: int, open_sides: int) -> Surface:
    sketch = Sketch(cell)
    foot = _FACE if open_sides & SOUTH else 1
    if open_sides & SOUTH:
        sketch.box(0, _FACE, 1, 1, "#191c27")
        for row, joints in enumerate(((-0.17, 0.17, 0.5, 0.83), (0, 0.335, 0.67))):
            for left in joints:
                sketch.box(left + 0.01, _FACE + 0.02 + row * 0.15, 0.31, 0.125, shade("#2d3342", -0.22 * row), 0.02)
    for side, ends in SIDES.items():
        if open_sides & side:
            sketch.line([(x, min(y, foot)) for x, y in ends], "#727c98", 0.045 if side == SOUTH else 0.09)
    return sketch.surface()


@lru_cache(maxsize=512)
def _cliffs(cell: int, land: int, variant: int) -> Surface:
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
                sketch.polygon(crag, mix(shade(_CLIFF, random.uniform(-0.2, 0.05)), DEPTHS, dark))
    if land & SOUTH:
        sketch.polygon([(0, 1), *((step / 5, 1 - random.uniform(0.02, 0.07)) for step in range(6)), (1, 1)], "#4a4541")
    return sketch.surface()


@lru_cache(maxsize=512)
def _shadow(cell: int, taller: int) -> Surface:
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
def _grid_lines(cell: int) -> Surface:
    surface = canvas(cell, cell)
    for edge in ((0, cell - 1, cell, 1), (cell - 1, 0, 1, cell)):
        surface.fill(faded(INK, min(0.26, cell / 110)), edge)
    return surface
