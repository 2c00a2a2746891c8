"""Looking up a Tiled map's tiles and object templates, which may be in files of their own."""

from bisect import bisect_right
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from sim.errors import BadInput
from sim.files.importers.imported import quoted
from sim.files.importers.parsing import LARGEST_GRID_FILE, parse_json, validated
from sim.files.importers.tiled.document import WITHOUT_FLIPS, Shape, Template, Tile, Tileset, parse_tmx
from sim.files.reading import exists, read_text

_SUFFIXES = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")


class TileInUse(NamedTuple):
    gid: int  # with its flips
    tile: Tile
    tileset: Tileset


class Linked:
    """A map can name any file, so no message quotes the contents of one."""

    def __init__(self, tilesets: list[Tileset], folder: Path) -> None:
        self._folder = folder
        self._tileset_files: dict[Path, Tileset] = {}
        self._templates: dict[Path, Template] = {}
        self._locate = cache(_locate)
        loaded = (self._loaded(tileset, folder) for tileset in tilesets)
        self._tilesets = sorted([Tileset(firstgid=0), *loaded], key=lambda tileset: tileset.firstgid)

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self._tileset_files, *self._templates)

    def tile(self, gid: int, tileset: Tileset | None = None) -> TileInUse:
        """The tile with this number, from the map's tilesets unless one is given."""
        number = gid & WITHOUT_FLIPS
        tileset = tileset or self._tilesets[bisect_right(self._tilesets, number, key=lambda each: each.firstgid) - 1]
        own_number = max(number - tileset.firstgid, 0)
        return TileInUse(gid, tileset.by_id.get(own_number) or Tile(id=own_number), tileset)

    def resolve(self, shape: Shape) -> tuple[Shape, TileInUse | None]:
        """An object with what it leaves out taken from its template, and its tile if it has one."""
        tile = self.tile(shape.gid) if shape.gid else None
        if not shape.template:
            return shape, tile
        template = self._template(shape.template)
        if template.object.gid and not tile:
            tile = self.tile(template.object.gid, template.tileset)
        own = {key: getattr(shape, key) for key in shape.model_fields_set}
        if own.keys() & {"ellipse", "capsule", "point", "polygon", "polyline"}:
            own = {"ellipse": False, "capsule": False, "point": False, "polygon": [], "polyline": []} | own
        if own.keys() & {"type", "class_"}:
            own = {"type": "", "class_": ""} | own
        return template.object.model_copy(
            update=own | {"properties": template.object.properties | shape.properties}
        ), tile

    def _loaded(self, tileset: Tileset, folder: Path) -> Tileset:
        if not tileset.source or tileset.source.startswith((":/", "qrc:")):  # those are built into Tiled
            return tileset
        if (path := self._locate(tileset.source, folder) or self._locate(tileset.source, self._folder)) is None:
            way_out = "put it beside the map, or in Tiled choose Embed Tileset and save again"
            raise BadInput(f"the tileset {quoted(tileset.source)} is missing; {way_out}")
        if path not in self._tileset_files:
            self._tileset_files[path] = _tileset(path, tileset.source)
        return self._tileset_files[path].model_copy(update={"firstgid": tileset.firstgid, "source": str(path)})

    def _template(self, source: str) -> Template:
        path, template = self._locate(source, self._folder), None
        if path in self._templates:
            return self._templates[path]
        with suppress(BadInput):
            template = validated(Template, _table(path, "template")) if path else None
        if not (path and template):
            way_out = "put it beside the map, or in Tiled choose Detach on its objects and save again"
            raise BadInput(f"the template {quoted(source)} is missing or damaged; {way_out}")
        self._templates[path] = template.model_copy(update={"tileset": self._loaded(template.tileset, path.parent)})
        return self._templates[path]

    def number(self, tile: TileInUse) -> int | None:
        """A tile's number in the map's layers. None if only a template uses its tileset."""
        same = (each for each in self._tilesets if each is tile.tileset or each.source == tile.tileset.source != "")
        return next((each.firstgid + tile.tile.id for each in same), None)


def _locate(source: str, folder: Path) -> Path | None:
    """A relative path may lead out of the map's folder, as ../tilesets does. Any other could reach the network."""
    named = PureWindowsPath(source)
    if named.suffix.lower() not in _SUFFIXES or not source.isprintable():
        return None
    places = [] if named.anchor or ":" in source else [folder.joinpath(*named.parts)]
    return next((path.resolve() for path in (*places, folder / named.name) if exists(path)), None)


def _table(path: Path, root_tag: str) -> Any:
    text = read_text(path, LARGEST_GRID_FILE)
    return parse_json(text) if text.lstrip().startswith("{") else parse_tmx(text, root_tag)


def _tileset(path: Path, source: str) -> Tileset:
    with suppress(BadInput):
        table = _table(path, "tileset")
        if "tilewidth" in table or "tiles" in table:
            return validated(Tileset, table)
    raise BadInput(f"the tileset {quoted(source)} is cut off, unreadable or not a tileset; save it from Tiled again")
