"""What a layer, a tile or an object is. Tiled has no standard, so the usual names and properties decide."""

import re
from typing import Any, Literal

from pydantic import ValidationError

from sim.board.ground import WALL, Ground
from sim.files.importers.imported import ImportOptions
from sim.files.importers.meanings import terrain_named, users_ground
from sim.files.importers.tiled.document import Labelled, Layer, Tile
from sim.files.map_table import LegendEntry
from sim.model.values import plain_key

Meaning = Ground | Literal["door", "locked door"]
DOORS: dict[str, Meaning] = {"door": "door", "locked_door": "locked door"}

COLLISION_WORDS = {"collision", "collisions", "collide", "collides", "collider", "colliders", "collidable"}
WALL_WORDS = COLLISION_WORDS | {"wall", "walls", "solid", "blocked", "blocking", "obstacle", "obstacles", "impassable"}
_DENIALS = {"no", "non", "not", "floor", "floors"}  # "no collision", "floor and walls"
_WALKABLE = ("walkable", "passable")
# Games use `width`, `drop` and the like for ends of their own, so these count only beside a terrain.
_FEATURES = set(LegendEntry.model_fields) - {"terrain"}
_SURE_FEATURES = {"cost", "obstruction", "slippery", "slope"}


def says(name: str, wanted: set[str]) -> bool:
    """
    >>> says("innerWalls2", WALL_WORDS), says("wallpaper", WALL_WORDS), says("no-collision", WALL_WORDS)
    (True, False, False)
    """
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    return bool(words & wanted) and not words & _DENIALS


def _is_set(value: Any) -> bool:
    """Old files have no types, and some mark a thing by an empty property."""
    return str(value).strip().lower() in ("true", "1", "yes", "")


class Labels:
    def __init__(self, options: ImportOptions) -> None:
        self._table = {
            plain_key(key): DOORS.get(plain_key(value)) or users_ground(key, options)
            for key, value in options.tiles.items()
        }
        self.unused = {plain_key(key): key for key in options.tiles}
        self.unknown: list[str] = []  # the things whose properties describe no ground

    def chosen(self, *names: str) -> Meaning | None:
        """What the user's table says of the first of these names that it has."""
        keys = [key for name in names if name and (key := plain_key(name)) in self._table]
        for key in keys:
            self.unused.pop(key, None)
        return self._table[keys[0]] if keys else None

    def own(self, thing: Labelled, place: str) -> Meaning | None:
        """What the file itself says. A layer's name is left to the caller, but for a terrain's."""
        properties = {plain_key(key): value for key, value in thing.properties.items()}
        names = names_of(thing)
        marks_wall = any(says(name, WALL_WORDS) for name in (names[1:] if isinstance(thing, Layer) else names))
        if marks_wall or any(not _is_set(properties.get(key, True)) for key in _WALKABLE):
            return WALL
        if any(plain_key(name) in ("door", "doors") for name in names):
            return "locked door" if _is_set(properties.get("locked", False)) else "door"
        ground = self._ground(names, properties, place)
        has_shape = isinstance(thing, Tile) and thing.objectgroup and thing.objectgroup.objects
        return ground or (WALL if has_shape else None)

    def _ground(self, names: list[str], properties: dict[str, Any], place: str) -> Ground | None:
        named = [ground.terrain for name in names if (ground := terrain_named(name))]
        terrain = properties.get("terrain") or (named[0] if named else None)
        features = {key: properties[key] for key in properties.keys() & (_FEATURES if terrain else _SURE_FEATURES)}
        if not (terrain or features):
            return None
        try:
            return LegendEntry.model_validate({"terrain": terrain or "floor"} | features).ground
        except ValidationError:
            self.unknown.append(place)
            return terrain_named(str(terrain))


def names_of(thing: Labelled) -> list[str]:
    """Its name, and then its class, its kind by a property, and its properties that are set."""
    kinds = [str(value) for key, value in thing.properties.items() if key.lower() in ("terrain", "type", "class")]
    flags = [key for key, value in thing.properties.items() if _is_set(value)]
    return [thing.name, thing.class_, thing.type, *kinds, *flags]
