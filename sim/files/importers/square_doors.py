"""Helpers for formats in which a door takes up a whole square."""

import numpy as np

from sim.board.board import Board, Mask
from sim.board.ground import FLOOR, WALL
from sim.board.square import Square
from sim.board.walls import Door, Line

Facing = tuple[int, int]  # the column and row offsets of the side of a square that a door stands on
NORTH, WEST = (0, -1), (-1, 0)


def rock_and_floor(floor: Mask) -> Board:
    return Board(floor.astype(np.intp), (WALL, FLOOR))


def door_in(square: Square, facing: Facing, *, open: bool = False, locked: bool = False, bars: bool = False) -> Door:
    """A door on one side of its square, where one step crosses it. Across the middle it would stop two."""
    x, y = square.column + max(facing[0], 0), square.row + max(facing[1], 0)
    line: Line = (x, y, x, y + 1) if facing[0] else (x, y, x + 1, y)
    return Door(line, stops_sight=not bars, open=open, locked=locked or bars)


def passage_direction(square: Square, board: Board) -> Facing:
    """Which way the passage through a door's square runs, as its neighbours show."""
    beside = sum(board.can_enter(square.shifted(columns, 0)) for columns in (-1, 1))
    above_and_below = sum(board.can_enter(square.shifted(0, rows)) for rows in (-1, 1))
    return WEST if beside > above_and_below else NORTH
