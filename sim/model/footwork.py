"""What steps have in common between games, and an encounter for movers that take one square and open no doors."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.ground import Ground
from sim.board.square import DIRECTIONS, Square
from sim.errors import IllegalRoute
from sim.model.creatures import Foe
from sim.model.layout import Layout
from sim.model.movement import DIAGONALS, HALF, SQUARE, Diagonals
from sim.model.ruleset import Encounter, Move
from sim.model.scenario import Scenario

HIGHEST_STEP = 5  # feet of elevation that a step takes in its stride

GameFoe = TypeVar("GameFoe", bound=Foe)


class Footwork(Encounter, Generic[GameFoe]):
    """An encounter that knows who is about, which steps are open, and what they cost."""

    @property
    def foes(self) -> tuple[GameFoe, ...]:
        return cast(tuple[GameFoe, ...], self.scenario.foes)

    def watchers(self, square: Square) -> list[GameFoe]:
        return [self.foes[number] for number in self.layout.watchers.at(self.board.number(square))]

    def holder(self, square: Square) -> GameFoe | None:
        return next((self.foes[number] for number in self.layout.holders.at(self.board.number(square))), None)

    def stops_on(self, is_open: Callable[[Ground], bool]) -> Mask:
        """`stops`, in a game that opens only such ground. The mover may stay wherever it was put."""
        opened: Mask = self.board.table(is_open)
        opened[self.mover.at] = True
        return self.layout.free & opened

    @cached_property
    def ledges(self) -> NDArray[np.int64]:
        board = self.board
        if len({ground.elevation for ground in board.grounds}) == 1:
            return np.zeros((*board.shape, len(DIRECTIONS)), np.int64)
        return ledge_heights(board.table(lambda ground: ground.elevation), board.enterable)

    def rise(self, origin: Square, square: Square) -> int:
        return int(self.ledges[origin][origin.direction_to(square)])

    def steps_but_into(self, barred: Mask) -> Mask:
        """The steps that `require_open` allows, less those into a foe's space at a `barred` square from outside it."""
        steps = self.layout.steps & (self.ledges <= 0)
        if barred.any():
            holders = self.layout.holders.firsts.reshape(self.board.shape)
            steps &= ~neighbours(barred) | (neighbours(holders) == holders[..., None])
        return steps

    def require_open(self, origin: Square, square: Square) -> None:
        """Refuse a step that a wall or a closed door stops, or that goes up a ledge."""
        require_no_wall(self.layout, origin, square)
        if not self.layout.steps[origin][origin.direction_to(square)]:
            raise IllegalRoute(f"the step from {origin} to {square} meets a closed door")
        if (rise := self.rise(origin, square)) > 0:
            raise IllegalRoute(f"{square} is {rise} ft up, and a step climbs {HIGHEST_STEP} at most")

    def hindrance(self) -> str:
        no_closed_door = self.layout.steps_with_doors is self.layout.steps
        return "" if no_closed_door else "a closed door stops a step unless [doors] opens it"


def ledge_heights(elevation: NDArray[np.int64], standable: Mask) -> NDArray[np.int64]:
    """The feet that each step rises, as [row, column, direction]: negative going down, 0 if it is no ledge."""
    rises = neighbours(elevation) - elevation[..., None]
    return np.where((abs(rises) > HIGHEST_STEP) & standable[..., None] & neighbours(standable), rises, 0)


def require_no_wall(layout: Layout, origin: Square, square: Square) -> None:
    """Refuse a step that a wall or a locked door stops."""
    if not layout.steps_with_doors[origin][origin.direction_to(square)]:
        beside = (Square(origin.row, square.column), Square(square.row, origin.column))
        if corner := next((each for each in beside if layout.board.solid[each]), None):
            raise IllegalRoute(f"the step from {origin} to {square} cuts the corner of the wall at {corner}")
        raise IllegalRoute(f"the step from {origin} to {square} meets a wall or a locked door")


def pay(scenario: Scenario, move: Move, square: Square, factor: int, budget: int, turn: str = "this turn") -> int:
    """Add a step to the move's running total, unless it goes past the budget, and give what it cost."""
    diagonals, unit = DIAGONALS[scenario.diagonals], scenario.ruleset.unit
    before = diagonals.paid(move.spent)
    move.spent += diagonals.cost(factor, diagonal=move.square.row != square.row and move.square.column != square.column)
    if (paid := diagonals.paid(move.spent)) > budget:
        taken, most = (f"{round(units * unit.per_square / SQUARE, 2):g} {unit.short}" for units in (paid, budget))
        raise IllegalRoute(f"it is too long: reaching {square} takes {taken}, and {turn} has {most}")
    return paid - before


def step_costs(diagonals: Diagonals, highest_factor: int) -> NDArray[np.int64]:
    """What a step costs, as [factor, is diagonal]."""
    return np.array(
        [[diagonals.cost(factor, slant) for slant in (False, True)] for factor in range(highest_factor + 1)]
    )


def least_halves(diagonals: Diagonals, factors: NDArray[np.int64], steps: Mask) -> NDArray[np.int16]:
    """`Tactics.halves`, from the least factor of each square (0 if it is never entered) and the steps allowed."""
    halves: NDArray[np.int16] = (step_costs(diagonals, int(factors.max())) // HALF).astype(np.int16)
    entered = (neighbours(factors) * steps).reshape(-1, len(DIRECTIONS))
    return np.asarray(halves[entered, np.arange(len(DIRECTIONS)) & 1])
