"""What sets one attack of a foe apart from another, as a number for the search's tables."""

from collections.abc import Hashable
from typing import Any

from sim.compiled import inlined
from sim.model.rules import Target
from sim.play.threats import ABOVE, FLANKS, HAS_COVER, INCREMENT, SHOT_COVER, UNSEEN

OF_OPPORTUNITY = FLANKS | ABOVE  # the flags that count for an attack of opportunity


@inlined
def variant_of(flags: Any) -> Any:
    """For a threat's flags, or an array of them. Only a shot has increments; only a blow is from above or blind."""
    return (
        (flags & FLANKS > 0)
        + 2 * (flags & (HAS_COVER | SHOT_COVER) > 0)
        + 4 * ((flags & ABOVE > 0) + 2 * (flags & UNSEEN > 0) + flags // INCREMENT)
    )


def target_of(guard: Hashable, exposure: Hashable, variant: int, is_shot: bool) -> Target:
    blow, increments = (0, variant // 4) if is_shot else (variant // 4, 0)
    return Target(guard, exposure, bool(variant & 1), bool(variant & 2), bool(blow & 1), increments, bool(blow & 2))
