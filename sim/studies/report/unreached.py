"""The parts of a map that no mover can get to, however long it takes."""

from dataclasses import replace

import numpy as np

from sim.board.square import Square
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.search.answers import Field
from sim.search.field import field
from sim.studies.report.patches import patches
from sim.studies.report.time_budget import TimeBudget


def find_unreached(scenario: Scenario, fields: list[Field], budget: TimeBudget) -> list[list[Square]]:
    """Of the squares where a turn could end. `fields` are the movers' own, which will do if `turns` sets no limit."""
    reached = np.zeros(scenario.board.shape, np.bool_)
    wanted = reached.copy()
    with budget.while_there_is_time():
        for own in fields:
            if scenario.turns is not None:
                budget.check_time()
            unlimited = own if scenario.turns is None else field(replace(scenario, turns=None), own.mover)
            budget.optimal &= unlimited.optimal
            encounter = Encounter(scenario, own.mover)
            sides, ends = encounter.layout.sides, unlimited.turns >= 0
            for down, across in Square(0, 0).space(encounter.mover.side):
                reached |= np.roll(ends & (sides > max(down, across)), (down, across), (0, 1))
            wanted |= Encounter(scenario.with_mover(own.mover, size="medium")).stops
        return patches(wanted & ~reached, wanted)
    return []
