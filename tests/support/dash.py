"""A tiny d6 game, written from docs/rulesets.md.

A turn is 3 squares, or with `dash` 4, at +1 to be hit. Leaving a threatened square draws an attack, once a turn, unless
a `sneak`, at double cost, meets the foe's wits. Narrow ground stalls a mover under 4. Each roll is held for the turn.
"""

from dataclasses import dataclass
from typing import NamedTuple

from sim.chance.die import Die
from sim.model import creatures
from sim.model.check import Check, Part
from sim.model.movement import SQUARE
from sim.model.risks import EACH_FOE, OPPORTUNITY, SHOT, STALL, Attack, Risk
from sim.model.rules import NO_OPENING_DOORS, Refused, Rules, TurnKind, Underfoot, Way
from sim.model.ruleset import FEET, Ruleset, Skill
from sim.model.values import Bonus, Damage, Record, Score

D6 = Die(6)


class Mover(creatures.Mover):
    grace: Bonus = 0

    @property
    def downed_at(self):
        return 6


class Foe(creatures.Foe):
    wits: Score
    damage: Damage

    @property
    def as_mover(self):
        return {}


class Mode(NamedTuple):
    guard: bool = False  # it is dashing
    watched_bends: tuple = ()


@dataclass(frozen=True)
class Footing(Underfoot):
    narrow: bool = False


class DashRules(Rules):
    words, marks = ("dash",), ("sneak",)

    def underfoot(self, grounds, squeezed):
        stands = all(ground.can_enter for ground in grounds)
        narrow = any(ground.width is not None for ground in grounds)
        return Footing(grounds[0].terrain, grounds[0].elevation, False, stands, not narrow, narrow=narrow)

    def openers(self, stance):
        return [(), ("dash",)]

    def turn(self, words, stance, attacks_next, engaged):
        return [TurnKind("dash", Mode(True), 4 * SQUARE) if words else TurnKind("walk", Mode(), 3 * SQUARE)]

    def marks_for(self, mode, entry):
        return [(), ("sneak",)]

    def step(self, mode, entry, marks):
        if entry.door:
            raise Refused(NO_OPENING_DOORS)
        if entry.rise or not entry.ground.can_stop:
            raise Refused("there is no footing at {there}")
        balance = Risk(Check("balance", "balance", (Part(4),), self.mover.grace, "stall", die=D6), STALL, slot="beam")
        sneaks = "sneak" in marks
        return Way(1 + sneaks, mode, marks, risks=(balance,) * entry.ground.narrow, passing=sneaks)

    def meet(self, meeting):
        foe = meeting.foe
        if meeting.relation in ("through", "within"):
            raise Refused(f"{foe.name} holds {{there}}")
        sneak = Check("sneak", f"sneak past {foe.name}", (Part(foe.wits),), self.mover.grace, "attacked", foe.name, D6)
        return Risk(sneak if meeting.passing else None, provokes=OPPORTUNITY, slot=EACH_FOE, once=True)

    def attacks(self, foe, kind, target):
        check = Check("attack", f"{foe.name}'s attack", (Part(5),), int(target.guard), foe=foe.name, die=D6)
        return () if kind == SHOT else (Attack(check, check.cut, foe.damage),)

    def guard(self, stance):
        return False


RULESETS = {"dash": Ruleset("dash", Mover, Foe, "dash", Record, DashRules, FEET, Skill("grace", range(4)))}
