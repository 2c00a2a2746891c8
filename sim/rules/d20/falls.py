"""Falling, and landing softly."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from sim.chance.dice import Dice
from sim.chance.die import D20
from sim.chance.percent import percent
from sim.model.check import Check, Part
from sim.model.events import Rolled
from sim.model.risks import Fall
from sim.model.roller import Harm, Roller

FEET_PER_DIE = 10
MOST_FALL_DICE = 20
JUMPING_DOWN = 15  # the DC to take off 10 ft


@dataclass(frozen=True)
class Landing(Fall):
    feet: int
    bonus: int | None  # None if the mover may not land softly
    soft_dcs: tuple[int, ...]  # each takes off 10 ft
    harmless_dc: int | None
    knocks_prone: bool = False
    jump_bonus: int | None = None  # for a jump down, where that is a check of its own

    def damage(self, roll: int) -> Dice:
        feet = self.feet
        if self.bonus is not None:
            result, harmless = roll + self.bonus, self.harmless_dc
            feet -= FEET_PER_DIE * sum(result >= dc for dc in self.soft_dcs)
            feet *= harmless is None or result < harmless
        return Dice((6,) * min(max(feet, 0) // FEET_PER_DIE, MOST_FALL_DICE))

    @cached_property
    def damages(self) -> list[Dice]:
        """The damage after each face of the d20."""
        return [self.damage(roll) for roll in D20.weights]

    def after_jump(self, passed: bool) -> "Landing":
        return replace(self, feet=max(self.feet - FEET_PER_DIE * passed, 0), jump_bonus=None)

    def play(self, roller: Roller) -> Harm:
        damages = self.damages
        if self.jump_bonus is not None and damages[0].sides:
            check = Check("landing", "jump down", (Part(JUMPING_DOWN),), self.jump_bonus, "10 ft more of the fall")
            return self.after_jump(check.passes(roller.test(check))).play(roller)
        dice = damages[0]
        if self.bonus is not None and self.feet >= FEET_PER_DIE:
            cuts = [face for face, (worse, better) in enumerate(pairwise(damages), 2) if better != worse]
            roll = roller.draw(D20, "soft landing", cuts)
            dice = self.damage(roll.low)
            roller.report(Rolled("soft landing", D20, roll, f"{dice} damage" if dice.sides else "no damage"))
        return roller.hurt("the fall", dice) if dice.sides else "unharmed"

    def __str__(self) -> str:
        return _in_words(self)


@lru_cache(256)  # each kind of step off a ledge asks
def _in_words(landing: Landing) -> str:
    damages = landing.damages
    soft = sum(not dice.sides for dice in damages)
    if soft == len(damages):
        return "no damage"
    if landing.jump_bonus is not None:
        jump = f"a jump of {max(JUMPING_DOWN - landing.jump_bonus, 1)}+ (DC {JUMPING_DOWN})"
        return f"{landing.after_jump(False)}; after {jump}, {landing.after_jump(True)}"
    escape = f"; a soft landing of {21 - soft}+ takes none, {percent(soft / 20)}" if soft else ""
    return f"{'up to ' * (damages[0] != damages[-1])}{damages[0]} damage{escape}"
