"""The tools that the left mouse button can work. `gestures` has what each one does."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Tool(NamedTuple):
    name: str
    hint: str
    snaps: bool = False  # to the corners of squares
    places: tuple[str, Mapping[str, Any]] | None = None  # a creature's role and keys


POINTER = Tool("Pointer", "Hover for the odds to any square. Drag a creature or the goal to move it. F1 for help.")
GOAL = Tool("Goal", "Click the square to head for, or a foe to attack.")
BRUSH = Tool("Brush", "Drag over the map to paint with the ground below.")
BOX = Tool("Box", "Drag a box to fill it with the ground below.")
WALL = Tool("Wall", "Drag from one corner of the grid to another to draw a thin wall.", snaps=True)
DOOR = Tool("Door", "Drag from corner to corner to draw a door. Click one to open, lock or close it.", snaps=True)
ERASE = Tool("Erase", "Click a thin wall or a door to remove it.")
MAP_TOOLS = (BRUSH, BOX, WALL, DOOR, ERASE)


def placing(role: str, keys: Mapping[str, Any]) -> Tool:
    return Tool(f"{role} {keys['name']}", f"Click the map to place the {keys['name']}.", places=(role, keys))
