"""A Foundry VTT scene, of any version. Units are pixels, counted from the corner of the padding."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field, model_validator

from sim.board.board import Board
from sim.board.ground import Size
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput, suggest
from sim.files.importers.imported import Attitude, Imported, Token, count_note, listed, locked_note, quoted, scale_note
from sim.files.importers.parsing import Coordinate, Length, ListOf, LooseModel, validated
from sim.files.importers.pictures import with_linked_picture
from sim.files.importers.segments import line_between
from sim.files.importers.thin_walls import edge_seals, open_floor, squares_within, with_thin_walls
from sim.files.limits import MOST_CREATURES
from sim.files.map_table import ImportOptions
from sim.model.values import LONGEST_NAME

GRIDLESS, SQUARE = 0, 1
SECRET_DOOR = 2
OPEN, LOCKED = 1, 2
# Limited sight (2, later 10) and windows (30) let a neighbour see past, so they give no cover.
OPAQUE = (1, 20, 40)
SIZE_UP_TO: dict[float, Size] = {0.5: "tiny", 0.99: "small", 1.5: "medium", 2.5: "large", 3.5: "huge", 5: "gargantuan"}
ATTITUDES: dict[int, Attitude] = {0: "neutral", 1: "friendly"}  # hostile is -1, and secret -2

# Modules keep heights as typed, so a missing one may be blank or "Infinity".
Height = Annotated[
    Coordinate | None, BeforeValidator(lambda value: None if str(value).strip("-+ ") in ("", "Infinity") else value)
]


def _wall_height(key: str) -> AliasChoices:
    """Where the Wall Height module keeps a wall's top or bottom, in its newer and older versions."""
    return AliasChoices(
        AliasPath("flags", "wall-height", key), AliasPath("flags", "wallHeight", f"wallHeight{key.title()}")
    )


class Grid(LooseModel):
    size: Length = 100
    type: int = SQUARE
    distance: float = 5
    units: str = "ft"


class Background(LooseModel):
    src: str = ""
    offsetX: Coordinate = 0
    offsetY: Coordinate = 0


class Level(LooseModel):
    id: str = Field("", alias="_id")
    name: str = ""
    background: Background | None = None
    bottom: Height = None  # given only if walls belong to it by their height
    top: Height = None

    @property
    def floor(self) -> float | None:
        """The elevation at which a mover stands. A level that starts below the ground may still hold the ground."""
        return 0 if (self.bottom or 0) < 0 < (self.top or 0) else self.bottom

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, level: Any) -> Any:
        """A bare id, or the Levels module's [bottom, top, name]."""
        if isinstance(level, list) and len(level) > 1:
            return {"bottom": level[0], "top": level[1], "name": level[2] if len(level) > 2 else level[0]}
        return {"_id": level, "name": level} if isinstance(level, str) else level


class SceneWall(LooseModel):
    c: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    move: int = 20
    sight: int | None = None
    sense: int = 1  # sight, before version 9
    door: int = 0
    ds: int = 0
    dir: int = 0
    levels: ListOf[str] = Field([])
    bottom: Height = Field(None, validation_alias=_wall_height("bottom"))
    top: Height = Field(None, validation_alias=_wall_height("top"))

    def reaches(self, low: float, high: float) -> bool:
        """Whether any of it lies between two elevations."""
        return (self.bottom is None or self.bottom < high) and (self.top is None or self.top > low)


class SceneToken(LooseModel):
    name: str = ""
    x: Coordinate = 0
    y: Coordinate = 0
    width: Length = 1
    height: Length = 1
    disposition: int = -1
    level: str | None = None
    elevation: Height = 0
    actorId: Any = None
    actor: Any = None
    delta: Any = Field(None, validation_alias=AliasChoices("delta", "actorData"))  # how it differs from its actor


