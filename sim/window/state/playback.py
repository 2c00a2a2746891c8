"""A rolled attempt, and how far its animation has played."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sim.draw.animation import Animation, Moment
from sim.model.events import Event
from sim.search.answers import Plan
from sim.studies.trials import as_rolled, trial

_INSTANT = 1e-6
_SEEDS = 10_000  # short enough to pass on to `render --seed`


class Attempt(NamedTuple):
    events: Sequence[Event]
    seed: int
    plan: Plan

    @classmethod
    def at(cls, plan: Plan, seed: int | None) -> "Attempt":
        seed = secrets.randbelow(_SEEDS) if seed is None else seed
        return cls(trial(plan)(seed)[0], seed, as_rolled(plan))


class Speed:
    """Of every animation."""

    CHOICES = (0.25, 0.5, 1, 2, 4)

    def __init__(self) -> None:
        self.factor: float = 1

    def change(self, notches: int) -> None:
        self.factor = self.CHOICES[max(0, min(len(self.CHOICES) - 1, self.CHOICES.index(self.factor) + notches))]


class Playback:
    def __init__(self, animation: Animation, seed: int | None = None) -> None:
        self.animation, self.seed = animation, seed
        self.seconds = 0.0
        self._until = animation.duration

    @property
    def playing(self) -> bool:
        return self.seconds < self._until

    @property
    def over(self) -> bool:
        return self.seconds >= self.animation.duration - self.animation.clips[-1].hold

    @property
    def moment(self) -> Moment:
        return self.animation.at(self.seconds)

    def advance(self, seconds: float) -> None:
        self.seconds = min(self._until, self.seconds + seconds)

    def toggle(self) -> None:
        """Pause, or play on; from the end, play again."""
        if self.playing and not self.over:
            self._until = self.seconds
        else:
            self.seconds, self._until = 0 if self.over else self.seconds, self.animation.duration

    def step(self) -> None:
        """Play the next event and stop on it."""
        self._go_to(self.animation.index_at(self.seconds) + (self.seconds > 0))

    def step_back(self) -> None:
        self._go_to(self.animation.index_at(self.seconds) - 1)
        self.seconds = self._until

    def _go_to(self, index: int) -> None:
        clip = self.animation.clips[min(max(0, index), len(self.animation.clips) - 1)]
        self._until = clip.start + clip.motion + _INSTANT
        self.seconds = clip.start + _INSTANT if index < len(self.animation.clips) else self._until
