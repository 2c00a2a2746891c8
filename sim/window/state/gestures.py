"""What pressing, dragging and releasing the mouse do on the map. Points are in squares."""

from dataclasses import replace
from math import floor

from sim.board.board import Board
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.model.creatures import Goal
from sim.search.menu import Option
from sim.window.state import creature_edits, map_edits, tools
from sim.window.state.map_edits import Point
from sim.window.state.picture_grid import Grid, regridded
from sim.window.state.window_state import WindowState


def square_at(point: Point) -> Square:
    return Square(floor(point[1]), floor(point[0]))


class Gesture:
    """One press of the mouse, up to its release. `squares`, `wall` and `grid` show what releasing it now would do."""

    pans = False  # whether dragging moves the map instead

    def __init__(self, state: WindowState, point: Point) -> None:
        self.state, self.start, self.point = state, point, point

    @property
    def squares(self) -> list[Square]:
        return []

    @property
    def wall(self) -> Wall | None:
        return None

    @property
    def grid(self) -> Grid | None:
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


class GridFitting(Gesture):
    """A drag gives the size of the picture's squares and where they start. A click only moves the lines there."""

    @property
    def grid(self) -> Grid | None:
        grid = Grid.dragged(self.start, self.point, self.state.tool.across)
        return grid if grid.side else None

    def release(self) -> None:
        self.state.edit(regridded(self.state.scenario, self.grid or Grid(self.start, 1)))


def goal_at(state: WindowState, square: Square) -> Goal:
    """Whoever stands there, or else the square."""
    who = state.creature_at(square)
    if who and who.within(state.scenario) is not state.mover:
        return who.as_goal(state.scenario)
    return Goal(squares=(square,))


def _is_on_goal(state: WindowState, square: Square) -> bool:
    """A goal that is not a square is picked up by its gold corners, or by the end of the route."""
    if not state.mover or square not in state.scenario.board:
        return False
    if state.mover.goal.squares:
        return square in state.mover.goal.squares
    marked, plan = state.scene.goal, state.plan
    if plan and plan.steps and plan.steps[-1].square == square:
        return True
    return not state.mover.goal.away and marked is not None and bool(marked[square])


class Pointer(Gesture):
    """Drags a creature or a goal. A click asks about a creature, opens or shuts a door, or sets a waypoint."""

    def __init__(self, state: WindowState, point: Point) -> None:
        super().__init__(state, point)
        self.who, self.moved = state.creature_at(square_at(point)), False
        self.goal = state.mover.goal if state.mover and _is_on_goal(state, square_at(point)) else None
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
                state.move_creature(self.who, at, self)
        elif self.goal:
            goal = goal_at(state, square)
            if goal.squares and self.goal.squares:
                goal = Goal(squares=tuple(square if each == start else each for each in self.goal.squares))
            state.set_goal(goal.model_copy(update={"act": self.goal.act and not goal.foe}), self)

    def release(self) -> None:
        state = self.state
        if self.moved:
            return
        if self.who and click_opens_menu(state):
            if state.at_table and not state.at_table.is_choosing:
                raise BadInput("Type the roll first." if state.at_table.missing else "It is no mover's turn.")
            state.menu_about = self.who
        elif self.who:
            state.select(self.who)
            state.show_tab("Creatures")
        elif isinstance(door := map_edits.wall_near(self.board.doors, self.point), Door):
            self.change(map_edits.toggled(self.board, door))
        elif state.menu_about:
            close_menu(state)
        elif state.tab == "Routes":
            state.add_waypoint(square_at(self.point))
        else:
            state.selected = None


def click_opens_menu(state: WindowState) -> bool:
    """Otherwise a click on a creature is for editing it."""
    return state.mover is not None and state.tab in ("Routes", "Table")


def follow(state: WindowState) -> None:
    """Take the route on the map to the Table."""
    if isinstance(option := state.choice, Option):
        state.follow(option.route, option.aim)
    elif state.plan and state.plan.route:
        state.follow(state.plan.route)


def close_menu(state: WindowState) -> None:
    state.menu_about = None
    if isinstance(state.choice, Option):
        state.choose(None)


class Placing(Gesture):
    def release(self) -> None:
        state, square = self.state, square_at(self.point)
        if state.tool.places and square in self.board:
            role, keys = state.tool.places
            who = state.creature_at(square)
            if who and who.role == "ally" and role != "ally":
                state.edit(creature_edits.given_numbers(state.scenario, who, role, keys))
            else:
                state.edit(creature_edits.added(state.scenario, role, keys, square))
            state.set_tool(tools.GOAL if role == "mover" else tools.POINTER)
            if role == "mover":
                state.mover_number = len(state.scenario.movers) - 1


class GoalSetting(Gesture):
    def release(self) -> None:
        state, square = self.state, square_at(self.point)
        if square in self.board:
            state.set_goal(goal_at(state, square))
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
    tool = state.tool
    return (Placing if tool.places else GridFitting if tool.across else _BY_TOOL[tool])(state, point)
