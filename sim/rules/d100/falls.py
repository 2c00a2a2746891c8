"""Falling, and jumping down."""

from collections import defaultdict
from dataclasses import dataclass

from sim.chance.dice import Dice
from sim.chance.percent import percent
from sim.model import risks
from sim.model.check import Check
from sim.model.roller import Harm, Roller
from sim.rules.d100.agile import Agile, metres_of
from sim.rules.d100.percentile import STEP, Result, bonus, results

LOWEST_FALL, HIGHEST_FALL = 3, 25  # metres


def fall_damage(metres: int, toughness: int) -> Dice | None:
    """
    >>> [str(fall_damage(metres, 0)) for metres in (2, 3, 6, 24, 25)]
    ['None', '1d10+3', '1d10+5', '1d10+17', '1d10+20']
    """
    if metres < LOWEST_FALL:
        return None
    added = 20 if metres >= HIGHEST_FALL else 3 + 2 * (metres // LOWEST_FALL - 1)
    return Dice((10,), added - bonus(toughness))


def _hit_the_ground(roller: Roller, metres: int, toughness: int) -> Harm:
    damage = fall_damage(metres, toughness)
    return roller.hurt("the fall", damage) if damage else "unharmed"


@dataclass(frozen=True)
class Fall(risks.Fall):
    feet: int
    toughness: int

    def play(self, roller: Roller) -> Harm:
        return _hit_the_ground(roller, metres_of(self.feet), self.toughness)


@dataclass(frozen=True)
class JumpDown(risks.Fall):
    """A success takes the Agility bonus off the height, and a metre more for each degree."""

    agile: Agile
    toughness: int
    metres: int

    @property
    def check(self) -> Check:
        damage = fall_damage(self.metres, self.toughness)
        return self.agile.jump_down(self.metres, failure=f"take {damage or 'no'} damage")

    def fallen(self, result: Result) -> int:
        return self.metres - result.success * (bonus(self.agile.agility) + result.degrees)

    @property
    def damages(self) -> dict[Dice | None, float]:
        """The chance of each damage, the least first."""
        chances: dict[Dice | None, float] = defaultdict(float)
        for result, chance in results(self.check.dc).items():
            chances[fall_damage(self.fallen(result), self.toughness)] += chance
        return dict(chances)

    def play(self, roller: Roller) -> Harm:
        check = self.check
        roll = roller.test(check, cuts=range(check.cut, 0, -STEP))
        return _hit_the_ground(roller, self.fallen(Result.of(roll.low, check.dc)), self.toughness)

    @property
    def warning(self) -> str:
        """Nothing if every success lands unharmed."""
        if self.fallen(Result(success=True, degrees=0)) < LOWEST_FALL:
            return ""
        return f"a jump of {self.metres} m can hurt even on a success; {percent(self.damages.get(None, 0))} land softly"
