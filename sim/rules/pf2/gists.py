"""What each action minds of a step. There are many modes, so the search asks only about steps that differ in that."""

from collections.abc import Callable, Hashable
from functools import cache

from sim.model.rules import Entry
from sim.rules.pf2.ground import Underfoot
from sim.rules.pf2.modes import BALANCE, FAST_BALANCE, LEAP, STRIDE, Mode

Gist = Callable[[Entry], Hashable]


def gist_in(mode: Mode) -> Gist | None:
    if not mode.action:
        return _beginning
    if mode.action in (STRIDE, BALANCE, FAST_BALANCE) and not mode.opens:
        return _walking(mode.dc)
    return _in_the_air if mode.action == LEAP and mode.is_jumping else None


def _room(entry: Entry) -> Hashable:
    ground: Underfoot = entry.ground
    height = entry.rise, ground.elevation, ground.is_gap, ground.leaving.is_water
    return entry.door, entry.occupant, ground.closed, ground.can_stop, ground.tight, height


def _in_the_air(entry: Entry) -> Hashable:
    return None if entry.occupant else _room(entry)


def _beginning(entry: Entry) -> Hashable:
    ground: Underfoot = entry.ground
    footing = ground.leaving if entry.occupant or entry.rise else ground.leaving.dc > 0
    return _room(entry), ground.extra, footing, entry.leaving, entry.gap_ahead and not entry.leaving.dc


@cache
def _walking(passed_dc: int) -> Gist:
    def gist(entry: Entry) -> Hashable:
        ground, left = entry.ground, entry.leaving
        if left.dc > passed_dc:
            return None
        return _room(entry), ground.extra, ground.leaving.dc > 0, left.is_water, left.is_chasm

    return gist
