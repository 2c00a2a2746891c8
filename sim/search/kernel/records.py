"""The arrays that the kernel works in. Movement is in the units of `model.movement`, unless it is in half squares."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.compiled import inlined
from sim.play.threats import Places, Records, Threats

TOLERANCE = 1e-12  # odds that differ by less than this share are equal
NONE = -1


def record(**fields: str) -> np.dtype[np.void]:
    """From each type to the names that have it."""
    types = {"floats": "f8", "longs": "i8", "ints": "i4", "shorts": "i2", "flags": "?"}
    return np.dtype([(name, types[kind]) for kind, names in fields.items() for name in names.split()], align=True)


# What the rules answered.

# The ways of the mode `between` are open too. One that `restarts` can be begun again as a new action, for `worth` of
# the reserve. Modes with the same `begins` can begin the same actions. A way to one that `is_partway` leaves the mover
# on its square. One that `goes_straight_on` has to make that step with the movement of this action.
MODE = record(
    longs="worth",
    ints="guard between begins",
    flags="can_end is_last watches_heading watches_cost is_partway restarts leads goes_straight_on",
)
# A `Way`. `for_foes` marks one that differs from a plainer way only in how it meets foes. Of its risks, so
# many are `early`, before any foe, and then so many `midway`, before any foe's space is entered.
# It `remembers` if any has a slot.
WAY = record(
    longs="straight diagonal renews spends",
    ints="mode passing modifier first_risk last_risk releases marks early midway",
    flags="is_partway remembers sheltered for_foes wastes restarts",
)
# A `Risk`. It is passed with `chances[base + cut]`, the cut being kept within `span`. With no check, `base` is NONE.
RISK = record(
    longs="lasts",
    floats="saved",
    ints="base span cut bad_cut per_earlier slot attack stop bad_stop",
    flags="ends has_bad once same_dc enters",
)
NO_SLOT, FOE_SLOT, STEP_SLOT = -1, -2, -3  # a game's own slots are numbered from 0...
MOST_SLOTS = 4  # ...and in a label's memory the foes come after them
NO_RISK, REFUSED = -1, -2
PAST, ASIDE, THROUGH, WITHIN = range(4)
SPOT = np.dtype([("to_slot", "i4", MOST_SLOTS), ("row", "i2"), ("column", "i2"), ("exposure", "i4")], align=True)


class Tables(NamedTuple):
    spots: Records  # by position. `to_slot` is in half squares, to the nearest step that rolls in each slot.
    opened: NDArray[np.int32]  # by entry: the same step with its door open
    occupied: NDArray[np.int32]  # as in `Layout`
    halves: NDArray[np.int16]  # [position, direction]: the least cost of a step, foes aside; 0 if it is never legal
    offsets: NDArray[np.int64]  # from a position to its neighbour in each direction
    choices: NDArray[np.int32]  # [mode, entry, bend]: the first of its ways, and the one after the last
    modes: Records
    ways: Records
    risks: Records
    chances: NDArray[np.float64]  # the first is 1
    profiles: NDArray[np.int32]  # [foe, is flat-footed]: foes with the same numbers share one
    meetings: NDArray[np.int32]  # [profile, passing, relation, other foes]: a risk
    # [guard, kind of attack, profile, exposure, variant]: the shares of `Objective.after`
    attacks: NDArray[np.float64]
    reaches: NDArray[np.int32]  # by foe, in squares; negative if it threatens nothing
    width: int
    mover_side: int
    diagonal: int  # the cost of a plain diagonal step
    grain: int  # these two are those of `Diagonals`
    bias: int
    lasting_slot: int  # the one whose roll is renewed after...
    lasts: int  # ...so much movement
    leaving_reach: bool  # these two are as in `Melee`
    strikes_first: bool
    goes_on: bool  # as in `Rules`
    has_actions: bool
    halt: int  # the stop of an attack that does no harm
    partway: int  # NONE, unless only the turns that end in this mode, which `is_partway`, are searched


class Scene(NamedTuple):
    """What depends on where the foes are."""

    threats: Threats
    places: Places
    stops: Mask
    halves: NDArray[np.int16]  # as in `Tables`, less the steps into a foe that cannot be passed
    wakes: NDArray[np.int64]  # by foe: the bit of its group, if it is asleep. Empty if none is.
    can_cross: Mask  # by foe: whether its space can be entered at all
    entry_at: NDArray[np.int32]  # as in `Layout`, with the doors as they are
    doorway_at: NDArray[np.int16]  # as in `DoorSteps`, for the closed doors that matter. Empty if none do.
    # By doorway: what to add to a position, to look up `threats` once it is open. It holds several boards' worth.
    shifts: NDArray[np.int32]


# What a turn has `triggered`: a bit for each group of sleepers woken, and then these.
MOST_GROUPS = 44
STRUCK = 1 << MOST_GROUPS  # it has made the attack of its `Spring`
DOORWAY = (MOST_GROUPS + 1, 16)  # that it has opened

# A label is one way to be somewhere in the middle of a turn. It follows only the attempts that are still unhurt.
LABEL = record(
    # `odds` counts forgiven setbacks as if they had not been tried, and `plain` does not. `held` is the share of the
    # odds that went on rolls which later squares may use again. `dodged` is the share that has used its dodge.
    floats="odds plain held dodged",
    # `length` is of the whole route, `left` of this turn, and `covered` the movement on the lasting slot's roll.
    longs="length left reserve covered triggered key",
    # `parent` is a label, or -1 less its seed's number. `next` is in its bucket. Its memory is `words[at:at + size]`.
    ints="position target origin parent next at trail tie_break mode way setback refuge",
    shorts="size rolled direction refuge_guard waypoints",  # `rolled` counts the foes rolled against
    # With `in_step`, another count of diagonals could change its odds. `needs_recheck` is as in `Job`.
    flags="in_step needs_recheck is_opening dead",
)
SEED = record(
    floats="odds dodged",
    longs="length left reserve covered triggered",
    ints="position target origin trail tie_break mode opening kind refuge refuge_guard rolled direction waypoints",
    flags="from_every_rest",  # each of `Job.rests` from an earlier turn has a seed like this one, in some job
)
# The best end of a turn on a position.
ANSWER = record(floats="odds", longs="length", ints="tie_break turn trail label")
END = record(
    floats="odds plain dodged", longs="length triggered", ints="position guard waypoints tie_break trail setback label"
)
# A label's setbacks are a list, the latest first. `forgiven` is its `odds` over its `plain` once it has met this one.
SETBACK = record(
    floats="chance dodged forgiven", longs="triggered reacted", ints="position guard waypoints stop parent earlier left"
)
TRAIL = record(ints="position parent code")  # routes, as a tree. A code is a way, or -1 less a kind of turn.

# What is known, in half squares, of the way from a position to the nearest one whose answer can still be beaten.
# The other fields are those of its two leaders, and `led` their stamps.
PROSPECT = np.dtype(
    [
        *((name, "i4") for name in ("stamp", "at_least", "witness", "at_most")),
        *((name, "i4", 2) for name in ("led", "mode", "tie_break")),
        *((name, "i8", 2) for name in ("length", "left", "reserve")),
        ("odds", "f8", 2),
    ],
    align=True,
)
FRAME = record(ints="position left direction nearest")
FARTHEST_PROSPECT = 128

# A slot in a label's memory is two words: these fields, and the share of attempts whose roll has failed, as a float.
Bits = tuple[int, int]  # shift and width
KNOWN, ROLLED = 1, 2  # the roll is known exactly; it has been made
WALKED, ATTACKED = 4, 8  # the foe was walked past; it has attacked
EARLIER = (4, 12)  # foes rolled against before this one
LEVEL = (16, 24)  # in `chances`: the hardest check that the roll has passed, or that it would
SLOT = (40, 16)


@inlined
def get(word: int, bits: Bits) -> int:
    return word >> bits[0] & (1 << bits[1]) - 1


@inlined
def put(word: int, bits: Bits, value: int) -> int:
    return word & ~((1 << bits[1]) - 1 << bits[0]) | value << bits[0]


class Job(NamedTuple):
    """Some kinds of turn, from many starts at once."""

    seeds: Records
    memory: NDArray[np.int64]  # of every seed
    wanted: Mask  # where an arrival is of interest
    stay: NDArray[np.float64]  # the most that resting on a position leaves of the odds; 0 where it is of no interest
    # [guard, position, has dodged]: what the foes' round does leave. Empty if `ends` are collected instead.
    stays: NDArray[np.float64]
    closes: Mask  # when collecting: where one end is as good as another, so that the best rules out the rest
    tolls: NDArray[np.float64]  # the most that entering a position leaves of a label's odds divided by its `held`
    arrivals: Records
    rests: Records
    waypoints: NDArray[np.int32]  # to pass, in order, before arriving
    strikes: Mask  # the positions from which the foe of a `Spring` can be struck. Empty if the turn is none.
    struck_foe: int
    strikes_from: int  # the most movement that is left by then
    floor: NDArray[np.float64]  # one number: lower odds are of no interest
    doubts: NDArray[np.float64]  # by position: the best odds that would have been an answer but need a recheck
    turn: int
    any_goal: bool  # one arrival is enough, so each raises the floor
    setbacks: bool  # whether to keep them
    forgiveness: float  # as in `Objective`
    outlook: NDArray[np.float64]  # by position: the most that a setback there is worth. Empty if that is not known.
    tolled: bool
    # Overlook the renewal of a held roll, which is rare and never helps, so that labels differ in less. One to which
    # it did apply is marked `needs_recheck`, and the squares that such labels win are searched again in full.
    relaxed: bool
    rough: bool  # keep one label where the exact search would keep one for each memory
    growth: int  # the most words that one step adds to a memory
    most_ways: int
    pause_at: int  # this much `EFFORT`
    gives_up: bool  # keep what a paused search has found


class Space(NamedTuple):
    labels: Records
    words: NDArray[np.int64]
    buckets: NDArray[np.int32]
    heap: NDArray[np.int64]  # rows of priority and label
    prospects: Records
    frames: Records
    trail: Records
    ends: Records
    setbacks: Records
    counts: NDArray[np.int64]


# What `Space.counts` holds. `EFFORT` weighs each thing that the kernel does by about how long it takes.
SEEDED, LABELS, FILED, WORDS, QUEUED, TRAILED, ENDS, SETBACKS, STAMP, EXPANDED, EFFORT = COUNTS = range(11)
