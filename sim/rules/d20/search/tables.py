"""The flat arrays that the compiled step reads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.engine.kernel.records import Records

NO_CHECK = -1000  # in place of the face that a check needs

SPOT = np.dtype(
    [
        ("passed_from", "i4"),  # its foes are passed[passed_from:passed_to], and likewise blockers
        ("passed_to", "i4"),
        ("blockers_from", "i4"),
        ("blockers_to", "i4"),
        ("to_narrow", "i4"),  # half squares to a position from which a narrow one can be entered
        ("to_chasm", "i4"),
        ("kind", "i4"),
        ("row", "i2"),
        ("column", "i2"),
        ("doors", "u1"),  # a bit for each direction in which a closed door is in the way
        ("ledges", "u1"),
        ("crowded", "?"),
        ("opposed", "?"),
    ],
    align=True,
)
KIND = np.dtype(
    [
        *((name, "i4") for name in ("cost", "surface", "balance_needs", "footing_needs", "elevation")),
        *((name, "?") for name in ("can_run", "bars_tumbling", "liquid", "chasm", "tight", "is_plain")),
    ],
    align=True,
)
# Boxes are top, left, bottom and right, around the positions where the foe is passed, and where it blocks.
FOE_ROW = np.dtype([("past_needs", "i4"), ("through_needs", "i4"), ("zone", "i4", 4), ("body", "i4", 4)])


class Tables(NamedTuple):
    spots: Records
    kinds: Records
    foes: Records
    passed: NDArray[np.int32]
    blockers: NDArray[np.int32]
    misses: NDArray[np.int64]  # [guard, foe, kind]: parts of WHOLE that an attack of opportunity leaves
    costs: NDArray[np.int64]  # [factor, is diagonal]
    ledge_odds: NDArray[np.float64]  # [position, direction]
    speed: int  # movement after which a balance roll is renewed
    diagonal_halves: int
    grain: int
    bias: int
    extra_foe: int
    fast_tumble: int
    prone_tumble: int
    fast_balance: int
    stalling_faces: int
    jump_bonus: int
    jump_per_square: int
    run_up: int  # squares
    forgiveness: float
    counts_exactly: bool
