"""Choosing a route or a strategy, and giving its figures."""

from collections.abc import Iterator, Sequence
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
from sim.search.holding import Found
from sim.search.objective import NO_ROLLS, UNHURT, Objective, survival
from sim.search.one_turn import OneTurn
from sim.search.routes import BUDGET, SAME_ODDS, Best, Routes, timeline_of
from sim.search.tables import RuleTables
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
        tables: RuleTables | None = None,
    ) -> None:
        """It may share the `tables` of a planner for the same mover and map, whose foes do at least as much."""
        self.scenario, self.via, self.budget = scenario, via, budget
        self.encounter = Encounter(scenario, mover)
        self.limit = self.encounter.limit
        self.starts = starts_after(self.encounter, after or Route(), rolls)
        self._tables = {UNHURT: tables}
        self._routes: dict[tuple[Objective, bool, bool], Routes] = {}

    @property
    def work(self) -> float:
        return sum(routes.work for routes in self._routes.values())

    def routes(self, objective: Objective = UNHURT, setbacks: bool = False, from_start: bool = True) -> Routes:
        """The waypoints hold only for a search `from_start`."""
        key = objective, setbacks, bool(from_start and self.via)
        if key not in self._routes:
            tables = self._tables.get(objective)
            self._routes[key] = Routes(self.encounter, objective, self.via if from_start else (), setbacks, tables)
            self._tables[objective] = self._routes[key].search.tables
        return self._routes[key]

    def plan(self, prefer: Preference = DEFAULT) -> Plan:
        if prefer not in PREFERENCES:
            raise BadInput(f"there is no preference {prefer!r}; {suggest(prefer, PREFERENCES)}")
        if ending := self.starts[0].ending:
            return self._no_route(f"the attempt is over: {ending}")
        if self.encounter.mover.goal.away:
            return self._away()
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

    def best_odds(self, prefer: Preference, budget: float, patient: bool = True) -> Best:
        """What `best` or `safest` makes as high as it can, with none of a plan's other figures."""
        if self.encounter.mover.goal.away:
            plan = self._away()
            return Best([] if plan.route is None else [Found(plan.turns, plan.unhurt, plan.route)])
        if prefer == "safest":
            return self.routes().best(self.starts, self.limit, budget, patient)
        safest = self.routes().best(self.starts, self.limit, budget, patient) if self.routes().holds else None
        if safest and (not safest.top or safest.upper_bound is not None):
            return safest._replace(upper_bound=safest.upper_bound and 1.0)
        if safest and (top := safest.top) and len(self.encounter.mover.goal.squares) == 1:
            can_retry = top.unhurt < 1 and bool(self.routes().search.tables.stops)
            if not can_retry or self.routes().is_best_strategy(self.starts, self.limit, top):
                return Best([top])
        return self.routes(setbacks=True).best(self.starts, self.limit, budget, patient)

    def _priced(self, route: Route, follows: Routes | None = None, budget: float = _PLAYING_OUT) -> Plan:
        """After a setback the mover goes on by what `follows` finds; by default the safest route from there."""
        start, timeline = timeline_of(self.starts, route)
        plan = priced(self._no_route(""), start, timeline)
        if not timeline.on_goal:
            return plan
        ways_on = _WaysOn(self, follows or self.routes(from_start=False), budget)
        return replace(plan, crossing=cache(partial(Crossing, start, route, ways_on)))

    @cached_property
    def survivals(self) -> list[Objective]:
        """A search cannot carry the damage so far, so it is run with several prices for a point of it."""
        downed_at = self.starts[0].downed_at
        return [survival(downed_at, price) for price in ((0, 0.1, 4, 1) if downed_at else (0,))]

    @cached_property
    def _safest(self) -> Plan:
        best = self.routes().by_turns(self.starts, self.limit, self.budget)
        return replace(self._top(best), fewer_turns=tuple(best.found[:-1]))

    def _top(self, best: Best, follows: Routes | None = None) -> Plan:
        if best.top:
            plan = self._priced(best.top.route, follows, _PLAYING_OUT / (1 if best.upper_bound is None else 3))
        elif best.upper_bound is None and self.met_certain_harm and (hurt := self._least_deadly(None)).reachable:
            plan = replace(hurt, optimal=True)
        elif best.upper_bound is None:
            plan = self._no_route(why_not(self.starts[0], self.limit, self.via))
        else:
            plan = self._no_route("the search had to stop before it found a route")
        return plan if best.upper_bound is None else replace(plan, optimal=False, upper_bound=best.upper_bound)

    @property
    def met_certain_harm(self) -> bool:
        return any(routes.search.tables.met_certain_harm for routes in self._routes.values())

    def _away(self) -> Plan:
        for objective in (UNHURT, self.survivals[-1]):
            if choice := OneTurn(self.routes(objective).search, self.starts).away():
                return self._priced(choice.route)
        return self._no_route("it has no turn that it can finish")

    def _fastest(self) -> Plan:
        best = self.routes().soonest(self.starts, self.limit, self.budget)
        if best.top and self.met_certain_harm:
            # A route that is sure to hurt may be sooner.
            hurt = self.routes(self.survivals[-1]).soonest(self.starts, best.top.turns - 1, self.budget)
            if (
                hurt.top
                and hurt.top.turns < best.top.turns
                and (plan := self._priced(hurt.top.route)).outcomes["arrived"]
            ):
                return plan
        return self._top(best)

    def best_strategy(self) -> Plan:
        """The one with the highest `unhurt_with_retries`."""
        best, setbacks = self.best_odds("best", self.budget), True
        if best.top and best.upper_bound is not None and not self.routes().holds:
            # Fixed routes are cheaper to search, so one may be found that beats an unfinished strategy.
            fixed = self.best_odds("safest", self.budget / 2, patient=False)
            if fixed.top and fixed.top.unhurt > best.top.unhurt + SAME_ODDS:
                best, setbacks = best._replace(found=fixed.found), False
        plan = replace(self._top(best, self.routes(setbacks=setbacks, from_start=False)), is_strategy=True)
        if best.top and not self.scenario.board.hides_hazards and (played := plan.played_out):
            most = best.top.unhurt if best.upper_bound is None else best.upper_bound
            if not best.top.unhurt - played.unknown - SAME_ODDS <= played.unhurt <= most + SAME_ODDS:
                raise SearchFault(
                    f"the search gives {best.top.unhurt} for its strategy, but played out it is {played.unhurt}"
                )
        return plan

    def _best(self) -> Plan:
        plan = self.best_strategy()
        played = plan.played_out
        if not (played and played.unhurt) or played.danger < LESS_DANGER - SAME_ODDS or played.unknown > SAME_ODDS:
            return plan
        # Nobody risks death to avoid a scratch.
        safer = [
            (its.danger + its.unknown, other)
            for other in self._surviving_strategies()
            if (its := other.played_out)
            and its.arrived >= played.arrived - SAME_ODDS
            and its.danger + its.unknown <= played.danger - LESS_DANGER + SAME_ODDS
        ]
        if not safer:
            return plan
        other = min(safer, key=lambda each: each[0])[1]
        return replace(
            other, is_strategy=True, better_with_retries=plan, optimal=plan.optimal, upper_bound=plan.upper_bound
        )

    def _surviving_strategies(self) -> Iterator[Plan]:
        """A fixed route takes a setback to cost little, even beside an ogre. But it is far cheaper to search."""
        objective = self.survivals[-1]
        for setbacks in (True, False) if self.routes().search.tables.stops else (False,):
            best = self.routes(objective, setbacks).best(self.starts, self.limit, _LEAST_DEADLY, patient=False)
            if best.top:
                yield self._priced(best.top.route, self.routes(objective, setbacks, from_start=False))
            if best.upper_bound is None:
                return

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
            plans += self._survivors(self.survivals)
        plans = plans or self._survivors([Objective("possible", downed_at=self.starts[0].downed_at)])
        if not plans:
            return self._no_route("")
        if safest and (own := safest.played_out):  # one that only puts the danger off to a second try is no gain
            plans = [each for each in plans if not each.played_out or each.played_out.danger <= own.danger + SAME_ODDS]
        best = min(plans, key=lambda plan: (round(plan.deadly, _DIGITS), round(plan.expected_damage, _DIGITS)))
        return replace(best, optimal=not (best.deadly or best.expected_damage), fewer_turns=())

    def _no_route(self, why: str) -> Plan:
        start = self.starts[0]
        return Plan(
            self.scenario, self.encounter.mover.name, None, why_not=why, start=start.square, so_far=start.events
        )


