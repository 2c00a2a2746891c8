"""The tools that the left mouse button can work. `gestures` has what each one does."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Tool(NamedTuple):
    name: str
    hint: str
    snaps: bool = False  # to the corners of squares
    places: tuple[str, Mapping[str, Any]] | None = None  # a creature's role and keys
    across: int = 0  # the squares that a drag spans, to set a picture's grid


POINTER = Tool("Pointer", "Click a creature for what to do this turn. Drag it, or the goal, to move it. F1 for help.")
GOAL = Tool("Goal", "Click the square to head for, a foe to attack, or an ally to reach.")
BRUSH = Tool("Brush", "Drag over the map to paint with the ground below.")
BOX = Tool("Box", "Drag a box to fill it with the ground below.")
WALL = Tool("Wall", "Drag from one corner of the grid to another to draw a thin wall.", snaps=True)
DOOR = Tool("Door", "Drag from corner to corner to draw a door. Click one to open, lock or close it.", snaps=True)
ERASE = Tool("Erase", "Click a thin wall or a door to remove it.")
GRID = Tool("Grid", "Drag across the squares of the picture, from corner to corner.", across=1)
MAP_TOOLS = (BRUSH, BOX, WALL, DOOR, ERASE)


def placing(role: str, keys: Mapping[str, Any]) -> Tool:
    return Tool(f"{role} {keys['name']}", f"Click the map to place the {keys['name']}.", places=(role, keys))
