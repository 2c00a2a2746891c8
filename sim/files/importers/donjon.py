"""donjon's random dungeons, as JSON or as tab-separated text."""

import re
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sim.board.board import Board, Mask
from sim.board.square import Square
from sim.board.walls import Door
from sim.errors import BadInput
from sim.files.importers.foreign import Foreign, Many, validated
from sim.files.importers.imported import Imported
from sim.files.importers.limits import check_size
from sim.files.importers.square_doors import NORTH, WEST, carved, door_in, way_through
from sim.files.importers.wording import listed, locked_note, other_scale, quoted, tally
from sim.files.limits import check_walls

Bits = Annotated[int, Field(ge=-(2**32), lt=2**33)]
DOORS = ("arch", "door", "locked", "trapped", "secret", "portcullis")
FACINGS = {"T": NORTH, "B": (0, 1), "L": WEST, "R": (1, 0)}
_CODE = re.compile(r"F|SUU?|SDD?|D[SP]?[TBLR]")


class Settings(Foreign):
    grid: str = "Square"


class Details(Foreign):
    floor: str = ""


class Dungeon(Foreign):
    cells: Many[Many[Bits]]
    cell_bit: dict[str, Bits]
    settings: Settings | None = None
    details: Details | None = None


def read_donjon_json(table: dict[str, Any]) -> Imported:
    dungeon = validated(Dungeon, table)
    check_size(max(map(len, dungeon.cells), default=0), len(dungeon.cells))
    if len(set(map(len, dungeon.cells))) > 1 or not {"room", "corridor"} <= dungeon.cell_bit.keys():
        raise BadInput("the rows of 'cells' differ in length, or 'cell_bit' names no floor; download the file again")
    cells = np.array(dungeon.cells, np.int64)

    def marked(*names: str) -> Mask:
        return np.asarray(cells & np.bitwise_or.reduce([dungeon.cell_bit.get(name, 0) for name in names]) != 0)

    def squares(*names: str) -> list[Square]:
        return [Square(*at) for at in np.argwhere(marked(*names)).tolist()]

    board = carved(marked("room", "corridor", *DOORS))
    closed, locked, bars = marked(*DOORS[1:]), marked("locked", "secret"), marked("portcullis")
    doors = [
        door_in(at, way_through(at, board), open=not closed[at], locked=bool(locked[at]), bars=bool(bars[at]))
        for at in squares(*DOORS)
    ]
    notes = [f"Traps on doors are not played: {listed(trapped)}."] if (trapped := squares("trapped")) else []
    if dungeon.details and dungeon.details.floor:
        notes.append(f"The floor is described as {quoted(dungeon.details.floor)}, but is plain floor here.")
    if dungeon.settings and "hex" in dungeon.settings.grid.lower():
        notes.append("donjon drew hexes over this dungeon, but its cells are squares, and those are used.")
    return _dungeon(board, doors, len(squares("stair_up", "stair_down"))).noting(*notes)


def is_donjon_tsv(text: str) -> bool:
    codes = set(text.split())
    return "\t" in text and "F" in codes and all(map(_CODE.fullmatch, codes))


def read_donjon_tsv(text: str) -> Imported:
    lines = text.splitlines()
    width = max(line.count("\t") for line in lines) + 1
    check_size(width, len(lines))
    codes = {
        Square(row, column): code.strip()
        for row, line in enumerate(lines)
        for column, code in enumerate(line.split("\t"))
        if code.strip()
    }
    floor = np.zeros((len(lines), width), np.bool_)
    floor[tuple(np.array(list(codes)).T)] = True
    doors = [
        door_in(square, FACINGS[code[-1]], locked=code[1] == "S", bars=code[1] == "P")
        for square, code in codes.items()
        if code[0] == "D" and _CODE.fullmatch(code)
    ]
    unsaid = ["This format does not say which doors are locked; donjon's JSON does."] if doors else []
    return _dungeon(carved(floor), doors, sum(code[0] == "S" for code in codes.values())).noting(*unsaid)


def _dungeon(board: Board, doors: list[Door], stairs: int) -> Imported:
    check_walls(len(doors))
    imported = Imported("donjon dungeon", replace(board, doors=tuple(doors)), doors=len(doors))
    return imported.noting(
        other_scale("10 ft"),
        *locked_note("Locked doors, secret doors and portcullises", imported.board),
        *tally("Arches, taken as open doors", sum(door.open for door in doors)),
        *tally("Squares of stairs, taken as floor", stairs),
    )
