"""The compiled step. It follows only the attempts that are still unhurt; `move.py` has the rules in full.

A label remembers one word of eight bytes. Its rank says how likely it is that its dodge is spent.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.compiled import inlined
from sim.engine.kernel.records import Record, Records
from sim.engine.kernel.wave import wave_search
from sim.model.footwork import HIGHEST_STEP

# The bytes. FLIGHT is eight times the squares leapt so far, plus their direction.
FLAGS, LINE, FOES_CROSSED, FLIGHT, FOOTING_ROLL, BALANCE_ROLL, SOMERSAULT_ROLL, LEAP_ROLL = range(8)
# FLAGS. Its lowest two bits are the gait: plain, SURE or HURRIED.
SURE, HURRIED, CHARGES, SOMERSAULTS, NEEDS_A_STEP = 1, 2, 4, 8, 16
# A roll's byte counts the highest faces that it is known not to show, plus KNOWN if it shows the next one down.
KNOWN = 128
FACES = 100
# The rows of `Tables.passing`: what a failure leads to.
STALLS, FALLS, STALLS_OR_FALLS = range(3)
LONGEST_STUNT = 31  # foes crossed, or squares leapt: no target is left by then

KIND = np.dtype(
    [
        ("costs", "i8", (3, 2)),  # [gait, is diagonal]
        ("footing", "i4", 3),  # the target by gait. Where there is no test, a target is FACES.
        ("balance", "i4"),
        ("elevation", "i4"),
        ("chasm", "?"),
    ],
    align=True,
)
SPOT = np.dtype([("undodged", "f8"), ("kind", "i4"), ("holder", "i4"), ("near_goal", "?")], align=True)


class Tables(NamedTuple):
    spots: Records  # `undodged` is the share of the wave's `stay` that is left without a dodge
    kinds: Records
    passing: NDArray[np.float64]  # [failure, target]: the odds that a test leaves
    somersaults: NDArray[np.int64]  # the target, by foes crossed before
    leaps: NDArray[np.int64]  # the target, by squares leapt before
    drops: NDArray[np.float64]  # [position, direction]; empty on a level map
    lines: NDArray[np.int64]  # [line, direction]: see `lines.py`
    whole_lines: int  # the first line that is long enough to end a charge
    dodge_spent: NDArray[np.float64]  # by rank


@inlined
def _byte(word: int, place: int) -> int:
    return word >> 8 * place & 255


@inlined
def _with_byte(word: int, place: int, value: int) -> int:
    return word & ~(255 << 8 * place) | value << 8 * place


@inlined
def _test(tables: Tables, word: int, child: Record, place: int, failure: int, target: int) -> int:
    """Hold a roll against a target, given that it has passed those before."""
    roll = _byte(word, place)
    passed = FACES - roll % KNOWN
    if target >= passed:
        return word
    share = 0 if roll >= KNOWN else tables.passing[failure, target] / tables.passing[failure, passed]
    child.odds *= share
    if place == BALANCE_ROLL:
        child.held *= share
    return _with_byte(word, place, FACES - target)


@inlined
def _fly(tables: Tables, word: int, label: Record, child: Record) -> int:
    """A step onto a chasm, or off one."""
    ground, leapt = tables.kinds[tables.spots[child.node].kind], _byte(word, FLIGHT) >> 3
    if ground.chasm:
        word = _test(tables, word, child, LEAP_ROLL, FALLS, tables.leaps[leapt])
        return _with_byte(word, FLIGHT, 8 * (leapt + 1) + child.direction)
    take_off = tables.spots[label.node - leapt * (child.node - label.node)]
    child.odds *= abs(ground.elevation - tables.kinds[take_off.kind].elevation) <= HIGHEST_STEP
    return _with_byte(_with_byte(word, FLIGHT, 0), LEAP_ROLL, 0)


@inlined
def options(tables: Tables, words: NDArray[np.int64], label: Record, node: int, direction: int) -> int:
    word = words[label.at]
    turns_in_the_air = (_byte(word, FLIGHT) > 0) & (_byte(word, FLIGHT) & 7 != direction)
    return int(not (turns_in_the_air | ((tables.spots[node].holder >= 0) & (word & SOMERSAULTS == 0))))


@inlined
def step(tables: Tables, words: NDArray[np.int64], label: Record, child: Record, option: int) -> int:
    word, there = words[label.at] & ~NEEDS_A_STEP, tables.spots[child.node]
    ground, gait = tables.kinds[there.kind], word & (SURE | HURRIED)
    cost = ground.costs[gait, child.direction & 1]
    if cost > label.left:
        return 0
    if there.holder >= 0 and there.holder != tables.spots[label.node].holder:
        crossed = _byte(word, FOES_CROSSED)
        word = _test(tables, word, child, SOMERSAULT_ROLL, STALLS, tables.somersaults[crossed])
        word = _with_byte(word, FOES_CROSSED, crossed + 1)
    if ground.chasm or _byte(word, FLIGHT):
        word = _fly(tables, word, label, child)
    if len(tables.drops):
        child.odds *= tables.drops[label.node, child.direction]
    word = _test(tables, word, child, FOOTING_ROLL, STALLS if gait == SURE else FALLS, ground.footing[gait])
    word = _test(tables, word, child, BALANCE_ROLL, STALLS_OR_FALLS, ground.balance)
    if word & CHARGES:
        # A step that ends far from the goal is not among the last four.
        word = _with_byte(word, LINE, tables.lines[_byte(word, LINE), child.direction] * there.near_goal)
    words[child.at], child.left, child.size = word, label.left - cost, 1
    return int(cost)


@inlined
def finish(tables: Tables, words: NDArray[np.int64], label: Record) -> float:
    word, spent = words[label.at], tables.dodge_spent[label.rank]
    if word & NEEDS_A_STEP or (word & CHARGES and _byte(word, LINE) < tables.whole_lines):
        return 0.0
    return float(1 - spent + spent * tables.spots[label.node].undodged)


search = wave_search(options, step, finish)
