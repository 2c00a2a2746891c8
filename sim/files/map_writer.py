"""A board as a map file that a person can read and edit."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from string import ascii_letters
from typing import Any

import numpy as np

from sim.board.board import Board
from sim.board.ground import MARKS, Ground
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.files.artwork import picture_beside
from sim.files.atomic import write_atomically
from sim.files.limits import LARGEST_TOML_FILE, MEGABYTE

_IDEOGRAPHS = range(0x4E00, 0xA000)  # marks enough for any map, once the letters run out


def map_text(board: Board, image_name: str | None = None) -> str:
    """TOML that loads back to the same board, given that its artwork is saved as `image_name`.

    >>> print(map_text(Board.parse(".x", {".": Ground(), "x": Ground("oil", slippery="severe", slope=20)})), end="")
    grid = '''
    .i
    '''
    <BLANKLINE>
    [legend]
    i = { terrain = "oil", slope = 20 }
    """
    rows, legend = marked_rows(board, MARKS)
    parts = [f"grid = {grid_text(chr(10).join(rows))}\n"]
    parts += [f"{key} = {value_text(value)}\n" for key, value in image_keys(board, image_name).items()]
    for key, lines in (("walls", board.walls), ("doors", board.doors)):
        if lines:
            parts += [f"\n{key} = [\n", *(f"    {value_text(wall_entry(each))},\n" for each in lines), "]\n"]
    if legend:
        parts += ["\n[legend]\n", *(f"{_pair(mark, legend_entry(ground))}\n" for mark, ground in legend.items())]
    return "".join(parts)


def save_map(board: Board, path: Path | str, header: str = "") -> list[Path]:
    """Write a map file that starts with `header` as a comment, and its artwork beside it. Gives the files."""
    path = Path(path)
    with artwork_beside(board, path) as image_name:
        write_toml(path, as_comment(header) + map_text(board, image_name))
    return [path, path.with_name(image_name)] if image_name else [path]


def as_comment(header: str) -> str:
    """For the top of a file, with a blank line after it."""
    comment = "".join(f"# {''.join(filter(str.isprintable, line))}\n" for line in header.splitlines())
    return comment + "\n" * bool(comment)


def write_toml(path: Path, text: str) -> None:
    if len(text.encode()) > LARGEST_TOML_FILE:
        raise BadInput(f"{path}: it would be past the limit of {LARGEST_TOML_FILE // MEGABYTE} MB, and so not open")
    write_atomically(path, text)


@contextmanager
def artwork_beside(board: Board, path: Path) -> Iterator[str | None]:
    """Put the board's picture beside `path`, over no other file, and give its name. It goes if the block fails."""
    if board.artwork is None:
        yield None
        return
    with picture_beside(board.artwork.picture, path) as name:
        yield name


def marked_rows(board: Board, legend: Mapping[str, Ground]) -> tuple[list[str], dict[str, Ground]]:
    """The board's rows in the marks of `legend`, and the further marks that they need."""
    marks = {ground: mark for mark, ground in reversed(list(legend.items()))}
    spare = (mark for mark in chain(ascii_letters, map(chr, _IDEOGRAPHS)) if mark not in legend)
    added: dict[str, Ground] = {}
    for ground in (board.grounds[kind] for kind in np.unique(board.kinds)):
        if ground not in marks:
            telling = (sign for sign in ground.terrain if sign.isalpha() and sign not in legend)
            marks[ground] = next(mark for mark in chain(telling, spare) if mark not in added)
            added[marks[ground]] = ground
    return ["".join(row) for row in board.table(lambda ground: marks.get(ground, " ")).tolist()], added


def legend_entry(ground: Ground) -> dict[str, Any]:
    plain = vars(ground.usual)
    features = {
        key: str(value) if key == "damage" else value for key, value in vars(ground).items() if value != plain[key]
    }
    return features if features and ground.terrain == "floor" else {"terrain": ground.terrain, **features}


def wall_entry(wall: Wall) -> list[float] | dict[str, Any]:
    plain = vars(type(wall)(wall.line))
    features = {key: bool(value) for key, value in vars(wall).items() if value != plain[key]}
    if isinstance(wall, Door):
        features = {"open": bool(wall.open), **features}
    return {"line": list(wall.line), **features} if features else list(wall.line)


def image_keys(board: Board, image_name: str | None) -> dict[str, Any]:
    if not (board.artwork and image_name):
        return {}
    covers_the_map = tuple(board.artwork.box) == (0, 0, board.width, board.height)
    return {"image": image_name} if covers_the_map else {"image": image_name, "image_box": list(board.artwork.box)}


def grid_text(rows: str) -> str:
    return value_text(rows) if "'''" in rows else f"'''\n{rows.rstrip(chr(10))}\n'''"


def value_text(value: Any) -> str:
    """A value as TOML on one line. A map can have so many walls that tomlkit would take seconds over them."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(key, each) for key, each in value.items() if each is not None)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    return str(int(value)) if value == int(value) else repr(float(value))


def _pair(key: str, value: Any) -> str:
    return f"{key if key.isascii() and key.isidentifier() else value_text(key)} = {value_text(value)}"
