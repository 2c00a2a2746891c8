"""What ground means in 5e, and what a fall from it does."""

from collections.abc import Sequence
from dataclasses import dataclass

from sim.board.ground import Degree, Ground
from sim.chance.dice import Dice
from sim.model import risks, rules
from sim.model.roller import Harm, Roller

FEET_PER_DIE, MOST_FALL_DICE = 10, 20


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    leaving: bool  # whether a turn that begins here rolls not to slip
    closed: str  # why it cannot be entered, if so
    is_difficult: bool
    slippery: Degree
    balance_dc: int  # 0 unless it is narrow
    drop: int


@dataclass(frozen=True)
class Fall(risks.Fall):
    feet: int

    def play(self, roller: Roller) -> Harm:
        dice = min(self.feet // FEET_PER_DIE, MOST_FALL_DICE)
        return roller.hurt("the fall", Dice((6,) * dice)) if dice else "unharmed"

    def __str__(self) -> str:
        return f"fall {self.feet} ft" if self.feet else "fall prone"


def underfoot(grounds: Sequence[Ground], squeezed: bool, slips_at_start: bool) -> Underfoot:
    """A big creature has the worst of the ground under it."""
    closed, gap = next(filter(None, map(_why_closed, grounds)), ""), all(ground.is_chasm for ground in grounds)
    slippery = max((ground.slippery for ground in grounds), key=("none", "light", "severe").index)
    balance_dc, drop = max(map(_balance_dc, grounds)), max(ground.drop for ground in grounds)
    is_difficult, rolls = (
        squeezed or balance_dc > 0 or any(map(_is_rough, grounds)),
        slips_at_start and slippery == "severe",
    )
    return Underfoot(
        name=max(grounds, key=_is_rough).terrain,
        elevation=max(ground.elevation for ground in grounds),
        is_gap=gap,
        can_stop=not (closed or gap),
        is_firm=not is_difficult and slippery == "none",
        leaving=rolls,
        start=Fall(drop) if rolls else None,
        closed=closed,
        is_difficult=is_difficult,
        slippery=slippery,
        balance_dc=balance_dc,
        drop=drop,
    )


def _why_closed(ground: Ground) -> str:
    if ground.is_wet:
        return f"is {ground.terrain}, which bears no weight"
    return "" if ground.is_chasm else ground.why_closed


def _is_rough(ground: Ground) -> bool:
    return ground.cost > 1 or ground.obstruction != "none" or ground.slope >= 20


def _balance_dc(ground: Ground) -> int:
    if ground.balance_dc is not None or (width := ground.width) is None:
        return ground.balance_dc or 0
    return 5 * sum((width <= 12, width <= 6, width < 2, width <= 1, width < 0.1))
