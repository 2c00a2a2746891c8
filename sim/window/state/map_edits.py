"""Changes to a map. Each takes a board and gives a new one."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from sim.board.board import Board
from sim.board.ground import FLOOR, Ground
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.files.limits import check_map_size

Point = tuple[float, float]  # x and y, in squares
_WITHIN_REACH = 0.3  # squares from a wall at which a click still picks it


def blank_board(width: int, height: int) -> Board:
    return Board(np.zeros((height, width), np.intp), (FLOOR,))


def painted(board: Board, squares: Iterable[Square], ground: Ground) -> Board:
    changed = [square for square in squares if square in board and board[square] != ground]
    return board.with_ground(changed, ground) if changed else board


def box(corner: Square, opposite: Square) -> list[Square]:
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(corner, opposite, strict=True))
    return [Square(row, column) for row in rows for column in columns]


def squares_along(start: Square, end: Square) -> list[Square]:
    """A stroke with no gaps, however fast the mouse went."""
    count = max(abs(end.row - start.row), abs(end.column - start.column)) + 1
    return [Square(int(row), int(column)) for row, column in np.linspace(start, end, count).round()]


def resized(board: Board, width: int, height: int) -> Board:
    """Cut or grown at the right and the bottom."""
    if min(width, height) < 1:
        raise BadInput("a map is at least one square across")
    check_map_size(width, height)
    grounds = board.grounds if FLOOR in board.grounds else (*board.grounds, FLOOR)
    kinds = np.full((height, width), grounds.index(FLOOR), np.intp)
    kinds[: board.height, : board.width] = board.kinds[:height, :width]

    def stays(wall: Wall) -> bool:
        return min(wall.line[::2]) <= width and min(wall.line[1::2]) <= height

    walls, doors = tuple(filter(stays, board.walls)), tuple(filter(stays, board.doors))
    return replace(board, kinds=kinds, grounds=grounds, walls=walls, doors=doors)


def nearest_corner(board: Board, point: Point) -> Point:
    return min(board.width, max(0, round(point[0]))), min(board.height, max(0, round(point[1])))


def with_wall(board: Board, wall: Wall) -> Board:
    """A door cuts its doorway out of the thin walls that it lies along, which would keep it shut."""
    if wall in board.walls or wall in board.doors:
        return board
    if isinstance(wall, Door):
        walls = tuple(piece for each in board.walls for piece in _around(each, wall))
        return replace(board, walls=walls, doors=(*board.doors, wall))
    return replace(board, walls=(*board.walls, wall))


def _ends(wall: Wall) -> tuple[complex, complex]:
    return complex(*wall.line[:2]), complex(*wall.line[2:])


def _around(wall: Wall, door: Door) -> list[Wall]:
    start, end = _ends(wall)
    places = [(post - start) / (end - start or math.inf) for post in _ends(door)]
    near, far = sorted(place.real for place in places)
    if any(abs(place.imag) > 1e-9 for place in places) or far <= 0 or near >= 1:
        return [wall]
    posts = sorted(_ends(door), key=lambda post: ((post - start) / (end - start)).real)
    pieces = [(start, posts[0])] * (near > 0) + [(posts[1], end)] * (far < 1)
    return [replace(wall, line=(a.real, a.imag, b.real, b.imag)) for a, b in pieces]


def wall_near(walls: Iterable[Wall], point: Point) -> Wall | None:
    def distance(wall: Wall) -> float:
        start, end = _ends(wall)
        share = ((complex(*point) - start) / (end - start or math.inf)).real
        return abs(start + (end - start) * min(1, max(0, share)) - complex(*point))

    nearest = min(walls, key=distance, default=None)
    return nearest if nearest and distance(nearest) <= _WITHIN_REACH else None


def without_wall(board: Board, wall: Wall) -> Board:
    walls, doors = ([each for each in group if each is not wall] for group in (board.walls, board.doors))
    return replace(board, walls=tuple(walls), doors=tuple(each for each in doors if isinstance(each, Door)))


def toggled(board: Board, door: Door) -> Board:
    """Closed, then open, then locked, and round again."""
    turned = replace(door, open=not (door.open or door.locked), locked=door.open)
    return replace(board, doors=tuple(turned if each is door else each for each in board.doors))
