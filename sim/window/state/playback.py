"""A rolled attempt, and how far its animation has played."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sim.draw.animation import Animation, Moment
from sim.draw.party import FightAnimation, PartyAnimation
from sim.draw.scene import Scene
from sim.model.events import Event
from sim.search.answers import Plan
from sim.studies.trials import as_rolled, trial

_INSTANT = 1e-6
_SEEDS = 10_000  # short enough to pass on to `render --seed`


def seed_or_new(seed: int | None) -> int:
    return secrets.randbelow(_SEEDS) if seed is None else seed


class Attempt(NamedTuple):
    events: Sequence[Event]
    seed: int
    plan: Plan

    @classmethod
    def at(cls, plan: Plan, seed: int | None) -> "Attempt":
        seed = seed_or_new(seed)
        return cls(trial(plan)(seed)[0], seed, as_rolled(plan))


class Speed:
    """Of every animation."""

    CHOICES = (0.25, 0.5, 1, 2, 4)

    def __init__(self) -> None:
        self.factor: float = 1

    def change(self, notches: int) -> None:
        self.factor = self.CHOICES[max(0, min(len(self.CHOICES) - 1, self.CHOICES.index(self.factor) + notches))]


class Playback:
    def __init__(self, whole: Animation | FightAnimation, seed: int | None = None) -> None:
        self.whole, self.seed = whole, seed
        self.seconds = 0.0
        self._until = whole.duration

    @property
    def animation(self) -> Animation:
        """The part that is playing."""
        return self.whole if isinstance(self.whole, Animation) else self.whole.parts[self.moment.clip.part]

    @property
    def scene(self) -> Scene | None:
        """What lies under that part, if there are several."""
        return None if isinstance(self.whole, Animation) else self.whole.scene(self.moment.clip.part)

    @property
    def party(self) -> PartyAnimation | None:
        return self.whole if isinstance(self.whole, PartyAnimation) else None

    @property
    def playing(self) -> bool:
        return self.seconds < self._until

    @property
    def over(self) -> bool:
        return self.seconds >= self.whole.duration - self.whole.clips[-1].hold

    @property
    def moment(self) -> Moment:
        return self.whole.at(self.seconds)

    def advance(self, seconds: float) -> None:
        self.seconds = min(self._until, self.seconds + seconds)

    def toggle(self) -> None:
        """Pause, or play on; from the end, play again."""
        if self.playing and not self.over:
            self._until = self.seconds
        else:
            self.seconds, self._until = 0 if self.over else self.seconds, self.whole.duration

    def step(self) -> None:
        """Play the next event and stop on it."""
        self._go_to(self.whole.index_at(self.seconds) + (self.seconds > 0))

    def step_back(self) -> None:
        self._go_to(self.whole.index_at(self.seconds) - 1)
        self.seconds = self._until

    def _go_to(self, index: int) -> None:
        clip = self.whole.clips[min(max(0, index), len(self.whole.clips) - 1)]
        self._until = clip.start + clip.motion + _INSTANT
        self.seconds = clip.start + _INSTANT if index < len(self.whole.clips) else self._until
