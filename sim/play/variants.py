"""What sets one attack of a foe apart from another, as a number for the search's tables."""

from collections.abc import Hashable
from typing import Any

from sim.compiled import inlined
from sim.model.rules import Target
from sim.play.threats import ABOVE, FLANKS, HAS_COVER, INCREMENT, SHOT_COVER

OF_OPPORTUNITY = FLANKS | ABOVE  # the flags that count for an attack of opportunity


@inlined
def variant_of(flags: Any) -> Any:
    """For the flags of a threat, or for an array of them. Only a shot has increments, and only a blow is from above."""
    return (
        (flags & FLANKS > 0)
        + 2 * (flags & (HAS_COVER | SHOT_COVER) > 0)
        + 4 * ((flags & ABOVE > 0) + flags // INCREMENT)
    )


def target_of(guard: Hashable, exposure: Hashable, variant: int, is_shot: bool) -> Target:
    more = variant // 4
    return Target(guard, exposure, bool(variant & 1), bool(variant & 2), bool(more) and not is_shot, more * is_shot)
