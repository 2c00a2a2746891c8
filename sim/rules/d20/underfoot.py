"""What ground means to a mover that stands on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from sim.board.ground import STEEPEST_SLOPE, TERRAINS, Current, Ground, Surface
from sim.model import rules
from sim.model.check import Part, total
from sim.rules.d20.house import House

GENTLE_SLOPE, STEEP_SLOPE = 15, 30  # degrees
SMOOTH = 1000  # a DC that stands for no climbing at all
FACES: dict[Surface, int] = {"ladder": 0, "knotted rope": 0, "rope": 5, "tree": 15, "rough rock": 15}
FACES |= {"dungeon wall": 20, "brick wall": 25, "smooth": SMOOTH}
_CURRENTS = get_args(Current)
Parts = tuple[Part, ...]


class Leaving(NamedTuple):
    """What a step needs to know of the square that it leaves."""

    bog: bool = False  # deep bog, which bars tumbling
    liquid: bool = False
    tight: bool = False
    current: Current | None = None  # of water
    hovers: bool = False  # only a flier can be there


class Brink(NamedTuple):
    """What a jump or a climb needs to know of the square at either end."""

    elevation: int
    face: int | None  # the DC to climb a ledge to or from here, if the map says
    slippery: bool
    hindrance: int  # to the DC of a jump
    squeezed: bool


class Exposure(NamedTuple):
    """What an attack needs to know of the square that the mover is on."""

    balance: Parts  # the DC to stay up after a hit; empty if the ground is not narrow
    drop: int
    squeezed: bool
    tight: bool
    hazard: str  # grease or web, which take from its AC
    concealment: int  # percent


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    leaving: Leaving
    exposure: Exposure
    brink: Brink
    closed: str  # why it cannot be entered, if so
    cost: int
    surface: Parts
    narrow: Parts  # the base DC to balance here; empty if it is not narrow
    footing: Parts  # the base DC to run or charge here; empty if there is none
    can_run: bool  # or charge, narrowness aside
    bog: bool
    liquid: bool
    tight: bool
    drop: int  # feet
    current: Current | None  # of water
    ceiling: int | None  # feet


def underfoot(grounds: Sequence[Ground], house: House, squeezed: bool, unsteady: Parts = ()) -> Underfoot:
    """A big mover has the worst of each feature of the ground under it."""
    surfaces = [_surface(ground, house) + unsteady for ground in grounds]
    narrows = [_narrow(ground, house, total(surface)) for ground, surface in zip(grounds, surfaces, strict=True)]
    footings = [_footing(ground, house, narrow) for ground, narrow in zip(grounds, narrows, strict=True)]
    surface, narrow = _hardest(surfaces), _hardest(narrows)
    terrains, tight = [ground.terrain for ground in grounds], any(ground.tight for ground in grounds)
    bog, liquid, drop = "deep bog" in terrains, "liquid" in terrains, max(ground.drop for ground in grounds)
    closed = next(filter(None, (_why_closed(ground, house) for ground in grounds)), "")
    costliest = max(grounds, key=lambda ground: ground.cost)
    cost = costliest.cost * (1 + squeezed)
    concealment = min(_concealment(terrain, house) for terrain in terrains)
    hazard = next((each for each in ("grease", "web") if each in terrains), "")
    gap = grounds[0].is_chasm
    easy = all(ground.cost == 1 or ground.slippery != "none" for ground in grounds)
    current = max((each.current for each in grounds if each.terrain == "water"), key=_CURRENTS.index, default=None)
    faces = (FACES[each.face] if each.face and each.climb_dc is None else each.climb_dc for each in grounds)
    face = min((face for face in faces if face is not None), default=None)
    elevation, slippery = max(each.elevation for each in grounds), any(each.slippery != "none" for each in grounds)
    return Underfoot(
        name="liquid" if liquid else "water" if current else costliest.terrain,
        elevation=elevation,
        is_gap=gap,
        can_stop=not (closed or gap or liquid),
        is_firm=cost == 1 and not (narrow or current or slippery),
        leaving=Leaving(bog, liquid, tight, current),
        exposure=Exposure(
            narrow and narrow + surface, drop * bool(narrow), squeezed or tight, tight, hazard, concealment
        ),
        closed=closed,
        cost=cost,
        surface=surface,
        narrow=narrow,
        footing=_hardest(footings),
        can_run=easy and not (closed or gap or tight or squeezed),
        bog=bog,
        liquid=liquid,
        tight=tight,
        drop=drop,
        current=current,
        brink=Brink(elevation, face, slippery, total(surface) * house.surface_hinders_jumps, squeezed),
        ceiling=min((ground.ceiling for ground in grounds if ground.ceiling is not None), default=None),
    )


def _hardest(dcs: Sequence[Parts]) -> Parts:
    return max(filter(None, dcs), key=total, default=())


def _concealment(terrain: str, house: House) -> int:
    if terrain == "light undergrowth":
        return house.light_undergrowth_conceals
    return house.heavy_undergrowth_conceals if terrain == "heavy undergrowth" else 0


def _why_closed(ground: Ground, house: House) -> str:
    if ground.terrain == "liquid" and house.liquid is None:
        return 'is liquid, which these rules have no way to cross; what can be swum is terrain "water"'
    return "" if ground.is_chasm else ground.why_closed


def _surface(ground: Ground, house: House) -> Parts:
    usual = TERRAINS[ground.terrain]
    sloped = ground.slope > GENTLE_SLOPE
    clutter = {"none": 0, "light": house.lightly_obstructed, "severe": house.severely_obstructed}[ground.obstruction]
    slip = {"none": 0, "light": house.lightly_slippery, "severe": house.severely_slippery}[ground.slippery]
    slippery = ground.terrain if usual.slippery != "none" else "slippery"
    parts = (
        Part(clutter, ground.terrain if usual.obstruction != "none" else "obstructed"),
        Part(2 * slip, f"sloping {slippery}") if sloped and house.slope_doubles_slipperiness else Part(slip, slippery),
        Part(sloped * (house.sheer if ground.slope > STEEPEST_SLOPE else house.sloped), "slope"),
    )
    return tuple(part for part in parts if part.amount)


def _narrow(ground: Ground, house: House, surface: int) -> Parts:
    if ground.terrain == "liquid":
        return (Part(house.liquid or 0, "liquid"),)
    if (width := ground.width) is None:
        return ()
    if width > 12 or (width == 12 and house.width_12_to_36 is not None):
        wide = house.width_over_36 if width > 36 else house.width_12_to_36
        return () if wide is None or wide + surface < house.wide_rolled_from else (Part(wide, f"for {width:g} in"),)
    rows = (
        (width > 6, house.width_7_to_12),
        (width >= 2, house.width_2_to_6),
        (width > 1, house.width_under_2),
        (width >= 0.1, house.width_to_1),
        (True, house.width_of_a_hair),
    )
    return (Part(next(dc for fits, dc in rows if fits), f"for {width:g} in"),)


def _footing(ground: Ground, house: House, narrow: Parts) -> Parts:
    rows = (
        (ground.terrain == "hewn stone", house.footing_hewn_stone, "hewn stone"),
        (ground.terrain == "flagstone", house.footing_flagstone, "flagstone"),
        (ground.slippery != "none", house.footing_slippery, "footing"),
        (ground.slope > GENTLE_SLOPE, house.footing_slope, "slope"),
        (ground.slope > STEEP_SLOPE, house.footing_steep_slope, "steep slope"),
    )
    footings: list[Parts] = [(Part(dc, reason),) for fits, dc, reason in rows if fits and dc is not None]
    if narrow:
        footings.append(narrow if ground.terrain == "liquid" else (*narrow, Part(house.fast_balance, "full speed")))
    return _hardest(footings)
