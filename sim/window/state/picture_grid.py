"""Fitting the grid to a map's picture."""

from dataclasses import replace
from math import floor
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from sim.board.board import Artwork
from sim.board.square import Square
from sim.board.walls import Wall
from sim.errors import BadInput
from sim.files.artwork import picture_size
from sim.files.limits import LARGEST_IMAGE_FILE, check_map_size
from sim.files.map_table import ImportOptions
from sim.files.maps import foreign_map
from sim.files.reading import read_bytes
from sim.files.scenario import Opened, blank
from sim.model.creatures import Creature, Mover
from sim.model.scenario import Scenario
from sim.window.state.map_edits import Point
from sim.wording import naming

AnyWall = TypeVar("AnyWall", bound=Wall)
AnyCreature = TypeVar("AnyCreature", bound=Creature)
_GUESS = 20  # squares along a picture's longer side
_DIGITS = 4  # of a place in squares, so that the saved file can be read


class Grid(NamedTuple):
    """A new grid, measured in the squares of the present one."""

    corner: Point  # any crossing of its lines
    side: float

    @classmethod
    def dragged(cls, start: Point, end: Point, squares: int) -> "Grid":
        """From a drag along so many squares, or across them from corner to corner."""
        return cls(start, max(abs(end[0] - start[0]), abs(end[1] - start[1])) / squares)


def with_guessed_grid(path: Path) -> Opened | None:
    """A picture that does not say how large a square is. None for any other kind of file."""
    from sim.files.importers.formats import PICTURES  # only a foreign map pays for loading the importers

    if path.suffix.lower() not in PICTURES or not path.is_file():
        return None
    picture = read_bytes(path, LARGEST_IMAGE_FILE)
    with naming(str(path)):
        side = max(1, max(picture_size(picture)) / _GUESS)
    board = foreign_map(path, ImportOptions(square_pixels=side)).board
    return Opened(replace(blank(board), name=path.stem), (), (path,))


def square_pixels(artwork: Artwork) -> float:
    return picture_size(artwork.picture)[0] / artwork.box[2]


def regridded(scenario: Scenario, grid: Grid) -> Scenario:
    """The map is the squares that the picture half covers or more. All on it keep their places in the picture."""
    board, (corner, side) = scenario.board, grid
    if not board.artwork:
        raise BadInput("This map has no picture to fit a grid to.")
    left, top, width, height = board.artwork.box
    x0, y0 = (at + round((edge - at) / side) * side for at, edge in zip(corner, (left, top), strict=True))
    columns, rows = max(1, round((left + width - x0) / side)), max(1, round((top + height - y0) / side))
    check_map_size(columns, rows)

    def point(x: float, y: float) -> Point:
        return round((x - x0) / side, _DIGITS), round((y - y0) / side, _DIGITS)

    def square(old: Square) -> Square:
        x, y = point(old.column + 0.5, old.row + 0.5)
        return Square(min(rows - 1, max(0, floor(y))), min(columns - 1, max(0, floor(x))))

    def wall(old: AnyWall) -> AnyWall:
        return replace(old, line=(*point(*old.line[:2]), *point(*old.line[2:])))

    def creature(old: AnyCreature) -> AnyCreature:
        changes: dict[str, object] = {"at": square(old.at)}
        if isinstance(old, Mover) and old.goal.squares:
            changes["goal"] = old.goal.model_copy(update={"squares": tuple(map(square, old.goal.squares))})
        return old.model_copy(update=changes)

    old_rows, old_columns = (
        (first + (np.arange(count) + 0.5) * side).astype(np.intp).clip(0, size - 1)
        for first, count, size in ((y0, rows, board.height), (x0, columns, board.width))
    )
    box = (*point(left, top), round(width / side, _DIGITS), round(height / side, _DIGITS))
    fitted = replace(
        board,
        kinds=board.kinds[np.ix_(old_rows, old_columns)],
        walls=tuple(map(wall, board.walls)),
        doors=tuple(map(wall, board.doors)),
        artwork=replace(board.artwork, box=box),
    )
    return replace(
        scenario,
        board=fitted,
        movers=tuple(map(creature, scenario.movers)),
        foes=tuple(map(creature, scenario.foes)),
        allies=tuple(map(creature, scenario.allies)),
    )
