"""What a step's risks leave of a label's odds, and what it has to remember of them.

This is `Trial.play` for the attempts that stay unhurt, and knows the kinds of `Risk` but no game.
"""

import numpy as np
from numpy.typing import NDArray

from sim.compiled import inlined
from sim.model.movement import HALF, SQUARE
from sim.play.threats import (
    BLOCKS,
    FLAGS,
    HAS_REACTED,
    IS_FLAT_FOOTED,
    MOST_REMEMBERED,
    POSITION,
    REACHES,
    SIDE,
    THREATENS,
    Record,
    flags_of,
)
from sim.play.variants import of_opportunity, variant_of
from sim.search.kernel.records import (
    ASIDE,
    ATTACKED,
    DOORWAY,
    EARLIER,
    EFFORT,
    FOE_SLOT,
    KNOWN,
    LEVEL,
    MOST_SLOTS,
    NO_RISK,
    NONE,
    PAST,
    REFUSED,
    ROLLED,
    SETBACKS,
    SLOT,
    STEP_SLOT,
    THROUGH,
    WALKED,
    WITHIN,
    Job,
    Scene,
    Space,
    Tables,
    get,
    put,
)

Words = NDArray[np.int64]
_CHECK_TIE_BREAK = 2
_CERTAIN = int(np.float64(1).view(np.int64))


@inlined
def profile_of(tables: Tables, scene: Scene, foe: int) -> int:
    return tables.profiles[foe, int(scene.places[foe, FLAGS] & (IS_FLAT_FOOTED | HAS_REACTED) > 0)]  # type: ignore[no-any-return]


@inlined
def level_of(risk: Record, cut: int) -> int:
    return risk.base + min(max(cut, 0), risk.span)  # type: ignore[no-any-return]


@inlined
def flags_at(scene: Scene, position: int, foe: int) -> int:
    return flags_of(scene.threats, position, foe)


@inlined
def _threatening(scene: Scene, position: int, but: int) -> int:
    count = 0
    for index in range(scene.threats.starts[position], scene.threats.starts[position + 1]):
        count += scene.threats.flags[index] & THREATENS * (scene.threats.foes[index] != but)
    return count


@inlined
def shift_of(scene: Scene, label: Record) -> int:
    return scene.shifts[get(label.triggered, DOORWAY)]  # type: ignore[no-any-return]


@inlined
def has_foe_to_pass(scene: Scene, words: Words, label: Record) -> bool:
    """Whether a step from here meets a foe that has not been walked past."""
    threats, here = scene.threats, label.position + shift_of(scene, label)
    for index in range(threats.starts[here], threats.starts[here + 1]):
        unwalked = threats.flags[index] & THREATENS > 0
        for at in range(label.at, label.at + label.size, 2):
            unwalked &= (get(words[at], SLOT) != MOST_SLOTS + threats.foes[index]) | (words[at] & WALKED == 0)
        if unwalked:
            return True
    return False


@inlined
def _place_of(words: Words, child: Record, slot: int) -> int:
    """Where a slot is in the child's memory, after adding it if it is new."""
    at, end = child.at, child.at + child.size
    while at < end and get(words[at], SLOT) < slot:
        at += 2
    if at == end or get(words[at], SLOT) != slot:
        while end > at:
            end -= 1
            words[end + 2] = words[end]
        words[at], words[at + 1] = put(0, SLOT, slot), 0
        child.size += 2
    return at  # type: ignore[no-any-return]


@inlined
def _settle(words: Words, at: int) -> None:
    """Remember only that the foe can neither attack again nor be got through."""
    words[at], words[at + 1] = put(WALKED | ATTACKED, SLOT, get(words[at], SLOT)), _CERTAIN


@inlined
def _share_passing(chance: float, limit: float, known: bool) -> float:
    """Of the rolls that have passed a check with the chance `limit`."""
    return 1.0 if chance >= limit else 0.0 if known else chance / limit


