"""Choosing a route or a strategy, and giving its figures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Literal, get_args

from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute, SearchFault, suggest
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.model.state import State
from sim.play.crossing import Crossing, OutOfBudget
from sim.play.encounter import Encounter
from sim.play.start import Start, starts_after
from sim.search.answers import Plan
from sim.search.figures import priced
from sim.search.objective import NO_ROLLS, UNHURT, Objective
from sim.search.routes import BUDGET, SAME_ODDS, Best, Routes, timeline_of
from sim.search.why_not import why_not

Preference = Literal["best", "safest", "survive", "fastest", "no-rolls"]
PREFERENCES: tuple[Preference, ...] = get_args(Preference)
DEFAULT: Preference = "best"
LESS_DANGER = 0.05  # that is worth giving up some chance of arriving unhurt for
_DIGITS = 12  # figures that agree this far are equal
_PLAYING_OUT, _ONE_POSITION, _LEAST_DEADLY = BUDGET / 2, BUDGET / 20, BUDGET / 8  # budgets


class Planner:
    """Answers for one mover, from its own square or from where the steps `after` and their `rolls` left it."""

    def __init__(
        self,
        scenario: Scenario,
        mover: str | None = None,
        after: Route | None = None,
        rolls: Sequence[int] = (),
        via: Sequence[Square] = (),
        budget: float = BUDGET,
    ) -> None:
        self.scenario, self.via, self.budget = scenario, via, budget
        self.encounter = Encounter(scenario, mover)
        self.limit = self.encounter.limit
        self.starts = starts_after(self.encounter, after or Route(), rolls)
        self._routes: dict[tuple[Objective, bool, bool], Routes] = {}

    @property
    def work(self) -> float:
        return sum(routes.work for routes in self._routes.values())

    def routes(self, objective: Objective = UNHURT, setbacks: bool = False, from_start: bool = True) -> Routes:
        """The waypoints hold only for a search `from_start`."""
        key = objective, setbacks, bool(from_start and self.via)
        if key not in self._routes:
            self._routes[key] = Routes(self.encounter, objective, self.via if from_start else (), setbacks)
        return self._routes[key]

    def plan(self, prefer: Preference = DEFAULT) -> Plan:
        if prefer not in PREFERENCES:
            raise BadInput(f"there is no preference {prefer!r}; {suggest(prefer, PREFERENCES)}")
        if ending := self.starts[0].ending:
            return self._no_route(f"the attempt is over: {ending}")
        if prefer == "best":
            return self._best()
        if prefer == "safest":
            return self._safest
        if prefer == "survive":
            return self._least_deadly(self._safest)
        if prefer == "fastest":
            return self._fastest()
        certain = self.routes(NO_ROLLS).best(self.starts, self.limit, self.budget)
        if certain.top:
            return self._priced(certain.top.route, self.routes(NO_ROLLS, from_start=False))
        if self._safest.reachable:
            plan = self._no_route("every route takes a roll that can fail, or draws an attack")
            return replace(plan, optimal=certain.upper_bound is None)
        return self._safest

    def odds(self, route: Route) -> Plan:
        """The exact figures of a route, wherever it ends."""
        if ending := self.starts[0].ending:
            raise IllegalRoute(f"route: the attempt is over: {ending}")
        return self._priced(route)

    def best_odds(self, prefer: Preference, budget: float) -> Best:
        """What `best` or `safest` makes as high as it can, with none of a plan's other figures."""
        if prefer == "safest":
            return self.routes().best(self.starts, self.limit, budget)
        safest = self.routes().best(self.starts, self.limit, budget) if self.routes().holds else None
        if safest and (not safest.top or safest.upper_bound is not None):
            return safest._replace(upper_bound=safest.upper_bound and 1.0)
        goal = self.encounter.mover.goal
        top, can_set_back = safest and safest.top, self.routes().search.tables.can_set_back if safest else True
        if top and len(goal.squares) == 1 and (top.unhurt == 1 or not can_set_back):
            return Best([top])
        known = top.route if top else None
        return self.routes(setbacks=True).best(self.starts, self.limit, budget, known)

    def _priced(self, route: Route, follows: Routes | None = None) -> Plan:
        """After a setback the mover goes on by what `follows` finds; by default the safest route from there."""
        start, timeline = timeline_of(self.starts, route)
        plan = priced(self._no_route(""), start, timeline)
        if not timeline.on_goal:
            return plan
        strategy = partial(self._way_on, follows or self.routes(from_start=False), [0.0])
        return replace(plan, crossing=cache(partial(Crossing, start, route, strategy)))

    def _way_on(self, follows: Routes, spent: list[float], state: State, turns: int, must: bool) -> Route | None:
        """A strategy. Where no route can arrive unhurt, it is the least deadly that is found."""
        if spent[0] > _PLAYING_OUT and not must:
            raise OutOfBudget
        starts, begun, unproven = [Start(self.encounter, state, turns)], self.work, False
        try:
            for routes in (follows, self.routes(from_start=False), self.routes(self._survivals[-1], from_start=False)):
                is_last = routes.objective.aim == "survive"
                if (
                    routes is not follows
                    and not (is_last and follows.search.tables.met_certain_harm)
                    and (follows.objective.aim == "unhurt" or is_last)
                ):
                    continue
                best = routes.best(starts, self.limit, _ONE_POSITION)
                if best.top:
                    return best.top.route
                unproven |= best.upper_bound is not None
        finally:
            spent[0] += self.work - begun + _ONE_POSITION / 100
        if unproven and not must:
            raise OutOfBudget
        return None

    @cached_property
    def _survivals(self) -> list[Objective]:
        """A search cannot carry the damage so far, so it is run with several prices for a point of it."""
        downed_at = self.starts[0].downed_at
        prices = (1e-4, 0.1 / downed_at, 1 / downed_at) if downed_at else (1e-4,)
        return [Objective("survive", 0.99, downed_at, price) for price in prices]

    @cached_property
    def _safest(self) -> Plan:
        best = self.routes().by_turns(self.starts, self.limit, self.budget)
        return replace(self._top(best), fewer_turns=tuple(best.found[:-1]))

    def _top(self, best: Best, follows: Routes | None = None) -> Plan:
        if best.top:
            plan = self._priced(best.top.route, follows)
        elif (
            best.upper_bound is None and self._tables_met_certain_harm and (hurt := self._least_deadly(None)).reachable
        ):
            plan = replace(hurt, optimal=True)
        elif best.upper_bound is None:
            plan = self._no_route(why_not(self.starts[0], self.limit, self.via))
        else:
            plan = self._no_route("the search had to stop before it found a route")
        return plan if best.upper_bound is None else replace(plan, optimal=False, upper_bound=best.upper_bound)

    @property
    def _tables_met_certain_harm(self) -> bool:
        return any(routes.search.tables.met_certain_harm for routes in self._routes.values())

    def _fastest(self) -> Plan:
        best = self.routes().soonest(self.starts, self.limit, self.budget)
        if best.top and self._tables_met_certain_harm:
            # A route that is sure to hurt may be sooner.
            hurt = self.routes(self._survivals[-1]).soonest(self.starts, best.top.turns - 1, self.budget)
            if (
                hurt.top
                and hurt.top.turns < best.top.turns
                and (plan := self._priced(hurt.top.route)).outcomes["arrived"]
            ):
                return plan
        return self._top(best)

    def best_strategy(self) -> Plan:
        """The one with the highest `unhurt_with_retries`."""
        best = self.best_odds("best", self.budget)
        plan = replace(self._top(best, self.routes(setbacks=True, from_start=False)), is_strategy=True)
        if best.top and (played := plan.played_out):
            most = best.top.unhurt if best.upper_bound is None else best.upper_bound
            if not best.top.unhurt - played.unknown - SAME_ODDS <= played.unhurt <= most + SAME_ODDS:
                raise SearchFault(
                    f"the search gives {best.top.unhurt} for its strategy, but played out it is {played.unhurt}"
                )
        return plan

    def _best(self) -> Plan:
        plan = self.best_strategy()
        played = plan.played_out
        if not (played and played.unhurt) or played.danger < LESS_DANGER or played.unknown > SAME_ODDS:
            return plan
        # Nobody risks death to avoid a scratch.
        safer = [
            other
            for other in self._survivors(self._survivals[-1:])
            if (its := other.played_out)
            and its.arrived >= played.arrived - SAME_ODDS
            and its.danger + its.unknown <= played.danger - LESS_DANGER + SAME_ODDS
        ]
        return (
            replace(
                safer[0], is_strategy=True, better_with_retries=plan, optimal=plan.optimal, upper_bound=plan.upper_bound
            )
            if safer
            else plan
        )

    def _survivors(self, objectives: Sequence[Objective]) -> list[Plan]:
        found: dict[Route, Routes] = {}
        for objective in objectives:
            if top := self.routes(objective).best(self.starts, self.limit, _LEAST_DEADLY).top:
                found.setdefault(top.route, self.routes(objective, from_start=False))
        return [plan for route, follows in found.items() if (plan := self._priced(route, follows)).outcomes["arrived"]]

    def _least_deadly(self, safest: Plan | None) -> Plan:
        """The exact figures choose among what the searches find."""
        if safest and not (safest.reachable and (safest.deadly or safest.expected_damage)):
            return safest
        plans = [safest] if safest else []
        if not safest or safest.optimal:
            plans += self._survivors(self._survivals)
        plans = plans or self._survivors([Objective("possible", downed_at=self.starts[0].downed_at)])
        if not plans:
            return self._no_route("")
        best = min(plans, key=lambda plan: (round(plan.deadly, _DIGITS), round(plan.expected_damage, _DIGITS)))
        return replace(best, optimal=not (best.deadly or best.expected_damage), fewer_turns=())

    def _no_route(self, why: str) -> Plan:
        start = self.starts[0]
        square = start.begun.steps[-1].square if start.begun and start.begun.steps else start.state.mover.square
        return Plan(self.scenario, self.encounter.mover.name, None, why_not=why, start=square, so_far=start.events)
