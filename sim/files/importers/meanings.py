"""What the marks and names in a foreign map stand for."""

from sim.board.ground import MARKS, TERRAINS, Ground
from sim.errors import BadInput, suggest
from sim.files.importers.imported import ImportOptions
from sim.files.map_table import MapTable
from sim.model.values import plain_key

_TERRAINS = {plain_key(name): ground for name, ground in TERRAINS.items()}


def terrain_named(name: str) -> Ground | None:
    """
    >>> terrain_named("Hewn_Stone").terrain
    'hewn stone'
    """
    return _TERRAINS.get(plain_key(name))


def marks_of(options: ImportOptions) -> dict[str, Ground]:
    """The usual marks, and those of the legend if the file is named in a map's table."""
    legend = options.legend if isinstance(options, MapTable) else {}
    return MARKS | {mark: entry.ground for mark, entry in legend.items()}


def users_ground(key: str, options: ImportOptions) -> Ground:
    """What the user's `tiles` table makes of one of its keys."""
    meaning = options.tiles[key].strip()
    if ground := marks_of(options).get(meaning) or terrain_named(meaning):
        return ground
    raise BadInput(f"tile {key!r}: {meaning!r} is neither a terrain nor a mark; {suggest(meaning, TERRAINS)}")
