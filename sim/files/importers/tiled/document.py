"""Reading a Tiled file. The models follow its JSON form, and its XML form is converted to that."""

import base64
import importlib
import zlib
from functools import cached_property
from typing import Annotated, Any
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from sim.errors import BadInput
from sim.files.importers.imported import quoted
from sim.files.importers.parsing import Coordinate, Length, ListOf, LooseModel, Point, Whole, check_item_count

Gid = Annotated[int, Field(ge=0, lt=2**32)]  # a tile's number in the map; the top four bits say how it is flipped
Count = Annotated[Whole, Field(ge=0)]
WITHOUT_FLIPS = 0x0FFF_FFFF
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_USE_CSV = "in Tiled's Map Properties set Tile Layer Format to CSV, and save again"
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"} | dict.fromkeys(
    ("layer", "objectgroup", "group"), "layers"
)
_REFERENCES = ("object", "file", "color")  # types of property whose values could be mistaken for true or false


class Labelled(LooseModel):
    """A layer, tileset, tile or object: anything with a class and custom properties."""

    name: str = ""
    type: str = ""
    class_: str = Field("", alias="class")
    properties: dict[str, Any] = Field({})

    @field_validator("properties", mode="before")
    @classmethod
    def _by_name(cls, properties: Any) -> Any:
        """Since version 1.2 they are a list."""
        if not isinstance(properties, list):
            return properties
        kept = (each for each in properties if isinstance(each, dict) and each.get("type") not in _REFERENCES)
        return {str(each.get("name")): each.get("value") for each in kept}


class Hideable(Labelled):
    visible: bool = True
    opacity: float = 1

    @property
    def hidden(self) -> bool:
        return not (self.visible and self.opacity)


class Shape(Hideable):
    """What Tiled calls an object."""

    x: Coordinate = 0
    y: Coordinate = 0
    width: Coordinate = 0
    height: Coordinate = 0
    rotation: Coordinate = 0
    gid: Gid = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    text: Any = None
    polygon: ListOf[Point] = Field([])
    polyline: ListOf[Point] = Field([])
    template: str = ""


class Chunk(LooseModel):
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    data: str | ListOf[Gid] | None = None


class Layer(Hideable, Chunk):
    offsetx: Coordinate = 0
    offsety: Coordinate = 0
    encoding: str = "csv"
    compression: str = ""
    draworder: str = "topdown"
    chunks: ListOf[Chunk] = Field([])
    objects: ListOf[Shape] = Field([])
    layers: ListOf["Layer"] = Field([], max_length=1000)


class Tile(Labelled):
    id: Gid
    width: Count = 0  # of the part of its picture that is used
    height: Count = 0
    imagewidth: Count = 0
    imageheight: Count = 0
    objectgroup: Layer | None = None  # what was drawn in Tiled's collision editor


class Tileset(Labelled):
    firstgid: Gid = 1
    source: str = ""
    tilewidth: Count = 0
    tileheight: Count = 0
    tileoffset: Point | None = None
    tilerendersize: str = "tile"
    objectalignment: str = ""
    tiles: ListOf[Tile] = Field([])

    @model_validator(mode="before")
    @classmethod
    def _tiles_as_list(cls, tileset: Any) -> Any:
        """Before version 1.2 the tiles, and apart from them their properties, were tables keyed by number."""
        if not isinstance(tileset, dict):
            return tileset
        tiles, properties = tileset.get("tiles", {}), tileset.get("tileproperties", {})
        if not (isinstance(tiles, dict) and isinstance(properties, dict)):
            return tileset
        merged = {number: tile | {"id": number} for number, tile in tiles.items() if isinstance(tile, dict)}
        for number, own in properties.items():
            merged.setdefault(number, {"id": number})["properties"] = own
        return tileset | {"tiles": list(merged.values())}

    @cached_property
    def by_id(self) -> dict[int, Tile]:
        return {tile.id: tile for tile in self.tiles}


class Template(LooseModel):
    object: Shape
    tileset: Tileset = Field(default_factory=Tileset)


class Map(LooseModel):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Count
    height: Count
    tilewidth: Length
    tileheight: Length
    tilesets: ListOf[Tileset] = Field([], max_length=1000)
    layers: ListOf[Layer] = Field([], max_length=1000)


