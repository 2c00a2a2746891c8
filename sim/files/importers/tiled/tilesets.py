"""Tilesets that are kept in files of their own."""

from pathlib import Path, PureWindowsPath

from sim.errors import BadInput
from sim.files.importers.foreign import parse_json, validated
from sim.files.importers.limits import LARGEST_GRID_FILE
from sim.files.importers.tiled.document import Tileset
from sim.files.importers.tiled.tmx import parse_tmx
from sim.files.importers.wording import quoted
from sim.files.reading import exists, read_text

_SUFFIXES = (".tsx", ".tsj", ".json", ".xml")


def loaded(tilesets: list[Tileset], folder: Path) -> list[Tileset]:
    by_path: dict[Path, Tileset] = {}
    whole = []
    for tileset in tilesets:
        if tileset.source and not tileset.source.startswith((":/", "qrc:")):  # those are built into Tiled
            path = _locate(tileset.source, folder)
            if path not in by_path:
                by_path[path] = _read(path, tileset.source)
            tileset = by_path[path].model_copy(update={"firstgid": tileset.firstgid})
        whole.append(tileset)
    return whole


def _locate(source: str, folder: Path) -> Path:
    """A relative path may lead out of the map's folder, as ../tilesets does. Any other could reach the network."""
    named = PureWindowsPath(source)
    places = [] if named.anchor or ":" in source else [folder.joinpath(*named.parts)]
    if named.suffix.lower() in _SUFFIXES and source.isprintable():
        for path in (*places, folder / named.name):
            if exists(path):
                return path.resolve()
    way_out = "put it beside the map, or in Tiled choose Embed Tileset and save again"
    raise BadInput(f"the tileset {quoted(source)} is missing; {way_out}")


def _read(path: Path, source: str) -> Tileset:
    """The file may be anyone's, so no message quotes it."""
    try:
        text = read_text(path, LARGEST_GRID_FILE)
        table = parse_json(text) if text.lstrip().startswith("{") else parse_tmx(text, "tileset")
        if "tilewidth" in table or "tiles" in table:
            return validated(Tileset, table)
    except BadInput:
        pass
    raise BadInput(f"the tileset {quoted(source)} is cut off, unreadable or not a tileset; save it from Tiled again")
