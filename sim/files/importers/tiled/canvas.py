"""The board that a Tiled map's layers are painted on, lowest first."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask
from sim.board.ground import FLOOR, WALL, Ground
from sim.board.square import Square
from sim.board.walls import Door, Line, Points, Wall
from sim.errors import BadInput
from sim.files.importers.parsing import MOST_TILES, check_size
from sim.files.importers.segments import line_between
from sim.files.importers.square_doors import door_in, passage_direction
from sim.files.importers.tiled.meanings import Meaning
from sim.files.importers.tiled.shapes import Block, on_grid_corners
from sim.files.limits import check_walls

_LEAST_WORK = 500  # painting anything at all takes about as long as this many tiles
_CORNERS = 0.499 * np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])


class Canvas:
    """Later ground covers earlier ground, as a bridge does a chasm, but nothing covers a wall."""

    def __init__(self, width: int, height: int) -> None:
        check_size(width, height)
        self.shape = (height, width)
        self.walls: list[Wall] = []
        self._doors: list[Door] = []
        self._grounds = {FLOOR: 0, WALL: 1}
        self._kinds = np.zeros(self.shape, np.intp)
        self._solid, self._door_squares, self._locked = np.zeros((3, *self.shape), np.bool_)
        self._work = 0

    def spend(self, tiles: int, least: int = _LEAST_WORK) -> None:
        """Count work done, and refuse a map that would take too long."""
        self._work += max(tiles, least)
        if self._work > MOST_TILES:
            raise BadInput(f"the layers and objects are past the limit of {MOST_TILES:,} tiles in all; delete some")

    def fill(self, rows: NDArray[np.int64], columns: NDArray[np.int64], block: Block, meaning: Meaning) -> None:
        """Paint a block at each of these squares. Blocks may overhang the map."""
        height, width = self.shape
        self.spend(height * width // 20)
        # Mark each block's corners, and sum along both axes: the time does not grow with the size of the block.
        corners = np.zeros((height + 1, width + 1), np.int32)
        for down, across, sign in (
            (0, 0, 1),
            (block.height, 0, -1),
            (0, block.width, -1),
            (block.height, block.width, 1),
        ):
            at = (rows + block.top + down).clip(0, height), (columns + block.left + across).clip(0, width)
            np.add.at(corners, at, np.int32(sign))
        self._paint(np.s_[:, :], corners.cumsum(0).cumsum(1)[:-1, :-1] > 0, meaning)

    def _paint(self, area: tuple[slice, slice], squares: Mask, meaning: Meaning) -> None:
        if meaning == WALL:
            self._solid[area][squares] = True
        elif isinstance(meaning, Ground):
            self._kinds[area][squares] = self._grounds.setdefault(meaning, len(self._grounds))
        else:
            self._door_squares[area][squares] = True
            self._locked[area][squares] |= meaning == "locked door"

    def draw(self, points: Points, meaning: Meaning) -> None:
        """Paint an object. A wall whose outline leaves the grid lines also keeps that outline, as thin walls."""
        lines = [line_between(start, end) for start, end in pairwise(points)]
        closed = len(points) > 3 and abs(points[0] - points[-1]) < 1e-6
        rows, columns = _bounds(points, self.shape)
        self.spend(len(points) * max((rows.stop - rows.start) * (columns.stop - columns.start) // 5, 50))
        if not isinstance(meaning, Ground):
            across = [_long_axis(points)] if closed and len(points) == 5 else lines
            self._doors += [Door(line, locked=meaning == "locked door") for line in across]
            return
        squares = _covered(points, rows, columns, wholly=meaning == WALL) & closed
        self._paint((rows, columns), squares, meaning)
        if meaning == WALL and not (squares.any() and _follows_grid(points)):
            self.walls += map(Wall, lines)

    def finished(self) -> tuple[Board, list[Door]]:
        board = Board(np.where(self._solid, self._grounds[WALL], self._kinds), tuple(self._grounds))
        squares = [Square(*at) for at in np.argwhere(self._door_squares & ~self._solid).tolist()]
        check_walls(len(squares))
        # A door two tiles wide has a door beside it, which must not be taken for the way through.
        framed = replace(board, kinds=np.where(self._door_squares, self._grounds[WALL], board.kinds))
        doors = [door_in(at, passage_direction(at, framed), locked=bool(self._locked[at])) for at in squares]
        return board, self._doors + doors


def _follows_grid(points: Points) -> bool:
    sides = np.diff(points)
    return on_grid_corners(points) and np.allclose(sides.real * sides.imag, 0, 0, 1e-3)


def _bounds(points: Points, shape: tuple[int, int]) -> tuple[slice, slice]:
    """The rows and columns of the map that an outline spans."""
    rows, columns = (
        slice(*np.clip([math.floor(values.min()), math.ceil(values.max())], 0, most).tolist())
        for values, most in zip((points.imag, points.real), shape, strict=True)
    )
    return rows, columns


def _covered(points: Points, rows: slice, columns: slice, wholly: bool) -> Mask:
    """Which of these squares lie inside an outline: by their four corners, or else by their centres."""
    centres = np.arange(columns.start, columns.stop) + 1j * np.arange(rows.start, rows.stop)[:, None] + (0.5 + 0.5j)
    probes = centres[..., None] + (_CORNERS if wholly else 0)
    inside = np.zeros(probes.shape, np.bool_)
    for start, end in zip(points, np.roll(points, -1), strict=True):
        if start.imag != end.imag:
            crossing = start.real + (probes.imag - start.imag) * (end - start).real / (end - start).imag
            inside ^= ((start.imag > probes.imag) != (end.imag > probes.imag)) & (probes.real < crossing)
    return np.asarray(inside.all(axis=-1))


def _long_axis(box: Points) -> Line:
    """The line down the middle of a rectangle."""
    a, b, c, d = box[:4] if abs(box[1] - box[0]) >= abs(box[2] - box[1]) else box[1:]
    return line_between((a + d) / 2, (b + c) / 2)
