"""Searching within a time limit, and keeping count of what was left unsettled."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.play.timeline import Timeline
from sim.search.planner import Planner

SAME_ODDS = 1e-9


class SafestRoute(NamedTuple):
    """A route, if there is one, with those of its figures that need no further work."""

    route: Route | None
    unhurt: float = 0
    turns: int = 0
    distance: float = 0


class _OutOfTime(Exception):
    pass


@dataclass
class TimeBudget:
    """One study's share of the time."""

    deadline: float
    complete: bool = True  # false if the time ran out first
    optimal: bool = True  # false if a search had to stop

    @contextmanager
    def while_there_is_time(self) -> Iterator[None]:
        """Leave the block at the first search for which it is too late."""
        with suppress(_OutOfTime):
            yield

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            self.give_up()

    def give_up(self) -> None:
        self.complete = False
        raise _OutOfTime

    def safest_route(self, scenario: Scenario, mover: str) -> SafestRoute:
        self.check_time()
        planner = Planner(scenario, mover)
        found, bound = planner.routes().best(planner.starts, planner.limit)
        self.optimal &= bound is None
        if not found:
            return SafestRoute(None)
        turns, unhurt, route = found[-1]
        return SafestRoute(route, unhurt, turns, Timeline.of(planner.encounter, route).distance)

    def as_json(self) -> dict[str, Any]:
        return {"complete": self.complete, "optimal": self.optimal}
