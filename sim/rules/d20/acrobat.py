"""A mover under one table's rules: what it may do, and what attacks and falls do to it."""

from enum import IntEnum
from functools import cached_property
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.board.square import Square
from sim.chance.die import D20, D100
from sim.chance.percent import percent
from sim.model.check import Check, Part
from sim.model.events import Attacked, Rolled
from sim.model.table import RouteEnds, Table
from sim.rules.d20 import checks
from sim.rules.d20.creatures import Attack, Mover, Ranged
from sim.rules.d20.falls import Landing
from sim.rules.d20.house import House
from sim.rules.d20.underfoot import Underfoot

LEAST_DAMAGE = 1


class Guard(IntEnum):
    """How the mover is placed to defend itself."""

    READY = 0
    RUNNING = 1
    CHARGING = 2
    PRONE = 3
    BOUND = 4


def hitting_faces(attack: ArrayLike, ac: ArrayLike) -> NDArray[np.int64]:
    """How many faces of the d20 hit: a 1 never does, and a 20 always."""
    return np.asarray(np.minimum(np.maximum(np.subtract(attack, ac) + 21, 1), 19))


class Acrobat:
    def __init__(self, mover: Mover, house: House) -> None:
        self.mover, self.house = mover, house

    @cached_property
    def _burden(self) -> str:
        mover = self.mover
        if mover.slow_and_steady and self.house.only_slowing_bars_tumbling:
            return ""
        if mover.armor in ("medium", "heavy"):
            return f"in {mover.armor} armor"
        return "" if mover.load == "light" else f"with a {mover.load} load"

    @cached_property
    def cannot_tumble(self) -> str:
        """Why not, or nothing if it can."""
        untrained = "without ranks" if self.mover.ranks < self.house.ranks_to_tumble else ""
        reason = self._burden or untrained
        return reason and f"{self.mover.name} cannot tumble {reason}"

    @property
    def jump_bonus(self) -> int | None:
        if self.mover.jump is None and self.house.jump_is_acrobatics:
            return self.mover.bonus
        return self.mover.jump

    @property
    def run_multiple(self) -> int:
        return 3 if "heavy" in (self.mover.armor, self.mover.load) else 4

    def armor_class(self, guard: Guard, ground: Underfoot, opportunity: bool, melee: bool = True) -> int:
        mover, house = self.mover, self.house
        teeters = ground.narrow and (house.ranks_to_keep_dex is None or mover.ranks < house.ranks_to_keep_dex)
        if teeters or guard in (Guard.RUNNING, Guard.BOUND):
            ac = mover.ac if mover.flat_footed_ac is None else mover.flat_footed_ac
        else:
            dodge = mover.ranks // house.ranks_per_dodge if house.ranks_per_dodge else 0
            ac = mover.ac + dodge + house.mobility * (mover.mobility and opportunity)
        prone = melee and (guard == Guard.PRONE or (guard == Guard.BOUND and mover.prone))
        return ac + house.charging * (guard == Guard.CHARGING) + house.prone * prone + house.squeezing * ground.squeezed

    def landing(self, feet: int, on_purpose: bool) -> Landing:
        house = self.house
        barred = self.cannot_tumble and house.burden_bars_soft_landing
        soft = not barred and (on_purpose or not house.soft_landing_only_on_purpose)
        return Landing(house, self.mover.bonus if soft else None, feet)

    def fall(self, table: Table, square: Square, ground: Underfoot) -> NoReturn:
        self.landing(ground.drop, on_purpose=False).play(table)
        raise RouteEnds("fell", square)


class Blow:
    """One attack on the mover where it stands."""

    def __init__(
        self,
        acrobat: Acrobat,
        foe: str,
        attack: Attack,
        square: Square,
        ground: Underfoot,
        guard: Guard,
        opportunity: bool,
    ) -> None:
        self.acrobat, self.foe, self.attack, self.square, self.ground = acrobat, foe, attack, square, ground
        self.opportunity = opportunity
        ranged = isinstance(attack, Ranged)
        self.ac = acrobat.armor_class(guard, ground, opportunity, melee=not ranged)
        self.needs = 21 - int(hitting_faces(attack.attack, self.ac))
        title = f"{foe}'s {'attack of opportunity' if opportunity else 'shot' if ranged else 'attack'}"
        self.check = Check("attack", title, (Part(self.ac),), attack.attack, foe=foe, dc_name="AC")

    @property
    def stakes(self) -> str:
        hits = (21 - self.needs) / 20 * (1 - self.ground.concealment / 100)
        topples = ", and a hit means a balance check" if self.ground.narrow else ""
        return f"{self.attack.attack:+} against AC {self.ac}, hits {percent(hits)} for {self.attack.damage}{topples}"

    def __str__(self) -> str:
        return f"{self.check.title}: {self.stakes}"

    def play(self, table: Table) -> None:
        if self.opportunity:
            table.tally("opportunity_attacks")
        times = self._roll_to_hit(table)
        if not times:
            return
        if table.hurt(self.foe, self.attack.damage * times, LEAST_DAMAGE) == "downed":
            raise RouteEnds("downed")
        if self.ground.narrow:
            check = checks.stay_up(self.acrobat.mover.balance_bonus, self.ground)
            if not check.passes(table.test(check)):
                self.acrobat.fall(table, self.square, self.ground)

    def _roll_to_hit(self, table: Table) -> int:
        """How many times the damage is rolled."""
        roll = table.draw(D20, self.check.title, (self.needs, self.attack.crit_range))
        hit = roll.low >= self.needs
        threat = hit and roll.low >= self.attack.crit_range
        table.report(
            Attacked(self.foe, self.square, self.check, roll, "threat" if threat else "hit" if hit else "miss")
        )
        if not hit or self._is_concealed(table):
            return 0
        if not threat:
            return 1
        roll = table.draw(D20, f"{self.foe}'s roll to confirm the critical", (self.needs,))
        critical = roll.low >= self.needs
        table.report(Attacked(self.foe, self.square, self.check, roll, "critical" if critical else "hit"))
        return self.attack.crit_multiplier if critical else 1

    def _is_concealed(self, table: Table) -> bool:
        if not (chance := self.ground.concealment):
            return False
        roll = table.draw(D100, "concealment", (chance + 1,))
        table.report(Rolled("concealment", D100, roll, "the attack misses" if roll.low <= chance else "the hit stands"))
        return roll.low <= chance
