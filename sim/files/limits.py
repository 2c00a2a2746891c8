"""How much a file may hold. The limits on single values are in `sim.model.values` and `sim.chance.dice`."""

import math
from collections.abc import Sequence

from sim.board.walls import Wall
from sim.errors import BadInput

MEGABYTE = 1_000_000

LONGEST_MAP_SIDE = 512  # squares
MOST_WALLS = 100_000  # thin walls and doors together
LONGEST_WALLS = 600_000  # squares, end to end: more than every edge of the largest map
MOST_RANGES = 10_000  # entries of a [terrain] or [doors] table
MOST_CREATURES = 2_000
MOST_TURNS = 1_000
MOST_ROUNDS = 1_000_000  # of a saved fight
MOST_ROLLS = 10_000  # in one turn of it
MOST_LOG_LINES = 1_000  # that it keeps, the latest
LARGEST_TOML_FILE = 10 * MEGABYTE
LARGEST_IMAGE_FILE = 100 * MEGABYTE
MOST_IMAGE_PIXELS = 150_000_000


def check_map_size(width: int, height: int) -> None:
    if max(width, height) > LONGEST_MAP_SIDE:
        raise BadInput(
            f"the map is {width:,} by {height:,} squares, past the limit of {LONGEST_MAP_SIDE} a side; crop it"
        )


def check_walls(count: int, walls: Sequence[Wall] = ()) -> None:
    """The count alone can be checked before the walls are made."""
    if count > MOST_WALLS or sum(math.dist(wall.line[:2], wall.line[2:]) for wall in walls) > LONGEST_WALLS:
        limit = f"{MOST_WALLS:,} walls and doors, {LONGEST_WALLS:,} squares in all"
        raise BadInput(f"this is past the limit of {limit}; use a part of the map")
