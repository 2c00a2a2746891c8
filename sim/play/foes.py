"""The foes' turns. A foe rolls nothing to move, so its turn depends only on where everyone stands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.heights import columns_of, risen, rows_of
from sim.board.sight import NOBODY, View, on_line, space_at
from sim.compiled import called, compiled, inlined
from sim.model.movement import SQUARE
from sim.play.floods import (
    BACKWARD,
    FAR,
    FORWARD,
    NARROW,
    NO_POST,
    UNHINDERED,
    Walking,
    begin,
    finish_next,
    flood_on,
    in_bounds,
    is_done,
    is_reached,
    meets,
    offer,
    paid,
    take,
    to_box,
)
from sim.play.threats import (
    ABOVE,
    ATTACKS_ONCE,
    ATTACKS_TWICE,
    CAN_SHOOT,
    CHARGES,
    CLIMBED,
    FLAGS,
    FLANKS,
    IS_ASLEEP,
    MAKES_FULL_ATTACK,
    NO_ATTACK,
    POSITION,
    REACHES,
    SHOOTS_TWICE,
    SIDE,
    THREATENS,
    Places,
    Record,
    Records,
    attack_in_place,
    blow,
    engages,
    flank,
    into_melee,
    look_around,
    look_between,
    overlap,
    paint,
    paint_all,
    sees,
    shot,
)

_STEPS_OF_A_LOOK = 3  # the work of one, in steps of a flood


class Round(NamedTuple):
    """What each foe did."""

    attacks: NDArray[np.int32]  # rows of the kind of attack and its flags
    paths: NDArray[np.int32]  # rows of a count and the positions passed, last first; none if they are not wanted
    # The round breaks off when a door opens. This is then who opened it, from where, in which direction, and whether
    # that foe has still to attack; or else it starts with NOBODY. It is empty if no door is closed.
    opening: NDArray[np.int32]


@inlined
def _is_free(view: View, walking: Walking, foe: Record, who: int, home: int, position: int) -> bool:
    can_stand = walking.stops[foe.walker, position] >= max(walking.stops[foe.walker, home], NARROW)
    side = walking.sides[foe.walker, position]
    return position == home or (can_stand and not meets(view, walking, position, side, who, 0))


@inlined
def _apart(walking: Walking, foe: Record, position: int, other: int, across: int) -> int:
    """The square of the distance between the centres of the foe at `position` and of another space, in half squares."""
    width, side = walking.width, walking.sides[foe.walker, position]
    x, y = (
        2 * (position % width - other % width) + side - columns_of(across),
        2 * (position // width - other // width) + side - rows_of(across),
    )
    return x * x + y * y  # type: ignore[no-any-return]


@inlined
def _far(foe: Record) -> int:
    """Its reach on its own turn."""
    return 1 if foe.darts else int(foe.far)


@called
def _blow_from(view: View, foe: Record, who: int, position: int, side: int, mover: int, across: int) -> int:
    width, far = view.steps.shape[1], _far(foe)
    down, right = mover // width - position // width, mover % width - position % width
    if max(down - side, -down - rows_of(across), right - side, -right - columns_of(across)) >= far:
        return 0
    count = look_around(view, mover, across, far + side)
    return blow(view, count, foe, who, space_at(view, position, side), space_at(view, mover, across), far)


@inlined
def _aim(walking: Walking, foe: Record, home: int, mover: int, across: int) -> None:
    """Begin the foe's flood, towards the box of squares from which it might reach the mover."""
    box, (row, column) = walking.floods[FORWARD], divmod(mover, walking.width)
    before, below, after = _far(foe) + foe.side - 1, _far(foe) + rows_of(across) - 1, _far(foe) + columns_of(across) - 1
    box.top, box.bottom = max(row - before, 0), min(row + below, len(walking.order) // walking.width - 1)
    box.left, box.right = max(column - before, 0), min(column + after, walking.width - 1)
    begin(walking, FORWARD)
    offer(walking, FORWARD, home, 0, NOBODY, 0)


@inlined
def _can_attack_from(
    view: View, walking: Walking, foe: Record, who: int, home: int, position: int, mover: int, across: int
) -> bool:
    return (
        to_box(walking, position) == 0
        and in_bounds(walking, foe, position)
        and _is_free(view, walking, foe, who, home, position)
        and _blow_from(view, foe, who, position, walking.sides[foe.walker, position], mover, across) & THREATENS > 0
    )


@inlined
def _cheapest_attack(
    view: View, walking: Walking, foe: Record, who: int, foes: int, home: int, side: int, mover: int, across: int
) -> int:
    """The cheapest square from which it would threaten the mover, or NOBODY."""
    box = walking.floods[FORWARD]
    best, rank, wide = NOBODY, (FAR, FAR, FAR), box.right - box.left + 1
    untried, is_any = wide * (box.bottom - box.top + 1), False
    while untried or is_any:
        # In a crowd there is no such square, and looking for one first saves flooding the whole map.
        if is_any:
            position = finish_next(view, walking, foe, who, foes, FORWARD, rank[0])
        else:
            untried -= 1
            position = (box.top + untried // wide) * walking.width + box.left + untried % wide
        if position == NOBODY:
            break
        if _can_attack_from(view, walking, foe, who, home, position, mover, across):
            # It squeezes to attack only where it has no room to.
            squeezes = walking.sides[foe.walker, position] < foe.side
            cost = paid(walking, walking.visits[FORWARD, position].cost) + FAR // 2 * squeezes
            its = (cost, _apart(walking, foe, position, home, side), position)
            if is_any and its < rank:
                best, rank = position, its
            is_any = True
    return best


@inlined
def _nearest(
    view: View, walking: Walking, foe: Record, who: int, foes: int, home: int, side: int, mover: int, across: int
) -> int:
    """A guard goes back to its post. Any other foe gets as near as it can, by the way that it would like to walk."""
    goal, size, margin = (mover, across, side) if foe.post_range == NO_POST else (foe.post, 1, 0)
    begin(walking, UNHINDERED)
    wide = columns_of(size) + margin
    for index in range(wide * (rows_of(size) + margin)):
        position = goal + (index // wide - margin) * walking.width + index % wide - margin
        if position >= 0 and overlap(walking.width, position, walking.sides[foe.walker, position], goal, size):
            offer(walking, UNHINDERED, position, 0, NOBODY, 0)
    least = FAR
    while True:
        position = finish_next(view, walking, foe, who, foes, UNHINDERED, least)
        if _is_free(view, walking, foe, who, home, position) if position != NOBODY else least == FAR:
            flood_on(view, walking, foe, who, foes, FAR, position)
            if position != NOBODY and is_reached(walking, position):
                least = paid(walking, walking.visits[1, position].cost)
        if position == NOBODY:
            break
    size = across if foe.post_range == NO_POST else walking.sides[foe.walker, goal]
    best, rank = NOBODY, (FAR, FAR, FAR, FAR, FAR)
    for position in walking.order[: walking.floods[FORWARD].finished]:
        way_on = paid(walking, walking.visits[1, position].cost) if is_done(walking, UNHINDERED, position) else FAR - 1
        if way_on <= rank[0] and _is_free(view, walking, foe, who, home, position):
            cost, from_home = (
                paid(walking, walking.visits[0, position].cost),
                _apart(walking, foe, position, home, side),
            )
            its = (way_on, _apart(walking, foe, position, goal, size), cost, from_home, int(position))
            if its < rank:
                best, rank = position, its
    return best


@inlined
def _can_walk_to(view: View, walking: Walking, foe: Record, who: int, home: int, position: int, climbed: int) -> bool:
    in_time = paid(walking, walking.visits[FORWARD, position].cost) <= foe.at_most + climbed
    return bool(in_time and _is_free(view, walking, foe, who, home, position))


@inlined
def _part_way(
    view: View, walking: Walking, foe: Record, who: int, foes: int, home: int, target: int, climbed: int
) -> int:
    """The square within a turn's walk from which the way on to the target costs least."""
    forward, best = walking.visits[FORWARD], target
    while not _can_walk_to(view, walking, foe, who, home, best, climbed):
        best = forward[best].parent
    if climbed:
        return best
    # That is on the cheapest way there. Any that is as good lies on a way that costs no more than this.
    dearest = foe.at_most + forward[target].cost - forward[best].cost + 2 * walking.grain
    flood_on(view, walking, foe, who, foes, dearest + to_box(walking, target), NOBODY)
    begin(walking, BACKWARD)
    offer(walking, BACKWARD, target, 0, NOBODY, 0)
    rank = (FAR, FAR, FAR, FAR)
    while True:
        position = finish_next(view, walking, foe, who, foes, BACKWARD, rank[0])
        if position == NOBODY:
            return best
        if _can_walk_to(view, walking, foe, who, home, position, 0):
            way_on, cost = paid(walking, walking.visits[1, position].cost), paid(walking, forward[position].cost)
            its = (way_on, cost, _apart(walking, foe, position, target, walking.sides[foe.walker, target]), position)
            if its < rank:
                best, rank = position, its


@inlined
def _can_charge(view: View, walking: Walking, foe: Record, who: int, home: int, target: int) -> bool:
    """Whether a straight way over firm, empty ground leads there. If so, it is left in the backward flood's parents."""
    width, visits = walking.width, walking.visits[1]
    across, down = target % width - home % width, target // width - home // width
    steps = max(abs(across), abs(down))
    begin(walking, BACKWARD)
    offer(walking, BACKWARD, home, 0, NOBODY, 0)
    while walking.floods[BACKWARD].queued and steps >= foe.charge_steps:
        position = take(walking, BACKWARD)
        if position == target:
            return True
        for direction in range(8):
            other, number = position + walking.offsets[direction], walking.step_at[foe.walker, position, direction]
            taken = visits[position].cost + 1
            if number < 0 or not on_line(
                other % width - home % width, other // width - home // width, across, down, taken
            ):
                continue
            step, side = walking.steps[number], walking.sides[foe.walker, other]
            if step.firm and step.cost[0] and not step.door and not meets(view, walking, other, side, who, 0):
                offer(walking, BACKWARD, other, taken, position, 0)
    return False


@inlined
def _is_one_easy_step(walking: Walking, foe: Record, home: int, target: int) -> bool:
    for direction in range(8):
        number = walking.step_at[foe.walker, home, direction]
        if number >= 0 and home + walking.offsets[direction] == target:
            step = walking.steps[number]
            return bool(step.cost[0] == SQUARE and not (step.door or step.narrow or step.ledge))
    return False


@inlined
def _long_climb(walking: Walking, foe: Record, origin: int, target: int) -> int:
    """The cost of the step from `origin` on the way to the target, if it is a ledge that takes over a turn; or 0."""
    forward, there = walking.visits[FORWARD], target
    while there != NOBODY and forward[there].parent != origin:
        there = forward[there].parent
    for direction in range(8 * (there != NOBODY)):
        number = walking.step_at[foe.walker, origin, direction]
        if number >= 0 and origin + walking.offsets[direction] == there and walking.steps[number].ledge:
            cost = paid(walking, walking.steps[number].cost[direction & 1])
            return cost if cost > foe.at_most else 0
    return 0


@inlined
def _sight(view: View, walking: Walking, position: int, side: int, other: int, across: int) -> bool:
    walking.floods[FORWARD].steps += _STEPS_OF_A_LOOK
    return sees(view, position, side, other, across)


@inlined
def _blow(view: View, places: Places, foe: Record, who: int, mover: int, across: int) -> int:
    return _blow_from(view, foe, who, places[who, POSITION], places[who, SIDE], mover, across)


@inlined
def _shot(view: View, walking: Walking, places: Places, foe: Record, who: int, mover: int, across: int) -> int:
    at, side = places[who, POSITION], places[who, SIDE]
    walking.floods[FORWARD].steps += _STEPS_OF_A_LOOK
    count = look_between(view, at, side, mover, across)
    return shot(view, count, foe, who, space_at(view, at, side), space_at(view, mover, across))


@called
def _swoop(view: View, places: Places, foe: Record, who: int, mover: int, across: int) -> int:
    """The flags of a flier that has no room beside a mover below it, and so strikes from overhead."""
    one, count = (
        space_at(view, places[who, POSITION], places[who, SIDE]),
        look_around(view, mover, across, _far(foe) + foe.side),
    )
    flags = blow(view, count, foe, who, one, risen(space_at(view, mover, across), one, True), _far(foe))
    return THREATENS | ABOVE * (foe.past_cover and foe.far > 0) if flags & THREATENS else 0


@inlined
def _from_friends(
    view: View, creatures: Records, places: Places, foes: int, who: int, flags: int, mover: int, across: int
) -> int:
    """The flag that the other foes add to an attack with those flags: it flanks, or is a shot into melee."""
    foe, engaged = creatures[who], 0
    can_flank = flags & REACHES > 0 and foe.flanks > 0 and foe.far > 0
    for other in range(foes if can_flank or flags & CAN_SHOOT else 0):
        friend = creatures[other]
        if friend.far and (not can_flank or flank(view, creatures, places, who, other, mover, across)):
            its = _blow(view, places, friend, other, mover, across)
            if its and can_flank:
                return FLANKS
            if its:
                space = space_at(view, places[other, POSITION], places[other, SIDE])
                engaged |= engages(friend, its, space, space_at(view, mover, across))
    return into_melee(foe, engaged, across)


@inlined
def _wake(view: View, walking: Walking, creatures: Records, places: Places, foes: int, mover: int, across: int) -> None:
    """Sleepers that see one another are a group, and wake together."""
    for who in range(foes):
        at, side, wakes = places[who, POSITION], places[who, SIDE], False
        for other in range(-1, foes if places[who, FLAGS] & IS_ASLEEP else -1):
            if other < 0:
                wakes = _blow(view, places, creatures[who], who, mover, across) > 0
            elif places[other, FLAGS] & IS_ASLEEP:
                continue
            there, size = (mover, across) if other < 0 else (places[other, POSITION], places[other, SIDE])
            if wakes or _sight(view, walking, at, side, there, size):
                for friend in range(foes):
                    if creatures[friend].group == creatures[who].group:
                        places[friend, FLAGS] &= ~IS_ASLEEP
                break


@inlined
def _note_door(
    walking: Walking, foe: Record, who: int, home: int, end: int, mover: int, across: int, has_time: bool, out: Round
) -> None:
    """The door that its walk has opened; or else, if it `has_time`, one that only the mover's body is behind."""
    position, origin = NOBODY, end
    while origin != NOBODY:
        for direction in range(8 * foe.opens_doors):
            number, there = walking.step_at[foe.walker, origin, direction], origin + walking.offsets[direction]
            if number >= 0 and walking.steps[number].door:
                side = walking.sides[foe.walker, there]
                at_mover = has_time and origin == end and overlap(walking.width, there, side, mover, across)
                if there == position or at_mover:
                    out.opening[0], out.opening[1], out.opening[2] = who, origin, direction
                    out.opening[3] = end == home
        position, origin = origin, walking.visits[FORWARD, origin].parent


@inlined
def _move(
    view: View,
    walking: Walking,
    places: Places,
    foe: Record,
    who: int,
    foes: int,
    mover: int,
    across: int,
    climbed: int,
    out: Round,
) -> int:
    """Move a foe that does not threaten the mover. Gives the attack that it has time for: FULL if it has stayed.

    `climbed` is the movement that its earlier turns have spent on a ledge, which is lost if it turns away.
    """
    home, side = places[who, POSITION], places[who, SIDE]
    _aim(walking, foe, home, mover, across)
    end = _cheapest_attack(view, walking, foe, who, foes, home, side, mover, across)
    threatens = end != NOBODY
    if not threatens:
        end = _nearest(view, walking, foe, who, foes, home, side, mover, across)
    if climbed:
        climbed = min(climbed, max(_long_climb(walking, foe, home, end) - SQUARE, 0))
    cost, visits = paid(walking, walking.visits[FORWARD, end].cost) - climbed, walking.visits[FORWARD]
    needed = cost + SQUARE * (threatens and foe.far == 0)  # to dart in is one more step
    if not (threatens and needed <= foe.attacking) and _blow(view, places, foe, who, mover, across):
        return MAKES_FULL_ATTACK
    attack = ATTACKS_TWICE if 0 < needed <= foe.briskly else ATTACKS_ONCE if needed <= foe.attacking else NO_ATTACK
    if threatens and foe.steps_up and foe.far and foe.attacking > SQUARE and _is_one_easy_step(walking, foe, home, end):
        attack = MAKES_FULL_ATTACK
    elif (
        threatens
        and foe.attacking < needed <= foe.charging
        and _sight(view, walking, home, side, mover, across)
        and _can_charge(view, walking, foe, who, home, end)
    ):
        attack, visits = CHARGES, walking.visits[1]
    elif cost > foe.at_most:
        target, end = end, _part_way(view, walking, foe, who, foes, home, end, climbed)
        if _long_climb(walking, foe, end, target):
            places[who, FLAGS] = CLIMBED * ((climbed + foe.at_most - paid(walking, visits[end].cost)) // SQUARE)
    if end != home:
        paint(view, home, places[who, SIDE], NOBODY)
        places[who, POSITION], places[who, SIDE] = end, walking.sides[foe.walker, end]
        paint(view, end, places[who, SIDE], who)
    if len(out.opening) and attack != CHARGES:
        _note_door(walking, foe, who, home, end, mover, across, cost <= foe.attacking and not threatens, out)
    while len(out.paths) and end != NOBODY:
        out.paths[who, 0] += 1
        out.paths[who, out.paths[who, 0]], end = end, visits[end].parent
    return attack


@compiled
def take_turns(
    view: View,
    walking: Walking,
    creatures: Records,
    foes: int,
    movers: NDArray[np.int64],
    places: Places,
    rounds: Round,
    opener: int,
    has_to_attack: bool,
) -> None:
    """Play the foes' round against each of `movers`, rows of position and shape. `places` and `rounds` have an axis for
    those. Unless `opener` is NOBODY, it is the rest of a round that broke off.
    """
    for index in range(len(movers)):
        done = Round(rounds.attacks[index], rounds.paths[index], rounds.opening[index])
        _take_turns(
            view,
            walking,
            creatures,
            places[index],
            foes,
            movers[index, 0],
            movers[index, 1],
            done,
            opener,
            has_to_attack,
        )


@inlined
def _take_turns(
    view: View,
    walking: Walking,
    creatures: Records,
    places: Places,
    foes: int,
    mover: int,
    across: int,
    out: Round,
    opener: int,
    has_to_attack: bool,
) -> None:
    paint_all(view, places, True)
    paint(view, mover, across, len(places))
    _wake(view, walking, creatures, places, foes, mover, across)
    for who in range(opener + 1 - has_to_attack, foes):
        foe, attack, flags = creatures[who], ATTACKS_ONCE if who == opener else NO_ATTACK, 0
        if not places[who, FLAGS] & IS_ASLEEP:
            climbed = places[who, FLAGS] // CLIMBED * SQUARE
            places[who, FLAGS] = 0  # it has acted, so it is flat-footed no longer
            for moved in (False, True):
                flags = _blow(view, places, foe, who, mover, across)
                if foe.shot_range and not flags:
                    flags = _shot(view, walking, places, foe, who, mover, across)
                if moved and foe.flies and not flags:
                    flags = _swoop(view, places, foe, who, mover, across)
                if moved or who == opener:
                    # With only a move behind it, and nobody in reach, it can still shoot.
                    if foe.briskly and flags & CAN_SHOOT:
                        attack = SHOOTS_TWICE if attack == ATTACKS_TWICE else NO_ATTACK
                    elif not flags & REACHES:
                        attack = attack_in_place(flags) if attack in (ATTACKS_ONCE, ATTACKS_TWICE) else NO_ATTACK
                    break
                if foe.holds or flags & THREATENS or (flags & CAN_SHOOT and foe.prefers_shot):
                    attack = attack_in_place(flags)
                    break
                attack = _move(view, walking, places, foe, who, foes, mover, across, climbed, out)
        flags |= _from_friends(view, creatures, places, foes, who, flags, mover, across)
        out.attacks[who, 0], out.attacks[who, 1] = attack, flags
        if len(out.opening) and out.opening[0] != NOBODY:
            break
    paint(view, mover, across, NOBODY)
    paint_all(view, places, False)


@compiled
def group_sleepers(view: View, walking: Walking, creatures: Records, places: Places, foes: int) -> None:
    """Give the same `group` to sleepers that see one another, directly or not."""
    for who in range(foes):
        at, side, group = places[who, POSITION], places[who, SIDE], creatures[who].group
        for other in range(who):
            its, asleep = creatures[other].group, places[who, FLAGS] & places[other, FLAGS] & IS_ASLEEP
            if (
                asleep
                and its != group
                and _sight(view, walking, at, side, places[other, POSITION], places[other, SIDE])
            ):
                for each in range(who):
                    if creatures[each].group == its:
                        creatures[each].group = group
