"""Every test of the page, and how its target adds up."""

from dataclasses import dataclass

from sim.model.check import Check, Part
from sim.model.risks import BLOCK, OPPORTUNITY, Risk
from sim.rules.d100.percentile import STEP, check

EVADED_BADLY = 10  # to the free attacks that follow a failed evasion
PLAIN_LEAP = 2  # metres that any success clears; each degree adds one
TOPPLING_DEGREES = 2  # of failure, on a narrow square


def metres_of(feet: int) -> int:
    """Maps give heights in feet, and 10 ft is taken as 3 m."""
    return feet * 3 // 10


def _fall(feet: int) -> str:
    return f"fall {metres_of(feet)} m" if feet else "fall prone"


@dataclass(frozen=True)
class Agile:
    """Whoever takes the tests. Those of Acrobatics alone are only for one that has the skill."""

    agility: int
    acrobatics: int | None

    @property
    def skill(self) -> tuple[Part, ...]:
        """Acrobatics, which is never worse than the Agility that it may replace; or else Agility."""
        return Part(self.agility, "Agility"), Part(self.acrobatics or 0, "Acrobatics")

    def feat(self, difficulty: int) -> Check:
        return check("feat", "test Acrobatics", *self.skill, Part(difficulty, "difficulty"))

    def evade(self) -> Check:
        return check("evade", "evade", *self.skill, failure=f"each engaged foe attacks at +{EVADED_BADLY}")

    def sure(self, difficulty: Part) -> Check:
        return check("sure", "find sure footing", *self.skill, difficulty, failure="stall")

    def hurry(self, difficulty: Part) -> Check:
        return check("run", "stay upright at speed", *self.skill, difficulty, failure="fall prone")

    def balance(self, difficulty: Part, drop: int) -> Check:
        failure = f"stall; by {TOPPLING_DEGREES} degrees or more, {_fall(drop)}"
        return check("balance", "balance", *self.skill, difficulty, failure=failure)

    def somersault(self, foe: str, difficulty: int, attacks: bool = True) -> Risk:
        failure = "blocked" + f", and {foe} attacks" * attacks
        test = check(
            "vault", f"somersault over {foe}", *self.skill, Part(difficulty, "difficulty"), failure=failure, foe=foe
        )
        return Risk(test, BLOCK, slot="somersault", provokes=OPPORTUNITY * attacks, per_earlier_foe=-STEP)

    def leap(self, strength: int, metres: int, drop: int) -> Check:
        by_skill = self.acrobatics is not None and self.agility + self.acrobatics > strength
        base = self.skill if by_skill else (Part(strength, "Strength"),)
        degrees = Part(-STEP * max(metres - PLAIN_LEAP, 0), f"for {metres} m")
        return check("jump", "leap", *base, degrees, failure=_fall(drop))

    def jump_down(self, metres: int, failure: str) -> Check:
        return check("drop", f"jump down {metres} m", *self.skill, failure=failure)


def topples_from(balance: Check) -> int:
    """The lowest roll that falls off a narrow square."""
    return balance.dc + TOPPLING_DEGREES * STEP