def parse_tmx(text: str, root_tag: str) -> dict[str, Any]:
    """Tiled's XML, as the tables that its JSON would hold."""
    if "<!ENTITY" in text:  # a few of these can swell to gigabytes
        raise BadInput("the XML defines entities, which Tiled never does; save it from Tiled again")
    check_item_count(text, "<")
    try:
        root = fromstring(text.lstrip())
        if root.tag == root_tag:
            return _table(root)
    except ParseError as error:
        line, column = error.position
        raise BadInput(f"line {line}, column {column + 1}: the XML is cut off or damaged; save it again") from None
    except RecursionError:
        raise BadInput("the XML is nested too deeply to be Tiled's") from None
    raise BadInput(f"this XML is not a Tiled {root_tag}")


def _table(element: Element) -> dict[str, Any]:
    table: dict[str, Any] = {key: value for key, value in element.attrib.items() if key not in _LISTS.values()}
    for child in element:
        if child.tag == "properties":
            table["properties"] = _properties(child)
        elif child.tag == "data":
            chunks = [chunk.attrib | {"data": _data(chunk)} for chunk in child.findall("chunk")]
            table |= {key: child.get(key) for key in ("encoding", "compression")}
            table |= {"chunks": chunks} if chunks else {"data": _data(child)}
        elif child.tag in ("polygon", "polyline"):
            points = child.get("points", "").split()
            table[child.tag] = [dict(zip("xy", point.split(","), strict=False)) for point in points]
        elif child.tag in ("ellipse", "capsule", "point", "text"):
            table[child.tag] = True
        elif child.tag == "tileoffset":
            table[child.tag] = {"x": 0, "y": 0} | child.attrib
        elif child.tag == "image":
            table |= {"imagewidth": child.get("width"), "imageheight": child.get("height")}
        elif element.tag == "template" or (element.tag, child.tag) == ("tile", "objectgroup"):
            table[child.tag] = _table(child)
        elif child.tag in _LISTS:
            table.setdefault(_LISTS[child.tag], []).append(_table(child))
    return table


def _properties(element: Element) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for each in element:
        name, kind = each.get("name", ""), each.get("type", "string")
        if kind == "class":
            properties[name] = next(map(_properties, each.findall("properties")), {})
        elif kind not in _REFERENCES:
            properties[name] = each.get("value", (each.text or "") if kind == "string" else False)
    return properties


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or (element.text or "").strip()


def tile_numbers(chunk: Chunk, layer: Layer) -> NDArray[np.uint32]:
    """A chunk's tiles as [row, column], from any of Tiled's encodings. 0 is no tile."""
    try:
        numbers = _decoded(chunk.data or [], layer, chunk.width * chunk.height)
        return numbers.reshape(chunk.height, chunk.width).astype(np.uint32)
    except BadInput:
        raise
    except (ValueError, OverflowError, zlib.error):
        size = f"{chunk.width} × {chunk.height}"
        raise BadInput(
            f"layer {quoted(layer.name)} does not hold {size} tiles; save the map from Tiled again"
        ) from None


def _decoded(data: str | list[int], layer: Layer, count: int) -> NDArray[np.int64]:
    if isinstance(data, list):
        return np.array(data, np.int64)
    if layer.encoding != "base64":
        return np.array([int(each) for each in data.replace(",", " ").split(maxsplit=count)], np.int64)
    return np.frombuffer(_unpacked(base64.b64decode(data), layer, 4 * count + 1), "<u4").astype(np.int64)


def _unpacked(packed: bytes, layer: Layer, most: int) -> bytes:
    """Stops after `most` bytes, so that a small file cannot fill the memory."""
    if not layer.compression:
        return packed
    if layer.compression in ("zlib", "gzip"):
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, most)
    if layer.compression != "zstd":
        raise BadInput(
            f"layer {quoted(layer.name)} has the unknown compression {quoted(layer.compression)}; {_USE_CSV}"
        )
    try:
        zstd = importlib.import_module("compression.zstd")
    except ImportError:
        raise BadInput(f"layer {quoted(layer.name)} is packed with zstd, which needs Python 3.14; {_USE_CSV}") from None
    try:
        return bytes(zstd.ZstdDecompressor().decompress(packed, most))
    except zstd.ZstdError as error:
        raise ValueError from error
