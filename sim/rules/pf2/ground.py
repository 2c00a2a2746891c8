"""What ground means in Pathfinder 2e, and what a fall from it does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.board.ground import Ground
from sim.chance.dice import Dice
from sim.model import risks, rules
from sim.model.roller import Harm, Roller

DIFFICULT, GREATER = 1, 2  # squares added to a step
HARMLESS_FALL, WORST_FALL = 5, 750  # feet; damage


class Footing(NamedTuple):
    dc: int = 0  # to Balance; 0 on firm ground
    drop: int = 0
    is_chasm: bool = False


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    leaving: Footing
    closed: str  # why it cannot be entered, if so
    extra: int


@dataclass(frozen=True)
class Fall(risks.Fall):
    feet: int

    def play(self, roller: Roller) -> Harm:
        if self.feet <= HARMLESS_FALL:
            return "unharmed"
        return roller.hurt("the fall", Dice(bonus=min(self.feet // 2, WORST_FALL)))

    def __str__(self) -> str:
        return f"fall {self.feet} ft" if self.feet else "fall prone"


def underfoot(grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
    """A big creature has the worst of the ground under it."""
    closed = next(filter(None, map(_why_closed, grounds)), "")
    extra, gap = max(DIFFICULT * squeezed, *map(_extra, grounds)), all(ground.is_chasm for ground in grounds)
    footing = Footing(max(map(_balance_dc, grounds)), max(ground.drop for ground in grounds), gap)
    return Underfoot(
        name=max(grounds, key=_extra).terrain,
        elevation=max(ground.elevation for ground in grounds),
        is_gap=gap,
        can_stop=not (closed or gap),
        is_firm=not (extra or footing.dc),
        leaving=footing,
        exposure=footing if footing.dc else None,
        worth_jumping=bool(gap or extra or footing.dc),
        closed=closed,
        extra=extra,
    )


def _why_closed(ground: Ground) -> str:
    if ground.is_wet:
        return f"is {ground.terrain}, which bears no weight"
    return "" if ground.is_chasm else ground.why_closed


def _extra(ground: Ground) -> int:
    if ground.cost > 2:
        return GREATER
    return DIFFICULT * (ground.cost == 2 or ground.obstruction != "none" or ground.slope > 15)


def _balance_dc(ground: Ground) -> int:
    if ground.balance_dc is not None:
        return ground.balance_dc
    width = 100 if ground.width is None else ground.width
    rows = (
        (ground.terrain == "dense rubble" or ground.slippery == "severe", 15),
        (ground.slippery == "light" or ground.slope > 30 or width <= 12, 10),
        (width <= 6, 15),
        (width < 2, 20),
        (width <= 1, 30),
        (width < 0.1, 40),
    )
    return max((dc for fits, dc in rows if fits), default=0)
