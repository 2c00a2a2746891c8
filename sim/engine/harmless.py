"""The branches of a route in which the mover takes no damage.

Slots are independent as long as nothing goes wrong, so this needs no joint state and is far quicker than `exact`.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from sim.engine.branches import branches
from sim.engine.script import Cue
from sim.model.ruleset import Stance
from sim.model.table import RouteEnds

Beliefs = Mapping[Hashable, Mapping[Any, float]]  # for each slot, the chance of each memory


class Setback(NamedTuple):
    """A stall or a block that does no harm, the attacks that end its turn included."""

    stance: Stance
    turns: int  # used up, from the first turn of all
    chance: float


class Harmless:
    def __init__(self, cues: Sequence[Cue], beliefs: Beliefs) -> None:
        self.unhurt = 1.0
        self.beliefs = dict(beliefs)
        self._shares: dict[str, float] = defaultdict(lambda: 1.0)
        self._stops: list[tuple[Cue, RouteEnds, float, Beliefs]] = []
        for cue in cues:
            self._play(cue)

    @classmethod
    def given(cls, cues: Sequence[Cue], memory: Mapping[Hashable, Any]) -> "Harmless":
        return cls(cues, {slot: {value: 1.0} for slot, value in memory.items()})

    def _play(self, cue: Cue) -> None:
        going_on: dict[Any, float] = defaultdict(float)
        certain = True
        for memory, belief in self.beliefs.get(cue.slot, {None: 1.0}).items():
            for branch, chance in branches(cue, memory).items():
                if branch.wounds or isinstance(branch.result, RouteEnds):
                    certain = False
                    if not branch.wounds and branch.result.is_setback:
                        beliefs = {**self.beliefs, cue.slot: {memory: 1.0}}
                        self._stops.append((cue, branch.result, self.unhurt * belief * chance, beliefs))
                else:
                    going_on[branch.result] += belief * chance
        share = 1.0 if certain else sum(going_on.values())
        self.unhurt *= share
        self._shares[cue.beat.foe or str(cue.square)] *= share
        if cue.slot is not None and share:
            self.beliefs[cue.slot] = {memory: chance / share for memory, chance in going_on.items()}

    @property
    def costs(self) -> dict[str, float]:
        """What `unhurt` would gain if each foe or square were no danger, the costliest first."""
        shares = {name: share for name, share in self._shares.items() if share < 1}
        gains = {
            name: prod(share for other, share in shares.items() if other != name) - self.unhurt
            for name in sorted(shares, key=shares.__getitem__)
        }
        return {name: gain for name, gain in gains.items() if gain > 0}

    @property
    def setbacks(self) -> list[Setback]:
        return [
            Setback(
                cue.stance_after(ending),
                cue.turns_after(ending),
                chance * Harmless(cue.aftermath(ending), beliefs).unhurt,
            )
            for cue, ending, chance, beliefs in self._stops
            if chance
        ]
