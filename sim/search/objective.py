"""What a search counts as failure. It always looks for the route that keeps the largest share of the odds."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from sim.chance.dice import Dice
from sim.model.risks import Attack, Risk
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

    def after(self, attacks: tuple[Attack, ...]) -> tuple[float, float, float]:
        """What attacks leave with the dodge still to be had, with it used up, and if there is no dodge."""
        undodged, dodged, without_dodge = 1.0, 0.0, 1.0
        for attack in attacks:
            hits, lands = attack.hits, self._after_hit(attack)
            dodges = attack.dodge.chance_at(attack.dodge.cut) if attack.dodge else 0.0
            if self.aim == "no-rolls":
                hits, lands, dodges = 1.0, 0.0, 0.0
            elif self.aim == "possible":
                hits, dodges = float(hits == 1 and not dodges), 0.0
            leaves = 1 - hits * (1 - lands)
            keeps, spends = (1 - hits, hits * (dodges + (1 - dodges) * lands)) if dodges else (leaves, 0.0)
            undodged, dodged, without_dodge = (
                undodged * keeps,
                undodged * spends + dodged * leaves,
                without_dodge * leaves,
            )
        return undodged, dodged, without_dodge

    def _after_hit(self, attack: Attack) -> float:
        if self.aim == "unhurt":
            return 0.0 if attack.least_damage else _after_damage(self, attack.damage, 0)
        leaves = _after_damage(self, attack.damage, attack.least_damage)
        if attack.critical and self.aim == "survive":
            share = attack.check.die.at_least(attack.critical.threatens_from)  # of hits, where every threat is one
            leaves += share * (
                _after_damage(self, attack.damage * attack.critical.multiplier, attack.least_damage) - leaves
            )
        if attack.stay_up:
            unharmed = attack.damage.distribution(attack.least_damage)[0]
            stays_up = self.chance(unharmed + (1 - unharmed) * attack.stay_up.chance_at(attack.stay_up.cut))
            # Falling is the end only where there is somewhere to fall to.
            leaves *= stays_up if self.aim == "possible" or (attack.fall and attack.fall.feet) else (1 + stays_up) / 2
        return leaves

    def after_drop(self, risk: Risk) -> float:
        shares = [
            (
                chance,
                float(
                    np.prod([_after_damage(self, wound.dice, wound.at_least, hurts=True) for wound in branch.wounds])
                ),
            )
            for branch, chance in branches(Trial(risk)).items()
            if not branch.ending
        ]
        if self.aim == "possible":
            return max((share for _, share in shares), default=0.0)
        return 1.0 if len(shares) == len(branches(Trial(risk))) else sum(chance * share for chance, share in shares)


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
