"""The foes' turns. A foe rolls nothing to move, so its turn depends only on where everyone stands."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.heap import pop, push
from sim.board.sight import NOBODY, View, grid_distance, look_near, on_line
from sim.compiled import compiled, inlined
from sim.play.threats import (
    ATTACKS_ONCE,
    CAN_SHOOT,
    CHARGES,
    FLAGS,
    FLANKS,
    IS_ASLEEP,
    NO_ATTACK,
    POSITION,
    REACHES,
    SIDE,
    THREATENS,
    Places,
    Record,
    Records,
    attack_in_place,
    flank,
    look_around,
    overlap,
    paint,
    paint_all,
    reach_of,
    sees,
)

FARTHEST_SIGHT = 120  # squares
NO_POST = -1
NO_STOP, NARROW, SAFE = range(3)  # what a position is as a place to stand
_FAR = 1 << 60

# A kind of step, for one kind of foe. A cost of 0 means that the step cannot be taken.
FOE_STEP = np.dtype(
    [
        ("cost", "i8", 2),  # straight and diagonal
        ("open_cost", "i8", 2),  # were the square not narrow
        ("narrow", "?"),  # it takes a check that can fail
        ("firm", "?"),
        ("door", "?"),
    ],
    align=True,
)
# What one flood of the board knows of a position.
VISIT = np.dtype([("cost", "i8"), ("flood", "i8"), ("parent", "i4"), ("done", "?")], align=True)
FORWARD, BACKWARD, UNHINDERED = range(3)  # the kinds of flood


class Walking(NamedTuple):
    """How each kind of foe gets about. The first three are [kind of foe, position], and then direction."""

    step_at: NDArray[np.int32]  # in `steps`; negative for none
    sides: NDArray[np.int8]  # 0 where it cannot be
    stops: NDArray[np.int8]
    steps: Records
    offsets: NDArray[np.int64]
    width: int
    grain: int  # these two are those of `Diagonals`
    bias: int
    visits: Records  # [forward or not, position]
    heap: NDArray[np.int64]
    order: NDArray[np.int32]  # the positions that the forward flood has finished, cheapest first
    counts: NDArray[np.int64]  # floods, queued, finished, and the work done


class Round(NamedTuple):
    """What each foe did."""

    attacks: NDArray[np.int32]  # rows of the kind of attack and its flags
    paths: NDArray[np.int32]  # rows of a count and the positions passed, last first; none if they are not wanted


FLOODS, QUEUED, FINISHED, WORK = range(4)


@inlined
def _paid(walking: Walking, cost: int) -> int:
    return (cost + walking.bias) & -walking.grain


@inlined
def _push(walking: Walking, visits: Records, position: int, cost: int, parent: int) -> None:
    visit = visits[position]
    if visit.flood == walking.counts[FLOODS] and visit.cost <= cost:
        return
    visit.flood, visit.cost, visit.parent, visit.done = walking.counts[FLOODS], cost, parent, False
    push(walking.heap, walking.counts[QUEUED], cost, position)
    walking.counts[QUEUED] += 1


@inlined
def _pop(walking: Walking) -> int:
    walking.counts[QUEUED] -= 1
    return pop(walking.heap, walking.counts[QUEUED] + 1)


@inlined
def _meets(view: View, walking: Walking, position: int, side: int, who: int, first: int) -> bool:
    """Whether a creature numbered `first` or more, other than `who`, is in that space."""
    top, left = divmod(position, walking.width)
    for row in range(top + 1, top + side + 1):
        for column in range(left + 1, left + side + 1):
            if view.occupants[row, column] >= first and view.occupants[row, column] != who:
                return True
    return False


@inlined
def _is_free(view: View, walking: Walking, foe: Record, who: int, home: int, position: int) -> bool:
    can_stand = walking.stops[foe.walker, position] >= max(walking.stops[foe.walker, home], NARROW)
    return position == home or (
        can_stand and not _meets(view, walking, position, walking.sides[foe.walker, position], who, 0)
    )


@inlined
def _in_bounds(walking: Walking, foe: Record, position: int) -> bool:
    across, down = (
        position % walking.width - foe.post % walking.width,
        position // walking.width - foe.post // walking.width,
    )
    return bool(foe.post_range == NO_POST or grid_distance(across, down) <= foe.post_range)


@inlined
def _next(view: View, walking: Walking, foe: Record, who: int, foes: int, flood: int, limit: int) -> int:
    """Finish the cheapest position of a flood and give it, or NOBODY if none costs `limit` or less."""
    visits = walking.visits[int(flood != FORWARD)]
    while walking.counts[QUEUED] and _paid(walking, walking.heap[0, 0]) <= limit:
        position = _pop(walking)
        visit = visits[position]
        if visit.done:
            continue
        visit.done = True
        walking.counts[WORK] += 1
        # A foe passes its own side, but neither the mover nor its allies.
        side = walking.sides[foe.walker, position]
        if (
            flood != UNHINDERED
            and visit.parent != NOBODY
            and (_meets(view, walking, position, side, who, foes) or not _in_bounds(walking, foe, position))
        ):
            visit.cost = -1
            continue
        for direction in range(8):
            other = position + walking.offsets[direction] * (1 if flood == FORWARD else -1)
            origin = position if flood == FORWARD else other
            if not 0 <= other < len(visits) or walking.step_at[foe.walker, origin, direction] < 0:
                continue
            step = walking.steps[walking.step_at[foe.walker, origin, direction]]
            cost = step.open_cost[direction & 1] if flood == UNHINDERED else step.cost[direction & 1]
            # It keeps off narrow squares, but has to get off the one that it is on.
            barred = step.narrow and flood != UNHINDERED and walking.stops[foe.walker, origin] == SAFE
            if cost and not barred and (foe.opens_doors or not step.door):
                _push(walking, visits, other, visit.cost + cost + step.door * (foe.at_most // 2), position)
        if flood == FORWARD:
            walking.order[walking.counts[FINISHED]] = position
            walking.counts[FINISHED] += 1
        return position
    return NOBODY


@inlined
def _begin_flood(walking: Walking) -> None:
    walking.counts[FLOODS] += 1
    walking.counts[QUEUED] = 0


@inlined
def _apart(walking: Walking, foe: Record, position: int, other: int, across: int) -> int:
    """The square of the distance between the centres of the foe at `position` and of another space, in half squares."""
    width, side = walking.width, walking.sides[foe.walker, position]
    x, y = (
        2 * (position % width - other % width) + side - across,
        2 * (position // width - other // width) + side - across,
    )
    return x * x + y * y  # type: ignore[no-any-return]


@inlined
def _reach_from(view: View, walking: Walking, foe: Record, who: int, position: int, mover: int, across: int) -> int:
    side, width = walking.sides[foe.walker, position], walking.width
    down, right = mover // width - position // width, mover % width - position % width
    if max(down - side, -down - across, right - side, -right - across) >= foe.far:
        return 0
    return reach_of(view, look_around(view, mover, across, foe.far + side), foe, who, position, side, mover, across)


@inlined
def _choose(
    view: View, walking: Walking, places: Places, foe: Record, who: int, foes: int, mover: int, across: int
) -> int:
    """Its target: the cheapest square from which it would threaten the mover, or else the best that it can reach."""
    home, side = places[who, POSITION], places[who, SIDE]
    walking.counts[FINISHED] = 0
    _begin_flood(walking)
    _push(walking, walking.visits[0], home, 0, NOBODY)
    best, rank = NOBODY, (_FAR, _FAR, _FAR, _FAR, _FAR)
    while True:
        position = _next(view, walking, foe, who, foes, FORWARD, rank[0])
        if position == NOBODY:
            break
        threatens = _reach_from(view, walking, foe, who, position, mover, across) == THREATENS
        if threatens and _is_free(view, walking, foe, who, home, position):
            cost = _paid(walking, walking.visits[0, position].cost)
            # It squeezes to attack only where it has no room to.
            cost += _FAR // 2 * (walking.sides[foe.walker, position] < foe.side)
            its = (cost, _apart(walking, foe, position, home, side), position, 0, 0)
            if its < rank:
                best, rank = position, its
    if best != NOBODY:
        return best

    # A guard goes back to its post. Any other foe gets as near as it can, by the way that it would walk if it could.
    goal, size = (mover, across) if foe.post_range == NO_POST else (foe.post, 1)
    reached = walking.counts[FLOODS]
    _begin_flood(walking)
    margin = side * (foe.post_range == NO_POST)
    for index in range((size + margin) ** 2):
        position = goal + (index // (size + margin) - margin) * walking.width + index % (size + margin) - margin
        if position >= 0 and overlap(walking.width, position, walking.sides[foe.walker, position], goal, size):
            _push(walking, walking.visits[1], position, 0, NOBODY)
    least = _FAR
    while True:
        position = _next(view, walking, foe, who, foes, UNHINDERED, least)
        if position == NOBODY:
            break
        visit = walking.visits[0, position]
        if visit.flood == reached and visit.cost >= 0 and _is_free(view, walking, foe, who, home, position):
            least = _paid(walking, walking.visits[1, position].cost)
    size = across if foe.post_range == NO_POST else walking.sides[foe.walker, goal]
    for index in range(walking.counts[FINISHED]):
        position = walking.order[index]
        if _is_free(view, walking, foe, who, home, position):
            back = walking.visits[1, position]
            way_on = _paid(walking, back.cost) if back.flood == walking.counts[FLOODS] and back.done else _FAR - 1
            cost, from_home = (
                _paid(walking, walking.visits[0, position].cost),
                _apart(walking, foe, position, home, side),
            )
            its = (way_on, _apart(walking, foe, position, goal, size), cost, from_home, position)
            if its < rank:
                best, rank = position, its
    return best


@inlined
def _part_way(view: View, walking: Walking, foe: Record, who: int, foes: int, home: int, target: int) -> int:
    """The square within a turn's walk from which the way on to the target costs least."""
    reached, across = walking.visits[0, home].flood, walking.sides[foe.walker, target]
    _begin_flood(walking)
    _push(walking, walking.visits[1], target, 0, NOBODY)
    best, rank = home, (_FAR, _FAR, _FAR, _FAR)
    while True:
        position = _next(view, walking, foe, who, foes, BACKWARD, rank[0])
        if position == NOBODY:
            break
        visit = walking.visits[0, position]
        cost = _paid(walking, visit.cost)
        if (
            visit.flood == reached
            and visit.cost >= 0
            and cost <= foe.at_most
            and _is_free(view, walking, foe, who, home, position)
        ):
            way_on = _paid(walking, walking.visits[1, position].cost)
            its = (way_on, cost, _apart(walking, foe, position, target, across), position)
            if its < rank:
                best, rank = position, its
    return best


