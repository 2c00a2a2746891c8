"""What pressing, dragging and releasing the mouse do on the map. Points are in squares."""

from dataclasses import replace
from math import floor

from sim.board.board import Board
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.window.state import creature_edits, map_edits, tools
from sim.window.state.map_edits import Point
from sim.window.state.window_state import WindowState


def square_at(point: Point) -> Square:
    return Square(floor(point[1]), floor(point[0]))


class Gesture:
    """One press of the mouse, up to its release. `squares` and `wall` show what releasing it now would do."""

    pans = False  # whether dragging moves the map instead

    def __init__(self, state: WindowState, point: Point) -> None:
        self.state, self.start, self.point = state, point, point

    @property
    def squares(self) -> list[Square]:
        return []

    @property
    def wall(self) -> Wall | None:
        return None

    def drag(self, point: Point) -> None:
        self.point = point

    def release(self) -> None:
        pass

    @property
    def board(self) -> Board:
        return self.state.scenario.board

    def change(self, board: Board) -> None:
        self.state.edit(replace(self.state.scenario, board=board), self)

    def paint(self, squares: list[Square]) -> None:
        """Ground that nobody can stand on goes round the creatures."""
        if fault := self.state.brush.fault:
            raise BadInput(f"This ground cannot be painted yet: {fault}.")
        ground = self.state.brush.ground
        taken = {square for each in creature_edits.everyone(self.state.scenario).values() for square in each.space}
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
    """Drags a creature or a goal. A click selects a creature, opens or shuts a door, or sets a waypoint."""

    def __init__(self, state: WindowState, point: Point) -> None:
        super().__init__(state, point)
        self.who, self.moved = state.creature_at(square_at(point)), False
        goal = state.mover.goal.squares if state.mover else ()
        self.goal = goal.index(square_at(point)) if square_at(point) in goal else None
        creature = self.who and self.who.within(state.scenario)
        self.origin = creature.at if creature else square_at(point)
        self.pans = self.who is None and self.goal is None

    def drag(self, point: Point) -> None:
        state, start, square = self.state, square_at(self.start), square_at(point)
        self.moved |= square != start
        if not self.moved or square not in self.board:
            return
        if self.who:
            at = self.origin.shifted(square.column - start.column, square.row - start.row)
            if at in self.board:
                state.edit(creature_edits.with_keys(state.scenario, self.who, at=at), self)
        elif self.goal is not None and state.mover:
            goal = [square if place == self.goal else each for place, each in enumerate(state.mover.goal.squares)]
            state.set_goal(goal, self)

    def release(self) -> None:
        state = self.state
        if self.moved:
            return
        if self.who:
            state.select(self.who)
            state.show_tab("Creatures")
        elif isinstance(door := map_edits.wall_near(self.board.doors, self.point), Door):
            self.change(map_edits.toggled(self.board, door))
        elif state.tab == "Routes":
            state.add_waypoint(square_at(self.point))
        else:
            state.selected = None


class Placing(Gesture):
    def release(self) -> None:
        state, square = self.state, square_at(self.point)
        if state.tool.places and square in self.board:
            role, keys = state.tool.places
            state.edit(creature_edits.added(state.scenario, role, keys, square))
            state.set_tool(tools.GOAL if role == "mover" else tools.POINTER)
            if role == "mover":
                state.mover_number = len(state.scenario.movers) - 1


class GoalSetting(Gesture):
    def release(self) -> None:
        state, square = self.state, square_at(self.point)
        who = state.creature_at(square)
        foe = who.within(state.scenario) if who and who.role == "foe" else None
        if square in self.board:
            state.set_goal({"attack": foe.name} if foe else square)
            state.set_tool(tools.POINTER)


_BY_TOOL = {
    tools.POINTER: Pointer,
    tools.GOAL: GoalSetting,
    tools.BRUSH: Brush,
    tools.BOX: Box,
    tools.WALL: WallLine,
    tools.DOOR: DoorLine,
    tools.ERASE: Eraser,
}


def begin(state: WindowState, point: Point) -> Gesture:
    """The gesture that pressing the mouse here starts, with the tool in hand."""
    return (Placing if state.tool.places else _BY_TOOL[state.tool])(state, point)
