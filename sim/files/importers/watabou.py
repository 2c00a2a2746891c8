"""Watabou's One Page Dungeon. Units are squares, and may be negative."""

import re
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sim.board.board import Board
from sim.board.ground import TERRAINS
from sim.board.square import Square
from sim.board.walls import Door
from sim.errors import BadInput
from sim.files.importers.imported import Imported, count_note, locked_note
from sim.files.importers.parsing import ListOf, LooseModel, Whole, check_size, validated
from sim.files.importers.square_doors import door_in, passage_direction, rock_and_floor
from sim.files.limits import check_walls

OPENINGS = (0, 2, 3, 8, 9)  # a gap, a narrow opening, and three kinds of stairs
# Any type that is not named here is locked: 6 is a secret door, and 7 opens from one side only.
DOOR, PORTCULLIS, GATE = 1, 4, 5
_MOST_ROOMS = 5000


class Cell(LooseModel):
    x: Whole
    y: Whole


class Room(Cell):
    w: Annotated[Whole, Field(ge=1)]
    h: Annotated[Whole, Field(ge=1)]
    rotunda: bool = False


class Doorway(Cell):
    dir: Cell | None = None
    type: int = 1


class Note(LooseModel):
    text: str = ""


class Dungeon(LooseModel):
    rects: Annotated[ListOf[Room], Field(min_length=1, max_length=_MOST_ROOMS)]
    doors: ListOf[Doorway] = Field([])
    water: ListOf[Cell] = Field([])
    columns: ListOf[Any] = Field([])
    notes: ListOf[Note] = Field([])

    @property
    def gate_is_locked(self) -> bool:
        """A dungeon has one gate, and only its note says whether it has keyholes. With no such note, it may."""
        text = " ".join(note.text for note in self.notes).lower()
        return "keyhole" in text or not re.search(r"\b(door|gate)\b", text)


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
    board = rock_and_floor(floor)
    water = [square(cell) for cell in dungeon.water if board.can_enter(square(cell))]
    if water:
        board = board.with_ground(water, TERRAINS["shallow bog"])
    unlocked = (*OPENINGS, DOOR) if dungeon.gate_is_locked else (*OPENINGS, DOOR, GATE)
    doors = tuple(_door(doorway, square(doorway), board, doorway.type not in unlocked) for doorway in dungeon.doors)
    imported = Imported("One Page Dungeon", replace(board, doors=doors), doors=len(doors))
    return imported.with_notes(
        *locked_note("Keyed gates, one-way doors, secret doors and portcullises", imported.board),
        *count_note("Openings and stairs, taken as open doors", sum(door.open for door in doors)),
        *count_note("Squares of water, taken as shallow bog", len(water)),
        *count_note("Round rooms, taken as their whole rectangles", sum(room.rotunda for room in rooms)),
        *count_note("Columns, left out as they stand between squares", len(dungeon.columns)),
    )


def _door(doorway: Doorway, square: Square, board: Board, locked: bool) -> Door:
    if square not in board:
        raise BadInput(f"the door at x {doorway.x}, y {doorway.y} is outside the dungeon; export the file again")
    way = doorway.dir
    # The side that `dir` points to faces into the dungeon, at an entrance too.
    facing = (way.x, way.y) if way and abs(way.x) + abs(way.y) == 1 else passage_direction(square, board)
    return door_in(square, facing, open=doorway.type in OPENINGS, locked=locked, bars=doorway.type == PORTCULLIS)
