"""Rolling attempts at the route on the map, and playing them."""

import secrets
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import sim
from sim.draw.film import Film
from sim.errors import BadInput
from sim.model.answers import Plan
from sim.model.events import Event
from sim.window.state.playback import Playback

if TYPE_CHECKING:
    from sim.window.state.bench import Bench

_SEEDS = 10_000  # short enough to pass on to `render --seed`


class Attempt(NamedTuple):
    events: Sequence[Event]
    seed: int | None
    plan: Plan | None = None  # None for one that was rolled elsewhere

    @classmethod
    def at(cls, plan: Plan, seed: int | None) -> "Attempt":
        seed = secrets.randbelow(_SEEDS) if seed is None else seed
        return cls(sim.roll(plan.scenario, plan.route, plan.mover, seed=seed), seed, plan)


class Projector:
    def __init__(self, bench: "Bench") -> None:
        self._bench = bench
        self.seed: int | None = None  # of the next attempt, if the user named one
        self.playback: Playback | None = None
        self._attempt: Attempt | None = None

    def stop(self) -> None:
        self.playback = None

    def forget(self) -> None:
        self.playback = self._attempt = None

    @property
    def can_play(self) -> bool:
        plan = self._bench.plan
        return not self._bench.at_table and (self._attempt is not None or (plan is not None and plan.reachable))

    def attempt(self, reroll: bool = False) -> Attempt:
        """The latest attempt at the route on the map, or a new one."""
        plan = self._bench.plan
        if reroll or self._attempt is None:
            if plan is None or not plan.reachable or self._bench.at_table:
                raise BadInput("There is no route to play from the start. Choose one under Routes.")
            self._attempt, self.seed = Attempt.at(plan, self.seed), None
        return self._attempt

    def replay(self, events: Sequence[Event]) -> None:
        """Make a ready attempt the latest."""
        self._bench.refresh()
        self._attempt, self.seed = Attempt(events, self.seed), None

    def play(self, reroll: bool = False) -> Playback:
        events, seed, _ = self.attempt(reroll)
        self.playback = Playback(Film(self._bench.scenario, events, self._bench.answers.mover), seed)
        return self.playback

    def play_or_pause(self) -> None:
        if self.playback:
            self.playback.toggle()
        else:
            self.play()

    def step(self) -> None:
        (self.playback or self.play()).step()

    def step_back(self) -> None:
        if self.playback:
            self.playback.step_back()

    def advance(self, seconds: float) -> None:
        """An attempt that has played to its end makes way for the plan."""
        if playback := self.playback:
            playback.advance(seconds)
            if playback.seconds == playback.film.duration:
                seed = "" if playback.seed is None else f" (seed {playback.seed})"
                self.playback = None
                self._bench.tell(f"That attempt{seed}: {playback.moment.shot.event}. R rolls another.")
