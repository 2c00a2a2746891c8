"""How much a foreign file may hold, beyond what `sim.files.limits` says of every map."""

from sim.errors import BadInput
from sim.files.limits import MEGABYTE, check_map_size

LARGEST_FILE = 150 * MEGABYTE  # room for the largest picture in base64
LARGEST_GRID_FILE = 10 * MEGABYTE
# Parsed, a table or a value takes many times the bytes that it is written in.
MOST_TABLES = 1_000_000
MOST_VALUES = 10_000_000
MOST_TILES = 25_000_000  # over all layers and objects


def check_size(width: int, height: int) -> None:
    if min(width, height) < 1:
        raise BadInput("the map has no squares; draw something, and export it again")
    check_map_size(width, height)


def check_markup(text: str, openers: str) -> None:
    if sum(map(text.count, openers)) > MOST_TABLES or text.count(",") > MOST_VALUES:
        raise BadInput(f"this is past the limit of {MOST_TABLES:,} tables and {MOST_VALUES:,} values; export a part")
