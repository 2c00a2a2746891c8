"""Meeting foes within one turn: the rolls held against them, and their attacks of opportunity."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sim.chance.die import Roll
from sim.model.check import Check
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d20.acrobat import Blow
from sim.rules.d20.creatures import Foe


class Held(NamedTuple):
    """What the dice have decided about one foe in this turn."""

    roll: Roll | None = None
    failed: bool = False  # then the roll no longer matters: it fails all later DCs
    has_attacked: bool = False


class Meetings:
    """What the steps alone decide about each foe, by its number. That number is also its slot."""

    def __init__(self) -> None:
        self.rolled: dict[int, int] = {}  # the highest DC so far, in the order first rolled against
        self.walked_past: set[int] = set()
        self._cleared: set[int] = set()  # tumbled through, with no chance to fail since
        self._spent: set[int] = set()  # certain to have made their one attack of opportunity

    def earlier_foes(self, number: int) -> int:
        return list(self.rolled).index(number) if number in self.rolled else len(self.rolled)

    def stand_beside(self, number: int, foe: Foe, blow: Blow) -> Beat:
        # With Combat Reflexes, standing up and moving away are an attack each.
        return self._provoking(number, foe, blow, None if foe.combat_reflexes else number)

    def walk_past(self, number: int, foe: Foe, blow: Blow) -> Beat:
        self.walked_past.add(number)
        return self._provoking(number, foe, blow, number)

    def _provoking(self, number: int, foe: Foe, blow: Blow, slot: int | None) -> Beat:
        warning = "" if number in self._spent else str(blow)
        if not foe.combat_reflexes:
            self._spent.add(number)
        return Beat(partial(_provoke, blow), slot, warning=warning, foe=foe.name)

    def tumble(self, number: int, foe: Foe, blow: Blow, check: Check, through: bool) -> list[Beat]:
        """The beat of this check; none if a roll that is held has already settled it."""
        is_harder = number not in self.rolled or check.dc > self.rolled[number]
        if not is_harder and (not through or number in self._cleared):
            return []
        self.rolled[number] = max(check.dc, self.rolled.get(number, check.dc))
        self._cleared = self._cleared | {number} if through else self._cleared - {number}
        if number in self._spent:
            check = replace(check, failure="blocked" * through)
        elif foe.takes_opportunities:
            check = replace(check, failure=f"{check.failure} ({blow.stakes})")
        return [Beat(partial(_tumble, foe, blow, check, through), number, check, foe=foe.name)]


def _provoke(blow: Blow, table: Table, held: Held | None) -> Held:
    held = held or Held()
    if not held.has_attacked:
        blow.play(table)
    return held._replace(has_attacked=True)


def _tumble(foe: Foe, blow: Blow, check: Check, through: bool, table: Table, held: Held | None) -> Held:
    held = held or Held()
    if not held.failed and check.passes(roll := table.test(check, held.roll)):
        return held._replace(roll=roll)
    if foe.takes_opportunities:
        _provoke(blow, table, None if through and foe.combat_reflexes else held)
    if through:
        raise RouteEnds("blocked")
    return Held(failed=True, has_attacked=True)
