"""The exact chances of a route's outcomes and of each total of damage."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.branches import Wound, branches
from sim.engine.script import Cue
from sim.errors import BadInput
from sim.model.events import OUTCOMES, Outcome
from sim.model.table import RouteEnds

MOST_STATES = 20_000_000
Mass = NDArray[np.float64]


class Tree:
    """Follows every branch, merging equal states.

    `mass` is the chance of still being on the way. It has an axis for each live slot, in the order of `slots`, and a
    last one for the damage taken. A slot is summed away after its last beat.
    """

    def __init__(self, cues: Sequence[Cue], memory: Mapping[Hashable, Any], downed_at: int | None) -> None:
        self.downed_at = downed_at
        self.slots: dict[Hashable, list[Any]] = {}
        self.mass: Mass = np.ones(1)
        self.outcomes: dict[Outcome, float] = dict.fromkeys(OUTCOMES, 0.0)
        self.damage: Mass = np.zeros(1)
        self.tallies: dict[str, float] = defaultdict(float)
        last_cues = {cue.slot: cue for cue in cues}
        for cue in cues:
            self._play(cue, memory.get(cue.slot), forget=cue.slot is None or last_cues[cue.slot] is cue)
        stopped = sum(self.outcomes.values())
        # Exactly 1 only if it is certain.
        self.outcomes["arrived"] = min(float(self.mass.sum()), float(np.nextafter(1, 0))) if stopped else 1.0
        self.damage = _add(self.damage, self.mass)

    def _play(self, cue: Cue, first_memory: Any, forget: bool) -> None:
        if cue.slot in self.slots:
            masses = np.moveaxis(self.mass, list(self.slots).index(cue.slot), 0)
            memories = self.slots.pop(cue.slot)
        else:
            masses, memories = self.mass[None], [first_memory]
        going_on: dict[Any, Mass] = {}
        for memory, mass in zip(memories, masses, strict=True):
            wounded: dict[tuple[Wound, ...], Mass] = {(): mass}
            for branch, chance in branches(cue, memory).items():
                after = self._after(wounded, branch.wounds)
                if not (total := chance * float(after.sum())):
                    continue
                for name, amount in branch.tallies:
                    self.tallies[name] += amount * total
                if isinstance(branch.result, RouteEnds):
                    self.outcomes[branch.result.outcome] += total
                    self.damage = _add(self.damage, chance * after.reshape(-1, after.shape[-1]).sum(axis=0))
                else:
                    kept = None if forget else branch.result
                    going_on[kept] = _add(going_on[kept], chance * after) if kept in going_on else chance * after
        self._gather(cue, going_on or {None: masses[0] * 0}, forget)

    def _gather(self, cue: Cue, going_on: dict[Any, Mass], forget: bool) -> None:
        if forget:
            self.mass = going_on[None]
            return
        longest = max((mass.shape for mass in going_on.values()), key=lambda shape: shape[-1])
        if len(going_on) * np.prod(longest) > MOST_STATES:
            raise BadInput(
                f"route, turn {cue.turn}: it holds rolls against {len(self.slots)} foes at once and then raises their"
                f" DCs, which is past the limit of {MOST_STATES:,} states for exact odds"
            )
        self.mass = np.zeros((len(going_on), *longest))
        for index, mass in enumerate(going_on.values()):
            self.mass[index, ..., : mass.shape[-1]] = mass
        self.slots = {cue.slot: list(going_on), **self.slots}

    def _after(self, known: dict[tuple[Wound, ...], Mass], wounds: tuple[Wound, ...]) -> Mass:
        if wounds not in known:
            wound = wounds[-1]
            mass = _convolve(self._after(known, wounds[:-1]), wound.dice.distribution(wound.at_least))
            standing = mass[..., : self.downed_at].copy()
            mass[..., : self.downed_at] = 0
            known[(*wounds[:-1], wound._replace(downs=False))] = standing
            known[(*wounds[:-1], wound._replace(downs=True))] = mass
        return known[wounds]


def _convolve(mass: Mass, chances: Mass) -> Mass:
    """Add damage of 1 or more along the last axis. With room left after each row, one flat convolution does all."""
    padded = np.zeros((*mass.shape[:-1], mass.shape[-1] + len(chances) - 1))
    padded[..., 1 : mass.shape[-1] + 1] = mass
    return np.convolve(padded.ravel(), chances[1:])[: padded.size].reshape(padded.shape).astype(np.float64, copy=False)


def _add(one: Mass, other: Mass) -> Mass:
    short, long = (one, other) if one.shape[-1] < other.shape[-1] else (other, one)
    total = long.copy()
    total[..., : short.shape[-1]] += short
    return total
