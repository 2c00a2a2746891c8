"""Geometry on arrays of line segments. A point is a complex number, x + yj."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sim.board.walls import Line, Points

Indices = NDArray[np.intp]
Fractions = NDArray[np.float64]  # places along lines: 0 at the start and 1 at the end


def ends_of(lines: Iterable[Line]) -> tuple[Points, Points]:
    starts, ends = np.array(list(lines), np.float64).reshape(-1, 4).view(np.complex128).T
    return starts, ends


def line_between(start: complex, end: complex) -> Line:
    """Rounded, so that a saved map is readable and gives the same steps as the imported one."""
    x1, y1, x2, y2 = (round(float(value), 4) + 0.0 for value in (start.real, start.imag, end.real, end.imag))
    return x1, y1, x2, y2


def within_box(starts: Points, ends: Points, low: complex, high: complex) -> tuple[Fractions, Fractions]:
    """Where each line enters and leaves a box. One that misses the box leaves before it enters.

    >>> within_box(*ends_of([(-1, 1, 3, 1)]), 0j, 2 + 2j)
    (array([0.25]), array([0.75]))
    """
    enters, leaves = np.zeros(len(starts)), np.ones(len(starts))
    for axis in (np.real, np.imag):
        start, run = axis(starts), axis(ends - starts)
        run = np.where(abs(run) < 1e-12, 1e-12, run)
        first, second = (axis(low) - start) / run, (axis(high) - start) / run
        enters, leaves = np.maximum(enters, np.minimum(first, second)), np.minimum(leaves, np.maximum(first, second))
    return enters, leaves


def nearest_on(starts: Points, ends: Points, points: Points | complex) -> Points:
    """The point of each line that is nearest to each of the points."""
    along = ends - starts
    fraction = (along.conj() * (points - starts)).real / np.maximum(abs(along) ** 2, 1e-12)
    return np.asarray(starts + along * fraction.clip(0, 1))


def near(starts: Points, ends: Points, point: complex, reach: float) -> Indices:
    """Which lines come within reach of a point."""
    return np.flatnonzero(abs(nearest_on(starts, ends, point) - point) <= reach)
