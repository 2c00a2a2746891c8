"""Why a goal cannot be reached."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.square import DIRECTIONS
from sim.engine.kernel.distances import UNREACHABLE, halves_to
from sim.engine.ladder import Climber
from sim.engine.search import NO_LIMIT
from sim.engine.start import Start
from sim.model.ruleset import Encounter
from sim.wording import counted


def why_not(climber: Climber, start: Start, limit: int) -> str:
    encounter = climber.encounter
    layout, goal = encounter.layout, encounter.mover.goal
    if not (layout.goal & encounter.stops).any():
        if goal.foe:
            return f"there is no free square from which to {goal}"
        held = all(layout.crowded[square] for square in goal.squares)
        return f"{goal} is taken by another creature" if held else f"no turn can end on {goal}"
    if limit < NO_LIMIT and (rungs := climber.climb(start, first_only=True).rungs):
        return f"too far for {counted(limit, 'turn')}: it takes {rungs[0].turns}"
    hindrance = encounter.hindrance()
    if not _is_joined(encounter, start, layout.standable):
        if door := _locked_door(encounter, start):
            return f'walled off by a locked door; to open it, add "{door}" = "open" under [doors]'
        return "walled off: walls or chasms part it from the mover"
    if not _is_joined(encounter, start, layout.standable & ~layout.holders.any.reshape(layout.free.shape)):
        return f"foes fill the way, and {hindrance or 'no tumble through them can succeed'}"
    return "every way there takes a check that cannot be passed or a move that cannot be made" + (
        f"; {hindrance}" if hindrance else ""
    )


def _steps_to_goal(encounter: Encounter, steps: Mask) -> NDArray[np.int32]:
    return halves_to(encounter.layout.goal, steps.astype(np.int16).reshape(-1, 8)).reshape(encounter.board.shape)


def _is_joined(encounter: Encounter, start: Start, passable: Mask) -> bool:
    steps = encounter.layout.steps_with_doors & neighbours(passable)
    return bool(_steps_to_goal(encounter, steps)[start.stance.square] < UNREACHABLE)


def _locked_door(encounter: Encounter, start: Start) -> str | None:
    """The first on a shortest way to the goal through any doors, named by the squares that it parts."""
    layout = encounter.layout
    steps = layout.steps_within(replace(encounter.board, doors=()).steps) & neighbours(layout.standable)
    to_goal, square = _steps_to_goal(encounter, steps), start.stance.square
    while 0 < to_goal[square] < UNREACHABLE:
        ways = {way: square.shifted(*DIRECTIONS[way]) for way in np.flatnonzero(steps[square]).tolist()}
        way = min(ways, key=lambda way: (to_goal[ways[way]], not layout.steps_with_doors[square][way], way % 2))
        if not layout.steps_with_doors[square][way]:
            return f"{square}|{ways[way]}"
        square = ways[way]
    return None
