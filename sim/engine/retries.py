"""The chance of arriving unhurt when a harmless stall or block is only a delay."""

from collections import defaultdict

from sim.engine.harmless import Harmless, Setback
from sim.engine.ladder import Climber, Ladder
from sim.engine.search import NO_LIMIT
from sim.engine.start import Start
from sim.model.route import Route
from sim.model.ruleset import Stance

_BELOW_PRECISION = 1e-18  # a share of attempts this small cannot change a float's digits
_ALL_BUT_CERTAIN = 1 - 1e-14


class Retries:
    """After each setback the mover follows the safest route from where it is, with the turns that remain."""

    def __init__(self, climber: Climber, limit: int) -> None:
        self.climber, self.limit = climber, limit
        self._ladders: dict[Stance, Ladder] = {}
        self._attempts: dict[tuple[Stance, Route], tuple[float, list[Setback]]] = {}

    def unhurt(self, first: Harmless) -> float | None:
        """None if a search had to stop, since the safest way on is then unknown."""
        unhurt = first.unhurt
        waiting: dict[int, dict[Stance, float]] = defaultdict(lambda: defaultdict(float))  # by turns used
        for setback in first.setbacks:
            waiting[setback.turns][setback.stance] += setback.chance
        while waiting:
            used = min(waiting)
            for stance, chance in waiting.pop(used).items():
                if chance < _BELOW_PRECISION:
                    continue
                ladder = self._ladder(stance)
                if ladder.upper_bound is not None:
                    return None
                if rung := ladder.within(self.limit - used):
                    arrives, setbacks = self._attempt(stance, rung.route)
                    unhurt += chance * arrives
                    for setback in setbacks:
                        waiting[used + setback.turns][setback.stance] += chance * setback.chance
        # Rounding aside, only endless harmless retries make an uncertain route certain.
        if unhurt > _ALL_BUT_CERTAIN and first.unhurt < 1:
            return 1.0 if self.limit == NO_LIMIT else _ALL_BUT_CERTAIN
        return unhurt

    def _ladder(self, stance: Stance) -> Ladder:
        if stance not in self._ladders:
            self._ladders[stance] = self.climber.climb(Start(self.climber.encounter, stance), limit=self.limit)
        return self._ladders[stance]

    def _attempt(self, stance: Stance, route: Route) -> tuple[float, list[Setback]]:
        if (stance, route) not in self._attempts:
            attempt = Harmless(Start(self.climber.encounter, stance).script(route).cues, {})
            self._attempts[stance, route] = attempt.unhurt, attempt.setbacks
        return self._attempts[stance, route]
