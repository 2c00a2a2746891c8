"""What is read of a Tiled file. The tables are those of its JSON form, into which the XML form is turned."""

from typing import Annotated, Any

from pydantic import Field, field_validator, model_validator

from sim.files.importers.foreign import Coordinate, Foreign, Length, Many, Point, Whole

Gid = Annotated[int, Field(ge=0, lt=2**32)]  # a tile's number in the map, under four bits for its flips
Count = Annotated[Whole, Field(ge=0)]


class Labelled(Foreign):
    """A layer, a tile or an object: anything to which a designer can give a meaning."""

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
        return {str(each.get("name")): each.get("value") for each in properties if isinstance(each, dict)}


class Shape(Labelled):
    x: Coordinate = 0
    y: Coordinate = 0
    width: Coordinate = 0
    height: Coordinate = 0
    rotation: Coordinate = 0
    gid: Gid = 0
    ellipse: bool = False
    polygon: Many[Point] = Field([])
    polyline: Many[Point] = Field([])
    template: str = ""


class Chunk(Foreign):
    x: Whole = 0
    y: Whole = 0
    width: Count = 0
    height: Count = 0
    data: str | Many[Gid] | None = None


class Layer(Labelled, Chunk):
    offsetx: Coordinate = 0
    offsety: Coordinate = 0
    encoding: str = "csv"
    compression: str = ""
    chunks: Many[Chunk] = Field([])
    objects: Many[Shape] = Field([])
    layers: Many["Layer"] = Field([], max_length=1000)


class Tile(Labelled):
    id: Gid
    objectgroup: Layer | None = None  # what was drawn in Tiled's collision editor


class Tileset(Labelled):
    firstgid: Gid = 1
    source: str = ""
    objectalignment: str = ""
    tiles: Many[Tile] = Field([])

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


class Template(Foreign):
    object: Shape
    tileset: Tileset = Field(default_factory=Tileset)


class Map(Foreign):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: Count
    height: Count
    tilewidth: Length
    tileheight: Length
    tilesets: Many[Tileset] = Field([], max_length=1000)
    layers: Many[Layer] = Field([], max_length=1000)
