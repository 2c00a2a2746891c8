"""The tilesets and object templates that a map keeps in files of their own."""

from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

from sim.errors import BadInput
from sim.files.importers.foreign import parse_json, validated
from sim.files.importers.limits import LARGEST_GRID_FILE
from sim.files.importers.tiled.document import Shape, Template, Tileset
from sim.files.importers.tiled.tmx import parse_tmx
from sim.files.importers.wording import quoted
from sim.files.reading import exists, read_text

_SUFFIXES = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")


class Linked:
    """A linked file may be anyone's, so no message quotes one that is not what it should be."""

    def __init__(self, tilesets: list[Tileset], folder: Path) -> None:
        self._folder = folder
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, Shape | None] = {}
        self._locate = cache(_locate)
        self.tilesets = list(map(self._whole, tilesets))

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self._tilesets, *self._templates)

    def filled_in(self, shape: Shape) -> Shape:
        """An object with what it leaves out taken from its template. It keeps `template` only if that is of no use."""
        path = self._locate(shape.template, self._folder)
        if path and path not in self._templates:
            self._templates[path] = self._template(path)
        if not (path and (model := self._templates[path])):
            return shape
        own = {key: getattr(shape, key) for key in shape.model_fields_set}
        return model.model_copy(update=own | {"properties": model.properties | shape.properties, "template": ""})

    def _whole(self, tileset: Tileset) -> Tileset:
        if not tileset.source or tileset.source.startswith((":/", "qrc:")):  # those are built into Tiled
            return tileset
        if (path := self._locate(tileset.source, self._folder)) is None:
            way_out = "put it beside the map, or in Tiled choose Embed Tileset and save again"
            raise BadInput(f"the tileset {quoted(tileset.source)} is missing; {way_out}")
        found = self._tilesets.get(path) or _tileset(path, tileset.source)
        self._tilesets[path] = found.model_copy(update={"firstgid": tileset.firstgid})
        return self._tilesets[path]

    def _template(self, path: Path) -> Shape | None:
        """Its tile gets the number that the map gives it. Tiled adds a template's tileset to each map that uses it."""
        try:
            template = validated(Template, _table(path, "template"))
        except BadInput:
            return None
        shape, own = template.object, template.tileset
        if not shape.gid:
            return shape
        source = self._locate(own.source, path.parent) or self._locate(own.source, self._folder)
        if source is None or source not in self._tilesets:
            return None
        return shape.model_copy(update={"gid": shape.gid - own.firstgid + self._tilesets[source].firstgid})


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
