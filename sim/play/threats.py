"""Who can attack the mover where, with everyone standing as they do.

Creatures are numbered with the foes first, then the allies. `creatures` holds what never changes about each, and
`places` the rest of a `State`, as rows of position, side and flags. `across` is the shape of the mover's space.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.heights import (
    HEAD,
    Space,
    columns_of,
    head,
    is_far_above,
    risen,
    rows_of,
    space_on,
    squares_beside,
)
from sim.board.shapes import EXTRA_COLUMN
from sim.board.sight import (
    BLIND,
    BLIND_PAST_COVER,
    CLEAR,
    NOBODY,
    OUT_OF_REACH,
    PAST_COVER,
    View,
    are_opposite,
    best_reach,
    look_near,
    nearest_seen,
    space_at,
)
from sim.compiled import compiled, inlined

Record = Any  # one element of a structured array; compiled code reads its fields as attributes
Records = NDArray[np.void]
Places = NDArray[np.int32]

FARTHEST_SIGHT = 120  # squares
MOST_REMEMBERED = 63  # foes, as having reacted in a turn that was cut short

POSITION, SIDE, FLAGS = range(3)  # the columns of `Places`
IS_ASLEEP, IS_FLAT_FOOTED, HAS_REACTED = 1, 2, 4  # its flags
CLIMBED = 8  # this is added to them for each square of movement spent on a ledge that takes more than a turn
FLANKINGS = ("none", "by squares", "by centres")  # as a creature's `flanks`
_BY_CENTRES = 2
_ALLY, _PASSABLE_FOE, _SAME_FOE, _FOE = range(1, 5)  # as in `Occupant`

CREATURE = np.dtype(
    [
        *((name, "i8") for name in ("attacking", "at_most", "charging", "briskly", "door")),  # as in `FoeMovement`
        *((name, "i4") for name in ("side", "near", "far", "shot_range", "post", "post_range", "walker")),
        *((name, "i4") for name in ("charge_steps", "group", "increment", "flanks")),
        *((name, "?") for name in ("threatens", "blocks", "holds", "prefers_shot", "opens_doors", "past_cover")),
        ("steps_up", "?"),  # as `Foe.steps_to_full_attack`
        ("flies", "?"),
        ("minds_distance", "?"),
        ("darts", "?"),  # it has no reach, so on its own turn it steps in from the next square and back
    ],
    align=True,
)

# What a creature is to a mover at some position.
THREATENS, HAS_COVER, FLANKS, CAN_SHOOT, BLOCKS = 1, 2, 4, 8, 16
INTO_MELEE = FLANKS  # what that flag means for a shot
ABOVE, SHOT_COVER = 32, 64  # it reaches from higher ground; its shot is past cover
UNSEEN = 128  # it reaches the mover but cannot see it
DARTS = 256  # it does not reach the mover, but can dart in
AFAR = 512  # it reaches the mover but is not next to it; only for a foe that `minds_distance`
INCREMENT = 1024  # this is added for each increment of a shot's range after the first
REACHES = THREATENS | HAS_COVER | UNSEEN

# The kinds of attack on a foe's own turn, numbered for compiled code.
NO_ATTACK, MAKES_FULL_ATTACK, ATTACKS_ONCE, CHARGES, SHOOTS, ATTACKS_TWICE, SHOOTS_TWICE = range(-1, 6)


class Threats(NamedTuple):
    """The foes that bear on position n are `foes[starts[n]:starts[n + 1]]`, in the order in which a step meets them."""

    starts: NDArray[np.int32]
    foes: NDArray[np.int32]
    flags: NDArray[np.int32]
    crowded: Mask  # the positions that overlap a foe or an ally

    def at(self, position: int) -> list[tuple[int, int]]:
        first, last = self.starts[position : position + 2].tolist()
        return list(zip(self.foes[first:last].tolist(), self.flags[first:last].tolist(), strict=True))

    def positions(self) -> NDArray[np.intp]:
        """Of each entry."""
        return np.repeat(np.arange(len(self.crowded)), np.diff(self.starts))

    def any(self, flags: int) -> Mask:
        """The positions where some foe has one of these flags."""
        found = np.zeros(len(self.crowded), np.bool_)
        found[self.positions()[self.flags & flags > 0]] = True
        return found


def survey(
    view: View, creatures: Records, places: Places, order: NDArray[np.int32], shapes: NDArray[np.int64]
) -> Threats:
    """For a mover with those `shapes`. `order` lists the creatures as a step meets them."""
    widest = int(shapes.max())
    widest = widest % EXTRA_COLUMN + (widest > EXTRA_COLUMN)  # a squeezed space is as long as a whole one
    spans = places[:, SIDE] + 2 * np.maximum(creatures["far"], creatures["shot_range"]).clip(1) + widest
    most = int(np.minimum(spans**2, shapes.size).sum())
    foes, flags = np.empty((2, most), np.int32)
    found = Threats(np.zeros(shapes.size + 2, np.int32), foes, flags, np.zeros(shapes.size, np.bool_))
    count = _survey(view, creatures, places, order, shapes, widest, found, np.empty((most, 3), np.int32))
    return Threats(found.starts[:-1], found.foes[:count], found.flags[:count], found.crowded)


@inlined
def paint(view: View, position: int, shape: int, who: int) -> None:
    space = space_at(view, position, shape)
    for row in range(space.top + 1, space.top + space.rows + 1):
        for column in range(space.left + 1, space.left + space.columns + 1):
            view.occupants[row, column] = who
            if len(view.heights):
                view.heights[row, column, HEAD] = head(space)


@inlined
def paint_all(view: View, places: Places, present: bool) -> None:
    for who in range(len(places)):
        paint(view, places[who, POSITION], places[who, SIDE], who if present else NOBODY)


@inlined
def look_around(view: View, position: int, shape: int, squares: int) -> int:
    top, left = divmod(position, view.steps.shape[1])
    return look_near(
        view, left - squares, top - squares, left + columns_of(shape) + squares, top + rows_of(shape) + squares
    )


@inlined
def look_between(view: View, position: int, side: int, other: int, across: int) -> int:
    width = view.steps.shape[1]
    left, top = min(position % width, other % width), min(position // width, other // width)
    right, bottom = max(position % width, other % width), max(position // width, other // width)
    wide, deep = max(columns_of(side), columns_of(across)), max(rows_of(side), rows_of(across))
    return look_near(view, left, top, right + wide, bottom + deep)


@inlined
def blow(view: View, count: int, foe: Record, who: int, one: Space, mover: Space, far: int) -> int:
    """The flags of a foe in the first space, as far as it reaches the mover within so many squares."""
    one = risen(one, mover, foe.flies)
    best = best_reach(view, count, one, mover, who, foe.near, far) if foe.threatens else OUT_OF_REACH
    down, right = mover.top - one.top, mover.left - one.left
    afar = (
        foe.minds_distance and max(down - one.rows, -down - mover.rows, right - one.columns, -right - mover.columns) > 0
    )
    if best == OUT_OF_REACH or not (foe.past_cover and foe.far):  # one that has to dart in needs an open way
        return (THREATENS + AFAR * afar) * (best == CLEAR)
    has_cover, is_unseen = best in (PAST_COVER, BLIND_PAST_COVER), best <= BLIND
    how = HAS_COVER * has_cover + UNSEEN * is_unseen + ABOVE * (one.feet > mover.feet) + AFAR * afar
    return THREATENS * (best == CLEAR) + how


@inlined
def shot(view: View, count: int, foe: Record, who: int, one: Space, mover: Space) -> int:
    """Likewise for its shot."""
    distance = nearest_seen(view, count, one, mover, who, foe.shot_range, True)
    if distance == NOBODY:
        return 0
    covered = foe.past_cover and nearest_seen(view, count, one, mover, who, foe.shot_range, False) == NOBODY
    increments = max(distance - 1, 0) // foe.increment if foe.increment else 0
    return CAN_SHOOT + SHOT_COVER * covered + INCREMENT * increments


@inlined
def engages(foe: Record, flags: int, one: Space, mover: Space) -> int:
    """A bit for each square of the mover that the foe, with those flags, is fighting hand to hand."""
    return squares_beside(risen(one, mover, foe.flies), mover) if flags & THREATENS and foe.far else 0


@inlined
def into_melee(foe: Record, engaged: int, across: int) -> int:
    """The flag for its shot. It aims at a square of a big mover that no friend `engages`, if there is one."""
    return INTO_MELEE if foe.past_cover and engaged == (1 << columns_of(across) * rows_of(across)) - 1 else 0


@inlined
def overlap(width: int, position: int, side: int, other: int, across: int) -> bool:
    down, right = other // width - position // width, other % width - position % width
    return (-rows_of(across) < down < side) and (-columns_of(across) < right < side)


@inlined
def heights_flank(one: Space, other: Space, target: Space) -> bool:
    """One that is more than a step above the target is opposite only to one that is as far below."""
    return is_far_above(one, target) == is_far_above(target, other)


@inlined
def flank(view: View, creatures: Records, places: Places, one: int, other: int, mover: int, across: int) -> bool:
    """Whether two foes that both reach the mover stand on opposite sides of it."""
    at, side, there, far = places[one, POSITION], places[one, SIDE], places[other, POSITION], places[other, SIDE]
    width = view.steps.shape[1]
    if one == other or overlap(width, at, side, mover, across) or overlap(width, there, far, mover, across):
        return False
    for pair in range(side * side * far * far):
        mine, its = divmod(pair, far * far)
        x, y = 2 * (at % width + mine % side) + 1, 2 * (at // width + mine // side) + 1
        other_x, other_y = 2 * (there % width + its % far) + 1, 2 * (there // width + its // far) + 1
        if creatures[one].flanks == _BY_CENTRES:
            x, y = 2 * (at % width) + side, 2 * (at // width) + side
            other_x, other_y = 2 * (there % width) + far, 2 * (there // width) + far
        if are_opposite(x, y, other_x, other_y, mover % width, mover // width, across):
            target = space_at(view, mover, across)
            first = risen(space_at(view, at, side), target, creatures[one].flies)
            return heights_flank(first, risen(space_at(view, there, far), target, creatures[other].flies), target)
    return False


@inlined
def flags_of(threats: Threats, position: int, foe: int) -> int:
    flags = 0
    for index in range(threats.starts[position], threats.starts[position + 1]):
        flags |= threats.flags[index] * (threats.foes[index] == foe)
    return flags


@inlined
def occupant_of(
    threats: Threats, places: Places, foes: int, width: int, across: int, origin: int, position: int
) -> int:
    """Which `Occupant` a mover meets in a step from `origin` to a crowded position."""
    found = _ALLY
    for foe in range(foes):
        if flags_of(threats, position, foe) & BLOCKS:
            found = max(found, _SAME_FOE if flags_of(threats, origin, foe) & BLOCKS else _FOE)
        elif overlap(width, places[foe, POSITION], places[foe, SIDE], position, across):
            found = max(found, _PASSABLE_FOE)
    return found


@inlined
def attack_in_place(flags: int) -> int:
    """What a foe does on a turn in which it stays where it is."""
    return MAKES_FULL_ATTACK if flags & (REACHES | DARTS) else SHOOTS if flags & CAN_SHOOT else NO_ATTACK


@compiled
def _survey(
    view: View,
    creatures: Records,
    places: Places,
    order: NDArray[np.int32],
    shapes: NDArray[np.int64],
    widest: int,
    found: Threats,
    unsorted: NDArray[np.int32],
) -> int:
    (height, width), size = shapes.shape, 0
    paint_all(view, places, True)
    for who in order:
        foe, at, side = creatures[who], places[who, POSITION], places[who, SIDE]
        span = max(foe.far, foe.shot_range, 1 if foe.darts else 0) * foe.threatens
        count, space = look_around(view, at, side, span + widest), space_at(view, at, side)
        for y in range(max(0, at // width - span - widest + 1), min(height, at // width + side + span)):
            for x in range(max(0, at % width - span - widest + 1), min(width, at % width + side + span)):
                position, across = y * width + x, shapes[y, x]
                mover = space_on(view.heights, x, y, across)
                flags = blow(view, count, foe, who, space, mover, foe.far)
                if foe.darts and not flags:
                    flags = DARTS * blow(view, count, foe, who, space, mover, 1)
                if across and overlap(width, at, side, position, across):
                    found.crowded[position] = True
                    flags |= BLOCKS * foe.blocks
                if foe.shot_range and not flags & (REACHES | DARTS):
                    flags |= shot(view, count, foe, who, space, mover)
                if flags:
                    unsorted[size, 0], unsorted[size, 1], unsorted[size, 2] = position, who, flags
                    found.starts[position + 2] += 1
                    size += 1
    paint_all(view, places, False)

    # Sort by position, keeping the order of the foes.
    for position in range(shapes.size):
        found.starts[position + 2] += found.starts[position + 1]
    for index in range(size):
        place = found.starts[unsorted[index, 0] + 1]
        found.foes[place], found.flags[place] = unsorted[index, 1], unsorted[index, 2]
        found.starts[unsorted[index, 0] + 1] += 1

    for position in range(shapes.size):
        across = shapes[position // width, position % width]
        for one in range(found.starts[position], found.starts[position + 1]):
            for other in range(found.starts[position], one * (found.flags[one] & REACHES > 0)):
                first, second = found.foes[one], found.foes[other]
                reaches = found.flags[other] & REACHES and creatures[first].flanks
                if reaches and flank(view, creatures, places, first, second, position, across):
                    found.flags[one] |= FLANKS
                    found.flags[other] |= FLANKS
        _mark_shots_into_melee(view, creatures, places, found, position, across)
    return size


@inlined
def _mark_shots_into_melee(
    view: View, creatures: Records, places: Places, found: Threats, position: int, across: int
) -> None:
    engaged = 0
    for index in range(found.starts[position], found.starts[position + 1]):
        who = found.foes[index]
        if found.flags[index] & THREATENS:
            space = space_at(view, places[who, POSITION], places[who, SIDE])
            engaged |= engages(creatures[who], found.flags[index], space, space_at(view, position, across))
    for index in range(found.starts[position], found.starts[position + 1] * (engaged > 0)):
        if found.flags[index] & CAN_SHOOT:
            found.flags[index] |= into_melee(creatures[found.foes[index]], engaged, across)


@compiled
def can_strike(view: View, places: Places, strikers: NDArray[np.int64], target: int, flies: bool, found: Mask) -> None:
    """Whether each row of `strikers` (position, shape, who, nearest and farthest reach) threatens creature `target`."""
    other = space_at(view, places[target, POSITION], places[target, SIDE])
    paint_all(view, places, True)
    for number in range(len(strikers)):
        position, side, who, near, far = strikers[number]
        count, one = look_around(view, position, side, far + 1), space_at(view, position, side)
        found[number] = best_reach(view, count, one, risen(other, one, flies), who, near, far) == CLEAR
    paint_all(view, places, False)


@inlined
def sees(view: View, position: int, side: int, other: int, across: int) -> bool:
    """Whether a creature at `position` sees one at `other` whose shape is `across`."""
    count, one = look_between(view, position, side, other, across), space_at(view, position, side)
    return nearest_seen(view, count, one, space_at(view, other, across), NOBODY, FARTHEST_SIGHT, True) != NOBODY


@compiled
def can_see(view: View, position: int, side: int, other: int, across: int) -> bool:
    """`sees`, for Python to call."""
    return sees(view, position, side, other, across)
