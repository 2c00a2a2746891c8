"""Phrases that the importers' notes share."""

from collections.abc import Iterable

from sim.board.board import Board
from sim.board.square import Square
from sim.board.walls import Line
from sim.files.overlays import DoorFinder

_LISTED = 12


def listed(things: Iterable[object], most: int = _LISTED) -> str:
    names = list(map(str, things))
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(name: str) -> str:
    """A stranger's text, short and with no control character."""
    return repr(name if len(name) <= 80 else "…" + name[-79:])


def tally(what: str, number: int) -> list[str]:
    """A note that counts something, if there is any."""
    return [f"{what}: {number:,}."] if number else []


def other_scale(square: str) -> str:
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
