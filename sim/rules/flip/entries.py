"""What it takes to enter a square, foes aside. The steps of a route and the search both read this."""

from collections.abc import Collection
from typing import NamedTuple

from sim.board.ground import Ground
from sim.model.check import Check
from sim.model.creatures import SIZES
from sim.rules.flip import checks
from sim.rules.flip.ladder import Skill

TIGHT_PASSAGE = "tiny"  # what a `tight` square counts as
DIFFICULT = 2  # the factor


class Entry(NamedTuple):
    factor: int
    vault: Check | None
    squeeze: Check | None
    balance: Check | None  # unless it is spared
    guarded: bool

    @property
    def spared_by(self) -> tuple[int, object] | None:
        """What an earlier balance check has to share with this one: its target and its flip."""
        return (self.balance.dc, self.balance.die) if self.balance else None


def _too_large_by(ground: Ground, size_class: int) -> int:
    passage = ground.passage or (TIGHT_PASSAGE if ground.tight else None)
    return max(size_class - SIZES.index(passage), 0) if passage else 0


def why_closed(ground: Ground, size_class: int) -> str:
    """Nothing if the square can be entered."""
    if ground.is_wall or ground.is_chasm:
        return f"is a {ground.terrain}"
    if ground.terrain == "liquid":
        return "is liquid, which bears no weight"
    if _too_large_by(ground, size_class) > max(checks.CONTORTIONS):
        return f"is a passage more than {max(checks.CONTORTIONS)} size classes too small"
    return "" if ground.can_enter else "is too steep"


def entry(skill: Skill, size_class: int, ground: Ground, marks: Collection[str]) -> Entry:
    precarious, too_large_by = checks.is_precarious(ground), _too_large_by(ground, size_class)
    vaults = ground.furniture and "vault" in marks
    fast, guarded = (precarious and mark in marks for mark in ("fast-balance", "guarded"))
    difficult = ground.cost > 1 or too_large_by or (ground.furniture and not vaults) or (precarious and not fast)
    balances = fast or guarded or ground.slippery != "none" or (precarious and checks.is_uneven(ground))
    return Entry(
        factor=DIFFICULT if difficult else 1,
        vault=checks.vault(skill, ground.vault_target) if vaults else None,
        squeeze=checks.contortion(skill, too_large_by) if too_large_by else None,
        balance=checks.balance(skill, ground, guarded) if balances else None,
        guarded=guarded,
    )