class _WaysOn:
    """A strategy: the route that `follows` finds from each position, for as long as the budget lasts."""

    def __init__(self, planner: Planner, follows: Routes, budget: float) -> None:
        self.planner, self.follows, self.budget = planner, follows, budget

    def __call__(self, state: State, turns: int, must: bool) -> Route | None:
        planner, is_unproven = self.planner, False
        if planner.encounter.mover.goal.away:  # there is only the one turn
            return None
        for routes in self._searches():
            if self.budget < 0 and not must:
                raise OutOfBudget
            begun, start = planner.work, Start(planner.encounter, state, turns)
            best = routes.unchecked([start], planner.limit, max(_ONE_POSITION, self.budget / 4), patient=must)
            self.budget -= planner.work - begun + _ONE_POSITION / 100
            if best.top:
                return best.top.route
            is_unproven |= best.upper_bound is not None
        if is_unproven and not must:
            raise OutOfBudget
        return None

    def _searches(self) -> Iterator[Routes]:
        """Where no route is free of rolls it takes the safest, and where none arrives unhurt the least deadly."""
        yield self.follows
        if self.follows.objective.aim != "unhurt":
            yield self.planner.routes(from_start=False)
        if self.planner.met_certain_harm:
            yield self.planner.routes(self.planner.survivals[-1], from_start=False)
