"""The objects of a Tiled map, in squares."""

import cmath
import math

import numpy as np

from sim.board.board import Mask
from sim.board.walls import Line, Points
from sim.files.importers.fitting.segments import line_between
from sim.files.importers.tiled.document import Shape

_ROUND = np.exp(2j * np.pi * np.arange(17) / 16)
_BOX = np.array([0, 1, 1 + 1j, 1j, 0])
_CORNERS = 0.499 * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])


def outline(shape: Shape, alignment: str) -> Points:
    """In pixels. It ends where it began, unless it is a polyline; a mere point has none."""
    if shape.polygon or shape.polyline:
        points = np.array([complex(point) for point in shape.polyline or [*shape.polygon, shape.polygon[0]]])
    elif shape.width or shape.height:
        unit = (_ROUND + 1 + 1j) / 2 if shape.ellipse else _BOX - (_anchor(alignment) if shape.gid else 0)
        points = unit.real * shape.width + 1j * unit.imag * shape.height
    else:
        points = np.zeros(0, np.complex128)
    return np.asarray(complex(shape.x, shape.y) + points * cmath.rect(1, math.radians(shape.rotation)))


def _anchor(alignment: str) -> complex:
    """The point of a tile object that its x and y place."""
    if alignment in ("", "unspecified"):
        return 1j
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    return complex(across, 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5)


def follows_grid(points: Points) -> bool:
    sides = np.diff(points)
    return bool(np.allclose(points, np.round(points), 0, 1e-3) and np.allclose(sides.real * sides.imag, 0, 0, 1e-3))


def bounds(points: Points, shape: tuple[int, int]) -> tuple[slice, slice]:
    """The rows and columns of the map that an outline spans."""
    rows, columns = (
        slice(*np.clip([math.floor(values.min()), math.ceil(values.max())], 0, most).tolist())
        for values, most in zip((points.imag, points.real), shape, strict=True)
    )
    return rows, columns


def covered(points: Points, rows: slice, columns: slice, wholly: bool) -> Mask:
    """Which of these squares lie inside an outline: by their four corners, or else by their centres."""
    centres = np.arange(columns.start, columns.stop) + 1j * np.arange(rows.start, rows.stop)[:, None] + (0.5 + 0.5j)
    probes = centres[..., None] + (_CORNERS if wholly else 0)
    inside = np.zeros(probes.shape, np.bool_)
    for start, end in zip(points, np.roll(points, -1), strict=True):
        if start.imag != end.imag:
            crossing = start.real + (probes.imag - start.imag) * (end - start).real / (end - start).imag
            inside ^= ((start.imag > probes.imag) != (end.imag > probes.imag)) & (probes.real < crossing)
    return np.asarray(inside.all(axis=-1))


def long_axis(box: Points) -> Line:
    """The line down the middle of a rectangle."""
    a, b, c, d = box[:4] if abs(box[1] - box[0]) >= abs(box[2] - box[1]) else box[1:]
    return line_between((a + d) / 2, (b + c) / 2)
