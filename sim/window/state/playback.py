"""Where in a film the window is."""

from sim.draw.film import Film, Moment

_INSTANT = 1e-6


class Playback:
    def __init__(self, film: Film, seed: int | None) -> None:
        self.film, self.seed = film, seed
        self.seconds = 0.0
        self._until = film.duration

    @property
    def playing(self) -> bool:
        return self.seconds < self._until

    @property
    def over(self) -> bool:
        return self.seconds >= self.film.duration - self.film.shots[-1].hold

    @property
    def moment(self) -> Moment:
        return self.film.at(self.seconds)

    def advance(self, seconds: float) -> None:
        self.seconds = min(self._until, self.seconds + seconds)

    def toggle(self) -> None:
        """Pause, or play on; from the end, play again."""
        if self.playing and not self.over:
            self._until = self.seconds
        else:
            self.seconds, self._until = 0 if self.over else self.seconds, self.film.duration

    def step(self) -> None:
        """Play the next event and stop on it."""
        self._go_to(self.film.index_at(self.seconds) + (self.seconds > 0))

    def step_back(self) -> None:
        self._go_to(self.film.index_at(self.seconds) - 1)
        self.seconds = self._until

    def _go_to(self, index: int) -> None:
        shot = self.film.shots[min(max(0, index), len(self.film.shots) - 1)]
        self._until = shot.start + shot.motion + _INSTANT
        self.seconds = shot.start + _INSTANT if index < len(self.film.shots) else self._until
