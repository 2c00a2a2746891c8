"""Who can attack the mover where, with everyone standing as they do.

Creatures are numbered with the foes first, then the allies. `creatures` holds what never changes about each, and
`places` the rest of a `State`, as rows of position, side and flags.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.sight import CLEAR, NOBODY, PAST_COVER, View, are_opposite, has_lines, look_near, reach, squares_apart
from sim.compiled import compiled, inlined

Record = Any  # one element of a structured array; compiled code reads its fields as attributes
Records = NDArray[np.void]
Places = NDArray[np.int32]

FARTHEST_SIGHT = 120  # squares

POSITION, SIDE, FLAGS = range(3)  # the columns of `Places`
IS_ASLEEP, IS_FLAT_FOOTED = 1, 2  # its flags

CREATURE = np.dtype(
    [
        *((name, "i8") for name in ("attacking", "at_most", "charging")),  # as in `FoeMovement`
        *((name, "i4") for name in ("side", "near", "far", "shot_range", "post", "post_range", "walker")),
        *((name, "i4") for name in ("charge_steps", "group", "increment")),
        *((name, "?") for name in ("threatens", "blocks", "holds", "prefers_shot", "opens_doors", "past_cover")),
        ("steps_up", "?"),  # as `Foe.steps_to_full_attack`
    ],
    align=True,
)

# What a creature is to a mover at some position.
THREATENS, HAS_COVER, FLANKS, CAN_SHOOT, BLOCKS = 1, 2, 4, 8, 16
ABOVE, SHOT_COVER = 32, 64  # it reaches from higher ground; its shot is past cover
INCREMENT = 128  # this is added for each increment of a shot's range after the first
REACHES = THREATENS | HAS_COVER

# The kinds of attack on a foe's own turn, numbered for compiled code.
NO_ATTACK, MAKES_FULL_ATTACK, ATTACKS_ONCE, CHARGES, SHOOTS = range(-1, 4)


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
    view: View, creatures: Records, places: Places, order: NDArray[np.int32], sides: NDArray[np.int64]
) -> Threats:
    """For a mover with those `sides`. `order` lists the creatures as a step meets them."""
    spans = places[:, SIDE] + 2 * np.maximum(creatures["far"], creatures["shot_range"]) + sides.max()
    most = int(np.minimum(spans**2, sides.size).sum())
    foes, flags = np.empty((2, most), np.int32)
    found = Threats(np.zeros(sides.size + 2, np.int32), foes, flags, np.zeros(sides.size, np.bool_))
    count = _survey(view, creatures, places, order, sides, found, np.empty((most, 3), np.int32))
    return Threats(found.starts[:-1], found.foes[:count], found.flags[:count], found.crowded)


@inlined
def paint(view: View, position: int, side: int, who: int) -> None:
    width = view.steps.shape[1]
    for index in range(side * side):
        view.occupants[position // width + index // side + 1, position % width + index % side + 1] = who


@inlined
def paint_all(view: View, places: Places, present: bool) -> None:
    for who in range(len(places)):
        paint(view, places[who, POSITION], places[who, SIDE], who if present else NOBODY)


@inlined
def look_around(view: View, position: int, side: int, squares: int) -> int:
    top, left = divmod(position, view.steps.shape[1])
    return look_near(view, left - squares, top - squares, left + side + squares, top + side + squares)


@inlined
def reach_of(view: View, count: int, foe: Record, who: int, position: int, side: int, mover: int, across: int) -> int:
    """THREATENS, HAS_COVER or 0, for a foe at `position` and a mover at `mover` that is so many squares `across`."""
    width, best = view.steps.shape[1], 0
    for index in range(across * across * foe.threatens):
        x, y = mover % width + index % across, mover // width + index // across
        best = max(best, reach(view, count, position % width, position // width, side, x, y, who, foe.near, foe.far))
    return THREATENS if best == CLEAR else HAS_COVER * ((best == PAST_COVER) & foe.past_cover)


@inlined
def sees(view: View, count: int, position: int, side: int, other: int, across: int, squares: int) -> bool:
    """Whether a creature sees another that is within so many squares."""
    width = view.steps.shape[1]
    top, left = divmod(position, width)
    for index in range(across * across):
        x, y = other % width + index % across, other // width + index // across
        if squares_apart(left, top, side, x, y) <= squares and has_lines(
            view, count, left, top, side, x, y, NOBODY, True
        ):
            return True
    return False


@inlined
def overlap(width: int, position: int, side: int, other: int, across: int) -> bool:
    down, right = other // width - position // width, other % width - position % width
    return (-across < down < side) and (-across < right < side)


@inlined
def flank(width: int, places: Places, one: int, other: int, mover: int, across: int) -> bool:
    """Whether two foes that both reach the mover stand on opposite sides of it."""
    at, side, there, far = places[one, POSITION], places[one, SIDE], places[other, POSITION], places[other, SIDE]
    if one == other or overlap(width, at, side, mover, across) or overlap(width, there, far, mover, across):
        return False
    for pair in range(side * side * far * far):
        mine, its = divmod(pair, far * far)
        x, y = 2 * (at % width + mine % side) + 1, 2 * (at // width + mine // side) + 1
        other_x, other_y = 2 * (there % width + its % far) + 1, 2 * (there // width + its // far) + 1
        if are_opposite(x, y, other_x, other_y, mover % width, mover // width, across):
            return True
    return False


@inlined
def attack_in_place(flags: int) -> int:
    """What a foe does on a turn in which it stays where it is."""
    return MAKES_FULL_ATTACK if flags & REACHES else SHOOTS if flags & CAN_SHOOT else NO_ATTACK


@compiled
def _survey(
    view: View,
    creatures: Records,
    places: Places,
    order: NDArray[np.int32],
    sides: NDArray[np.int64],
    found: Threats,
    unsorted: NDArray[np.int32],
) -> int:
    height, width = sides.shape
    widest, size = 0, 0
    for position in range(sides.size):
        widest = max(widest, sides[position // width, position % width])
    paint_all(view, places, True)
    for who in order:
        foe, at, side = creatures[who], places[who, POSITION], places[who, SIDE]
        span = max(foe.far, foe.shot_range) * foe.threatens
        count = look_around(view, at, side, span + widest)
        for y in range(max(0, at // width - span - widest + 1), min(height, at // width + side + span)):
            for x in range(max(0, at % width - span - widest + 1), min(width, at % width + side + span)):
                position, across = y * width + x, sides[y, x]
                flags = reach_of(view, count, foe, who, at, side, position, across)
                if across and overlap(width, at, side, position, across):
                    found.crowded[position] = True
                    flags |= BLOCKS * foe.blocks
                if foe.shot_range and not flags & REACHES:
                    flags |= CAN_SHOOT * sees(view, count, at, side, position, across, foe.shot_range)
                if flags:
                    unsorted[size, 0], unsorted[size, 1], unsorted[size, 2] = position, who, flags
                    found.starts[position + 2] += 1
                    size += 1
    paint_all(view, places, False)

    # Sort by position, keeping the order of the foes.
    for position in range(sides.size):
        found.starts[position + 2] += found.starts[position + 1]
    for index in range(size):
        place = found.starts[unsorted[index, 0] + 1]
        found.foes[place], found.flags[place] = unsorted[index, 1], unsorted[index, 2]
        found.starts[unsorted[index, 0] + 1] += 1

    for position in range(sides.size):
        across = sides[position // width, position % width]
        for one in range(found.starts[position], found.starts[position + 1]):
            for other in range(found.starts[position], one * (found.flags[one] & REACHES > 0)):
                first, second = found.foes[one], found.foes[other]
                reaches = found.flags[other] & REACHES and creatures[first].past_cover
                if reaches and flank(width, places, first, second, position, across):
                    found.flags[one] |= FLANKS
                    found.flags[other] |= FLANKS
    return size


@compiled
def can_strike(view: View, places: Places, strikers: NDArray[np.int64], target: int, found: Mask) -> None:
    """Whether each row of `strikers` (position, side, who, nearest and farthest reach) threatens creature `target`."""
    width, at, across = view.steps.shape[1], places[target, POSITION], places[target, SIDE]
    paint_all(view, places, True)
    for number in range(len(strikers)):
        position, side, who, near, far = strikers[number]
        count, top, left = look_around(view, position, side, far + 1), position // width, position % width
        found[number] = False
        for index in range(across * across):
            x, y = at % width + index % across, at // width + index // across
            found[number] |= reach(view, count, left, top, side, x, y, who, near, far) == CLEAR
    paint_all(view, places, False)


@compiled
def can_see(view: View, position: int, side: int, other: int, across: int) -> bool:
    """Whether a creature at `position` sees one at `other` that is so many squares `across`."""
    width, size = view.steps.shape[1], max(side, across)
    left, top = min(position % width, other % width), min(position // width, other // width)
    right, bottom = max(position % width, other % width), max(position // width, other // width)
    count = look_near(view, left, top, right + size, bottom + size)
    return sees(view, count, position, side, other, across, FARTHEST_SIGHT)
