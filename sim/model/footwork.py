"""What is asked of a step in any game: an open way, level enough ground, and the movement to pay for it."""

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Board, Mask, neighbours
from sim.board.square import DIRECTIONS, Square
from sim.errors import IllegalRoute
from sim.model.layout import Layout
from sim.model.movement import HALF, SQUARE, Diagonals
from sim.model.ruleset import Encounter

HIGHEST_STEP = 5  # feet of elevation that a step takes in its stride


def ledges(board: Board) -> NDArray[np.int64]:
    """The feet that each step rises, as [row, column, direction]: negative going down, and 0 if it is no ledge."""
    if len({ground.elevation for ground in board.grounds}) == 1:
        return np.zeros((*board.shape, len(DIRECTIONS)), np.int64)
    heights = board.table(lambda ground: ground.elevation)
    rises = (neighbours(heights) - heights[..., None]) * (board.enterable[..., None] & neighbours(board.enterable))
    return np.where(abs(rises) > HIGHEST_STEP, rises, 0)


def require_open(layout: Layout, origin: Square, square: Square) -> None:
    """Refuse a step that a wall or a closed door stops."""
    direction = origin.direction_to(square)
    if layout.steps[origin][direction]:
        return
    beside = (Square(origin.row, square.column), Square(square.row, origin.column))
    if corner := next((each for each in beside if layout.board.solid[each]), None):
        raise IllegalRoute(f"the step from {origin} to {square} cuts the corner of the wall at {corner}")
    obstacle = "a closed door" if layout.steps_with_doors[origin][direction] else "a wall or a locked door"
    raise IllegalRoute(f"the step from {origin} to {square} meets {obstacle}")


def closed_doors(layout: Layout) -> str:
    """For `Encounter.hindrance`, in a game whose movers open no doors."""
    return "" if layout.steps_with_doors is layout.steps else "a closed door stops a step unless [doors] opens it"


def require_budget(encounter: Encounter, spent: int, budget: int, square: Square) -> None:
    """Refuse a step that takes a turn's running total past its budget."""
    if (paid := encounter.diagonals.paid(spent)) > budget:
        unit = encounter.scenario.ruleset.unit
        taken, most = (f"{round(units * unit.per_square / SQUARE, 2):g} {unit.short}" for units in (paid, budget))
        raise IllegalRoute(f"it is too long: reaching {square} takes {taken}, and this turn has {most}")


def step_costs(diagonals: Diagonals, highest_factor: int) -> NDArray[np.int64]:
    """What a step costs, as [factor, is diagonal]."""
    return np.array(
        [[diagonals.cost(factor, slant) for slant in (False, True)] for factor in range(highest_factor + 1)]
    )


def least_halves(diagonals: Diagonals, factors: NDArray[np.int64], steps: Mask) -> NDArray[np.int16]:
    """`Tactics.halves`, from the least factor of each square (0 if it is never entered) and the steps allowed."""
    halves = (step_costs(diagonals, int(factors.max())) // HALF).astype(np.int16)
    return halves[(neighbours(factors) * steps).reshape(-1, len(DIRECTIONS)), np.arange(len(DIRECTIONS)) & 1]
