"""The board that a Tiled map's layers are painted on, lowest first."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from sim.board.board import Board, Mask
from sim.board.ground import FLOOR, WALL, Ground
from sim.board.square import Square
from sim.board.walls import Door, Points, Wall
from sim.errors import BadInput
from sim.files.importers.fitting.segments import line_between
from sim.files.importers.limits import MOST_TILES, check_size
from sim.files.importers.square_doors import door_in, way_through
from sim.files.importers.tiled import shapes
from sim.files.importers.tiled.labels import Meaning
from sim.files.limits import check_walls

_LEAST_EFFORT = 500  # painting anything at all takes about as long as this many tiles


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
        self._effort = 0

    def spend(self, tiles: int) -> None:
        self._effort += max(tiles, _LEAST_EFFORT)
        if self._effort > MOST_TILES:
            raise BadInput(f"the layers and objects are past the limit of {MOST_TILES:,} tiles in all; delete some")

    def paint(self, top: int, left: int, squares: Mask, meaning: Meaning) -> None:
        """`squares` has its corner at the row `top` and the column `left`, and may overhang the map."""
        self.spend(squares.size // 20)
        rows, columns = np.nonzero(squares)
        rows, columns = rows + top, columns + left
        on_map = (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])
        where = rows[on_map], columns[on_map]
        if meaning == WALL:
            self._solid[where] = True
        elif isinstance(meaning, Ground):
            self._kinds[where] = self._grounds.setdefault(meaning, len(self._grounds))
        else:
            self._door_squares[where] = True
            self._locked[where] |= meaning == "locked door"

    def draw(self, points: Points, meaning: Meaning) -> None:
        """An object. A wall that leaves the grid lines keeps its outline, as thin walls."""
        lines = [line_between(start, end) for start, end in pairwise(points)]
        closed = len(points) > 3 and abs(points[0] - points[-1]) < 1e-6
        rows, columns = shapes.bounds(points, self.shape)
        self.spend(len(points) * max((rows.stop - rows.start) * (columns.stop - columns.start) // 5, 50))
        if not isinstance(meaning, Ground):
            leaves = [shapes.long_axis(points)] if closed and len(points) == 5 else lines
            self._doors += [Door(line, locked=meaning == "locked door") for line in leaves]
            return
        squares = shapes.covered(points, rows, columns, wholly=meaning == WALL) if closed else np.zeros((0, 0), bool)
        self.paint(rows.start, columns.start, squares, meaning)
        if meaning == WALL and not (squares.any() and shapes.follows_grid(points)):
            self.walls += map(Wall, lines)

    def finished(self) -> tuple[Board, list[Door]]:
        board = Board(np.where(self._solid, self._grounds[WALL], self._kinds), tuple(self._grounds))
        squares = [Square(*at) for at in np.argwhere(self._door_squares & ~self._solid).tolist()]
        check_walls(len(squares))
        # A door two tiles wide has a door beside it, which must not be taken for the way through.
        framed = replace(board, kinds=np.where(self._door_squares, self._grounds[WALL], board.kinds))
        doors = [door_in(at, way_through(at, framed), locked=bool(self._locked[at])) for at in squares]
        return board, self._doors + doors
