"""Whether a layer, tile or object is a wall, a door or a terrain. Tiled has no standard, so common names decide."""

import re
from dataclasses import replace
from typing import Any, Literal

from pydantic import ValidationError

from sim.board.ground import FLOOR, WALL, Ground
from sim.files.importers.grids import ground_from_option, terrain_named
from sim.files.importers.tiled.document import Labelled, Layer
from sim.files.map_table import ImportOptions, LegendEntry
from sim.model.values import plain_key

Meaning = Ground | Literal["door", "locked door"]
DOORS: dict[str, Meaning] = {"door": "door", "locked_door": "locked door"}

COLLISION_WORDS = {"collision", "collisions", "collide", "collides", "collider", "colliders", "collidable"}
WALL_WORDS = COLLISION_WORDS | {"wall", "walls", "solid", "blocked", "blocking", "obstacle", "obstacles", "impassable"}
_NEGATIONS = {"no", "non", "not", "floor", "floors"}  # "no collision", "floor and walls"
_WALKABLE = ("walkable", "passable")
_SWITCHES = {"enabled", "enable", "active", "on", "value"}  # members that turn a class property off
# Games have their own uses for `width`, `drop` and the like, so most features count only along with a terrain.
_FEATURES = set(LegendEntry.model_fields) - {"terrain"}
_UNMISTAKABLE_FEATURES = {"cost", "obstruction", "slippery", "slope"}


def has_word(name: str, wanted: set[str]) -> bool:
    """Whether a name has one of the wanted words, and does not negate it.

    >>> has_word("innerWalls2", WALL_WORDS), has_word("wallpaper", WALL_WORDS), has_word("no-collision", WALL_WORDS)
    (True, False, False)
    """
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
    return bool(words & wanted) and not words & _NEGATIONS


class Meanings:
    def __init__(self, options: ImportOptions) -> None:
        self._given = {
            plain_key(key): DOORS.get(plain_key(value)) or ground_from_option(key, options)
            for key, value in options.tiles.items()
        }
        self.unused = {plain_key(key): key for key in options.tiles}
        self.not_understood: dict[str, None] = {}  # the things whose terrain properties are not valid, in order

    def from_option(self, *names: str) -> Meaning | None:
        """What --tile says of the first of these names that it gives."""
        keys = [key for name in names if name and (key := plain_key(name)) in self._given]
        for key in keys:
            self.unused.pop(key, None)
        return self._given[keys[0]] if keys else None

    def from_file(self, thing: Labelled, place: str, base: Ground = FLOOR, collides: bool = False) -> Meaning | None:
        """What a thing's own name, class and properties say. The caller decides whether a layer's name means walls.

        Properties such as `cost` change `base` if no terrain is named. `collides` says that it has a collision shape.
        """
        properties, names = _flattened(thing.properties), names_of(thing)
        is_wall = any(has_word(name, WALL_WORDS) for name in (names[1:] if isinstance(thing, Layer) else names))
        if is_wall or any(not _is_true(properties.get(key, True)) for key in _WALKABLE):
            return WALL
        if any(plain_key(name) in ("door", "doors") for name in names):
            return "locked door" if _is_true(properties.get("locked", False)) else "door"
        ground = self._ground(names, properties, place, base)
        return WALL if collides and (ground or FLOOR).can_enter else ground

    def _ground(self, names: list[str], properties: dict[str, Any], place: str, base: Ground) -> Ground | None:
        named = [ground.terrain for name in names if (ground := terrain_named(name))]
        terrain = properties.get("terrain") or (named[0] if named else None)
        features = {
            key: properties[key] for key in properties.keys() & (_FEATURES if terrain else _UNMISTAKABLE_FEATURES)
        }
        if not (terrain or features):
            return None
        try:
            entry = LegendEntry.model_validate({"terrain": terrain or "floor"} | features)
        except ValidationError:
            self.not_understood[place] = None
            return terrain_named(str(terrain))
        return entry.ground if terrain else replace(base, **entry.model_dump(include=set(features), exclude_none=True))


def names_of(thing: Labelled) -> list[str]:
    """A thing's name, then its class, any property that gives its kind, and the names of its true properties."""
    properties = _flattened(thing.properties)
    kinds = [str(value) for key, value in properties.items() if key in ("terrain", "type", "class")]
    return [
        thing.name,
        thing.class_,
        thing.type,
        *kinds,
        *(key for key, value in properties.items() if _is_true(value)),
    ]


def _flattened(properties: dict[str, Any], depth: int = 8) -> dict[str, Any]:
    """With the members of class properties brought to the top, where a property of the same name wins."""
    members: dict[str, Any] = {}
    own = {plain_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key)): value for key, value in properties.items()}
    for key, value in own.items():
        if isinstance(value, dict) and depth:
            inner = _flattened(value, depth - 1)
            switches = (each for name, each in inner.items() if name in _SWITCHES or has_word(name, WALL_WORDS))
            own[key] = any(states) if (states := list(map(_is_true, switches))) else True
            members |= inner if all(_is_true(inner[name]) for name in _SWITCHES & inner.keys()) else {}
    return members | own


def _is_true(value: Any) -> bool:
    """Old files have only text values, and some mark a thing by an empty property."""
    return str(value).strip().lower() in ("true", "1", "1.0", "yes", "")
