"""The conditions that the mover can be in, and how it meets attacks in them."""

from functools import lru_cache
from typing import Literal, NamedTuple

from sim.model.state import Stance

BOUND, SLOWED = "bound", "slowed"  # conditions
_HELD = "held by "
TIES = ("ropes", "manacles", "masterwork manacles")  # the bonds that leave no hand free


class Hold(NamedTuple):
    """One thing that has to be escaped. It is carried as a condition, beside BOUND.

    >>> [hold] = holds_in(Stance(conditions=frozenset(Hold("web", 13).conditions)))
    >>> hold
    Hold(bond='web', strength=13, grappler='')
    """

    bond: str
    strength: int | None = None  # a DC or a grapple bonus; None for the bond that the mover starts in
    grappler: str = ""  # its name, where the rules tell it from other foes

    @property
    def conditions(self) -> tuple[str, str]:
        return f"{_HELD}{self.bond}:{'' if self.strength is None else self.strength}:{self.grappler}", BOUND


def holds_in(stance: Stance) -> list[Hold]:
    """In the order of escaping them: what has caught the mover comes before what it started in."""
    named = sorted(each.removeprefix(_HELD).split(":", 2) for each in stance.conditions if each.startswith(_HELD))
    holds = [Hold(bond, int(strength) if strength else None, grappler) for bond, strength, grappler in named]
    return sorted(holds, key=lambda hold: hold.strength is None)


def freed(stance: Stance, hold: Hold) -> Stance:
    after = stance.losing(*hold.conditions)
    return after.gaining(BOUND) if holds_in(after) else after


def is_rooted(stance: Stance) -> bool:
    """A net only slows."""
    return any(hold.bond != "net" for hold in holds_in(stance))


class Guard(NamedTuple):
    moving: Literal["ready", "running", "charging", "defending", "climbing"] = "ready"
    prone: bool = False
    bond: Literal["", "entangled", "grappled", "tied"] = ""
    grappler: str = ""


READY = Guard()


@lru_cache(256)
def guard_in(stance: Stance) -> Guard:
    holds = holds_in(stance)
    bonds, grappler = {hold.bond for hold in holds}, max((hold.grappler for hold in holds), default="")
    guard = Guard(prone=stance.posture == "prone", grappler=grappler)
    if bonds.intersection(TIES):
        return guard._replace(bond="tied")
    return guard._replace(bond="grappled" if "grapple" in bonds else "entangled" if bonds else "")
