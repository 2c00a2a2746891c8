"""What ground means to a mover that stands on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.board.ground import STEEPEST_SLOPE, TERRAINS, Ground
from sim.model.check import Part
from sim.rules.d20.house import House

if TYPE_CHECKING:
    from sim.model.layout import Layout

GENTLE_SLOPE, STEEP_SLOPE = 15, 30  # degrees
Parts = tuple[Part, ...]


def total(parts: Parts) -> int:
    return sum(part.amount for part in parts)


@dataclass(frozen=True)
class Underfoot:
    name: str
    can_enter: bool
    cost: int
    surface: Parts
    narrow: Parts  # the base DC to balance here; empty if it is not narrow
    footing: Parts  # the base DC to run or charge here; empty if there is none
    can_run: bool  # or charge, narrowness aside
    bars_tumbling: bool
    liquid: bool
    chasm: bool
    tight: bool
    squeezed: bool
    concealment: int  # percent
    drop: int
    elevation: int

    @property
    def is_plain(self) -> bool:
        """Whether a 5-foot step can go here."""
        return self.can_enter and self.cost == 1 and not self.narrow and not self.tight


def underfoot(ground: Ground, house: House, unsteady: Parts = ()) -> Underfoot:
    surface = surface_of(ground, house) + unsteady
    narrow = _narrow(ground, house, total(surface))
    liquid = ground.terrain == "liquid"
    conceals = {
        "light undergrowth": house.light_undergrowth_conceals,
        "heavy undergrowth": house.heavy_undergrowth_conceals,
    }
    return Underfoot(
        name=ground.terrain,
        can_enter=ground.can_enter and not (liquid and house.liquid is None),
        cost=ground.cost,
        surface=surface,
        narrow=narrow,
        footing=_footing(ground, house, narrow),
        can_run=ground.can_enter and not ground.tight and (ground.cost == 1 or ground.slippery != "none"),
        bars_tumbling=ground.terrain == "deep bog",
        liquid=liquid,
        chasm=ground.is_chasm,
        tight=ground.tight,
        squeezed=ground.tight,
        concealment=conceals.get(ground.terrain, 0),
        drop=ground.drop,
        elevation=ground.elevation,
    )


def surface_of(ground: Ground, house: House) -> Parts:
    usual = TERRAINS[ground.terrain]
    sloped = ground.slope > GENTLE_SLOPE
    obstruction = {"none": 0, "light": house.lightly_obstructed, "severe": house.severely_obstructed}[
        ground.obstruction
    ]
    slip = {"none": 0, "light": house.lightly_slippery, "severe": house.severely_slippery}[ground.slippery]
    slippery = ground.terrain if usual.slippery != "none" else "slippery"
    parts = (
        Part(obstruction, ground.terrain if usual.obstruction != "none" else "obstructed"),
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
    return max(footings, key=total, default=())


def survey(layout: "Layout", house: House) -> tuple[list[Underfoot], NDArray[np.intp]]:
    """The kinds of footing on the map, and which of them the mover has at each position, as [row, column]."""
    board, side = layout.board, layout.mover.side
    kinds = [underfoot(ground, house) for ground in board.grounds]
    if side == 1:
        return kinds, board.kinds
    under = np.lib.stride_tricks.sliding_window_view(np.pad(board.kinds, (0, side - 1)), (side, side))
    covered = np.maximum(*np.indices((side, side))) < (layout.sides * board.enterable)[..., None, None]
    under = np.where(covered, under, board.kinds[..., None, None]).reshape(board.kinds.size, -1)
    spaces, numbers = np.unique(np.column_stack([layout.sides.ravel(), np.sort(under)]), axis=0, return_inverse=True)
    worst = [_worst([kinds[kind] for kind in dict.fromkeys(space)], across, side) for across, *space in spaces.tolist()]
    return worst, numbers.reshape(board.shape)


def _worst(kinds: Sequence[Underfoot], across: int, side: int) -> Underfoot:
    if not across or not kinds[0].can_enter:
        return replace(kinds[0], can_enter=False, chasm=kinds[0].chasm and across > 0)
    squeezed = across < side
    return Underfoot(
        name=max(kinds, key=lambda kind: kind.cost).name,
        can_enter=all(kind.can_enter for kind in kinds),
        cost=max(kind.cost for kind in kinds) * (1 + squeezed),
        surface=max((kind.surface for kind in kinds), key=total),
        narrow=max((kind.narrow for kind in kinds if kind.narrow), key=total, default=()),
        footing=max((kind.footing for kind in kinds if kind.footing), key=total, default=()),
        can_run=not squeezed and all(kind.can_run for kind in kinds),
        bars_tumbling=any(kind.bars_tumbling for kind in kinds),
        liquid=any(kind.liquid for kind in kinds),
        chasm=False,
        tight=any(kind.tight for kind in kinds),
        squeezed=squeezed or any(kind.squeezed for kind in kinds),
        concealment=min(kind.concealment for kind in kinds),
        drop=max(kind.drop for kind in kinds),
        elevation=max(kind.elevation for kind in kinds),
    )