class Scene(LooseModel):
    width: Length
    height: Length
    padding: float = Field(0.25, ge=0, le=10)
    grid: Grid
    background: Background
    levels: ListOf[Level] = Field([])
    module_levels: ListOf[Level] = Field([], validation_alias=AliasPath("flags", "levels", "sceneLevels"))
    initialLevel: str = ""
    walls: ListOf[SceneWall] = Field([])
    tokens: ListOf[SceneToken] = Field([])
    actors: Any = None  # Foundry leaves them out, and modules that pack a scene add them
    tiles: ListOf[Any] = Field([])
    regions: ListOf[Any] = Field([])

    @model_validator(mode="before")
    @classmethod
    def _in_one_layout(cls, scene: dict[str, Any]) -> dict[str, Any]:
        """Version 10 gathered the grid's and the picture's keys into tables; version 14 took the shift out again."""
        grid, background = scene.get("grid"), scene.get("background")
        if not isinstance(grid, dict):
            grid = {"size": grid} | {key: scene.get(f"grid{key.title()}") for key in ("type", "distance", "units")}
        loose = {"src": scene.get("img"), "offsetX": scene.get("shiftX"), "offsetY": scene.get("shiftY")}
        return scene | {"grid": grid, "background": loose | (background if isinstance(background, dict) else {})}

    @property
    def margin(self) -> complex:
        """The padding at the left and the top, in squares."""
        # Foundry multiplies by 1 / size, which does not always round as dividing does.
        return complex(*(math.ceil(self.padding * side * (1 / self.grid.size)) for side in (self.width, self.height)))


def read_foundry(table: dict[str, Any], path: Path, options: ImportOptions) -> Imported:
    scene = validated(Scene, table)
    if scene.grid.type != SQUARE:
        cause = "has no grid" if scene.grid.type == GRIDLESS else "has a hex grid"
        raise BadInput(f"this scene {cause}; in Foundry, set its Grid Type to Square, and export it again")
    pixels = (-scene.background.offsetX, -scene.background.offsetY, scene.width, scene.height)
    left, top, width, height = (each / scene.grid.size for each in pixels)
    columns, rows = squares_within(left, width), squares_within(top, height)
    board, origin = open_floor(len(columns), len(rows)), scene.margin + complex(columns.start, rows.start)
    box = (round(left - columns.start, 4), round(top - rows.start, 4), width, height)
    levels = _levels(scene)
    level = _chosen_level(levels, options.level, scene.initialLevel)
    drawn, placed = _on_level(scene, level, levels)
    lines = [_wall(wall, scene.grid.size, origin) for wall in drawn]
    walls = [line for line in lines if not isinstance(line, Door)]
    doors = [line for line in lines if isinstance(line, Door)]
    imported = with_thin_walls("Foundry VTT scene", board, walls, doors, edge_seals(lines, box, board))
    tokens = _tokens(placed, scene, origin, board)
    imported = replace(imported, tokens=tokens, options=("level",)).with_notes(
        *_scene_notes(scene, level, levels),
        *locked_note("Locked and secret doors", imported.board),
        *count_note("One-way walls, taken to stop both ways", sum(bool(wall.dir) for wall in drawn)),
        *count_note("Walls and tokens on other levels", len(scene.walls + scene.tokens) - len(drawn + placed)),
        *count_note("Tokens off the map, left out", len(placed) - len(tokens)),
    )
    return with_linked_picture(imported, (level.background or scene.background).src, path, box)


def _levels(scene: Scene) -> list[Level]:
    """Version 14's levels, or the Levels module's, or else the ground and each height at which walls off it start."""
    if len(scene.levels) > 1 or scene.module_levels:
        return scene.levels if len(scene.levels) > 1 else scene.module_levels
    floors = {wall.bottom for wall in scene.walls if wall.bottom and not wall.reaches(0, scene.grid.distance)}
    ground = scene.levels[0] if scene.levels else Level.model_validate({"name": "0"})
    others = (Level.model_validate({"name": f"{floor:g}", "bottom": floor}) for floor in sorted(floors))
    return [ground.model_copy(update={"bottom": 0}), *others]


def _chosen_level(levels: list[Level], name: str | None, initial: str) -> Level:
    if name is None:
        return min(levels, key=lambda level: (abs(level.floor or 0), level.id != initial))
    for level in levels:
        if level.name.casefold() == name.strip().casefold():
            return level
    known = (level.name for level in levels if level.name.isprintable() and len(levels) > 1)
    raise BadInput(f"the scene has no level named {name!r}; {suggest(name, known)}")


