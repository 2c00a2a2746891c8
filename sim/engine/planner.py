"""Choosing a route, and giving its figures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Literal, get_args

from sim.engine.exact import Tree
from sim.engine.harmless import Harmless
from sim.engine.ladder import NO_ROLLS, SAFEST, Climber, Ladder
from sim.engine.ordeals import ordeals
from sim.engine.retries import Retries
from sim.engine.script import Script
from sim.engine.search import turn_limit
from sim.engine.start import Start, starts_after
from sim.engine.why_not import why_not
from sim.errors import BadInput, IllegalRoute, suggest
from sim.model.answers import Plan, Rung
from sim.model.events import Stepped
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.model.tactics import Taste

Preference = Literal["safest", "survive", "fastest", "no-rolls"]
PREFERENCES: tuple[Preference, ...] = get_args(Preference)
_DIGITS = 12  # figures that agree this far are equal


class Planner:
    """Answers for one mover, from its own square or from where the steps `after` and their `rolls` left it."""

    def __init__(
        self, scenario: Scenario, mover: str | None = None, after: Route | None = None, rolls: Sequence[int] = ()
    ) -> None:
        self.scenario = scenario
        self.encounter = scenario.encounter(mover)
        self.limit = turn_limit(scenario)
        self.starts = starts_after(self.encounter, after or Route(), rolls)
        self.climber = Climber(self.encounter)
        self.retries = Retries(self.climber, self.limit)

    def plan(self, prefer: Preference = "safest") -> Plan:
        if prefer not in PREFERENCES:
            raise BadInput(f"there is no preference {prefer!r}; {suggest(prefer, PREFERENCES)}")
        if ending := self.starts[0].ending:
            return self._no_route(f"the attempt is over: {ending}")
        if prefer == "safest":
            return self._safest
        if prefer == "survive":
            return self._least_deadly()
        if prefer == "fastest":
            return self._top(self.ladder(SAFEST, first_only=True))
        if (ladder := self.ladder(NO_ROLLS)).rungs:
            return self._top(ladder)
        if self._safest.reachable:
            return self._no_route("every route takes a roll that can fail, or draws an attack")
        return self._safest

    def odds(self, route: Route) -> Plan:
        """The exact figures of a route, wherever it ends."""
        start, script = self._script(route)
        cues = script.cues
        tree = Tree(cues, start.memory, start.downed_at)
        harmless = Harmless.given(cues, start.memory)
        damage = tuple(tree.damage.tolist())
        expected = {"damage": float(sum(total * chance for total, chance in enumerate(damage)))}
        return replace(
            self._no_route(""),
            route=route,
            unhurt=harmless.unhurt,
            turns=script.turns,
            distance=script.distance,
            outcomes=tree.outcomes,
            damage=damage,
            expected=expected | {name: tree.tallies[name] for name in self.encounter.tallies},
            ordeals=ordeals(cues, start.memory),
            steps=tuple(line for line in script.lines if isinstance(line, Stepped)),
            costs=harmless.costs,
            retries=cache(
                lambda: self.retries.unhurt(harmless) if self.encounter.layout.goal[script.stance.square] else None
            ),
        )

    def ladder(self, taste: Taste, first_only: bool = False) -> Ladder:
        """The best routes to that taste, over every reading of a turn that has begun."""
        ladders = [self.climber.climb(start, taste, self.limit, first_only) for start in self.starts]
        if len(ladders) == 1:
            return ladders[0]
        rungs: list[Rung] = []
        for rung in sorted(
            (rung for each in ladders for rung in each.rungs), key=lambda rung: (rung.turns, -rung.unhurt)
        ):
            if not rungs or (round(rung.unhurt - rungs[-1].unhurt, _DIGITS) > 0 and not first_only):
                rungs.append(rung)
        bounds = [each.upper_bound for each in ladders if each.upper_bound is not None]
        return Ladder(rungs, max(*bounds, *(rung.unhurt for rung in rungs), 0) if bounds else None)

    def _script(self, route: Route) -> tuple[Start, Script]:
        if ending := self.starts[0].ending:
            raise IllegalRoute(f"route: the attempt is over: {ending}")
        errors = []
        for start in self.starts:
            try:
                return start, start.script(route)
            except IllegalRoute as error:
                errors.append(error)
        raise errors[0]

    @cached_property
    def _safest(self) -> Plan:
        return self._top(self.ladder(SAFEST))

    def _top(self, ladder: Ladder) -> Plan:
        if not ladder.rungs:
            stopped = "the search had to stop before it found a route" if ladder.upper_bound else ""
            plan = self._no_route(stopped or why_not(self.climber, self.starts[0], self.limit))
        elif not (plan := self.odds(ladder.rungs[-1].route)).outcomes["arrived"]:
            plan = self._no_route("even the safest route is sure to down the mover")
        if ladder.upper_bound is not None:
            plan = replace(plan, optimal=False, upper_bound=ladder.upper_bound, retries=lambda: None)
        return replace(plan, fewer_turns=tuple(ladder.rungs[:-1]))

    def _least_deadly(self) -> Plan:
        """Being downed depends on all the damage so far, which the search does not carry. So it is run with several
        prices for a point of damage, and the exact figures choose among what it finds."""
        safest = self._safest
        if not safest.reachable or not (safest.deadly or safest.expected_damage):
            return safest
        downed_at = self.starts[0].downed_at
        prices = (1e-4, 0.1 / downed_at, 1 / downed_at) if downed_at else (1e-4,)
        tastes = [Taste(forgiveness=0.99, scratch=price, downed_at=downed_at) for price in prices]
        ladders = [self.ladder(taste) for taste in tastes] if safest.optimal else []
        routes = dict.fromkeys(ladder.rungs[-1].route for ladder in ladders if ladder.rungs)
        plans = [safest, *(self.odds(route) for route in routes if route != safest.route)]
        best = min(plans, key=lambda plan: (round(plan.deadly, _DIGITS), round(plan.expected_damage, _DIGITS)))
        return replace(best, optimal=not (best.deadly or best.expected_damage), fewer_turns=())

    def _no_route(self, why: str) -> Plan:
        start = self.starts[0]
        square = start.begun.steps[-1].square if start.begun and start.begun.steps else start.stance.square
        return Plan(self.scenario, self.encounter.mover.name, None, why_not=why, start=square, so_far=start.events)
