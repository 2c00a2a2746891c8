"""What it costs a foe to walk to each square, worked out only as far as its turn needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.heap import pop, push
from sim.board.heights import grid_distance
from sim.board.sight import NOBODY, View
from sim.compiled import inlined
from sim.model.movement import SQUARE
from sim.play.threats import Record, Records

NO_POST = -1
NO_STOP, NARROW, SAFE = range(3)  # what a position is as a place to stand
FAR = 1 << 60
# The kinds of flood: from the foe, back from its target, and back from a square as if nothing were in the way.
FORWARD, BACKWARD, UNHINDERED = range(3)

# A kind of step, for one kind of foe. A cost of 0 means that the step cannot be taken.
FOE_STEP = np.dtype(
    [
        ("cost", "i8", 2),  # straight and diagonal
        ("open_cost", "i8", 2),  # were the square not narrow
        ("narrow", "?"),  # it takes a check that can fail
        ("firm", "?"),
        ("door", "?"),
        ("ledge", "?"),
    ],
    align=True,
)
# What a flood knows of a position. The cost is negative where the foe may not go.
VISIT = np.dtype([("cost", "i8"), ("flood", "i8"), ("parent", "i4"), ("done", "?")], align=True)
# A flood tries first what leads to the box that it aims for. `steps` counts the work of all floods so far.
FLOOD = np.dtype([(name, "i8") for name in ("number", "queued", "finished", "steps", "top", "bottom", "left", "right")])


class Walking(NamedTuple):
    """How each kind of foe gets about. The first three are [kind of foe, position], and then direction."""

    step_at: NDArray[np.int32]  # in `steps`; negative for none
    sides: NDArray[np.int8]  # 0 where it cannot be
    stops: NDArray[np.int8]
    steps: Records
    offsets: NDArray[np.int64]
    width: int
    diagonal: int  # the least cost of a diagonal step
    grain: int  # these two are those of `Diagonals`
    bias: int
    floods: Records  # these three are for the forward flood, and then for the other that may run beside it
    visits: Records
    heaps: NDArray[np.int64]
    order: NDArray[np.int32]  # the positions that the forward flood has finished


def room_for_floods(size: int) -> tuple[Records, Records, NDArray[np.int64], NDArray[np.int32]]:
    heaps = np.empty((2, 8 * size + 256, 2), np.int64)
    return np.zeros(2, FLOOD), np.zeros((2, size), VISIT), heaps, np.empty(size, np.int32)


@inlined
def paid(walking: Walking, cost: int) -> int:
    return (cost + walking.bias) & -walking.grain


@inlined
def begin(walking: Walking, kind: int) -> None:
    flood = walking.floods[min(kind, 1)]
    flood.number, flood.queued, flood.finished = flood.number + 1, 0, 0


@inlined
def to_box(walking: Walking, position: int) -> int:
    """The least that the way on to the forward flood's box can cost."""
    box, (row, column) = walking.floods[FORWARD], divmod(position, walking.width)
    down, across = max(box.top - row, row - box.bottom, 0), max(box.left - column, column - box.right, 0)
    return abs(down - across) * SQUARE + min(down, across) * walking.diagonal


@inlined
def offer(walking: Walking, kind: int, position: int, cost: int, parent: int, still_to_go: int) -> None:
    flood, visit = walking.floods[min(kind, 1)], walking.visits[min(kind, 1), position]
    if visit.flood != flood.number or visit.cost > cost:
        visit.flood, visit.cost, visit.parent, visit.done = flood.number, cost, parent, False
        push(walking.heaps[min(kind, 1)], flood.queued, cost + still_to_go, position)
        flood.queued += 1


@inlined
def take(walking: Walking, kind: int) -> int:
    flood = walking.floods[min(kind, 1)]
    flood.queued -= 1
    return pop(walking.heaps[min(kind, 1)], flood.queued + 1)


@inlined
def is_done(walking: Walking, kind: int, position: int) -> bool:
    visit = walking.visits[min(kind, 1), position]
    return bool((visit.flood == walking.floods[min(kind, 1)].number) & visit.done)


@inlined
def is_reached(walking: Walking, position: int) -> bool:
    return bool(is_done(walking, FORWARD, position) and walking.visits[FORWARD, position].cost >= 0)


@inlined
def meets(view: View, walking: Walking, position: int, side: int, who: int, first: int) -> bool:
    """Whether a creature numbered `first` or more, other than `who`, is in that space."""
    top, left = divmod(position, walking.width)
    for row in range(top + 1, top + side + 1):
        for column in range(left + 1, left + side + 1):
            if view.occupants[row, column] >= first and view.occupants[row, column] != who:
                return True
    return False


@inlined
def in_bounds(walking: Walking, foe: Record, position: int) -> bool:
    width = walking.width
    return bool(
        foe.post_range == NO_POST
        or grid_distance(position % width - foe.post % width, position // width - foe.post // width) <= foe.post_range
    )


@inlined
def finish_next(view: View, walking: Walking, foe: Record, who: int, foes: int, kind: int, limit: int) -> int:
    """Finish the most promising position of a flood and give it, or NOBODY if no way costs `limit` or less."""
    flood, visits = walking.floods[min(kind, 1)], walking.visits[min(kind, 1)]
    while flood.queued and paid(walking, walking.heaps[min(kind, 1), 0, 0]) <= limit:
        position = take(walking, kind)
        visit = visits[position]
        if visit.done:
            continue
        visit.done = True
        flood.steps += 1
        if kind != UNHINDERED and visit.parent != NOBODY:
            # A foe passes its own side, but neither the mover nor its allies.
            side = walking.sides[foe.walker, position]
            if meets(view, walking, position, side, who, foes) or not in_bounds(walking, foe, position):
                visit.cost = -1
                continue
        for direction in range(8):
            other = position + walking.offsets[direction] * (1 if kind == FORWARD else -1)
            origin = position if kind == FORWARD else other
            if not 0 <= other < len(visits) or walking.step_at[foe.walker, origin, direction] < 0:
                continue
            if is_done(walking, kind, other) or (kind == BACKWARD and not is_reached(walking, other)):
                continue
            step = walking.steps[walking.step_at[foe.walker, origin, direction]]
            cost = step.open_cost[direction & 1] if kind == UNHINDERED else step.cost[direction & 1]
            # It keeps off narrow squares, but has to get off the one that it is on.
            barred = step.narrow and kind != UNHINDERED and walking.stops[foe.walker, origin] == SAFE
            if cost and not barred and (foe.opens_doors or not step.door):
                to_go = to_box(walking, other) if kind == FORWARD else 0
                if kind == BACKWARD:  # it looks for squares within a turn's walk
                    to_go = max(walking.visits[FORWARD, other].cost - foe.at_most - SQUARE, 0)
                offer(walking, kind, other, visit.cost + cost + step.door * foe.door, position, to_go)
        if kind == FORWARD:
            walking.order[flood.finished] = position
            flood.finished += 1
        return position
    return NOBODY


@inlined
def flood_on(view: View, walking: Walking, foe: Record, who: int, foes: int, limit: int, until: int) -> None:
    """Go on with the forward flood up to `limit`, or until that position is done."""
    while until == NOBODY or not is_done(walking, FORWARD, until):
        if finish_next(view, walking, foe, who, foes, FORWARD, limit) == NOBODY:
            return
