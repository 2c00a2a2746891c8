"""What a search counts as failure. It always looks for the route that keeps the largest share of the odds."""

from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

import numpy as np

from sim.chance.dice import Dice
from sim.model.risks import Attack, Fall, Risk
from sim.play.moments import Trial, branches

_FAINTNESS = 400  # under "possible", damage that just downs the mover leaves e to the minus this


class Objective(NamedTuple):
    """`unhurt` is the chance of no damage and no failed check. `no-rolls` allows no attack, and no check that can fail.

    Being downed depends on all the damage so far, which a search does not carry. So `survive` counts each blow by its
    own chance to down the mover, and at a `price` for each point. `possible` looks only at the luckiest dice.
    """

    aim: Literal["unhurt", "no-rolls", "survive", "possible"] = "unhurt"
    forgiveness: float = 0  # the share of harmless setbacks that count as if the step had not been tried
    downed_at: int | None = None
    price: float = 0

    @property
    def floor(self) -> float:
        """Lower odds are of no interest."""
        if self.aim == "possible":
            return float(np.exp(-_FAINTNESS * (1 - 1e-9)))
        return 1 - 1e-9 if self.aim == "no-rolls" else 1e-300

    def chance(self, chance: float) -> float:
        return float(chance > 0) if self.aim == "possible" else chance

    def after(self, attacks: tuple[Attack, ...]) -> tuple[float, float, float, float]:
        """What attacks leave with the dodge still to be had, with it used up, and if there is no dodge.

        The last share is that which they stop and do no harm to.
        """
        undodged, dodged, without_dodge, halted = 1.0, 0.0, 1.0, 0.0
        for attack in attacks:
            hits, (lands, halts) = attack.hits, self._after_hit(attack)
            dodges = attack.dodge.chance_at(attack.dodge.cut) if attack.dodge else 0.0
            if self.aim == "no-rolls":
                hits, lands, dodges, halts = 1.0, 0.0, 0.0, 0.0
            elif self.aim == "possible":
                hits, dodges = float(hits == 1 and not dodges), 0.0
            leaves, halted = 1 - hits * (1 - lands), halted + without_dodge * hits * halts
            keeps, spends = (1 - hits, hits * (dodges + (1 - dodges) * lands)) if dodges else (leaves, 0.0)
            undodged, dodged, without_dodge = (
                undodged * keeps,
                undodged * spends + dodged * leaves,
                without_dodge * leaves,
            )
        return undodged, dodged, without_dodge, halted

    def _after_hit(self, attack: Attack) -> tuple[float, float]:
        dice = attack.dice()
        if attack.only_stops:
            return self.after_risk(attack.riders[0])
        if self.aim == "unhurt" and attack.least_damage:
            return 0.0, 0.0
        leaves = _after_damage(self, dice, attack.least_damage)
        if (critical := attack.critical) and self.aim != "possible" and (hits := attack.check.chance_at(attack.cut)):
            threats = attack.check.chance_at(max(critical.threatens_from, attack.cut))
            worse = _after_damage(self, attack.dice(critical.multiplier), attack.least(critical.multiplier))
            leaves += threats * (1 if critical.confirms else 1 / hits) * (worse - leaves)
        if self.aim == "unhurt":
            return leaves, 0.0
        for rider in attack.riders:
            unharmed = dice.distribution(attack.least_damage)[0]
            goes_on = self.chance(unharmed + (1 - unharmed) * self.after_risk(rider)[0])
            # It is the end only where there is somewhere to fall to.
            is_final = self.aim == "possible" or (isinstance(rider.failure, Fall) and rider.failure.feet)
            leaves *= goes_on if is_final else (1 + goes_on) / 2
        return leaves, 0.0

    def after_risk(self, risk: Risk) -> tuple[float, float]:
        """For a risk with no slot and no attack: the share that goes on, and the share that is only stopped."""
        going_on, stopped, every = list[float](), 0.0, branches(Trial(risk))
        for branch, chance in every.items():
            if not branch.ending or branch.ending.stop:
                share = prod(_after_damage(self, wound.dice, wound.at_least, hurts=True) for wound in branch.wounds)
                stopped += chance * share * bool(branch.ending)
                going_on += [share * self.chance(chance)] * (not branch.ending)
        if self.aim == "possible":
            return max(going_on, default=0.0), 0.0
        return (sum(going_on) if any(branch.wounds or branch.ending for branch in every) else 1.0), stopped


def survival(downed_at: int | None, price: float = 1) -> Objective:
    """The least deadly. The `price` is that of all the damage that would down the mover."""
    return Objective("survive", 0.99, downed_at, max(price / (downed_at or np.inf), 1e-4))


UNHURT, NO_ROLLS = Objective(), Objective("no-rolls")
FORGIVING = Objective(forgiveness=1)  # no strategy does better than its best route does by this


@lru_cache(maxsize=4096)
def _after_damage(objective: Objective, dice: Dice, at_least: int, hurts: bool = False) -> float:
    """With `hurts`, a total of 0 is left out."""
    chances = dice.distribution(at_least)[: objective.downed_at]
    totals = np.arange(len(chances))
    if objective.aim == "possible":
        least = totals[chances > 0][:1]
        return float(np.exp(-_FAINTNESS * least / (objective.downed_at or np.inf)).sum())
    worth = np.exp(-objective.price * totals) if objective.aim == "survive" else totals == 0
    return float(chances[int(hurts) :] @ worth[int(hurts) :])
