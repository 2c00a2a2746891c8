"""What attacks and ledges leave of a route's odds, to one taste."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.chance.dice import Dice
from sim.model.tactics import CERTAIN_HARM, Taste
from sim.rules.d100.agile import EVADED_BADLY
from sim.rules.d100.attacks import damage_to
from sim.rules.d100.search.step import FACES

if TYPE_CHECKING:
    from sim.rules.d100.encounter import D100Encounter

Odds = NDArray[np.float64]


class Unhurt(NamedTuple):
    """The odds left at each position, parted by whether the dodge is still to be had."""

    fresh: Odds
    spent: Odds

    @property
    def odds(self) -> Odds:
        return np.maximum(self.fresh + self.spent, CERTAIN_HARM)


class Attacks:
    def __init__(self, encounter: "D100Encounter", taste: Taste) -> None:
        self.encounter, self.taste = encounter, taste
        watchers, foes = encounter.layout.watchers, encounter.foes
        self._skills = np.array([foe.weapon_skill for foe in foes])
        self._wounds = np.array([taste.wound(damage_to(encounter.mover, foe)) for foe in foes])
        # The positions that have a first attacker, a second and so on, and who that is.
        counts = watchers.counts
        positions = [np.flatnonzero(counts > place) for place in range(counts.max())]
        self._order = [(where, watchers.foes[watchers.starts[where] + place]) for place, where in enumerate(positions)]

    def from_each_foe(self, opening: int = 0, may_dodge: bool = True) -> Unhurt:
        """After an attack from each foe that threatens the position, in listed order."""
        hits, size = np.minimum(self._skills + opening, FACES) / FACES, self.encounter.board.kinds.size
        dodges = min(self.encounter.mover.dodge or 0, FACES) / FACES * may_dodge
        first, later = (self.taste.past_attack(hits, self._wounds * lands) for lands in (1 - dodges, 1))
        keeps_dodge = np.minimum(1 - hits, first) if dodges else first
        spends_dodge = first - keeps_dodge
        fresh, spent = np.ones(size), np.zeros(size)
        for where, foes in self._order:
            spent[where] = spent[where] * later[foes] + fresh[where] * spends_dodge[foes]
            fresh[where] *= keeps_dodge[foes]
        return Unhurt(fresh, spent)

    def evaded(self) -> Unhurt:
        passes, (fresh, spent) = float(self.encounter.agile.evade().odds), self.from_each_foe(EVADED_BADLY)
        return Unhurt(passes + (1 - passes) * fresh, (1 - passes) * spent)


def drops(encounter: "D100Encounter", taste: Taste) -> Odds:
    """What each jump down leaves, as [position, direction]; empty if there is none."""
    rises = encounter.ledges.reshape(-1, 8)
    heights = np.unique(-rises[rises < 0]).tolist()
    odds = np.ones((len(rises) if heights else 0, 8))
    for feet in heights:
        odds[rises == -feet] = _jumped_down(encounter, taste, feet)
    return odds


def _jumped_down(encounter: "D100Encounter", taste: Taste, feet: int) -> float:
    jump, downed_at = encounter.jump_down(feet), encounter.mover.downed_at
    risks: dict[Dice, float] = {dice: chance for dice, chance in jump.damages.items() if dice}
    if not risks:
        return 1
    mildest = next(iter(jump.damages))
    if mildest and downed_at and not mildest.distribution()[:downed_at].any():
        return 0
    return float(taste.past_attack(1, sum(chance * taste.wound(dice) for dice, chance in risks.items())))
