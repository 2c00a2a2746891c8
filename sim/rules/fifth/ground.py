"""What ground means in 5e."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.board.ground import FLOOR, Degree, Ground
from sim.model import rules
from sim.model.creatures import SIZES
from sim.rules.fifth.checks import HARD_GOING, balance_dc
from sim.rules.fifth.creatures import Mover, Options

SMOOTH = 1000  # the DC of a face that cannot be climbed
FACES = {"dungeon wall": HARD_GOING, "brick wall": HARD_GOING, "smooth": SMOOTH}  # any other takes no check


class Leaving(NamedTuple):
    slips: bool  # a turn that begins here rolls not to
    elevation: int | None  # None over a gap
    is_water: bool


class Exposure(NamedTuple):
    is_squeezing: bool
    drop: int  # for a mover that is knocked prone here


class Brink(NamedTuple):
    climb_dc: int | None  # None if it names no face
    is_slippery: bool


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    leaving: Leaving
    exposure: Exposure
    brink: Brink
    closed: str  # why it cannot be entered, if so
    is_difficult: bool
    is_water: bool
    is_rough_water: bool
    slippery: Degree
    balance_dc: int  # 0 unless it is narrow
    drop: int


def underfoot(mover: Mover, options: Options, grounds: Sequence[Ground], squeezed: bool, trips: bool) -> Underfoot:
    """A big creature has the worst of the ground under it. `trips` is whether any foe does."""
    elevation, gap = max(each.elevation for each in grounds), all(each.is_chasm for each in grounds)
    grounds = [FLOOR if each.terrain in mover.ignores else each for each in grounds]
    too_big_by = max((mover.size_class - SIZES.index(each.passage) for each in grounds if each.passage), default=0)
    closed = next((each.why_closed for each in grounds if not (each.can_enter or each.is_chasm or mover.fly_speed)), "")
    closed = closed or "is too small an opening" * (too_big_by > 1)
    squeezed = squeezed or too_big_by > 0 or any(each.tight for each in grounds)
    slippery = max((each.slippery for each in grounds), key=("none", "light", "severe").index)
    narrow, drop = max(map(_balance_dc, grounds)), max(each.drop for each in grounds)
    is_difficult = (squeezed and not options.squeezing) or narrow > 0 or any(map(_is_rough, grounds))
    slips, is_water = slippery == "severe" and not options.ice_by_acrobatics, all(each.is_wet for each in grounds)
    faces = [dc for dc in map(_climb_dc, grounds) if dc is not None]
    return Underfoot(
        name=max(grounds, key=_is_rough).terrain,
        elevation=elevation,
        is_gap=gap,
        can_stop=not closed and (not gap or bool(mover.fly_speed)),
        is_firm=not (is_difficult or is_water) and slippery == "none",
        leaving=Leaving(slips and not mover.fly_speed, None if gap else elevation, is_water),
        exposure=Exposure(squeezed and options.squeezing, drop * trips),
        brink=Brink(min(faces, default=None), slippery != "none"),
        start=Exposure(squeezed and options.squeezing, drop) if slips else None,
        closed=closed,
        is_difficult=is_difficult,
        is_water=is_water,
        is_rough_water=is_water and any(each.current != "calm" for each in grounds),
        slippery=slippery,
        balance_dc=narrow,
        drop=drop,
    )


def ledge_dc(foot: Brink, top: Brink) -> int:
    """The easier of the faces that the two squares name."""
    named = [each.climb_dc for each in (foot, top) if each.climb_dc is not None]
    return min(named, default=HARD_GOING * top.is_slippery)


def _is_rough(ground: Ground) -> bool:
    return ground.cost > 1 or ground.obstruction != "none" or ground.slope >= 20 or ground.furniture


def _balance_dc(ground: Ground) -> int:
    return ground.balance_dc or 0 if ground.balance_dc is not None or ground.width is None else balance_dc(ground.width)


def _climb_dc(ground: Ground) -> int | None:
    return ground.climb_dc if ground.climb_dc is not None or ground.face is None else FACES.get(ground.face, 0)
