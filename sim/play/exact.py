"""The exact chances of how a run of moments ends, and of each total of damage."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from math import prod
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.play.moments import BLANK, Ending, Line, Memory, Moment, Wound, branches

Key = TypeVar("Key")
Damage = NDArray[np.float64]  # the chance of each total, from 0 up
Memories = Mapping[Hashable, Memory]  # by group
UNHURT: Damage = np.ones(1)


def moments_of(lines: Iterable[Line]) -> list[Moment]:
    return [line for line in lines if isinstance(line, Moment)]


def added(one: Damage, other: Damage) -> Damage:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    total = long.copy()
    total[: len(short)] += short
    return total


class Attempts:
    """The attempts that are still going on.

    Groups of moments roll apart from one another, and touch only through the damage that downs the mover. So each
    group keeps its own damage, by what it remembers, and the whole is their convolution cut off at `downed_at`. That
    is exact, since damage never falls, and it spares a joint table of every held roll.
    """

    def __init__(self, downed_at: int | None, memories: Memories, damage: Damage = UNHURT) -> None:
        self.downed_at, self.finished = downed_at, damage
        self.groups: dict[Hashable, dict[Memory, Damage]] = {
            group: {known: UNHURT} for group, known in memories.items()
        }
        self.tallies: dict[str, float] = defaultdict(float)
        self.are_down = False

    @property
    def damage(self) -> Damage:
        return reduce(self._with, self.groups.values(), self.finished)

    def play(self, moments: Sequence[Moment], keep: Hashable = None) -> Iterator[tuple[Moment, Ending, "Attempts"]]:
        """Play the moments, and yield the attempts that each ending takes. The group `keep` stays in mind."""
        lasts = {moment.group: moment for moment in moments}
        for moment in moments:
            yield from self._play(moment, keep)
            if moment.group is None or (lasts[moment.group] is moment and moment.group != keep):
                self.finished = self._with(self.finished, self.groups.pop(moment.group))

    def _play(self, moment: Moment, keep: Hashable) -> Iterator[tuple[Moment, Ending, "Attempts"]]:
        own = self.groups.pop(moment.group, {BLANK: UNHURT})
        others, going_on = self.damage, dict[Memory, Damage]()
        ended: dict[tuple[Ending, Memory | None], Damage] = {}
        for memory, damage in own.items():
            alone: dict[tuple[Wound, ...], Damage] = {(): damage}
            whole: dict[tuple[Wound, ...], Damage] = {(): self._sum(others, damage)}
            for branch, chance in branches(moment.trial, memory).items():
                if branch.tallies or branch.ending:
                    if not (total := chance * float(self._after(whole, branch.wounds).sum())):
                        continue
                    for name, amount in branch.tallies:
                        self.tallies[name] += amount * total
                if not branch.ending:
                    _gather(going_on, branch.memory, chance * self._after(alone, branch.wounds))
                elif branch.ending.outcome == "downed" or any(wound.downs for wound in branch.wounds):
                    _gather(ended, (branch.ending, None), chance * whole[branch.wounds])
                else:
                    _gather(ended, (branch.ending, branch.memory), chance * self._after(alone, branch.wounds))
        for (ending, known), damage in ended.items():
            stopped = Attempts(None, {}, damage)
            stopped.are_down = True
            if known is not None:
                stopped = Attempts(self.downed_at, {}, self.finished)
                stopped.groups = {**self.groups, moment.group: {known: damage}}
                for group in [group for group in stopped.groups if group is None or group != keep]:
                    stopped.finished = self._with(stopped.finished, stopped.groups.pop(group))
            yield moment, ending, stopped
        self.groups[moment.group] = going_on

    def _sum(self, one: Damage, other: Damage) -> Damage:
        if len(one) == 1 or len(other) == 1:
            return one * other
        return np.convolve(one, other)[: self.downed_at].astype(np.float64, copy=False)

    def _with(self, damage: Damage, group: dict[Memory, Damage]) -> Damage:
        return self._sum(damage, reduce(added, group.values())) if group else np.zeros(1)

    def _after(self, known: dict[tuple[Wound, ...], Damage], wounds: tuple[Wound, ...]) -> Damage:
        if wounds not in known:
            *earlier, wound = wounds
            chances = wound.dice.distribution(wound.at_least).copy()
            chances[0] = 0
            total = np.convolve(self._after(known, tuple(earlier)), chances).astype(np.float64, copy=False)
            known[(*earlier, wound._replace(downs=False))] = total[: self.downed_at].copy()
            total[: self.downed_at] = 0
            known[(*earlier, wound._replace(downs=True))] = total
        return known[wounds]


def _gather(into: dict[Key, Damage], key: Key, damage: Damage) -> None:
    into[key] = added(into[key], damage) if key in into else damage


class Harmless:
    """Only the attempts in which nothing goes wrong, which is far quicker. `beliefs` are what they then remember."""

    def __init__(self, moments: Iterable[Moment], memories: Memories) -> None:
        self.beliefs = {group: {known: 1.0} for group, known in memories.items()}
        self._shares: dict[str, float] = defaultdict(lambda: 1.0)
        for moment in moments:
            going_on: dict[Memory, float] = defaultdict(float)
            certain = True
            for memory, belief in self.beliefs.get(moment.group, {BLANK: 1.0}).items():
                for branch, chance in branches(moment.trial, memory).items():
                    if branch.wounds or branch.ending:
                        certain = False
                    else:
                        going_on[branch.memory] += belief * chance
            share = 1.0 if certain else sum(going_on.values())
            self._shares[moment.foe or str(moment.square)] *= share
            if moment.group is not None and share:
                self.beliefs[moment.group] = {memory: chance / share for memory, chance in going_on.items()}
        self.unhurt = float(prod(self._shares.values()))

    @property
    def costs(self) -> dict[str, float]:
        """What `unhurt` would gain if each foe or square were no danger, the costliest first."""
        shares = {name: share for name, share in self._shares.items() if share < 1}
        gains = {
            name: prod(share for other, share in shares.items() if other != name) - self.unhurt
            for name in sorted(shares, key=shares.__getitem__)
        }
        return {name: gain for name, gain in gains.items() if gain > 0}