def _on_level(scene: Scene, level: Level, levels: list[Level]) -> tuple[list[SceneWall], list[SceneToken]]:
    if (floor := level.floor) is None:
        walls = [wall for wall in scene.walls if not wall.levels or level.id in wall.levels]
        return walls, [token for token in scene.tokens if token.level in (None, level.id)]
    floors = [other.floor for other in levels if other.floor is not None]
    ceiling = min((other for other in floors if other > floor), default=math.inf)
    lowest = floor if floor > min(floors) else -math.inf
    # A mover is taken to be a square tall.
    walls = [wall for wall in scene.walls if wall.reaches(floor, min(floor + scene.grid.distance, ceiling))]
    return walls, [token for token in scene.tokens if lowest <= (token.elevation or 0) < ceiling]


def _wall(wall: SceneWall, size: float, origin: complex) -> Wall:
    line = line_between(complex(*wall.c[:2]) / size - origin, complex(*wall.c[2:]) / size - origin)
    # A one-way wall stops movement both ways here, but gives no cover, since foes on one side see through it.
    opaque = (wall.sense if wall.sight is None else wall.sight) in OPAQUE and not wall.dir
    if not wall.door:
        return Wall(line, wall.move != 0, opaque)
    locked = wall.ds == LOCKED or (wall.door == SECRET_DOOR and wall.ds != OPEN)
    return Door(line, wall.move != 0, opaque, open=wall.ds == OPEN, locked=locked)


def _tokens(placed: list[SceneToken], scene: Scene, origin: complex, board: Board) -> tuple[Token, ...]:
    tokens: list[Token] = []
    size, actors = scene.grid.size, _by_id(scene.actors)
    for token in placed:
        # The middle of its top-left square, or of a token smaller than that.
        at = complex(token.x, token.y) / size - origin + complex(min(token.width, 1), min(token.height, 1)) / 2
        if (square := Square(math.floor(at.imag), math.floor(at.real))) in board:
            name = " ".join("".join(each if each.isprintable() else " " for each in token.name).split())
            sizes = [each for most, each in SIZE_UP_TO.items() if max(token.width, token.height) <= most]
            attitude = ATTITUDES.get(token.disposition, "hostile")
            base = token.actor or actors.get(str(token.actorId))
            actor = _actor(base, token.delta) if len(tokens) < MOST_CREATURES else {}
            tokens.append(
                Token(name[:LONGEST_NAME] or "Token", square, sizes[0] if sizes else "colossal", attitude, actor)
            )
    return tuple(tokens)


def _by_id(documents: Any) -> dict[str, Any]:
    tables = [each for each in documents if isinstance(each, dict)] if isinstance(documents, list) else []
    return {str(each.get("_id", number)): each for number, each in enumerate(tables)}


def _actor(base: Any, delta: Any) -> dict[str, Any]:
    """A token's own changes are laid over its actor. They are an actor by themselves only if they are a whole one."""
    changes = {key: value for key, value in delta.items() if value} if isinstance(delta, dict) else {}
    if not isinstance(base, dict):
        match changes.get("system") or changes.get("data"):
            case {"abilities": _, "attributes": _, "traits": _} if changes.keys() >= {"type", "items"}:
                return changes
        return {}
    if not changes.keys() & {"system", "data", "items"}:
        return base
    items = _by_id(base.get("items")) | _by_id(changes.get("items"))
    return _merged(base, changes) | {"items": [item for item in items.values() if not item.get("_tombstone")]}


def _merged(base: dict[str, Any], changes: dict[str, Any], depth: int = 12) -> dict[str, Any]:
    tables = [key for key, each in changes.items() if isinstance(each, dict) and isinstance(base.get(key), dict)]
    return base | changes | {key: _merged(base[key], changes[key], depth - 1) for key in tables if depth}


def _scene_notes(scene: Scene, level: Level, levels: list[Level]) -> list[str]:
    notes = []
    if len(levels) > 1:
        others = listed(quoted(other.name) for other in levels if other is not level)
        notes.append(f"This is the level {quoted(level.name)}; --level chooses another: {others}.")
    units = scene.grid.units.strip().lower().rstrip(".")
    if scene.grid.distance != 5 or units not in ("ft", "feet", "foot", "'", ""):
        notes.append(scale_note(f"{scene.grid.distance:g} {quoted(units)[1:-1]}".strip()))
    return notes + count_note("Tiles and regions, not used", len(scene.tiles) + len(scene.regions))
