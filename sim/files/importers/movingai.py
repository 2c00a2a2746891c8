"""The grid maps of the MovingAI path-finding benchmarks."""

import re

from sim.board.board import Board
from sim.board.ground import FLOOR, WALL
from sim.errors import BadInput
from sim.files.importers.imported import Imported, count_note
from sim.files.importers.parsing import check_size

# Swamp costs no more than floor in the published lengths, and water cannot be entered from land.
GROUNDS = {".": FLOOR, "G": FLOOR, "S": FLOOR, "T": WALL, "@": WALL, "O": WALL, "W": WALL}
_HEADER = re.compile(r"\s*type +\w+\s+(?P<sizes>(?:(?:height|width) +[0-9]{1,9}\s+){2})map\s")


def is_movingai(text: str) -> bool:
    return bool(re.match(r"\s*type +\w+\s+(height|width) ", text))


def read_movingai(text: str) -> Imported:
    header = _HEADER.match(text)
    sizes = dict(re.findall(r"(\w+) +(\d+)", header["sizes"])) if header else {}
    if not header or len(sizes) != 2:
        raise BadInput("a MovingAI map starts with four lines: type octile, height N, width N, map")
    width, height = int(sizes["width"]), int(sizes["height"])
    check_size(width, height)
    rows = text[header.end() :].split(maxsplit=height)
    if len(rows) != height:
        found = "more" if len(rows) > height else f"only {len(rows)}, so it may be cut off"
        raise BadInput(f"the header promises {height} rows, but the file has {found}; download it again")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise BadInput(f"row {number} has {len(row)} squares, not the header's {width}; download the file again")
        if unknown := set(row) - GROUNDS.keys():
            raise BadInput(f"row {number}: {min(unknown)!r} is not a MovingAI mark; they are {' '.join(GROUNDS)}")
    squares = "".join(rows)
    return Imported("MovingAI map", Board.parse("\n".join(rows), GROUNDS)).with_notes(
        *count_note("Squares of swamp, taken as floor", squares.count("S")),
        *count_note("Squares of water, taken as walls", squares.count("W")),
    )
