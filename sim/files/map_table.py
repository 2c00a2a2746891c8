"""The keys of a map file, and of a scenario's [map] table."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sim.board.ground import HAZARDS, HIGHEST_COST, TERRAINS, Current, Degree, Effect, Ground, Save, Size, Surface, When
from sim.board.walls import Door, Wall
from sim.errors import BadInput, suggest
from sim.files.limits import LONGEST_MAP_SIDE, MOST_RANGES, MOST_WALLS
from sim.model.values import IN_FEET, Bonus, Damage, Prose, Record, Score, Word, number_in

Coordinate = Annotated[float, Field(ge=-LONGEST_MAP_SIDE, le=2 * LONGEST_MAP_SIDE), number_in()]
Extent = Annotated[float, Field(gt=0, le=4 * LONGEST_MAP_SIDE), number_in()]
DoorState = Literal["open", "closed", "locked"]
_HURTING = ("caltrops", "fire")  # the ready-made hazards that do damage in every game


def _four(names: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != 4:
            raise BadInput(f"this should be four numbers, in squares: [{names}]")
        return value

    return BeforeValidator(check)


def _known_terrain(name: str) -> str:
    name = name.replace("-", " ")
    if name not in TERRAINS:
        raise BadInput(f"there is no terrain called {name!r}; {suggest(name, TERRAINS)}")
    return name


def _one_sign(mark: str) -> str:
    if not re.fullmatch(r"\S", mark) or not mark.isprintable():
        raise BadInput("a mark is one character, and not a space")
    return mark


Terrain = Annotated[Word[str], AfterValidator(_known_terrain), Field(json_schema_extra={"examples": [*TERRAINS]})]


class GroundKeys(Record):
    """A legend's entry that may be half written, as it is while the window's form is filled in."""

    terrain: Terrain = "floor"
    cost: Annotated[int, Field(ge=1, le=HIGHEST_COST), number_in()] | None = Field(None, description="in squares")
    obstruction: Word[Degree] | None = None
    slippery: Word[Degree] | None = None
    slope: Annotated[float, Field(ge=0, le=90), number_in("degrees", "deg", "°")] | None = Field(
        None, description="in degrees"
    )
    width: Annotated[float, Field(gt=0, le=1200), number_in("inches", "inch", "in", "in.", '"', "″")] | None = Field(
        None, description="in inches"
    )
    drop: Annotated[int, Field(ge=0, le=10_000), IN_FEET] | None = Field(None, description="feet fallen from here")
    elevation: Annotated[int, Field(ge=-10_000, le=10_000), IN_FEET] | None = Field(None, description="in feet")
    tight: bool | None = Field(None, description="has to be squeezed through")
    sticky: bool | None = None
    furniture: bool | None = None
    vault_target: Annotated[Literal[5, 7, 9, 12, 15, 18, 21, 25], number_in()] | None = None
    passage: Word[Size] | None = Field(None, description="the size that fits through freely")
    difficulty: Annotated[int, Field(ge=-60, le=60), number_in()] | None = Field(None, description="if treacherous")
    visibility: Word[Literal["good", "poor"]] | None = None
    face: Word[Surface] | None = Field(None, description="what there is to climb on, at a ledge to or from here")
    climb_dc: Score | None = Field(None, title="Climb DC", description="in place of that of its face")
    balance_dc: Annotated[int, Field(ge=0, le=200), number_in()] | None = Field(
        None, title="Balance DC", description="under pf2 and 5e"
    )
    current: Word[Current] | None = Field(None, description="of water")
    ceiling: Annotated[int, Field(ge=5, le=10_000), IN_FEET] | None = Field(None, description="feet above the ground")
    save: Word[Save] | None = Field(None, description="a hazard: what is rolled against it")
    dc: Bonus | None = Field(None, title="DC", description="of that roll; under d100, its difficulty")
    damage: Damage | None = Field(None, description="if it fails")
    half: bool | None = Field(None, description="passing takes half of the damage")
    effect: Word[Effect] | None = Field(None, description="what else failing brings")
    when: Word[When] | None = Field(None, description="entering each square, crossing the area, or ending a turn in it")
    hidden: bool | None = Field(None, description="the mover does not know of the hazard")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"terrain": value} if isinstance(value, str) else value

    @property
    def ground(self) -> Ground:
        usual = Ground(self.terrain, hidden=bool(self.hidden)).usual
        return replace(usual, **{key: value for key, value in self if value is not None})

    @property
    def fault(self) -> str:
        """Why the keys make no sense together, if they do not."""
        ready_made = self.terrain in HAZARDS
        hurts = self.damage is not None or self.terrain in _HURTING
        hinders = self.effect != "none" and (self.effect is not None or (ready_made and self.terrain != "fire"))
        rolls = self.save != "none" and (self.save is not None or self.dc is not None or ready_made)
        asked = [key for key in ("dc", "save", "half", "when", "hidden") if getattr(self, key) not in (None, "none")]
        asked = [key for key in asked if getattr(self, key) is not False]
        if self.half and not hurts:
            return "half halves the damage, and there is none; add damage, or remove half"
        if asked and not (hurts or hinders):
            return f"{asked[0]} is for a hazard, and this {self.terrain} does no harm; add damage or an effect"
        if rolls and self.dc is None and not ready_made:
            return f"the {self.save} roll has no DC; add dc"
        if not rolls and (self.dc is not None or self.half):
            key = "half" if self.dc is None else "dc"
            return f"{key} needs a roll, and there is none; give a save and its dc, or remove {key}"
        if self.current not in (None, "calm") and self.terrain != "water":
            return f'current is for water, and this is {self.terrain}; add terrain = "water"'
        return ""


class LegendEntry(GroundKeys):
    """A terrain, and whatever sets this ground apart from it."""

    @model_validator(mode="after")
    def _makes_sense(self) -> "LegendEntry":
        if self.fault:
            raise BadInput(self.fault)
        return self


class WallEntry(Record):
    line: Annotated[tuple[Coordinate, Coordinate, Coordinate, Coordinate], _four("x1, y1, x2, y2")] = Field(
        description="x1, y1, x2, y2, in squares from the top-left corner"
    )
    stops_movement: bool = True
    stops_sight: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_line(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"line": value}

    @property
    def wall(self) -> Wall:
        return Wall(**dict(self))


class DoorEntry(WallEntry):
    open: bool = False
    locked: bool = False

    @property
    def wall(self) -> Door:
        return Door(**dict(self))


Ranges = Annotated[dict[str, Any], Field(max_length=MOST_RANGES, description='ground by range: "C3:F7" = "ice"')]


class ImportOptions(Record):
    """What a foreign file leaves unsaid."""

    wall_layers: tuple[str, ...] = Field((), description="Tiled: the layers that are walls")
    tiles: dict[str, str] = Field(
        {}, description="the terrain or mark for a Tiled tile, class or layer, or for a cell of a grid"
    )
    square_pixels: Annotated[float, Field(ge=1, le=10_000), number_in("pixels", "px")] | None = Field(
        None, description="a bare picture: the side of one square"
    )
    level: str | None = Field(None, description="Foundry: the level to take from a scene that has several")


class MapTable(ImportOptions):
    """A map: a `grid`, or another `file`, and what is laid over it."""

    title: Prose = ""
    description: Prose = ""
    grid: str | None = Field(None, description="rows of marks")
    file: str | None = Field(None, description="a map beside this file, in any importable format, or a bundled name")
    legend: dict[Annotated[str, AfterValidator(_one_sign)], LegendEntry] = Field({}, max_length=MOST_RANGES)
    terrain: Ranges = Field({})
    walls: tuple[WallEntry, ...] = Field((), max_length=MOST_WALLS)
    doors: tuple[DoorEntry, ...] = Field((), max_length=MOST_WALLS)
    image: str | None = Field(None, description="a picture in this file's folder or below it")
    image_box: Annotated[tuple[Coordinate, Coordinate, Extent, Extent], _four("left, top, width, height")] | None = (
        Field(None, description="left, top, width and height, in squares; the whole map if left out")
    )

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _has_one_source(self) -> "MapTable":
        if (self.grid is None) == (self.file is None):
            raise BadInput("a map needs either a grid of marks or the name of a file, and not both")
        if self.image_box and not self.image:
            raise BadInput("image_box places an image, and there is none; add image, or remove image_box")
        return self


class Overlays(Record):
    """What a scenario lays over its map."""

    terrain: Ranges = Field({})
    doors: dict[str, str] = Field({}, max_length=MOST_RANGES, description='by the squares they part: "C3|D3" = "open"')
