"""Filling the search's tables."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.ground import Ground
from sim.engine.kernel.records import Records
from sim.model.check import Check
from sim.model.footwork import least_halves, step_costs
from sim.model.tactics import Taste
from sim.rules.d100 import ground
from sim.rules.d100.agile import TOPPLING_DEGREES, Agile
from sim.rules.d100.percentile import STEP
from sim.rules.d100.search import dangers
from sim.rules.d100.search.lines import charge_lines
from sim.rules.d100.search.step import FACES, KIND, LONGEST_STUNT, SPOT, SURE, Tables
from sim.rules.d100.turns import LAST_STRAIGHT

if TYPE_CHECKING:
    from sim.rules.d100.encounter import D100Encounter


def tabulate(encounter: "D100Encounter", taste: Taste, undodged: dangers.Odds, dodge_spent: dangers.Odds) -> Tables:
    board, agile = encounter.board, encounter.agile
    costs = step_costs(encounter.diagonals, highest_factor=2)
    spots = np.zeros(board.kinds.size, SPOT)
    spots["undodged"], spots["kind"], spots["holder"] = undodged, board.kinds.ravel(), encounter.layout.holders.firsts
    if encounter.mover.goal.foe:
        spots["near_goal"] = _grown(encounter.layout.goal, LAST_STRAIGHT - 1).ravel()
    somersaults, leaps = _stunt_targets(agile, encounter.options.somersault)
    return Tables(
        spots=spots,
        kinds=np.array([_kind(agile, each, costs) for each in board.grounds], KIND),
        passing=_passing(taste),
        somersaults=somersaults,
        leaps=leaps,
        drops=dangers.drops(encounter, taste),
        lines=charge_lines().following,
        whole_lines=charge_lines().first_whole,
        dodge_spent=dodge_spent,
    )


def _target(check: Check | None) -> int:
    return FACES if check is None else min(max(check.dc, 0), FACES)


@lru_cache(maxsize=64)
def _stunt_targets(agile: Agile, somersault: int) -> NDArray[np.int64]:
    somersaults = [_target(agile.somersault("", somersault, earlier)) for earlier in range(LONGEST_STUNT)]
    return np.array([somersaults, [_target(agile.leap(earlier + 1, drop=0)) for earlier in range(LONGEST_STUNT)]])


def _kind(agile: Agile, square: Ground, costs: NDArray[np.int64]) -> tuple[object, ...]:
    sure, hurried, narrow = ground.sure_treachery(square), ground.treachery(square), ground.narrowness(square.width)
    return (
        costs[[ground.factor(square, sure=gait == SURE) for gait in range(3)]],
        (FACES, _target(sure and agile.sure(sure)), _target(hurried and agile.hurry(hurried))),
        _target(narrow and agile.balance(narrow, square.drop)),
        square.elevation,
        square.is_chasm,
    )


@lru_cache(maxsize=16)
def _passing(taste: Taste) -> dangers.Odds:
    def leaves(target: int, stalling_faces: int) -> float:
        return taste.past_check(target / FACES, min(stalling_faces, FACES - target) / FACES)

    stalling = (FACES, 0, TOPPLING_DEGREES * STEP - 1)  # in the order of STALLS, FALLS and STALLS_OR_FALLS
    return np.array([[leaves(target, faces) for target in range(FACES + 1)] for faces in stalling])


def _grown(squares: Mask, steps: int) -> Mask:
    for _ in range(steps):
        squares = squares | neighbours(squares).any(axis=2)
    return squares


def halves_of(encounter: "D100Encounter", tables: Tables) -> NDArray[np.int16]:
    """Steps that no roll can pass are left out, since one square that cannot be reached keeps many labels alive."""
    board, mover = encounter.board, encounter.mover
    kinds: Records = tables.kinds
    skilled = mover.acrobatics is not None
    is_open = np.array([not ground.why_closed(each) for each in board.grounds]) & (kinds["balance"] > 0)
    is_open &= ~kinds["chasm"] | (mover.strength is not None and tables.leaps[0] > 0)
    factors = (is_open * [ground.factor(each, sure=skilled) for each in board.grounds])[board.kinds]
    somersaults = skilled and mover.somersaults and tables.somersaults[0] > 0
    barred = encounter.layout.holders.any.reshape(board.shape) & (not somersaults)
    return least_halves(encounter.diagonals, factors, encounter.steps_but_into(barred))
