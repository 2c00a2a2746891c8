"""Universal VTT (.dd2vtt, .uvtt, .df2vtt), as Dungeondraft, DungeonFog and others export it. Units are squares."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field

from sim.board.walls import Door, Wall
from sim.files.importers.artwork import embedded_artwork
from sim.files.importers.fitting.segments import line_between
from sim.files.importers.foreign import Foreign, Many, Point, validated
from sim.files.importers.imported import Imported
from sim.files.importers.thin_walls import bare_floor, with_thin_walls
from sim.files.importers.wording import locked_note, tally

_NEARLY_CLOSED = 0.5  # an object's outline stops just short of where it began


class Resolution(Foreign):
    map_origin: Point | None = None
    map_size: Point


class Portal(Foreign):
    bounds: Annotated[Many[Point], Field(min_length=2)]
    closed: bool = False


class Export(Foreign):
    resolution: Resolution
    line_of_sight: Many[Many[Point]] = Field([])
    objects_line_of_sight: Many[Many[Point]] = Field([])
    portals: Many[Portal] = Field([])
    image: str = ""


def read_universal_vtt(table: dict[str, Any]) -> Imported:
    export = validated(Export, table)
    origin, size = complex(export.resolution.map_origin or 0), export.resolution.map_size

    def walls_along(points: list[Point]) -> list[Wall]:
        return [Wall(line_between(complex(a) - origin, complex(b) - origin)) for a, b in pairwise(points)]

    def door(portal: Portal) -> Door:
        (wall,) = walls_along([portal.bounds[0], portal.bounds[-1]])
        # Not `closed` is a window from Dungeondraft and an open door from Arkenforge. Both can be seen through.
        return Door(wall.line, stops_sight=portal.closed, locked=not portal.closed)

    walls = [wall for points in export.line_of_sight for wall in walls_along(points)]
    outlines = [wall for points in export.objects_line_of_sight for wall in walls_along(_closed(points))]
    board = bare_floor(size.x, size.y)
    imported = with_thin_walls("Universal VTT", board, walls, list(map(door, export.portals)), outlines)
    artwork, artwork_notes = embedded_artwork(export.image, (0, 0, size.x, size.y))
    return replace(imported, board=replace(imported.board, artwork=artwork)).noting(
        *locked_note("Portals that are not closed may be windows, so they", imported.board),
        *tally("Outlines of pillars and other objects, taken as walls", len(export.objects_line_of_sight)),
        *artwork_notes,
    )


def _closed(outline: list[Point]) -> list[Point]:
    nearly = len(outline) > 2 and abs(complex(outline[0]) - complex(outline[-1])) < _NEARLY_CLOSED
    return [*outline, outline[0]] if nearly else outline
