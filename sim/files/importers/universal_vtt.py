"""Universal VTT (.dd2vtt, .uvtt, .df2vtt), as Dungeondraft, DungeonFog and others export it. Units are squares."""

import math
from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field

from sim.board.walls import Door, Wall
from sim.files.importers.imported import Imported, count_note, locked_note
from sim.files.importers.parsing import ListOf, LooseModel, Point, validated
from sim.files.importers.pictures import with_embedded_picture
from sim.files.importers.segments import line_between
from sim.files.importers.thin_walls import edge_seals, open_floor, squares_within, with_thin_walls

_NEARLY_CLOSED = 0.5  # an object's outline stops just short of where it began


class Resolution(LooseModel):
    map_origin: Point | None = None
    map_size: Point


class Portal(LooseModel):
    bounds: Annotated[ListOf[Point], Field(min_length=2)]
    closed: bool = True


class Export(LooseModel):
    resolution: Resolution
    line_of_sight: ListOf[ListOf[Point]] = Field([])
    objects_line_of_sight: ListOf[ListOf[Point]] = Field([])
    portals: ListOf[Portal] = Field([])
    image: str = ""


def read_universal_vtt(table: dict[str, Any]) -> Imported:
    export = validated(Export, table)
    corner, size = complex(export.resolution.map_origin or 0), export.resolution.map_size
    drawn = [point for points in export.line_of_sight for point in points]
    left, columns = _grid_along(corner.real, size.x, [point.x for point in drawn])
    top, rows = _grid_along(corner.imag, size.y, [point.y for point in drawn])
    origin, board, box = corner - complex(left, top), open_floor(columns, rows), (left, top, size.x, size.y)

    def walls_along(points: list[Point]) -> list[Wall]:
        return [Wall(line_between(complex(a) - origin, complex(b) - origin)) for a, b in pairwise(points)]

    def door(portal: Portal) -> Door:
        (wall,) = walls_along([portal.bounds[0], portal.bounds[-1]])
        # `closed: false` is a window from Dungeondraft and an open door from Arkenforge. Both can be seen through.
        return Door(wall.line, stops_sight=portal.closed, locked=not portal.closed)

    walls = [wall for points in export.line_of_sight for wall in walls_along(points)]
    outlines = [wall for points in export.objects_line_of_sight for wall in walls_along(_closed(points))]
    doors = list(map(door, export.portals))
    seals = edge_seals([*walls, *doors, *outlines], box, board)
    imported = with_thin_walls("Universal VTT", board, walls, doors, outlines + seals)
    return with_embedded_picture(imported, export.image, box).with_notes(
        *locked_note("Portals that are not closed may be windows, so they", imported.board),
        *count_note("Outlines of pillars and other objects, taken as walls", len(export.objects_line_of_sight)),
    )


def _grid_along(start: float, length: float, wall_ends: list[float]) -> tuple[float, int]:
    """Along one axis: where the picture starts on the board, and how many squares the board has.

    A cropped export can start in mid-square. Grid lines are then at whole numbers, unless more walls line up with
    the picture's edge.
    """
    on_grid, with_edge = (sum(abs(math.remainder(end - line, 1)) < 0.01 for end in wall_ends) for line in (0, start))
    offset = 0 if with_edge > on_grid else start % 1
    squares = squares_within(offset, length)
    return round(offset - squares.start, 4), len(squares)


def _closed(outline: list[Point]) -> list[Point]:
    nearly = len(outline) > 2 and abs(complex(outline[0]) - complex(outline[-1])) < _NEARLY_CLOSED
    return [*outline, outline[0]] if nearly else outline
