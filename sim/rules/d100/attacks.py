"""Attacks, and the one dodge of each turn."""

from typing import NamedTuple

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import Roll
from sim.chance.percent import percent
from sim.model.check import Check, Part
from sim.model.events import Attacked
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d100.creatures import Foe, Mover
from sim.rules.d100.percentile import bonus, check

MELEE = "melee"  # the slot of every beat that deals with a foe


class Melee(NamedTuple):
    """What the dice have decided in this turn."""

    dodged: bool = False  # the dodge has been tried
    slipped: bool = False  # the latest evasion or somersault failed
    somersault: Roll | None = None


def damage_to(mover: Mover, foe: Foe) -> Dice:
    return foe.damage - bonus(mover.toughness) - max(mover.armor_points - foe.penetration, 0)


def to_hit(foe: Foe, free: bool = False, opening: int = 0) -> Check:
    parts = Part(foe.weapon_skill, "Weapon Skill"), Part(opening, "failed evasion")
    return check("attack", f"{foe.name}'s {'free ' * free}attack", *parts, foe=foe.name)


def dodge(target: int) -> Check:
    return check("dodge", "dodge", Part(target), failure="the hit stands")


class Blow:
    """One attack on the mover where it stands."""

    def __init__(self, mover: Mover, foe: Foe, square: Square, free: bool, opening: int = 0) -> None:
        self.mover, self.foe, self.square, self.free = mover, foe.name, square, free
        self.check, self.damage = to_hit(foe, free, opening), damage_to(mover, foe)
        self._soak = foe.damage.bonus - self.damage.bonus

    @property
    def stakes(self) -> str:
        soaked = f" ({self._soak} soaked)" if self._soak else ""
        dodges = (
            "" if self.mover.dodge is None else f", unless the turn's one Dodge passes on {self.mover.dodge} or under"
        )
        return f"hits {percent(float(self.check.odds))} for {self.damage}{soaked}{dodges}"

    @property
    def beat(self) -> Beat:
        return Beat(self._play, MELEE, warning=f"{self.check.title}: {self.stakes}", foe=self.foe)

    @property
    def beat_after_a_slip(self) -> Beat:
        return Beat(lambda table, melee: self._play(table, melee) if melee.slipped else melee, MELEE, foe=self.foe)

    def _play(self, table: Table, melee: Melee | None) -> Melee:
        melee = melee or Melee()
        table.tally("opportunity_attacks", self.free)
        roll = table.draw(self.check.die, self.check.title, (self.check.cut,))
        hits = self.check.passes(roll)
        table.report(Attacked(self.foe, self.square, self.check, roll, "hit" if hits else "miss"))
        if hits and self.mover.dodge is not None and not melee.dodged:
            melee, test = melee._replace(dodged=True), dodge(self.mover.dodge)
            hits = not test.passes(table.test(test))
        if hits and table.hurt(self.foe, self.damage) == "downed":
            raise RouteEnds("downed")
        return melee
