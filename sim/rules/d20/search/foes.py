"""The compiled step, foes' part: the share of the odds that meeting them leaves, and what is remembered."""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import inlined
from sim.engine.kernel.records import Record
from sim.model.movement import HALF
from sim.rules.d20.search.memory import (
    ATTACKED,
    EARLIER,
    FOE,
    HEAD_WORDS,
    KNOWN,
    LIVE,
    NO_FOE,
    PASSED,
    ROLLED,
    SETTLED,
    WALKED,
    WHOLE,
    done_with,
    get,
    put,
    unmet,
)
from sim.rules.d20.search.tables import Tables

Words = NDArray[np.int64]
_CHECK_FUSS = 2


@inlined
def faces_left(passed: int, known: int) -> int:
    return min(20 - passed, 1 if known else 20)


@inlined
def has_foe_to_pass(tables: Tables, words: Words, label: Record) -> bool:
    """Whether a step from here meets a foe that has not been walked past."""
    spot = tables.spots[label.node]
    unwalked = spot.passed_to - spot.passed_from
    for at in range(label.at + HEAD_WORDS, label.at + label.size):
        if get(words[at], WALKED):
            for index in range(spot.passed_from, spot.passed_to):
                unwalked -= tables.passed[index] == get(words[at], FOE)
    return bool(unwalked > 0)


@inlined
def _place_of(words: Words, child: Record, foe: int) -> int:
    """Where the foe's word is in the child's memory, after adding it if it is new."""
    at, end = child.at + HEAD_WORDS, child.at + child.size
    while at < end and get(words[at], FOE) < foe:
        at += 1
    if at == end or get(words[at], FOE) != foe:
        while end > at:
            words[end] = words[end - 1]
            end -= 1
        words[at] = unmet(foe)
        child.size += 1
    return at  # type: ignore[no-any-return]


@inlined
def _meet(tables: Tables, word: int, child: Record, needs: int, tumbled: bool, through: bool, miss: int) -> int:
    """Lower the child's odds by one meeting, and give the foe's new word."""
    passed, known = get(word, PASSED), get(word, KNOWN)
    faces, live, settled = faces_left(passed, known), get(word, LIVE), get(word, SETTLED)
    before = faces * live + settled
    miss = WHOLE if get(word, ATTACKED) else miss
    if not tumbled:
        child.odds *= (faces * miss + settled) / before
        return put(word, LIVE, miss if settled else WHOLE) | 1 << WALKED[0] | 1 << ATTACKED[0]
    if not get(word, ROLLED):
        word = put(word, EARLIER, child.rank) | 1 << ROLLED[0]
        child.rank += 1
        child.fuss += _CHECK_FUSS
    needs += tables.extra_foe * get(word, EARLIER)
    if needs - 1 > passed:
        passed = 20 if known else min(needs - 1, 20)
    passing = faces_left(passed, known)
    if through:
        share = passing * live / before
        child.odds *= min(1.0, share / (1 - tables.forgiveness * (1 - share) * miss / WHOLE))
        return put(put(put(word, PASSED, passed), SETTLED, 0), LIVE, WHOLE)
    settled += (faces - passing) * miss
    child.odds *= (passing * live + settled) / before
    return put(put(word, PASSED, passed), SETTLED, settled) if passing else done_with(get(word, FOE))


@inlined
def _blocks(tables: Tables, spot: Record, foe: int) -> bool:
    blocks = False
    for index in range(spot.blockers_from, spot.blockers_to):
        blocks |= tables.blockers[index] == foe
    return blocks


@inlined
def meet_foes(
    tables: Tables, words: Words, label: Record, child: Record, guard: int, sheltered: int, tumbled: bool, extra: int
) -> None:
    """`extra` is what the step adds to each DC."""
    here, there = tables.spots[label.node], tables.spots[child.node]
    blockers = there.blockers_to - there.blockers_from
    for index in range(blockers + (0 if sheltered else here.passed_to - here.passed_from)):
        through = index < blockers
        foe = (
            tables.blockers[there.blockers_from + index]
            if through
            else tables.passed[here.passed_from + index - blockers]
        )
        at = _place_of(words, child, foe)
        if through or not (get(words[at], WALKED) or _blocks(tables, there, foe)):
            needs = extra + (tables.foes[foe].through_needs if through else tables.foes[foe].past_needs)
            words[at] = _meet(tables, words[at], child, needs, tumbled, through, tables.misses[guard, foe, here.kind])


@inlined
def _halves_to(tables: Tables, spot: Record, box: NDArray[np.int32]) -> int:
    down, across = max(box[0] - spot.row, spot.row - box[2], 0), max(box[1] - spot.column, spot.column - box[3], 0)
    return 2 * abs(across - down) + tables.diagonal_halves * min(across, down)


@inlined
def forget_foes(tables: Tables, words: Words, child: Record) -> None:
    """Forget what the movement left cannot bring into play again, so that more labels remember the same."""
    spot, left = tables.spots[child.node], child.left // HALF
    kept = child.at + HEAD_WORDS
    for at in range(kept, child.at + child.size):
        word = words[at]
        foe = get(word, FOE)
        if foe == NO_FOE:
            continue
        if max(_halves_to(tables, spot, tables.foes[foe].body), 2) > left:
            if _halves_to(tables, spot, tables.foes[foe].zone) + 2 > left:
                continue
            if get(word, WALKED):
                word = done_with(foe)
        words[kept] = word
        kept += 1
    child.size = kept - child.at