@inlined
def _can_charge(view: View, walking: Walking, foe: Record, who: int, home: int, target: int) -> bool:
    """Whether a straight way over firm, empty ground leads there. If so, it is left in the backward flood's parents."""
    width, visits = walking.width, walking.visits[1]
    across, down = target % width - home % width, target // width - home // width
    steps = max(abs(across), abs(down))
    _begin_flood(walking)
    _push(walking, visits, home, 0, NOBODY)
    while walking.counts[QUEUED] and steps >= foe.charge_steps:
        position = _pop(walking)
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
            if step.firm and step.cost[0] and not step.door and not _meets(view, walking, other, side, who, 0):
                _push(walking, visits, other, taken, position)
    return False


@inlined
def _sight(view: View, walking: Walking, position: int, side: int, other: int, across: int, squares: int) -> bool:
    width = walking.width
    left, top = min(position % width, other % width), min(position // width, other // width)
    right, bottom = max(position % width, other % width), max(position // width, other // width)
    size = max(side, across)
    walking.counts[WORK] += 1
    return sees(view, look_near(view, left, top, right + size, bottom + size), position, side, other, across, squares)


@inlined
def _flags(view: View, walking: Walking, places: Places, foe: Record, who: int, mover: int, across: int) -> int:
    at, side = places[who, POSITION], places[who, SIDE]
    return reach_of(view, look_around(view, mover, across, foe.far + side), foe, who, at, side, mover, across)


@inlined
def _wake(view: View, walking: Walking, creatures: Records, places: Places, foes: int, mover: int, across: int) -> None:
    """Sleepers that see one another are a group, and wake together."""
    for who in range(foes):
        at, side, wakes = places[who, POSITION], places[who, SIDE], False
        for other in range(-1, foes if places[who, FLAGS] & IS_ASLEEP else -1):
            if other < 0:
                wakes = _flags(view, walking, places, creatures[who], who, mover, across) > 0
            elif places[other, FLAGS] & IS_ASLEEP:
                continue
            there, size = (mover, across) if other < 0 else (places[other, POSITION], places[other, SIDE])
            if wakes or _sight(view, walking, at, side, there, size, FARTHEST_SIGHT):
                for friend in range(foes):
                    if creatures[friend].group == creatures[who].group:
                        places[friend, FLAGS] &= ~IS_ASLEEP
                break


@inlined
def _move(
    view: View, walking: Walking, places: Places, foe: Record, who: int, foes: int, mover: int, across: int, out: Round
) -> int:
    """Move a foe that does not threaten the mover. Gives the attack that it has time for: FULL if it has stayed."""
    home = places[who, POSITION]
    end = _choose(view, walking, places, foe, who, foes, mover, across)
    cost, visits = _paid(walking, walking.visits[0, end].cost), walking.visits[0]
    threatens = _reach_from(view, walking, foe, who, end, mover, across) == THREATENS
    if not (threatens and cost <= foe.attacking) and _flags(view, walking, places, foe, who, mover, across):
        return attack_in_place(REACHES)
    attack = ATTACKS_ONCE if cost <= foe.attacking else NO_ATTACK
    if threatens and foe.attacking < cost <= foe.charging and _can_charge(view, walking, foe, who, home, end):
        attack, visits = CHARGES, walking.visits[1]
    elif cost > foe.at_most:
        end = _part_way(view, walking, foe, who, foes, home, end)
    if end != home:
        paint(view, home, places[who, SIDE], NOBODY)
        places[who, POSITION], places[who, SIDE] = end, walking.sides[foe.walker, end]
        paint(view, end, places[who, SIDE], who)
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
) -> None:
    """Play the foes' round against each of `movers`, rows of position and side. The last two have an axis for those."""
    for index in range(len(movers)):
        done = Round(rounds.attacks[index], rounds.paths[index])
        _take_turns(view, walking, creatures, places[index], foes, movers[index, 0], movers[index, 1], done)


@inlined
def _take_turns(
    view: View, walking: Walking, creatures: Records, places: Places, foes: int, mover: int, across: int, out: Round
) -> None:
    paint_all(view, places, True)
    paint(view, mover, across, len(places))
    _wake(view, walking, creatures, places, foes, mover, across)
    for who in range(foes):
        foe, attack, flags = creatures[who], NO_ATTACK, 0
        if not places[who, FLAGS] & IS_ASLEEP:
            places[who, FLAGS] = 0  # it has acted, so it is flat-footed no longer
            for moved in (False, True):
                flags = _flags(view, walking, places, foe, who, mover, across)
                at, side = places[who, POSITION], places[who, SIDE]
                if foe.shot_range and not flags and _sight(view, walking, at, side, mover, across, foe.shot_range):
                    flags = CAN_SHOOT
                if moved:
                    # With only a move behind it, and nobody in reach, it can still shoot.
                    if not flags & REACHES:
                        attack = attack_in_place(flags) if attack == ATTACKS_ONCE else NO_ATTACK
                elif foe.holds or flags == THREATENS or (flags == CAN_SHOOT and foe.prefers_shot):
                    attack = attack_in_place(flags)
                    break
                else:
                    attack = _move(view, walking, places, foe, who, foes, mover, across, out)
        for other in range(foes * (flags & REACHES > 0) * foe.past_cover):
            opposite = flank(walking.width, places, who, other, mover, across)
            if opposite and _flags(view, walking, places, creatures[other], other, mover, across):
                flags |= FLANKS
        out.attacks[who, 0], out.attacks[who, 1] = attack, flags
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
                and _sight(view, walking, at, side, places[other, POSITION], places[other, SIDE], FARTHEST_SIGHT)
            ):
                for each in range(who):
                    if creatures[each].group == its:
                        creatures[each].group = group
