"""What ground means in Pathfinder 2e, and what a fall from it does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sim.board.ground import Ground
from sim.chance.dice import Dice
from sim.model import risks, rules
from sim.model.check import Check, Part
from sim.model.roller import Harm, Roller
from sim.model.rules import UNLIMITED
from sim.rules.pf2 import degrees
from sim.rules.pf2.creatures import Mover
from sim.rules.pf2.modes import Grip

DIFFICULT, GREATER = 1, 2  # squares added to a step
HARMLESS_FALL, WORST_FALL, INTO_WATER = 5, 750, 20  # feet; damage; feet taken off
CAT_FALL = {"trained": 10, "expert": 25, "master": 50, "legendary": UNLIMITED}  # feet taken off
CLIMB_DCS = {
    "ladder": 0,
    "knotted rope": 10,
    "rope": 15,
    "tree": 15,
    "rough rock": 20,
    "dungeon wall": 20,
    "brick wall": 30,
    "smooth": 40,
}
SWIM_DCS = {"calm": 0, "rough": 15, "stormy": 30}  # here and above, 0 is a critical success with no roll


class Footing(NamedTuple):
    dc: int = 0  # to Balance; 0 on firm ground
    drop: int = 0
    is_chasm: bool = False
    swim_dc: int | None = None  # None on land
    climb_dc: int | None = None  # None if it names no face
    elevation: int = 0

    @property
    def is_water(self) -> bool:
        return self.swim_dc is not None


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    leaving: Footing
    closed: str  # why it cannot be entered, if so
    extra: int
    tight: bool


@dataclass(frozen=True)
class Fall(risks.Fall):
    feet: int
    softened: int = 0  # feet that do not count
    edge: Check | None = None  # to Grab an Edge
    knocks_prone: bool = False

    @classmethod
    def of(cls, mover: Mover, feet: int, edge_dc: int | None = None) -> "Fall":
        fall = cls(feet, CAT_FALL[mover.acrobatics_rank] * mover.cat_fall)
        if not (mover.grab_an_edge and fall.damage) or edge_dc is None:
            return fall
        bonus = max(mover.acrobatics, mover.reflex_bonus)
        return replace(fall, edge=degrees.check("landing", "Grab an Edge", (Part(edge_dc),), bonus, f"fall {feet} ft"))

    @classmethod
    def off_face(cls, mover: Mover, grip: Grip) -> "Fall":
        return cls.of(mover, grip.height * (grip.rise < 0 or grip.height > HARMLESS_FALL), grip.dc)

    @property
    def damage(self) -> int:
        feet = self.feet - self.softened
        return min(feet // 2, WORST_FALL) if feet > HARMLESS_FALL else 0

    def play(self, roller: Roller) -> Harm:
        if not self.damage or (self.edge and self.edge.passes(roller.test(self.edge))):
            return "unharmed"
        return roller.hurt("the fall", Dice(bonus=self.damage))

    def __str__(self) -> str:
        unless = f", unless it Grabs an Edge ({self.edge.ask})" if self.edge else ""
        return f"fall {self.feet} ft{unless}" if self.feet else "fall prone"


def underfoot(grounds: Sequence[Ground], squeezed: bool, mover: Mover) -> Underfoot:
    """A big creature has the worst of the ground under it, but swims only where all of that is water."""
    closed = next(filter(None, map(_why_closed, grounds)), "")
    extra, gap = max(DIFFICULT * squeezed, *map(_extra, grounds)), all(ground.is_chasm for ground in grounds)
    swims, tight = all(ground.terrain == "water" for ground in grounds), any(ground.tight for ground in grounds)
    footing = Footing(
        0 if swims else max(map(balance_dc, grounds)),
        max(ground.drop for ground in grounds),
        gap,
        max(SWIM_DCS[ground.current] for ground in grounds) if swims else None,
        min((dc for dc in map(_climb_dc, grounds) if dc is not None), default=None),
        max(ground.elevation for ground in grounds),
    )
    return Underfoot(
        name=max(grounds, key=_extra).terrain,
        elevation=footing.elevation,
        is_gap=gap,
        can_stop=not (any(ground.is_wall for ground in grounds) if mover.fly_speed else closed or gap),
        is_firm=not (extra or footing.dc or swims),
        leaving=footing,
        exposure=footing._replace(elevation=0) if footing.dc or (swims and not mover.swim_speed) else None,
        worth_jumping=bool(gap or extra or footing.dc or swims),
        closed=closed,
        extra=extra,
        tight=tight,
    )


def _climb_dc(ground: Ground) -> int | None:
    return CLIMB_DCS.get(ground.face or "") if ground.climb_dc is None else max(ground.climb_dc, 0)


def _why_closed(ground: Ground) -> str:
    if ground.terrain == "liquid":
        return f"is {ground.terrain}, which bears no weight"
    return "" if ground.is_chasm else ground.why_closed


def _extra(ground: Ground) -> int:
    if ground.cost > 2:
        return GREATER
    return DIFFICULT * (ground.cost == 2 or ground.obstruction != "none" or ground.slope > 15)


def balance_dc(ground: Ground) -> int:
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
