"""From a map's table to a board."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim.board.board import Artwork, Board
from sim.board.ground import MARKS, Ground
from sim.errors import BadInput, suggest
from sim.files import bundled
from sim.files.artwork import picture_suffix
from sim.files.document import Document
from sim.files.grid import BadGrid, read_grid
from sim.files.importers import ImportOptions, import_map
from sim.files.limits import LARGEST_IMAGE_FILE, LONGEST_WALLS, MOST_WALLS
from sim.files.lines import KeyPath
from sim.files.map_table import MapTable
from sim.files.mistakes import Mistakes
from sim.files.overlays import lay_terrain
from sim.files.reading import exists, read_bytes, within
from sim.model.values import plain_key

_LONGEST_CHAIN = 4  # of maps laid over other maps
MISPLACED = dict.fromkeys(("grid", "walls", "doors", "image"), "this key belongs to the map; move it above [legend]")


@dataclass(frozen=True)
class Map:
    board: Board
    legend: Mapping[str, Ground] = field(default_factory=lambda: MARKS)
    notes: tuple[str, ...] = ()  # what an importer has to tell the user
    files: tuple[Path, ...] = ()  # that it was read from
    title: str = ""
    description: str = ""


def is_map(document: Document) -> bool:
    return "map" not in document and "mover" not in document and ("grid" in document or "file" in document)


def map_of_document(document: Document, depth: int = 0) -> Map:
    mistakes = Mistakes(document, MISPLACED)
    found = map_of_table(document.data, mistakes, (), depth)
    mistakes.raise_any()
    assert found
    return replace(found, files=(document.path, *found.files))


def foreign_map(path: Path, options: ImportOptions | None = None) -> Map:
    imported = import_map(path, options)
    return Map(imported.board, notes=tuple(imported.notes), files=(path,))


def map_of_table(value: Any, mistakes: Mistakes, place: KeyPath, depth: int = 0) -> Map | None:
    """None if there is no board to be had; `mistakes` then says why."""
    table = mistakes.validate(MapTable, value, place)
    if table is None:
        _check_grid_alone(value, mistakes, place)
        return None
    own_marks = {mark: entry.ground for mark, entry in table.legend.items()}
    found = None
    if table.file is not None:
        with mistakes.at(*place, *["file"] * isinstance(value, dict)):
            found = _named_map(table.file, table, mistakes.document.path, depth)
    elif rows := _rows(table.grid or "", MARKS | own_marks, mistakes, place):
        found = Map(Board.parse("\n".join(rows), MARKS | own_marks))
    if found is None:
        return None
    legend = {**found.legend, **own_marks}
    board = lay_terrain(found.board, table.terrain, legend, mistakes, (*place, "terrain"))
    with mistakes.at(*place, "walls"):
        board = _with_walls(board, table)
    if table.image is not None:
        with mistakes.at(*place, "image"):
            path = within(mistakes.document.path.parent, table.image)
            picture = read_bytes(path, LARGEST_IMAGE_FILE)
            picture_suffix(picture)
            board = replace(board, artwork=Artwork(picture, table.image_box or (0, 0, board.width, board.height)))
            found = replace(found, files=(*found.files, path))
    return replace(found, board=board, legend=legend, title=table.title, description=table.description)


def _rows(grid: str, marks: Mapping[str, Any], mistakes: Mistakes, place: KeyPath) -> list[str]:
    with mistakes.at(*place, "grid"):
        try:
            return read_grid(grid, marks)
        except BadGrid as error:
            for row, cause in error.flaws:
                mistakes.add((*place, "grid"), cause, row)
    return []


def _check_grid_alone(value: Any, mistakes: Mistakes, place: KeyPath) -> None:
    """A mistake elsewhere in the table should not hide those of the grid."""
    table = {plain_key(key): each for key, each in value.items()} if isinstance(value, dict) else {}
    grid, legend = table.get("grid"), table.get("legend", {})
    if isinstance(grid, str) and isinstance(legend, dict):
        _rows(grid, MARKS | {mark: None for mark in legend if mark.isprintable()}, mistakes, place)


def _named_map(name: str, table: MapTable, asker: Path, depth: int) -> Map:
    path = _locate(name, asker)
    if path.suffix.lower() != ".toml":
        return foreign_map(path, table)
    if depth >= _LONGEST_CHAIN:
        raise BadInput(f"maps name one another in a circle, or more than {_LONGEST_CHAIN} deep")
    document = Document.read(path)
    if not is_map(document):
        raise BadInput(f"{path} is not a map: it has no grid at its top level")
    return map_of_document(document, depth + 1)


def _locate(name: str, asker: Path) -> Path:
    """A scenario may have the name of its bundled map, so a file never means itself."""
    for spelling in (name, f"{name}.toml"):
        path = within(asker.parent, spelling)
        if exists(path) and not path.is_dir() and path.resolve() != asker.resolve():
            return path
    if found := bundled.find("maps", name):
        return found
    hint = suggest(name.removesuffix(".toml"), bundled.listing("maps"))
    raise BadInput(f"there is no map {name!r} beside this file, nor a bundled one; {hint}")


def _with_walls(board: Board, table: MapTable) -> Board:
    walls = (*board.walls, *(entry.wall for entry in table.walls))
    doors = (*board.doors, *(entry.wall for entry in table.doors))
    length = sum(math.dist(wall.line[:2], wall.line[2:]) for wall in (*walls, *doors))
    if len(walls) + len(doors) > MOST_WALLS or length > LONGEST_WALLS:
        raise BadInput(f"this is past the limit of {MOST_WALLS:,} walls and doors, {LONGEST_WALLS:,} squares in all")
    return replace(board, walls=walls, doors=doors)
