"""Why a goal cannot be reached."""

import numpy as np

from sim.board.board import Mask, neighbours
from sim.engine.kernel.distances import UNREACHABLE, halves_to
from sim.engine.ladder import Climber
from sim.engine.search import NO_LIMIT
from sim.engine.start import Start
from sim.model.ruleset import Encounter


def why_not(climber: Climber, start: Start, limit: int) -> str:
    encounter = climber.encounter
    layout, goal = encounter.layout, encounter.mover.goal
    if not (layout.goal & encounter.stops).any():
        if goal.foe:
            return f"there is no free square from which to {goal}"
        held = all(layout.crowded[square] for square in goal.squares)
        return f"{goal} is taken by another creature" if held else f"no turn can end on {goal}"
    if limit < NO_LIMIT and (rungs := climber.climb(start, first_only=True).rungs):
        return f"too far for {limit} turn{'s' * (limit != 1)}: it takes {rungs[0].turns}"
    hindrance = encounter.hindrance()
    if not _is_joined(encounter, start, layout.standable):
        return "walled off: walls, chasms or locked doors part it from the mover"
    if not _is_joined(encounter, start, layout.standable & ~layout.holders.any.reshape(layout.free.shape)):
        return f"foes fill the way, and {hindrance or 'no tumble through them can succeed'}"
    return "every way there takes a check that cannot be passed or a move that cannot be made" + (
        f"; {hindrance}" if hindrance else ""
    )


def _is_joined(encounter: Encounter, start: Start, passable: Mask) -> bool:
    halves = (encounter.layout.steps_with_doors & neighbours(passable)).astype(np.int16).reshape(-1, 8)
    return bool(halves_to(encounter.layout.goal, halves)[encounter.board.number(start.stance.square)] < UNREACHABLE)
