"""The result of an import, and the words in which it is reported."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from sim.board.board import Board
from sim.board.ground import Size
from sim.board.square import Square
from sim.board.walls import Line
from sim.files.overlays import DoorFinder
from sim.wording import counted

Attitude = Literal["hostile", "neutral", "friendly"]
_LISTED = 12


@dataclass(frozen=True)
class Token:
    """A creature that the file places, with its actor if the file holds that too."""

    name: str
    square: Square
    size: Size
    attitude: Attitude
    actor: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Imported:
    """A foreign map. `walls` and `doors` count the file's own that lie on the map; windows count as doors."""

    kind: str  # the format, as its users call it
    board: Board
    walls: int = 0
    doors: int = 0
    notes: tuple[str, ...] = ()  # sentences: what was assumed, and what could not be used
    tokens: tuple[Token, ...] = ()
    files: tuple[Path, ...] = ()  # other files that were read, such as tilesets
    options: tuple[str, ...] = ()  # the fields of ImportOptions that apply to the format

    @property
    def counts(self) -> dict[str, int]:
        return {"width": self.board.width, "height": self.board.height, "walls": self.walls, "doors": self.doors}

    def with_notes(self, *notes: str) -> "Imported":
        return replace(self, notes=(*self.notes, *notes))


def summary(imported: Imported) -> str:
    """The format, the size and the counts, on one line."""
    board = imported.board
    counts = {
        "wall square": int(board.solid.sum()),
        "thin wall": imported.walls,
        "door": imported.doors,
        "token": len(imported.tokens),
        "picture": int(board.artwork is not None),
    }
    found = [counted(number, noun) for noun, number in counts.items() if number]
    return ", ".join([f"{imported.kind}, {board.width} × {board.height} squares", *found])


def as_json(imported: Imported) -> dict[str, Any]:
    tokens = [
        {"name": each.name, "square": str(each.square), "size": each.size, "attitude": each.attitude}
        for each in imported.tokens
    ]
    return {**imported.counts, "format": imported.kind, "notes": imported.notes, "tokens": tokens}


def map_heading(imported: Imported, source: str) -> str:
    """The comment at the top of a written map: the summary and the notes."""
    return heading(f"Imported from {source}: {summary(imported)}.", *imported.notes)


def heading(*sentences: str) -> str:
    return "\n".join(line for each in sentences for line in textwrap.wrap(each, 116, subsequent_indent="  "))


def listed(things: Iterable[object], most: int = _LISTED) -> str:
    names = list(map(str, things))
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(name: str) -> str:
    """Text from a file, made safe to print: shortened, and with control characters escaped."""
    return repr(name if len(name) <= 80 else "…" + name[-79:])


def count_note(what: str, number: int) -> list[str]:
    """A note such as "Columns: 3.", or no note if the number is 0."""
    return [f"{what}: {number:,}."] if number else []


def scale_note(square: str) -> str:
    return f"A square of this map is {square}, but is played as 5 ft: the map is not rescaled."


def square_at(line: Line, board: Board) -> Square:
    """The square that holds the middle of a line."""
    x1, y1, x2, y2 = line
    return Square(min(int((y1 + y2) / 2), board.height - 1), min(int((x1 + x2) / 2), board.width - 1))


def locked_note(subject: str, board: Board) -> list[str]:
    """Names the locked doors, if there are any, as a scenario's [doors] table does."""
    locked, finder = [number for number, door in enumerate(board.doors) if door.locked], DoorFinder(board)
    names = [finder.name(number) or f"at {square_at(board.doors[number].line, board)}" for number in locked[:_LISTED]]
    where = listed([*names, *locked[_LISTED:]])
    return [f"{subject} stop movement until a scenario's [doors] table opens them: {where}."] if locked else []
