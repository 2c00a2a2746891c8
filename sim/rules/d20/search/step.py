"""The compiled step. It follows only the attempts that are still unhurt; `move.py` has the rules in full."""

from sim.board.straight import on_line
from sim.compiled import inlined
from sim.engine.kernel.records import Record
from sim.engine.kernel.wave import wave_search
from sim.model.footwork import HIGHEST_STEP
from sim.model.movement import HALF, SQUARE
from sim.model.tactics import ANYWHERE
from sim.rules.d20.acrobat import Guard
from sim.rules.d20.search.foes import Words, faces_left, forget_foes, has_foe_to_pass, meet_foes
from sim.rules.d20.search.memory import (
    AVOIDS_FOES,
    BALANCE_KNOWN,
    BALANCE_PASSED,
    BALANCING,
    FAST_TUMBLES,
    FOES_ROLLED,
    GUARD,
    HALVED,
    HEADING,
    IN_THE_AIR,
    NIMBLE,
    ONLY_PLAIN,
    OPENS_DOOR,
    ORIGIN,
    RUN_UP,
    SHELTERED,
    SLOW_TUMBLES,
    SQUEEZES,
    STEPS_LEFT,
    get,
    put,
)
from sim.rules.d20.search.tables import NO_CHECK, Tables

# An option is one of the first three, plus FAST_BALANCE or not.
WALK, TUMBLE, FAST_TUMBLE, FAST_BALANCE = 0, 1, 2, 4
_RUNNING, _PRONE = int(Guard.RUNNING), int(Guard.PRONE)
_MARK_FUSS = 2


@inlined
def _is_barred(tables: Tables, head: int, here: Record, there: Record, direction: int) -> bool:
    ground = tables.kinds[there.kind]
    leaps = ground.chasm | (here.ledges >> direction & 1)
    return bool(
        (here.doors >> direction & 1 > get(head, OPENS_DOOR))
        | (leaps > get(head, NIMBLE))
        | ((get(head, IN_THE_AIR) > 0) & (get(head, HEADING) != direction))
        | (ground.tight != get(head, SQUEEZES))
        | (get(head, ONLY_PLAIN) > ground.is_plain)
        | (get(head, AVOIDS_FOES) & there.opposed)
        | (ground.liquid & (get(head, HALVED) | (get(head, GUARD) == _PRONE)))
    )


@inlined
def _keeps_line(tables: Tables, head: int, label: Record, there: Record) -> bool:
    origin, here, end = tables.spots[get(head, ORIGIN)], tables.spots[label.node], tables.spots[label.target]
    ground = tables.kinds[there.kind]
    if there.crowded | (not ground.can_run) | ((ground.balance_needs != NO_CHECK) & (get(head, GUARD) == _RUNNING)):
        return False
    steps = 1 + max(abs(here.column - origin.column), abs(here.row - origin.row))
    return on_line(
        there.column - origin.column, there.row - origin.row, end.column - origin.column, end.row - origin.row, steps
    )


@inlined
def options(tables: Tables, words: Words, label: Record, node: int, direction: int) -> int:
    head, here, there = words[label.at], tables.spots[label.node], tables.spots[node]
    if _is_barred(tables, head, here, there, direction):
        return 0
    if label.target != ANYWHERE:
        return _keeps_line(tables, head, label, there) << WALK
    ground = tables.kinds[there.kind]
    blocked = there.blockers_to > there.blockers_from
    slows = (ground.balance_needs != NO_CHECK) & (not ground.liquid)
    ways = (not blocked) << WALK
    if not (ground.bars_tumbling | tables.kinds[here.kind].bars_tumbling):
        slow_tumble = (get(head, SLOW_TUMBLES) & (not ground.liquid)) << TUMBLE
        if blocked or (not get(head, SHELTERED) and has_foe_to_pass(tables, words, label)):
            ways |= slow_tumble | get(head, FAST_TUMBLES) << FAST_TUMBLE
        elif slows:
            # With no foe to meet a tumble only wastes movement, but that can move the start of the next balance roll.
            ways |= slow_tumble * label.lockstep
    return ways | (ways << FAST_BALANCE) * slows  # type: ignore[no-any-return]


@inlined
def _drop_roll(head: int, child: Record) -> int:
    child.held = 1.0
    return put(put(head, BALANCE_PASSED, 0), BALANCE_KNOWN, 0)


@inlined
def _balance(tables: Tables, head: int, spent: int, child: Record, needs: int) -> int:
    """`spent` is the movement on the roll that is held, with this step's."""
    if spent > tables.speed:
        # A new roll never helps, and is rare. Overlooking it spares labels from differing in their `spent`.
        child.doubtful |= child.hasty & (get(head, BALANCE_PASSED) > 0)
        head = head if child.hasty else _drop_roll(head, child)
    passed, known = get(head, BALANCE_PASSED), get(head, BALANCE_KNOWN)
    if needs - 1 <= passed:
        return head
    if known or needs > 20:
        child.odds = 0
        return head
    stalling = min(needs - 1 - passed, tables.stalling_faces)
    share = (21 - needs) / (faces_left(passed, 0) - tables.forgiveness * stalling)
    child.odds *= share
    child.held *= share
    return put(head, BALANCE_PASSED, needs - 1)


