"""A Foundry VTT scene, of any version. Units are pixels, counted from the corner of the padding."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field, model_validator

from sim.board.board import Board
from sim.board.ground import Size
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput, suggest
from sim.files.importers.artwork import linked_artwork
from sim.files.importers.fitting.segments import line_between
from sim.files.importers.foreign import Coordinate, Foreign, Length, Many, validated
from sim.files.importers.imported import Attitude, Imported, ImportOptions, Token
from sim.files.importers.thin_walls import bare_floor, with_thin_walls
from sim.files.importers.wording import listed, locked_note, other_scale, quoted, tally
from sim.model.values import LONGEST_NAME

GRIDLESS, SQUARE = 0, 1
SECRET_DOOR = 2
OPEN, LOCKED = 1, 2
# Limited sight (2, later 10) and windows (30) let a neighbour see past, so they give no cover.
OPAQUE = (1, 20, 40)
SIZE_UP_TO: dict[float, Size] = {0.5: "tiny", 0.99: "small", 1.5: "medium", 2.5: "large", 3.5: "huge", 5: "gargantuan"}
ATTITUDES: dict[int, Attitude] = {0: "neutral", 1: "friendly"}  # hostile is -1, and secret -2


class Grid(Foreign):
    size: Length = 100
    type: int = SQUARE
    distance: float = 5
    units: str = "ft"


class Background(Foreign):
    src: str = ""
    offsetX: Coordinate = 0
    offsetY: Coordinate = 0


class Level(Foreign):
    id: str = Field("", alias="_id")
    name: str = ""
    background: Background | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, level: Any) -> Any:
        return {"_id": level, "name": level} if isinstance(level, str) else level


class SceneWall(Foreign):
    c: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    move: int = 20
    sight: int | None = None
    sense: int = 1  # sight, before version 9
    door: int = 0
    ds: int = 0
    dir: int = 0
    levels: Many[str] = Field([])


class SceneToken(Foreign):
    name: str = ""
    x: Coordinate = 0
    y: Coordinate = 0
    width: Length = 1
    height: Length = 1
    disposition: int = -1
    level: str | None = None


class Scene(Foreign):
    width: Length
    height: Length
    padding: float = Field(0.25, ge=0, le=10)
    grid: Grid
    background: Background
    levels: Many[Level] = Field([])
    initialLevel: str = ""
    walls: Many[SceneWall] = Field([])
    tokens: Many[SceneToken] = Field([])
    tiles: Many[Any] = Field([])
    regions: Many[Any] = Field([])

    @model_validator(mode="before")
    @classmethod
    def _in_one_layout(cls, scene: dict[str, Any]) -> dict[str, Any]:
        """Version 10 gathered the grid's and the picture's keys into tables; version 14 took the shift out again."""
        grid, background = scene.get("grid"), scene.get("background")
        if not isinstance(grid, dict):
            grid = {"size": grid} | {key: scene.get(f"grid{key.title()}") for key in ("type", "distance", "units")}
        loose = {"src": scene.get("img"), "offsetX": scene.get("shiftX"), "offsetY": scene.get("shiftY")}
        return scene | {"grid": grid, "background": loose | (background if isinstance(background, dict) else {})}

    def in_squares(self, x: float, y: float) -> complex:
        # Foundry multiplies by 1 / size, which does not always round as dividing does.
        margins = (math.ceil(self.padding * side * (1 / self.grid.size)) for side in (self.width, self.height))
        return complex(x, y) / self.grid.size - complex(*margins)


def read_foundry(table: dict[str, Any], path: Path, options: ImportOptions) -> Imported:
    scene = validated(Scene, table)
    if scene.grid.type != SQUARE:
        cause = "has no grid" if scene.grid.type == GRIDLESS else "has a hex grid"
        raise BadInput(f"this scene {cause}; in Foundry, set its Grid Type to Square, and export it again")
    level = _level(scene, options.level)
    drawn = [wall for wall in scene.walls if level is None or not wall.levels or level.id in wall.levels]
    placed = [token for token in scene.tokens if level is None or token.level in (None, level.id)]
    box = (-scene.background.offsetX, -scene.background.offsetY, scene.width, scene.height)
    left, top, width, height = (pixels / scene.grid.size for pixels in box)
    board = bare_floor(width, height)
    walls = [_wall(wall, scene) for wall in drawn if not wall.door]
    imported = with_thin_walls("Foundry VTT scene", board, walls, [_door(wall, scene) for wall in drawn if wall.door])
    picture = level.background.src if level and level.background else scene.background.src
    artwork, artwork_notes = linked_artwork(picture, path, (left, top, width, height))
    tokens = _tokens(placed, scene, board)
    return replace(imported, board=replace(imported.board, artwork=artwork), tokens=tokens).noting(
        *_scene_notes(scene, level),
        *locked_note("Locked and secret doors", imported.board),
        *tally("One-way walls, taken to stop both ways", sum(bool(wall.dir) for wall in drawn)),
        *tally("Tokens off the map, left out", len(placed) - len(tokens)),
        *artwork_notes,
    )


def _level(scene: Scene, name: str | None) -> Level | None:
    if name is None:
        return min(scene.levels, key=lambda level: level.id != scene.initialLevel, default=None)
    for level in scene.levels:
        if level.name.casefold() == name.strip().casefold():
            return level
    known = (level.name for level in scene.levels if level.name.isprintable())
    raise BadInput(f"the scene has no level named {name!r}; {suggest(name, known)}")


def _wall(wall: SceneWall, scene: Scene) -> Wall:
    line = line_between(scene.in_squares(*wall.c[:2]), scene.in_squares(*wall.c[2:]))
    sight = wall.sense if wall.sight is None else wall.sight
    # A one-way wall stops movement both ways here, but gives no cover, since foes on one side see through it.
    return Wall(line, stops_movement=wall.move != 0, stops_sight=sight in OPAQUE and not wall.dir)


def _door(door: SceneWall, scene: Scene) -> Door:
    is_open = door.ds == OPEN
    locked = door.ds == LOCKED or (door.door == SECRET_DOOR and not is_open)
    return Door(**vars(_wall(door, scene)), open=is_open, locked=locked)


def _tokens(placed: list[SceneToken], scene: Scene, board: Board) -> tuple[Token, ...]:
    tokens = []
    for token in placed:
        # The middle of its top-left square, or of a token smaller than that.
        at = scene.in_squares(token.x, token.y) + complex(min(token.width, 1), min(token.height, 1)) / 2
        if (square := Square(math.floor(at.imag), math.floor(at.real))) in board:
            name = " ".join("".join(each if each.isprintable() else " " for each in token.name).split())
            sizes = [size for most, size in SIZE_UP_TO.items() if max(token.width, token.height) <= most]
            attitude = ATTITUDES.get(token.disposition, "hostile")
            tokens.append(Token(name[:LONGEST_NAME] or "Token", square, sizes[0] if sizes else "colossal", attitude))
    return tuple(tokens)


def _scene_notes(scene: Scene, level: Level | None) -> list[str]:
    notes = []
    if level and len(scene.levels) > 1:
        others = listed(quoted(other.name) for other in scene.levels if other is not level)
        notes.append(f"This is the level {quoted(level.name)}; --level chooses another: {others}.")
    units = scene.grid.units.strip().lower().rstrip(".")
    if scene.grid.distance != 5 or units not in ("ft", "feet", "foot", "'", ""):
        notes.append(other_scale(f"{scene.grid.distance:g} {quoted(units)[1:-1]}".strip()))
    return notes + tally("Tiles and regions, not used", len(scene.tiles) + len(scene.regions))