@inlined
def _note_setback(
    tables: Tables,
    space: Space,
    job: Job,
    child: Record,
    share: float,
    dodged: float,
    stop: int,
    where: int,
    guard: int,
) -> None:
    if job.setbacks and share > 0:
        setback = space.setbacks[space.counts[SETBACKS]]
        setback.chance, setback.dodged, setback.triggered = child.plain * share, dodged, child.triggered
        setback.position, setback.guard, setback.waypoints = where, guard, child.waypoints
        setback.forgiven = child.odds / child.plain
        setback.earlier = 0 if child.setback == NONE else space.setbacks[child.setback].earlier + 1
        setback.stop, setback.parent, child.setback = stop, child.setback, space.counts[SETBACKS]
        setback.reacted, setback.left = (
            0,
            min((child.reserve if tables.has_actions else child.left) // SQUARE, 1 << 30) * tables.goes_on,
        )
        for at in range(child.at, child.at + child.size * tables.goes_on, 2):
            foe = get(space.words[at], SLOT) - MOST_SLOTS
            if 0 <= foe < MOST_REMEMBERED and space.words[at] & ATTACKED:
                setback.reacted |= 1 << foe
        space.counts[SETBACKS] += 1


@inlined
def _take_shared(child: Record, chance: float, undodged: float, dodged: float) -> float:
    """Settle the roll that the foes of one step share. Gives the chance of it from then on."""
    if chance < 1:
        share = chance + (1 - chance) * (undodged + dodged)
        child.odds *= share
        child.plain *= share
        child.dodged = (chance * child.dodged + (1 - chance) * dodged) / share if share else 0.0
    return 1.0


@inlined
def take_risks(
    tables: Tables, scene: Scene, space: Space, job: Job, label: Record, child: Record, way: Record, paid: int
) -> bool:
    """Meet the foes, and then the ground. False if no attempt gets through unhurt."""
    words, threats, steps = space.words, scene.threats, not label.is_opening
    left, entered = label.position + shift_of(scene, child), child.position + shift_of(scene, child)
    here, there = threats.starts[left], threats.starts[entered]
    holders = (threats.starts[entered + 1] - there) * (steps & threats.crowded[child.position])
    foes = holders + threats.starts[left + 1] - here
    enters = False
    space.counts[EFFORT] += 5 + 2 * label.size
    # The foes of one step may share a roll. These are its chance, and what their attacks leave if it fails.
    shared, undodged, dodged = 1.0, 1 - child.dodged, child.dodged
    # The order is: early risks, one lot of foes, midway risks, the other lot, and the rest of the risks.
    sooner, among = foes - holders if tables.strikes_first else holders, way.early + way.midway
    for turn in range(foes + way.last_risk - way.first_risk):
        if turn == among + foes:
            shared = _take_shared(child, shared, undodged, dodged)
        # 1. Find the risk.
        foe, flags, relation, cut = NONE, 0, PAST, 0
        number = way.first_risk + turn - (foes if turn >= among + foes else sooner * (turn >= way.early))
        if way.early <= turn < way.early + sooner or among + sooner <= turn < among + foes:
            index = turn - (way.early if turn < way.early + sooner else among)
            if tables.strikes_first:
                index = (index + holders) % foes
            place = there + index if index < holders else here + index - holders
            foe, flags = threats.foes[place], threats.flags[place]
            if index < holders:
                if not flags & BLOCKS:
                    continue
                flags = flags_at(scene, left, foe)
                relation = WITHIN if flags & BLOCKS else THROUGH
                enters |= relation == THROUGH
            elif (
                way.sheltered
                or not flags & THREATENS
                or (holders and not tables.strikes_first and flags_at(scene, entered, foe) & BLOCKS)
                or (tables.leaving_reach and steps and flags_at(scene, entered, foe) & THREATENS)
                or foe == job.struck_foe
            ):
                continue
            elif enters:
                relation = ASIDE
            others = tables.meetings.shape[3] - 1
            if others:
                others = min(others, _threatening(scene, entered if relation == THROUGH else left, foe))
            number, cut = tables.meetings[profile_of(tables, scene, foe), way.passing, relation, others], way.modifier
            if number == REFUSED:
                return False
            if number == NO_RISK:
                continue
        risk, at = tables.risks[number], NONE
        space.counts[EFFORT] += 3

        # 2. Recall what is known of its roll.
        if foe != NONE and (risk.slot == FOE_SLOT or risk.per_earlier):
            at = _place_of(words, child, MOST_SLOTS + foe)
            if words[at] & WALKED and relation < THROUGH:
                continue
            if risk.per_earlier and not words[at] & ROLLED:
                words[at] = put(words[at], EARLIER, child.rolled) | ROLLED
                child.rolled += 1
                child.tie_break += _CHECK_TIE_BREAK
            cut += risk.per_earlier * get(words[at], EARLIER)
        if risk.slot != FOE_SLOT:
            at = _place_of(words, child, risk.slot) if risk.slot >= 0 else NONE
        word, failed = (words[at], np.int64(words[at + 1]).view(np.float64)) if at != NONE else (0, 0.0)
        level = NONE if risk.base == NONE else level_of(risk, risk.cut + cut)
        renewed = risk.same_dc and get(word, LEVEL) != level
        if risk.lasts:
            expires = child.covered + paid > risk.lasts
            child.covered = (child.covered + paid - 1) % risk.lasts + 1
            child.needs_recheck |= expires & job.relaxed & (get(word, LEVEL) > 0)
            renewed = expires & (not job.relaxed)
        if renewed:
            word = put(0, SLOT, risk.slot)
        limit, known = tables.chances[get(word, LEVEL)], word & KNOWN > 0
        passes = 0.0 if level == NONE else _share_passing(tables.chances[level], limit, known)

        # 3. Find what its attack leaves: `again` if the roll had failed before, and `leaves` if it fails now.
        leaves = again = 1.0
        halts = 0.0
        spends = child.dodged
        if risk.attack != NONE:
            spot, guard = tables.spots[label.position], tables.modes[label.mode].guard
            attack = tables.attacks[
                guard, risk.attack, profile_of(tables, scene, foe), spot.exposure, variant_of(of_opportunity(flags))
            ]
            if risk.slot == STEP_SLOT:
                undodged, dodged = undodged * attack[0], undodged * attack[1] + dodged * attack[2]
            elif not (risk.once and word & ATTACKED):
                spends = (1 - child.dodged) * attack[1] + child.dodged * attack[2]
                leaves = (1 - child.dodged) * attack[0] + spends
                again = 1.0 if risk.once else leaves
                halts = attack[3] * ((1 - failed) * (1 - passes) + failed * (not risk.once))
                spends = spends / leaves if leaves else 0.0
        if risk.slot == STEP_SLOT:
            shared = passes
            continue

        # 4. Lower the odds.
        stop, stops, stops_badly = tables.halt, halts, 0.0
        if risk.ends:
            share, stays, stop = (1 - failed) * passes, 1.0, risk.stop
            if risk.has_bad:
                stays = max(passes, _share_passing(tables.chances[level_of(risk, risk.bad_cut + cut)], limit, known))
            stops = ((1 - failed) * (stays - passes) * risk.saved * leaves + failed * again + halts) * (stop != NONE)
            stops_badly = (1 - failed) * (1 - stays) * leaves * (risk.bad_stop != NONE)
            failed = 0.0
        else:
            failing = (1 - failed) * (1 - passes) * leaves
            share = (1 - failed) * passes + failing + failed * again
            if level == NONE:
                word |= ATTACKED | WALKED * (steps & risk.once)
                child.dodged = spends
            failed = (failed * again + failing * (level != NONE)) / share if share else 0.0
        forgiven = share
        if share and stops + stops_badly:
            where, guard = child.refuge, child.refuge_guard
            end = 2 * child.position - label.position if risk.saved < 1 else child.position
            if risk.enters and scene.stops[end]:
                where, guard = end, tables.modes[child.mode].guard
            _note_setback(tables, space, job, child, stops, spends, stop, where, guard)
            _note_setback(tables, space, job, child, stops_badly, spends, risk.bad_stop, where, guard)
            forgiveness = job.forgiveness
            if risk.enters:  # being stopped there is no better than passing, and stopping there on purpose
                forgiven += forgiveness * stops
            else:
                if len(job.outlook):  # going on has to be worth `floor / odds` to matter; a setback may be worth less
                    forgiveness *= min(job.outlook[where] * child.odds / job.floor[0], 1.0)
                forgiven /= 1 - forgiveness * (stops + stops_badly)
        child.odds *= min(forgiven, 1.0)
        child.plain *= share if job.setbacks else min(forgiven, 1.0)
        if share == 0:
            return False
        if job.setbacks and stops + stops_badly:
            space.setbacks[child.setback].forgiven = child.odds / child.plain
        if at != NONE:
            words[at] = put(word, LEVEL, level) if level != NONE and passes < 1 else word
            # Rounding lets labels be alike that reached the same share in another order.
            words[at + 1] = np.float64(failed).view(np.int64) + 32 & -64
            if words[at + 1] >= _CERTAIN:
                _settle(words, at)
    _take_shared(child, shared, undodged, dodged)
    return bool(child.odds > 0)


@inlined
def woken_by(scene: Scene, position: int) -> int:
    """The groups of sleepers that a step from here wakes."""
    woken = 0
    for index in range(scene.threats.starts[position], scene.threats.starts[position + 1]):
        woken |= scene.wakes[scene.threats.foes[index]] * (scene.threats.flags[index] & REACHES > 0)
    return woken


@inlined
def _halves_to(tables: Tables, spot: Record, home: Record, side: int, margin: int) -> int:
    """To the nearest position within `margin` squares of a foe's space."""
    before = margin + tables.mover_side - 1
    down = max(home.row - before - spot.row, spot.row - home.row - side + 1 - margin, 0)
    across = max(home.column - before - spot.column, spot.column - home.column - side + 1 - margin, 0)
    diagonal = 2 if tables.mover_side > 1 else tables.diagonal // HALF  # as in `Entry.lines_up`
    return 2 * abs(across - down) + diagonal * min(across, down)


@inlined
def forget(tables: Tables, scene: Scene, words: Words, job: Job, child: Record, released: int) -> None:
    """Forget what the movement left cannot bring into play again, so that more labels remember the same."""
    spot, left, straight = tables.spots[child.position], child.left // HALF, child.target != NONE
    kept, child.held = child.at, 1.0
    for at in range(child.at, child.at + child.size, 2):
        slot = get(words[at], SLOT)
        if slot < MOST_SLOTS:
            if slot == released or not get(words[at], LEVEL) or not (straight or spot.to_slot[slot] + 2 <= left):
                continue
            child.held *= tables.chances[get(words[at], LEVEL)] if job.tolled else 1.0
        else:
            foe = slot - MOST_SLOTS
            home, side = tables.spots[scene.places[foe, POSITION]], scene.places[foe, SIDE]
            if not scene.can_cross[foe] or max(_halves_to(tables, spot, home, side, 0), 2) > left:
                if tables.reaches[foe] < 0 or _halves_to(tables, spot, home, side, tables.reaches[foe]) + 2 > left:
                    continue
                if words[at] & WALKED:
                    _settle(words, at)
        words[kept], words[kept + 1] = words[at], words[at + 1]
        kept += 2
    child.size = kept - child.at
    # The movement on the lasting roll matters only while it can still run out.
    ahead = child.left - (0 if straight else spot.to_slot[tables.lasting_slot]) * HALF
    child.in_step = (ahead >= SQUARE) & (child.covered + ahead + HALF > tables.lasts) & (not job.relaxed)
