"""Falling, and landing softly."""

from dataclasses import dataclass
from itertools import pairwise

from sim.chance.dice import Dice
from sim.chance.die import D20
from sim.chance.percent import percent
from sim.model.events import Rolled
from sim.model.risks import Fall
from sim.model.roller import Harm, Roller

FEET_PER_DIE = 10
MOST_FALL_DICE = 20


@dataclass(frozen=True)
class Landing(Fall):
    feet: int
    bonus: int | None  # None if the mover may not land softly
    soft_dcs: tuple[int, ...]  # each takes off 10 ft
    harmless_dc: int | None
    knocks_prone: bool = False

    def damage(self, roll: int) -> Dice:
        feet = self.feet
        if self.bonus is not None:
            result, harmless = roll + self.bonus, self.harmless_dc
            feet -= FEET_PER_DIE * sum(result >= dc for dc in self.soft_dcs)
            feet *= harmless is None or result < harmless
        return Dice((6,) * min(max(feet, 0) // FEET_PER_DIE, MOST_FALL_DICE))

    @property
    def damages(self) -> list[Dice]:
        """The damage after each face of the d20."""
        return [self.damage(roll) for roll in D20.weights]

    def play(self, roller: Roller) -> Harm:
        damages = self.damages
        dice = damages[0]
        if self.bonus is not None and self.feet >= FEET_PER_DIE:
            cuts = [face for face, (worse, better) in enumerate(pairwise(damages), 2) if better != worse]
            roll = roller.draw(D20, "soft landing", cuts)
            dice = self.damage(roll.low)
            roller.report(Rolled("soft landing", D20, roll, f"{dice} damage" if dice.sides else "no damage"))
        return roller.hurt("the fall", dice) if dice.sides else "unharmed"

    def __str__(self) -> str:
        damages = self.damages
        soft = sum(not dice.sides for dice in damages)
        if soft == len(damages):
            return "no damage"
        escape = f"; a soft landing of {21 - soft}+ takes none, {percent(soft / 20)}" if soft else ""
        return f"{'up to ' * (damages[0] != damages[-1])}{damages[0]} damage{escape}"