@inlined
def _jumping_faces(tables: Tables, squares: int, run_up: int) -> int:
    dc = tables.jump_per_square * squares * (1 + (run_up < tables.run_up))
    return min(max(21 - dc + tables.jump_bonus, 0), 20) if squares else 20


@inlined
def _jump(tables: Tables, head: int, label: Record, child: Record) -> int:
    there = tables.spots[child.node]
    ground, air = tables.kinds[there.kind], get(head, IN_THE_AIR)
    run_up = get(head, RUN_UP) * (get(head, HEADING) == child.direction)
    if ground.chasm:
        child.odds *= _jumping_faces(tables, air + 1, run_up) / _jumping_faces(tables, air, run_up) * (air < 63)
        return put(put(put(head, HEADING, child.direction), RUN_UP, run_up), IN_THE_AIR, min(air + 1, 63))
    if air:
        take_off = tables.spots[label.node - air * (child.node - label.node)]
        child.odds *= abs(tables.kinds[take_off.kind].elevation - ground.elevation) <= HIGHEST_STEP
        run_up = 0
    # A run-up is worth remembering only while a chasm is in reach.
    near = there.to_chasm + 2 <= child.left // HALF
    head = put(put(head, HEADING, child.direction * near), RUN_UP, min(run_up + 1, tables.run_up) * near)
    return put(head, IN_THE_AIR, 0)


@inlined
def step(tables: Tables, words: Words, label: Record, child: Record, option: int) -> int:
    head, here, there = words[label.at], tables.spots[label.node], tables.spots[child.node]
    ground, straight = tables.kinds[there.kind], label.target != ANYWHERE
    tumble, fast_balance, guard = option & 3, option >> 2, get(head, GUARD)

    # 1. Pay for it.
    slow_balance = (ground.balance_needs != NO_CHECK) & (not (ground.liquid | straight | (fast_balance > 0)))
    cost = tables.costs[ground.cost << ((tumble == TUMBLE) | get(head, HALVED)) + slow_balance, child.direction & 1]
    if cost > label.left:
        return 0
    child.left = 0 if get(head, STEPS_LEFT) == 1 else label.left - cost
    child.fuss += _MARK_FUSS * (tumble + fast_balance)

    # 2. Meet the foes.
    child.size = label.size
    for word in range(label.size):
        words[child.at + word] = words[label.at + word]
    extra = ground.surface + tables.fast_tumble * (tumble == FAST_TUMBLE) + tables.prone_tumble * (guard == _PRONE)
    meet_foes(tables, words, label, child, guard, get(head, SHELTERED), tumble != WALK, extra)
    forget_foes(tables, words, child)

    # 3. Leave the ground.
    if here.ledges >> child.direction & 1:
        child.odds *= tables.ledge_odds[label.node, child.direction]
    if tables.jump_per_square >= 0:
        head = _jump(tables, head, label, child)

    # 4. Balance.
    spent = label.note if label.hasty else get(words[label.at + 1], BALANCING)
    needs = ground.footing_needs if straight else ground.balance_needs
    if needs != NO_CHECK:
        length = label.length + tables.bias
        spent += (length + cost & -tables.grain) - (length & -tables.grain)
        head = _balance(tables, head, spent, child, needs + tables.fast_balance * fast_balance)
        spent = (spent - 1) % tables.speed + 1
    if not straight:
        # Forget the balance roll once no narrow square is in reach, and its movement once it cannot be renewed.
        ahead = child.left - there.to_narrow * HALF
        if ahead < SQUARE:
            head = _drop_roll(head, child)
        child.note = spent
        child.lockstep = (ahead >= SQUARE) & (spent + ahead + HALF > tables.speed) & (not label.hasty)
        spent *= child.lockstep

    if here.doors >> child.direction & 1:
        head = put(head, OPENS_DOOR, 0)
    words[child.at] = put(put(head, SHELTERED, 0), STEPS_LEFT, max(get(head, STEPS_LEFT) - 1, 0))
    words[child.at + 1] = put(put(0, BALANCING, spent), FOES_ROLLED, child.rank * tables.counts_exactly)
    return cost  # type: ignore[no-any-return]


@inlined
def finish(tables: Tables, words: Words, label: Record) -> float:
    # A squeeze is not over until it has made its step, nor a turn that opens a door until it has passed one.
    head = words[label.at]
    return 0.0 if (get(head, SQUEEZES) & (label.parent < 0)) | get(head, OPENS_DOOR) else 1.0


search = wave_search(options, step, finish)
