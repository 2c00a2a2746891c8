"""What attacks and ledges leave of a route's odds, to one taste."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim.model.layout import FoeLists
from sim.model.tactics import Taste
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import LEAST_DAMAGE, Guard, hitting_faces
from sim.rules.d20.arena import Arena
from sim.rules.d20.creatures import Attack
from sim.rules.d20.search.memory import WHOLE

Odds = NDArray[np.float64]


class Dangers:
    def __init__(self, arena: Arena, taste: Taste) -> None:
        self.arena, self.taste = arena, taste
        self._stays: dict[Guard, Odds] = {}
        self._unconcealed = np.array([1 - kind.concealment / 100 for kind in arena.kinds])

    @cached_property
    def _topples(self) -> Odds:
        bonus = self.arena.acrobat.mover.balance_bonus
        return np.array(
            [1 - float(checks.stay_up(bonus, kind).odds) if kind.narrow else 0 for kind in self.arena.kinds]
        )

    def _past(self, attacks: Sequence[Attack], guard: Guard, opportunity: bool, melee: bool = True) -> Odds:
        """The odds that each attack leaves, as [attack, kind of ground]."""
        acs = [self.arena.acrobat.armor_class(guard, kind, opportunity, melee) for kind in self.arena.kinds]
        bonuses = np.array([attack.attack for attack in attacks], np.int64)
        hits = hitting_faces(bonuses[:, None], acs) / 20 * self._unconcealed
        if self.taste.scratch is None:
            return self.taste.past_attack(hits, wound=1)  # every hit does damage
        wounds = np.array([self._wound(attack) for attack in attacks])
        return self.taste.past_attack(hits, wounds.reshape(-1, 1), self._topples)

    def _wound(self, attack: Attack) -> float:
        critical = (21 - attack.crit_range) / 20  # of hits, where every threat is one
        plain, heavy = (self.taste.wound(attack.damage * times, LEAST_DAMAGE) for times in (1, attack.crit_multiplier))
        return plain + critical * (heavy - plain)

    def misses(self, guard: Guard) -> NDArray[np.int64]:
        """What each foe's attack of opportunity leaves, in parts of WHOLE, as [foe, kind of ground]."""
        return (self._past(self.arena.foes, guard, opportunity=True) * WHOLE + 1e-6).astype(np.int64)

    def stay(self, guard: Guard) -> Odds:
        """What the attacks at the end of a turn leave at each position."""
        if guard not in self._stays:
            arena, foes = self.arena, self.arena.foes
            stay = np.ones(arena.kind_at.size)
            if foes:
                each = self._past([attack for foe in foes for attack in foe.full_attack], guard, opportunity=False)
                firsts = np.cumsum([0, *(len(foe.full_attack) for foe in foes[:-1])])
                self.apply(stay, arena.layout.watchers, np.multiply.reduceat(each, firsts))
            if arena.shooters:
                self.apply(stay, arena.shooters, self._past([foe.ranged or foe for foe in foes], guard, False, False))
            self._stays[guard] = stay
        return self._stays[guard]

    def apply(self, odds: Odds, lists: FoeLists, leaves: Odds) -> None:
        """Lower each position's odds by what its foes leave, which is given as [foe, kind of ground]."""
        np.multiply.at(odds, lists.positions, leaves[lists.foes, self.arena.kind_at.ravel()[lists.positions]])

    def ledges(self) -> Odds:
        """What each bounce and drop leaves, as [position, direction]; 1 where there is no ledge."""
        arena, rises = self.arena, self.arena.rises
        assert rises is not None
        passes = float(checks.bounce(arena.house, arena.acrobat.mover.bonus).odds)
        odds = np.where(rises > 0, arena.bounces * self.taste.past_check(passes, 1 - passes), 1.0)
        for feet in np.unique(rises[rises < 0]).tolist():
            odds[rises == feet] = self._drop(-feet)
        return odds.reshape(-1, 8)

    def _drop(self, feet: int) -> float:
        acrobat = self.arena.acrobat
        hard = [dice for dice in acrobat.landing(feet, on_purpose=True).damages if dice.sides]
        if not hard:
            return 1
        if acrobat.house.hard_landing_knocks_prone or len(hard[-1].sides) >= (acrobat.mover.hp or np.inf):
            return 1 - len(hard) / 20
        return float(self.taste.past_attack(len(hard) / 20, np.mean([self.taste.wound(dice) for dice in hard])))
