"""The rolls of 5e and its falls, which a route and the `check` command share."""

from dataclasses import dataclass

from sim.chance.dice import Dice
from sim.chance.die import OneOfTwo
from sim.model import risks
from sim.model.check import Check, Part
from sim.model.roller import Harm, Roller

SLIPPING = LANDING = 10  # DCs
HARD_GOING = 15  # the DC of a wall with few handholds, and of rough water
FALL_MARGIN = 5
FEET_PER_DIE, MOST_FALL_DICE = 10, 20
_TWO_D20S = {higher: OneOfTwo(20, keeps_higher=higher) for higher in (False, True)}


@dataclass(frozen=True)
class Fall(risks.Fall):
    feet: int

    @property
    def dice(self) -> Dice:
        return Dice((6,) * min(self.feet // FEET_PER_DIE, MOST_FALL_DICE))

    def play(self, roller: Roller) -> Harm:
        return roller.hurt("the fall", self.dice) if self.dice.sides else "unharmed"

    def __str__(self) -> str:
        return f"fall {self.feet} ft" if self.feet else "fall prone"


def rolled_with(check: Check, advantage: bool, disadvantage: bool = False) -> Check:
    if advantage == disadvantage:
        return check
    return check._replace(title=f"{check.title}, with {'dis' * disadvantage}advantage", die=_TWO_D20S[advantage])


def slip(bonus: int, fall: Fall, by: str = "Dexterity save") -> Check:
    return Check("slip", f"{by} not to slip", (Part(SLIPPING),), bonus, str(fall))


def landing(bonus: int, fall: Fall) -> Check:
    return Check("landing", "land on difficult ground", (Part(LANDING),), bonus, str(fall))


def balance_dc(inches: float) -> int:
    return 5 * sum((inches <= 12, inches <= 6, inches < 2, inches <= 1, inches < 0.1))


def balance(bonus: int, dc: int, fall: Fall) -> Check:
    return Check("balance", "balance", (Part(dc),), bonus, f"stall; by {FALL_MARGIN} or more, {fall}")


def stays_up_on(check: Check) -> int:
    return check.needs - FALL_MARGIN + 1


def athletics(kind: str, bonus: int, dc: int = HARD_GOING) -> Check:
    return Check(kind, f"Athletics to {kind}", (Part(dc),), bonus, "no progress")


def escape(bonus: int, dc: int, bond: str) -> Check:
    return Check("escape", f"escape the {bond}", (Part(dc),), bonus, "still held")


def attack(title: str, bonus: int, ac: int, foe: str | None = None) -> Check:
    return Check("attack", title, (Part(ac),), bonus, foe=foe, dc_name="AC", naturals=True)


def long_jump(strength: int, has_run_up: bool) -> int:
    """In feet."""
    return strength if has_run_up else strength // 2


def high_jump(strength: int, has_run_up: bool) -> int:
    """In feet: 3 and the Strength modifier."""
    return max(strength // 2 - 2, 0) // (1 if has_run_up else 2)
