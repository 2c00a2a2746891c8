"""Watabou's One Page Dungeon. Units are squares, and may be negative."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sim.board.board import Board
from sim.board.ground import TERRAINS
from sim.board.square import Square
from sim.board.walls import Door
from sim.errors import BadInput
from sim.files.importers.foreign import Foreign, Many, Whole, validated
from sim.files.importers.imported import Imported
from sim.files.importers.limits import check_size
from sim.files.importers.square_doors import carved, door_in, way_through
from sim.files.importers.wording import locked_note, tally
from sim.files.limits import check_walls

OPENINGS = (0, 2, 3, 8, 9)  # a gap, a narrow opening, and three kinds of stairs
PLAIN_DOORS = (1, 5, 7)
PORTCULLIS = 4  # any other type, 6 for a secret door among them, is locked
_MOST_ROOMS = 5000


class Cell(Foreign):
    x: Whole
    y: Whole


class Room(Cell):
    w: Annotated[Whole, Field(ge=1)]
    h: Annotated[Whole, Field(ge=1)]
    rotunda: bool = False


class Doorway(Cell):
    dir: Cell | None = None
    type: int = 1


class Dungeon(Foreign):
    rects: Annotated[Many[Room], Field(min_length=1, max_length=_MOST_ROOMS)]
    doors: Many[Doorway] = Field([])
    water: Many[Cell] = Field([])
    columns: Many[Any] = Field([])


def read_watabou(table: dict[str, Any]) -> Imported:
    dungeon = validated(Dungeon, table)
    rooms = dungeon.rects
    left, top = min(room.x for room in rooms), min(room.y for room in rooms)
    width, height = max(room.x + room.w for room in rooms) - left, max(room.y + room.h for room in rooms) - top
    check_size(width, height)
    check_walls(len(dungeon.doors))

    def square(cell: Cell) -> Square:
        return Square(cell.y - top, cell.x - left)

    floor = np.zeros((height, width), np.bool_)
    for room in rooms:
        floor[room.y - top :, room.x - left :][: room.h, : room.w] = True
    board = carved(floor)
    water = [square(cell) for cell in dungeon.water if board.can_enter(square(cell))]
    if water:
        board = board.with_ground(water, TERRAINS["shallow bog"])
    doors = tuple(_door(doorway, square(doorway), board) for doorway in dungeon.doors)
    imported = Imported("One Page Dungeon", replace(board, doors=doors), doors=len(doors))
    return imported.noting(
        *locked_note("Secret doors and portcullises", imported.board),
        *tally("Openings and stairs, taken as open doors", sum(door.open for door in doors)),
        *tally("Squares of water, taken as shallow bog", len(water)),
        *tally("Round rooms, taken as their whole rectangles", sum(room.rotunda for room in rooms)),
        *tally("Columns, left out as they stand between squares", len(dungeon.columns)),
    )


def _door(doorway: Doorway, square: Square, board: Board) -> Door:
    if square not in board:
        raise BadInput(f"the door at x {doorway.x}, y {doorway.y} is outside the dungeon; export the file again")
    way = doorway.dir
    # The side that `dir` points to faces into the dungeon, at an entrance too.
    facing = (way.x, way.y) if way and abs(way.x) + abs(way.y) == 1 else way_through(square, board)
    locked = doorway.type not in (*OPENINGS, *PLAIN_DOORS)
    return door_in(square, facing, open=doorway.type in OPENINGS, locked=locked, bars=doorway.type == PORTCULLIS)
