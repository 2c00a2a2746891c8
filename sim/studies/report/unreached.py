"""The parts of a map that no mover can get to, however long it takes."""

from dataclasses import replace

import numpy as np

from sim.board.board import Mask, neighbours
from sim.board.distances import UNREACHABLE, distances_to
from sim.board.square import Square
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.search.answers import Field
from sim.search.field import field
from sim.studies.report.budget import Budget
from sim.studies.report.patches import patches


def find_unreached(scenario: Scenario, fields: list[Field], budget: Budget) -> list[list[Square]]:
    """Of the squares where a turn could end. `fields` are the movers' own, which will do if `turns` sets no limit."""
    reached = np.zeros(scenario.board.shape, np.bool_)
    wanted = reached.copy()
    with budget.while_it_lasts():
        for own in fields:
            if scenario.turns is not None:
                budget.begin_search(scenario)
            unlimited = own if scenario.turns is None else field(replace(scenario, turns=None), own.mover)
            budget.optimal &= unlimited.optimal
            encounter = Encounter(scenario, own.mover)
            sides, ends = encounter.layout.sides, unlimited.turns >= 0
            for down, across in Square(0, 0).space(encounter.mover.side):
                reached |= np.roll(ends & (sides > max(down, across)), (down, across), (0, 1))
            wanted |= Encounter(scenario.with_mover(own.mover, size="medium")).stops
        return patches(wanted & ~reached & ~_rock(scenario), wanted)
    return []


def _rock(scenario: Scenario) -> Mask:
    """A map drawn with thin walls has floor behind them too. It is rock if no door leads there and nobody is there."""
    board = scenario.board
    in_play = np.zeros(board.shape, np.bool_)
    if not board.walls:
        return in_play
    goals = (square for mover in scenario.movers for square in mover.goal.squares)
    for square in (*goals, *(each.at for each in scenario.creatures)):
        in_play[square] = True
    steps = board.steps_past([wall.line for wall in board.walls if wall.stops_movement])
    steps = steps & neighbours(~board.solid) & ~board.solid[..., None]
    return (distances_to(in_play, steps.reshape(-1, 8).astype(np.int16)) >= UNREACHABLE).reshape(board.shape)
