"""From a map's table to a board."""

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
from sim.files.limits import LARGEST_IMAGE_FILE, check_walls
from sim.files.lines import KeyPath
from sim.files.map_table import ImportOptions, MapTable, Overlays
from sim.files.mistakes import Mistakes
from sim.files.overlays import lay_terrain, set_doors
from sim.files.reading import exists, is_within, named_from, read_bytes, within
from sim.model.values import plain_key

_LONGEST_CHAIN = 4  # of maps laid over other maps
# Any picture, text or spreadsheet could be made to pass for a map, but not a file of these kinds.
_ONLY_MAPS = (".toml", ".dd2vtt", ".uvtt", ".df2vtt", ".json", ".tmx", ".tmj", ".map")
_MISPLACED = dict.fromkeys(("grid", "walls", "doors", "image"), "this key belongs to the map; move it above [legend]")


@dataclass(frozen=True)
class Map:
    board: Board
    legend: Mapping[str, Ground] = field(default_factory=lambda: MARKS)
    files: tuple[Path, ...] = ()  # that it was read from
    title: str = ""
    description: str = ""


def is_map(document: Document) -> bool:
    if "map" in document or "mover" in document:
        return False
    return "grid" in document or ("file" in document and set(map(plain_key, document.data)) <= {*MapTable.model_fields})


def map_of_document(document: Document, depth: int = 0) -> Map:
    mistakes = Mistakes(document, _MISPLACED)
    found = map_of_table(document.data, mistakes, (), depth)
    mistakes.raise_any()
    assert found
    return replace(found, files=(document.path, *found.files))


def map_of_scenario(mistakes: Mistakes) -> Map | None:
    """A scenario's map, with its [terrain] and [doors] laid over it."""
    document = mistakes.document
    overlays = mistakes.validate(Overlays, {key: document.get(key, {}) for key in Overlays.model_fields}) or Overlays()
    if "map" not in document:
        mistakes.add((), 'there is no map; add map = "NAME" at the top, or a [map] table with a grid')
        return None
    found = map_of_table(document.get("map"), mistakes, ("map",))
    if found is None:
        return None
    board = lay_terrain(found.board, overlays.terrain, found.legend, mistakes, ("terrain",))
    return replace(found, board=set_doors(board, overlays.doors, mistakes, ("doors",)))


def foreign_map(path: Path, options: ImportOptions | None = None) -> Map:
    from sim.files.importers.formats import import_map  # only a foreign map pays for loading the importers

    imported = import_map(path, options)
    return Map(imported.board, files=(path, *imported.files))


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
            found = _named_map(table.file, table, mistakes.document.path.parent, depth)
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


def _named_map(name: str, options: ImportOptions, folder: Path, depth: int) -> Map:
    """The map of that name beside the file, or else the bundled one."""
    if depth >= _LONGEST_CHAIN:
        raise BadInput(f"maps name one another in a circle, or more than {_LONGEST_CHAIN} deep")
    beside = [path for path in (named_from(folder, name), named_from(folder, f"{name}.toml")) if exists(path)]
    files = [path for path in beside if not path.is_dir()]
    for path in filter(None, [*files, bundled.find("maps", name)]):
        is_near = is_within(folder, path) or bundled.is_bundled(path)
        if found := _map_in(path, options, depth) if is_near else _map_elsewhere(path, folder, name, options, depth):
            return found
    if files:
        raise BadInput(f"{files[0]} is not a map: it has no grid at its top level")
    hint = suggest(name.removesuffix(".toml"), bundled.listing("maps"))
    raise BadInput(f"there is no map {name!r} beside this file, nor a bundled one; {hint}")


def _map_in(path: Path, options: ImportOptions, depth: int) -> Map | None:
    if path.suffix.lower() != ".toml":
        return foreign_map(path, options)
    document = Document.read(path)
    # A scenario may well have the name of its bundled map.
    return map_of_document(document, depth + 1) if is_map(document) else None


def _map_elsewhere(path: Path, folder: Path, name: str, options: ImportOptions, depth: int) -> Map | None:
    """A stranger's scenario may name any file, so outside its folder only a true map is read, and none is quoted."""
    if any(each.suffix.lower() not in _ONLY_MAPS for each in (path, path.resolve())):
        within(folder, name)  # refuses it
    try:
        return _map_in(path, options, depth)
    except BadInput:
        raise BadInput(f"{name!r} cannot be read as a map; `tumblegrid render` on that file says why") from None


def _with_walls(board: Board, table: MapTable) -> Board:
    walls = (*board.walls, *(entry.wall for entry in table.walls))
    doors = (*board.doors, *(entry.wall for entry in table.doors))
    check_walls(len(walls) + len(doors), (*walls, *doors))
    return replace(board, walls=walls, doors=doors)
