"""Where a Tiled map's objects and tiles lie."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from sim.board.walls import Points
from sim.files.importers.tiled.document import Shape
from sim.files.importers.tiled.linked import TileInUse

_BOX = np.array([0, 1, 1 + 1j, 1j, 0])
_QUARTER = np.exp(0.5j * np.pi * np.arange(5) / 4)
_FLIPPED_ACROSS, _FLIPPED_DOWN, _TRANSPOSED = 1 << 31, 1 << 30, 1 << 29


class Block(NamedTuple):
    """A rectangle of squares, placed from the square that holds a tile."""

    top: int
    left: int
    height: int
    width: int


def scaled(points: Points | complex, by: complex) -> Points:
    """Multiply x by `by.real`, and y by `by.imag`."""
    return np.asarray(points.real * by.real + 1j * points.imag * by.imag)


def per(size: complex) -> complex:
    """The scale that measures in units of this size."""
    return complex(1 / size.real, 1 / size.imag)


def outline(shape: Shape) -> Points:
    """An object's outline in pixels. It ends where it began, unless it is a polyline. Text and points have none."""
    size = complex(shape.width, shape.height)
    if shape.polygon or shape.polyline:
        points = np.array([complex(point) for point in shape.polyline or [*shape.polygon, shape.polygon[0]]])
    elif shape.point or shape.text is not None or not size:
        points = np.zeros(0, np.complex128)
    elif shape.ellipse or shape.capsule:
        radii = size / 2 if shape.ellipse else min(shape.width, shape.height) / 2 * (1 + 1j)
        arcs = [scaled((1 + 1j) * 1j**n, size / 2 - radii) + scaled(_QUARTER * 1j**n, radii) for n in range(4)]
        points = size / 2 + np.concatenate([*arcs, arcs[0][:1]])
    else:
        points = scaled(_BOX, size)
    return _placed(points, shape)


def collision_shapes(tile: TileInUse) -> list[Points]:
    """The outlines drawn on a tile in Tiled's collision editor, in its own pixels."""
    shapes = tile.tile.objectgroup.objects if tile.tile.objectgroup else []
    return [points for points in map(outline, shapes) if len(points) > 1]


def tile_object(shape: Shape, tile: TileInUse, grid: complex, is_wall: bool) -> list[Points]:
    """The outlines of an object that shows a tile, in pixels."""
    natural = _size(tile, grid)
    size = complex(shape.width or natural.real, shape.height or natural.imag)  # old files leave it out
    corner = scaled(complex(tile.tileset.tileoffset or 0), per(natural)) - _anchor(tile.tileset.objectalignment)
    parts = _solid_parts(tile, grid, size) if is_wall else []
    return [_placed(scaled(part + corner, size), shape) for part in parts or [_BOX]]


def tile_blocks(tile: TileInUse, grid: complex, layer_offset: complex, is_wall: bool) -> tuple[Block, ...]:
    """The squares that a tile of a tile layer fills. Its picture grows up and right from its square's bottom left."""
    natural = _size(tile, grid)
    pixels = grid if tile.tileset.tilerendersize == "grid" else natural
    offset = complex(scaled(scaled(complex(tile.tileset.tileoffset or 0), per(natural)), pixels))
    if tile.gid & _TRANSPOSED and pixels != grid:
        pixels = complex(pixels.imag, pixels.real)
    size, shift, moved = (complex(scaled(each, per(grid))) for each in (pixels, offset, layer_offset))
    if is_wall and (parts := _solid_parts(tile, grid, pixels)):
        return tuple(_block_around(scaled(part - 1j, size) + 1j + shift + moved) for part in parts)
    over_own_square = shift.real <= 0.5 <= shift.real + size.real and shift.imag - size.imag <= -0.5 <= shift.imag
    if over_own_square and not on_grid_corners(np.array([shift])):
        # Such an offset stands a tree's foot, or a wall's, on its square; the rest of the picture only overhangs.
        size, shift = 1 + 1j, 0j
    height, width = (max(1, math.floor(side + 0.5)) for side in (size.imag, size.real))
    return (Block(round((shift + moved).imag) + 1 - height, round((shift + moved).real), height, width),)


def on_grid_corners(points: Points) -> bool:
    return bool(np.allclose(points, np.round(points), 0, 1e-3))


def _size(tile: TileInUse, grid: complex) -> complex:
    own, tileset = tile.tile, tile.tileset
    width = own.width or own.imagewidth or tileset.tilewidth or grid.real
    return complex(width, own.height or own.imageheight or tileset.tileheight or grid.imag)


def _solid_parts(tile: TileInUse, grid: complex, drawn_size: complex) -> list[Points]:
    """The collision shapes of a tile that is drawn larger than a square, flipped, as fractions of its picture."""
    if drawn_size.real <= grid.real and drawn_size.imag <= grid.imag:
        return []
    parts = []
    for points in collision_shapes(tile):
        unit = scaled(points, per(_size(tile, grid)))
        x, y = (unit.imag, unit.real) if tile.gid & _TRANSPOSED else (unit.real, unit.imag)
        parts.append((1 - x if tile.gid & _FLIPPED_ACROSS else x) + 1j * (1 - y if tile.gid & _FLIPPED_DOWN else y))
    return parts


def _block_around(points: Points) -> Block:
    """A shape drawn by hand may stray a tenth of a square into the next without filling it."""
    top, left = (math.floor(values.min() + 0.1) for values in (points.imag, points.real))
    bottom, right = (math.ceil(values.max() - 0.1) for values in (points.imag, points.real))
    return Block(top, left, max(bottom - top, 1), max(right - left, 1))


def _placed(points: Points, shape: Shape) -> Points:
    return np.asarray(complex(shape.x, shape.y) + points * cmath.rect(1, math.radians(shape.rotation)))


def _anchor(alignment: str) -> complex:
    """The point of a tile object that its x and y place."""
    if alignment in ("", "unspecified"):
        return 1j
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    return complex(across, 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)
