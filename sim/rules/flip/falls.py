"""Falling, and Breakfall."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sim.chance.cards import flip_of
from sim.chance.dice import Dice
from sim.model.events import Rolled
from sim.model.table import Table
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


class Harm(NamedTuple):
    stun: int
    lethal: int

    def __str__(self) -> str:
        return f"{self.stun} stun and {self.lethal} lethal" if any(self) else "no damage"


@dataclass(frozen=True)
class Fall:
    options: Options
    acrobatics: int
    resilience: int
    feet: int

    @property
    def full(self) -> Harm:
        levels = self.feet // FEET_PER_LEVEL
        return Harm(levels * self.options.fall_stun, levels * self.options.fall_lethal)

    def harm(self, card: int) -> Harm:
        reached = [takes_off for result, takes_off in BREAKFALL.items() if card + self.acrobatics >= result]
        left = (total - max((takes_off(total) for takes_off in reached), default=0) for total in self.full)
        return Harm(*(max(total - self.resilience, 0) for total in left))

    def play(self, table: Table) -> None:
        if not any(self.full):
            return
        cards = flip_of(self.options.deck)
        roll = table.draw(cards, "breakfall", [result - self.acrobatics for result in BREAKFALL])
        harm = self.harm(roll.low)
        table.report(Rolled("breakfall", cards, roll, str(harm)))
        table.tally("stun", harm.stun)
        if harm.lethal:
            table.hurt("the fall", Dice(bonus=harm.lethal))
