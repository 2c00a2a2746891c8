"""Falling, and Breakfall."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sim.chance.cards import flip_of
from sim.chance.dice import Dice
from sim.model import risks
from sim.model.events import Rolled
from sim.model.roller import Harm, Roller
from sim.rules.flip.creatures import Options

FEET_PER_LEVEL = 10

# What each result takes off a total.
BREAKFALL: dict[int, Callable[[int], int]] = {
    7: lambda total: 1,
    12: lambda total: 2,
    15: lambda total: total // 4,
    18: lambda total: total // 2,
    21: lambda total: total,
}


class Injury(NamedTuple):
    stun: int
    lethal: int

    def __str__(self) -> str:
        return f"{self.stun} stun and {self.lethal} lethal" if any(self) else "no damage"


@dataclass(frozen=True)
class Fall(risks.Fall):
    options: Options
    acrobatics: int
    resilience: int
    feet: int

    @property
    def full(self) -> Injury:
        levels = self.feet // FEET_PER_LEVEL
        return Injury(levels * self.options.fall_stun, levels * self.options.fall_lethal)

    def harm(self, card: int) -> Injury:
        reached = [takes_off for result, takes_off in BREAKFALL.items() if card + self.acrobatics >= result]
        left = (total - max((takes_off(total) for takes_off in reached), default=0) for total in self.full)
        return Injury(*(max(total - self.resilience, 0) for total in left))

    def play(self, roller: Roller) -> Harm:
        if not any(self.full):
            return "unharmed"
        cards = flip_of(self.options.deck)
        roll = roller.draw(cards, "breakfall", [result - self.acrobatics for result in BREAKFALL])
        harm = self.harm(roll.low)
        roller.report(Rolled("breakfall", cards, roll, str(harm)))
        roller.tally("stun", harm.stun)
        return roller.hurt("the fall", Dice(bonus=harm.lethal)) if harm.lethal else "unharmed"
