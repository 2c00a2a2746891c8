"""donjon's random dungeons, as JSON or as tab-separated text."""

import re
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sim.board.board import Board, Mask
from sim.board.ground import MARKS
from sim.board.square import Square
from sim.board.walls import Door
from sim.errors import BadInput
from sim.files.importers.imported import Imported, count_note, listed, locked_note, quoted, scale_note
from sim.files.importers.parsing import ListOf, LooseModel, check_size, validated
from sim.files.importers.square_doors import NORTH, WEST, door_in, passage_direction, rock_and_floor
from sim.files.limits import check_walls

Bits = Annotated[int, Field(ge=-(2**32), lt=2**33)]
DOORS = ("arch", "door", "locked", "trapped", "secret", "portcullis")
FACINGS = {"T": NORTH, "B": (0, 1), "L": WEST, "R": (1, 0)}
_CODE = re.compile(r"F|SUU?|SDD?|D[SP]?[TBLR]")


class Settings(LooseModel):
    grid: str = "Square"


class Details(LooseModel):
    floor: str = ""


class Dungeon(LooseModel):
    cells: ListOf[ListOf[Bits]]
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

    board = rock_and_floor(marked("room", "corridor", *DOORS))
    closed, locked, bars = marked(*DOORS[1:]), marked("locked", "secret"), marked("portcullis")
    doors = [
        door_in(at, passage_direction(at, board), open=not closed[at], locked=bool(locked[at]), bars=bool(bars[at]))
        for at in squares(*DOORS)
    ]
    notes = [f"Traps on doors are not played: {listed(trapped)}."] if (trapped := squares("trapped")) else []
    if dungeon.details and dungeon.details.floor:
        notes.append(f"The floor is described as {quoted(dungeon.details.floor)}, but is plain floor here.")
    if dungeon.settings and "hex" in dungeon.settings.grid.lower():
        notes.append("donjon drew hexes over this dungeon, but its cells are squares, and those are used.")
    return _dungeon(board, doors, len(squares("stair_up", "stair_down"))).with_notes(*notes)


def is_donjon_tsv(text: str) -> bool:
    """Whether most cells hold donjon's codes and none holds a mark of ours. Any other text is a mistake to name."""
    cells = [cell for cell in map(str.strip, re.split(r"[\t\r\n]+", text)) if cell]
    others = [cell for cell in cells if not _CODE.fullmatch(cell)]
    return "\t" in text and "F" in cells and 2 * len(others) <= len(cells) and MARKS.keys().isdisjoint(others)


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
    first_row = min((square.row for square, code in codes.items() if _CODE.fullmatch(code)), default=0)
    for square, code in codes.items():
        if square.row < first_row and len(code) > 2:
            way_out = "delete it and any blank line added with it, since every line counts as a row of squares"
            raise BadInput(f"line {square.row + 1}: {quoted(code)} is a title above a donjon map; {way_out}")
        if not _CODE.fullmatch(code):
            raise BadInput(
                f"line {square.row + 1}: {square} holds {quoted(code)}, which is not a donjon code; clear it"
            )
    floor = np.zeros((len(lines), width), np.bool_)
    floor[tuple(np.array(list(codes)).T)] = True
    doors = [
        door_in(square, FACINGS[code[-1]], locked=code[1] == "S", bars=code[1] == "P")
        for square, code in codes.items()
        if code[0] == "D"
    ]
    unsaid = ["This format does not say which doors are locked; donjon's JSON does."] if doors else []
    return _dungeon(rock_and_floor(floor), doors, sum(code[0] == "S" for code in codes.values())).with_notes(*unsaid)


def _dungeon(board: Board, doors: list[Door], stairs: int) -> Imported:
    check_walls(len(doors))
    imported = Imported("donjon dungeon", replace(board, doors=tuple(doors)), doors=len(doors))
    return imported.with_notes(
        scale_note("10 ft"),
        *locked_note("Locked doors, secret doors and portcullises", imported.board),
        *count_note("Arches, taken as open doors", sum(door.open for door in doors)),
        *count_note("Squares of stairs, taken as floor", stairs),
    )
