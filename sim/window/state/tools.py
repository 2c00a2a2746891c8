"""What pressing, dragging and releasing the mouse do on the map. Points are in squares."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import floor
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.board.board import Board
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.window.state import creature_edits, map_edits
from sim.window.state.map_edits import Point

if TYPE_CHECKING:
    from sim.window.state.bench import Bench


def square_at(point: Point) -> Square:
    return Square(floor(point[1]), floor(point[0]))


class Gesture:
    """One press of the mouse, up to its release. `squares` and `wall` show what releasing it now would do."""

    def __init__(self, bench: "Bench", point: Point) -> None:
        self.bench, self.start, self.point = bench, point, point

    @property
    def squares(self) -> list[Square]:
        return []

    @property
    def wall(self) -> Wall | None:
        return None

    @property
    def pans(self) -> bool:
        """Whether dragging moves the map instead."""
        return False

    def drag(self, point: Point) -> None:
        self.point = point

    def release(self) -> None:
        pass

    @property
    def board(self) -> Board:
        return self.bench.scenario.board

    def change(self, board: Board) -> None:
        self.bench.edit(replace(self.bench.scenario, board=board), self)

    def paint(self, squares: list[Square]) -> None:
        """Ground that nobody can stand on goes round the creatures."""
        ground = self.bench.brush.ground
        taken = {square for each in creature_edits.everyone(self.bench.scenario).values() for square in each.space}
        self.change(map_edits.painted(self.board, squares if ground.can_enter else set(squares) - taken, ground))


class Brush(Gesture):
    def drag(self, point: Point) -> None:
        self.paint(map_edits.squares_along(square_at(self.point), square_at(point)))
        self.point = point


class Box(Gesture):
    @property
    def squares(self) -> list[Square]:
        return [
            square for square in map_edits.box(square_at(self.start), square_at(self.point)) if square in self.board
        ]

    def release(self) -> None:
        self.paint(self.squares)


class WallLine(Gesture):
    kind: type[Wall] = Wall

    @property
    def wall(self) -> Wall | None:
        start, end = (map_edits.nearest_corner(self.board, each) for each in (self.start, self.point))
        return self.kind((*start, *end)) if start != end else None

    def release(self) -> None:
        if self.wall:
            self.change(map_edits.with_wall(self.board, self.wall))
        elif isinstance(door := map_edits.wall_near(self.board.doors, self.point), Door):
            self.change(map_edits.toggled(self.board, door))


class DoorLine(WallLine):
    kind = Door


class Eraser(Gesture):
    def drag(self, point: Point) -> None:
        if wall := map_edits.wall_near((*self.board.doors, *self.board.walls), point):
            self.change(map_edits.without_wall(self.board, wall))


class Pointer(Gesture):
    """Drags a creature or a goal. A click selects a creature, turns a door, or sets a waypoint."""

    def __init__(self, bench: "Bench", point: Point) -> None:
        super().__init__(bench, point)
        self.who, self.moved = bench.creature_at(square_at(point)), False
        goal = bench.mover.goal.squares if bench.mover else ()
        self.goal = goal.index(square_at(point)) if square_at(point) in goal else None
        creature = self.who and self.who.within(bench.scenario)
        self.origin = creature.at if creature else square_at(point)

    def drag(self, point: Point) -> None:
        bench, start, square = self.bench, square_at(self.start), square_at(point)
        self.moved |= square != start
        if not self.moved or square not in self.board:
            return
        if self.who:
            at = self.origin.shifted(square.column - start.column, square.row - start.row)
            if at in self.board:
                bench.edit(creature_edits.with_keys(bench.scenario, self.who, at=at), self)
        elif self.goal is not None and bench.mover:
            goal = [square if place == self.goal else each for place, each in enumerate(bench.mover.goal.squares)]
            bench.set_goal(goal, self)

    @property
    def pans(self) -> bool:
        return self.who is None and self.goal is None

    def release(self) -> None:
        bench = self.bench
        if self.moved:
            return
        if self.who:
            bench.select(self.who)
            bench.show("Creatures")
        elif isinstance(door := map_edits.wall_near(self.board.doors, self.point), Door):
            self.change(map_edits.toggled(self.board, door))
        elif bench.tab == "Routes":
            bench.add_waypoint(square_at(self.point))
        else:
            bench.selected = None


class Placing(Gesture):
    def __init__(self, bench: "Bench", point: Point, role: str, keys: Mapping[str, Any]) -> None:
        super().__init__(bench, point)
        self.role, self.keys = role, keys

    def release(self) -> None:
        bench = self.bench
        if square_at(self.point) in self.board:
            bench.edit(creature_edits.added(bench.scenario, self.role, self.keys, square_at(self.point)))
            bench.take(GOAL if self.role == "mover" else POINTER)
            if self.role == "mover":
                bench.mover_number = creature_edits.last_of(bench.scenario, "mover").number


class GoalSetting(Gesture):
    def release(self) -> None:
        bench, square = self.bench, square_at(self.point)
        who = bench.creature_at(square)
        foe = who.within(bench.scenario) if who and who.role == "foe" else None
        if square in self.board:
            bench.set_goal({"attack": foe.name} if foe else square)
            bench.take(POINTER)


class Tool(NamedTuple):
    name: str
    hint: str
    press: Callable[["Bench", Point], Gesture]
    snaps: bool = False  # to the corners of squares


POINTER = Tool(
    "Pointer", "Hover for the odds to any square. Drag a creature or the goal to move it. F1 for help.", Pointer
)
GOAL = Tool("Goal", "Click the square to head for, or a foe to attack.", GoalSetting)
BRUSH = Tool("Brush", "Drag over the map to paint with the ground below.", Brush)
BOX = Tool("Box", "Drag a box to fill it with the ground below.", Box)
MAP_TOOLS = (
    BRUSH,
    BOX,
    Tool("Wall", "Drag from one corner of the grid to another to draw a thin wall.", WallLine, True),
    Tool("Door", "Drag from corner to corner to draw a door. Click one to open, lock or close it.", DoorLine, True),
    Tool("Erase", "Click a thin wall or a door to remove it.", Eraser),
)


def placing(role: str, keys: Mapping[str, Any]) -> Tool:
    hint = f"Click the map to place the {keys['name']}."
    return Tool(f"{role} {keys['name']}", hint, lambda bench, point: Placing(bench, point, role, keys))
