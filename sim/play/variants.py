"""What sets one attack of a foe apart from another, as a number for the search's tables."""

from collections.abc import Hashable
from typing import Any

from sim.compiled import inlined
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOT, SHOTS, TWO_ATTACKS, TWO_SHOTS
from sim.model.rules import Target
from sim.play.threats import ABOVE, AFAR, FLANKS, HAS_COVER, INCREMENT, SHOT_COVER, UNSEEN

OWN_TURN_ATTACKS = (FULL_ATTACK, ONE_ATTACK, CHARGE, SHOT, TWO_ATTACKS, TWO_SHOTS)  # as `threats` numbers them
FLANKED, COVERED, BLIND, FROM_AFAR = 1, 2, 8, 16  # in a variant


@inlined
def of_opportunity(flags: Any) -> Any:
    """The flags that count for an attack of opportunity."""
    return flags & (FLANKS | ABOVE | AFAR)


@inlined
def variant_of(flags: Any) -> Any:
    """For a threat's flags, or an array of them. Only a shot has increments, and only a blow the other three."""
    return (
        (flags & FLANKS > 0)
        + 2 * (flags & (HAS_COVER | SHOT_COVER) > 0)
        + 4 * ((flags & ABOVE > 0) + 2 * (flags & UNSEEN > 0) + 4 * (flags & AFAR > 0) + flags // INCREMENT)
    )


def target_of(guard: Hashable, exposure: Hashable, variant: int, kind: str) -> Target:
    blow, increments = (0, variant // 4) if kind in SHOTS else (variant // 4, 0)
    return Target(
        guard,
        exposure,
        bool(variant & 1),
        bool(variant & 2),
        bool(blow & 1),
        increments,
        bool(blow & 2),
        bool(blow & 4),
    )
