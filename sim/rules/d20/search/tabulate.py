"""Filling the search's tables."""

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.engine.kernel.distances import UNREACHABLE, halves_to
from sim.engine.kernel.records import Records
from sim.model.footwork import least_halves, step_costs
from sim.model.layout import FoeLists
from sim.model.movement import HALF, Diagonals, units_of_feet
from sim.rules.d20.acrobat import Guard
from sim.rules.d20.arena import Arena
from sim.rules.d20.checks import tight_space, tumble_base
from sim.rules.d20.search.dangers import Dangers
from sim.rules.d20.search.memory import WHOLE
from sim.rules.d20.search.tables import FOE_ROW, KIND, NO_CHECK, SPOT, Tables
from sim.rules.d20.turns import UNLIMITED
from sim.rules.d20.underfoot import Parts, total

_NOWHERE = 1 << 14


def tabulate(
    arena: Arena, diagonals: Diagonals, dangers: Dangers, guards: set[Guard]
) -> tuple[Tables, NDArray[np.int16]]:
    """The tables, and the least cost of each step in half squares."""
    house, acrobat = arena.house, arena.acrobat
    kinds, foes = _kinds(arena), _foes(arena)
    costs = step_costs(diagonals, 4 * int(kinds["cost"].max()))
    ledge_odds = np.ones((0, 8)) if arena.rises is None else dangers.ledges()
    halves = _least_halves(arena, diagonals, kinds, foes, ledge_odds)
    misses = np.zeros((len(Guard), len(foes), len(kinds)), np.int64)
    for guard in guards:
        misses[guard] = dangers.misses(guard)
    misses[:, [not foe.takes_opportunities for foe in arena.foes]] = WHOLE
    jumps = acrobat.jump_bonus is not None and bool(kinds["chasm"].any())
    tables = Tables(
        spots=_spots(arena, kinds, halves, jumps),
        kinds=kinds,
        foes=foes,
        passed=arena.passed.foes,
        blockers=arena.blockers.foes,
        misses=misses,
        costs=costs,
        ledge_odds=ledge_odds,
        speed=units_of_feet(acrobat.mover.speed) if house.balance_renews else 2 * UNLIMITED,
        diagonal_halves=int(costs[1, 1] // HALF),
        grain=diagonals.grain,
        bias=diagonals.bias,
        extra_foe=house.extra_foe,
        fast_tumble=house.fast_tumble,
        prone_tumble=house.prone_tumble or 0,
        fast_balance=house.fast_balance,
        stalling_faces=house.fall_margin - 1,
        jump_bonus=acrobat.jump_bonus or 0,
        jump_per_square=house.jump_per_square if jumps else -1,
        run_up=house.run_up_squares,
        forgiveness=float(dangers.taste.forgiveness),
        counts_exactly=_misses_vary(arena, misses[Guard.READY]),
    )
    return tables, halves


def _misses_vary(arena: Arena, misses: NDArray[np.int64]) -> bool:
    """Whether some foe hits more easily on one of its squares than on another.

    Then failing early, on the better square, can be worth more than passing, so a lower DC is not always better.
    """
    passed = arena.passed
    each = misses[passed.foes, arena.kind_at.ravel()[passed.positions]]
    one_per_foe = np.zeros(len(misses), np.int64)
    one_per_foe[passed.foes] = each
    return bool((each != one_per_foe[passed.foes]).any())


def _kinds(arena: Arena) -> Records:
    bonus = arena.acrobat.mover.balance_bonus

    def needs(base: Parts, surface: Parts) -> int:
        return total(base + surface) - bonus if base else NO_CHECK

    rows = [
        (
            *(kind.cost, total(kind.surface), needs(kind.narrow, kind.surface), needs(kind.footing, kind.surface)),
            *(kind.elevation, kind.can_run, kind.bars_tumbling, kind.liquid, kind.chasm, kind.tight, kind.is_plain),
        )
        for kind in arena.kinds
    ]
    return np.array(rows, KIND)


def _foes(arena: Arena) -> Records:
    foes = np.empty(len(arena.foes), FOE_ROW)
    for name, through in (("past_needs", False), ("through_needs", True)):
        foes[name] = [total(tumble_base(arena.house, foe, through)) - arena.acrobat.mover.bonus for foe in arena.foes]
    foes["zone"], foes["body"] = _boxes(arena, arena.passed), _boxes(arena, arena.blockers)
    if arena.acrobat.cannot_tumble:
        foes["through_needs"] = _NOWHERE
    foes["body"][foes["through_needs"] > 20] = _NOWHERE
    return foes


def _boxes(arena: Arena, lists: FoeLists) -> NDArray[np.int64]:
    lows, highs = np.full((2, len(arena.foes)), _NOWHERE), np.full((2, len(arena.foes)), -_NOWHERE)
    for axis, places in enumerate(np.divmod(lists.positions.astype(np.int64), arena.board.width)):
        np.minimum.at(lows[axis], lists.foes, places)
        np.maximum.at(highs[axis], lists.foes, places)
    return np.concatenate([lows, highs]).T


def _least_halves(
    arena: Arena, diagonals: Diagonals, kinds: Records, foes: Records, ledge_odds: NDArray[np.float64]
) -> NDArray[np.int16]:
    """Steps that no roll can pass are left out, since one square that cannot be reached keeps many labels alive."""
    house, acrobat, kind_at = arena.house, arena.acrobat, arena.kind_at.ravel()
    is_open = np.array([kind.can_enter or (kind.chasm and acrobat.jump_bonus is not None) for kind in arena.kinds])
    is_open &= (kinds["balance_needs"] <= 20) & ~(
        kinds["tight"] & (tight_space(house, acrobat.mover.escape_bonus).needs > 20)
    )
    must_slow = (kinds["balance_needs"] + house.fast_balance > 20) & ~kinds["liquid"]
    factors = (is_open * kinds["cost"] << must_slow)[kind_at]
    held = arena.blockers.positions
    needs = foes["through_needs"][arena.blockers.foes] + kinds["surface"][kind_at[held]]
    factors[held[needs + house.fast_tumble > 20]] *= 2
    factors[held[needs > 20]] = 0
    halves = least_halves(diagonals, factors.reshape(arena.board.shape), arena.layout.steps_with_doors)
    if len(ledge_odds):
        halves[ledge_odds == 0] = 0
    return halves


def _spots(arena: Arena, kinds: Records, halves: NDArray[np.int16], jumps: bool) -> Records:
    layout, kind_at = arena.layout, arena.kind_at
    spots = np.zeros(kind_at.size, SPOT)
    spots["kind"] = kind_at.ravel()
    spots["row"], spots["column"] = np.divmod(np.arange(kind_at.size), arena.board.width)
    spots["passed_from"], spots["passed_to"] = arena.passed.starts[:-1], arena.passed.starts[1:]
    spots["blockers_from"], spots["blockers_to"] = arena.blockers.starts[:-1], arena.blockers.starts[1:]
    spots["crowded"], spots["opposed"] = layout.crowded.ravel(), arena.opposed
    spots["to_narrow"] = _halves_to_edge((kinds["balance_needs"] != NO_CHECK)[kind_at], halves)
    spots["to_chasm"] = _halves_to_edge(kinds["chasm"][kind_at] & jumps, halves)
    if arena.doors is not None:
        spots["doors"] = np.packbits(arena.doors, bitorder="little")
    if arena.rises is not None:
        spots["ledges"] = np.packbits(arena.rises != 0, bitorder="little")
    return spots


def _halves_to_edge(squares: Mask, halves: NDArray[np.int16]) -> NDArray[np.int32] | int:
    """Half squares to a position from which one of `squares` can be entered."""
    if not squares.any():
        return UNREACHABLE
    return halves_to((neighbours(squares) & (halves.reshape(*squares.shape, 8) > 0)).any(axis=2), halves)
