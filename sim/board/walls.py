"""Thin walls and doors, and the steps that they stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.board.square import DIRECTIONS

Line = tuple[float, float, float, float]  # x1, y1, x2, y2, in squares from the map's top-left corner
Points = NDArray[np.complex128]

# A step that comes this near to a wall is stopped, so that none slips past a wall's end.
CLEARANCE = 0.05
_ROUNDING = 1e-9
_PIECES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Wall:
    """A wall of no thickness. Only one that stops both movement and sight gives cover."""

    line: Line
    stops_movement: bool = True
    stops_sight: bool = True


@dataclass(frozen=True)
class Door(Wall):
    """A wall while it is closed. A mover can open it unless it is locked."""

    open: bool = False
    locked: bool = False


def blocked_steps(lines: Sequence[Line], shape: tuple[int, int]) -> NDArray[np.bool_]:
    """Which steps the lines stop, as [row, column, direction].

    >>> blocked_steps([(1, 0, 1, 1)], (1, 2))[0, 0, 0]
    np.True_
    """
    height, width = shape
    blocked = np.zeros((height + 2, width + 2, len(DIRECTIONS)), np.bool_)
    starts, ends = _short_pieces(lines)
    for first in range(0, len(starts), _PIECES_AT_ONCE):
        batch = slice(first, first + _PIECES_AT_ONCE)
        _mark_blocked(blocked, starts[batch, None], ends[batch, None])
    return blocked[1:-1, 1:-1]


def under_lines(lines: Sequence[Line], shape: tuple[int, int]) -> NDArray[np.bool_]:
    """The squares whose centres lie on a line, so that it stops every step into and out of them."""
    starts, ends = _short_pieces(lines)
    centres = np.round((starts + ends) / 2)[:, None] + np.array([0.5 + 0.5j, 0.5 - 0.5j, -0.5 + 0.5j, -0.5 - 0.5j])
    centres = centres[_gap(centres, starts[:, None], ends[:, None]) <= CLEARANCE + _ROUNDING]
    centres = centres[(centres.real > 0) & (centres.real < shape[1]) & (centres.imag > 0) & (centres.imag < shape[0])]
    under = np.zeros(shape, np.bool_)
    under[centres.imag.astype(np.intp), centres.real.astype(np.intp)] = True
    return under


def _short_pieces(lines: Sequence[Line]) -> tuple[Points, Points]:
    """Cut lines to at most a square long, so that each piece lies near only a few steps."""
    starts, ends = np.array(lines, np.float64).reshape(-1, 4).view(np.complex128).T
    counts = np.maximum(1, np.ceil(abs(ends - starts))).astype(np.int64)
    place = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    stride = np.repeat((ends - starts) / counts, counts)
    piece_starts = np.repeat(starts, counts) + place * stride
    return piece_starts, piece_starts + stride


def _mark_blocked(blocked: NDArray[np.bool_], starts: Points, ends: Points) -> None:
    middles = (starts + ends) / 2
    nearby = np.array([complex(x, y) for x in range(-2, 2) for y in range(-2, 2)])
    centres = np.round(middles) + nearby + (0.5 + 0.5j)
    rows, columns = np.floor(centres.imag).astype(np.int64) + 1, np.floor(centres.real).astype(np.int64) + 1
    on_map = (rows > 0) & (rows < blocked.shape[0] - 1) & (columns > 0) & (columns < blocked.shape[1] - 1)
    for direction, (across, down) in enumerate(DIRECTIONS[:4]):
        stopped = on_map & come_close(centres, centres + complex(across, down), starts, ends)
        blocked[rows[stopped], columns[stopped], direction] = True
        blocked[rows[stopped] + down, columns[stopped] + across, direction + 4] = True


def come_close(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    """Whether the segments ab and cd cross, or pass within the clearance."""
    cross = (_side(a, b, c) * _side(a, b, d) < -_ROUNDING) & (_side(c, d, a) * _side(c, d, b) < -_ROUNDING)
    gap = np.minimum(np.minimum(_gap(a, c, d), _gap(b, c, d)), np.minimum(_gap(c, a, b), _gap(d, a, b)))
    return np.asarray(cross | (gap <= CLEARANCE + _ROUNDING))


def _side(start: Points, end: Points, point: Points) -> NDArray[np.float64]:
    return np.asarray(((end - start).conj() * (point - start)).imag)


def _gap(point: Points, start: Points, end: Points) -> NDArray[np.float64]:
    along = end - start
    share = (along.conj() * (point - start)).real / np.maximum(abs(along) ** 2, _ROUNDING)
    return np.asarray(abs(start + along * share.clip(0, 1) - point))
