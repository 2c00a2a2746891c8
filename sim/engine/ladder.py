"""The best route to the goal within each number of turns."""

from typing import NamedTuple

from sim.engine.search import NO_LIMIT, Odds, Search
from sim.engine.start import Start
from sim.model.answers import Rung
from sim.model.ruleset import Encounter
from sim.model.tactics import CERTAIN_HARM, Tactics, Taste

SAFEST = Taste()
NO_ROLLS = Taste(no_rolls=True)
_CERTAIN = 1 - 1e-13


def without_certain_harm(odds: Odds) -> Odds:
    """The search's odds as `unhurt`: it keeps a sliver for a route that arrives but is sure to hurt."""
    return odds * (odds > CERTAIN_HARM * 1e6)


class Ladder(NamedTuple):
    rungs: list[Rung]  # one for each number of turns that improves on fewer
    upper_bound: float | None  # if the search had to stop while a better route was still possible

    def within(self, turns: int) -> Rung | None:
        return next((rung for rung in reversed(self.rungs) if rung.turns <= turns), None)


class Climber:
    """Searches for one encounter, building each taste's tables once."""

    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self._tactics: dict[Taste, Tactics] = {}

    def tactics(self, taste: Taste) -> Tactics:
        if taste not in self._tactics:
            self._tactics[taste] = self.encounter.tactics(taste)
        return self._tactics[taste]

    def climb(self, start: Start, taste: Taste = SAFEST, limit: int = NO_LIMIT, first_only: bool = False) -> Ladder:
        encounter = self.encounter
        search = Search(encounter, self.tactics(taste), encounter.layout.goal, _CERTAIN * taste.no_rolls)
        origin, used = start.for_search()
        rungs: list[Rung] = []
        for turn in search.turns(origin, limit - used):
            node = search.best_arrival()
            if node is not None and search.arrivals["turn"][node] == turn and used + turn <= limit:
                odds = without_certain_harm(float(search.arrivals["odds"][node]))
                rungs.append(Rung(used + turn, odds, search.route(node)))
                if first_only:
                    break
        best = rungs[-1].unhurt if rungs else 0.0
        return Ladder(rungs, search.bound(best) if search.bound(best) > best else None)
