"""The best routes to the goal by one objective, whichever search that takes. Each is checked against the exact odds."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.errors import IllegalRoute, SearchFault
from sim.model.route import Route
from sim.model.state import STANDING
from sim.play.encounter import Encounter
from sim.play.exact import Harmless
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.timeline import Timeline
from sim.search.graph import Positions
from sim.search.holding import MOST_KEPT, Found, HoldingSearch
from sim.search.objective import FORGIVING, UNHURT, Objective
from sim.search.strategy import Strategies
from sim.search.tables import RuleTables
from sim.search.turns import TurnSearch

BUDGET = 1_500_000  # of work, as `positions` counts it, for one search over positions
SAME_ODDS = 1e-9
_FAINT = 1e-250  # the search does not tell lower odds apart
_MOST_SQUARES_BOUNDED, _MOST_SQUARES_TRIED_TWICE = 40_000, 1000
_QUICKER_UNBOUNDED = 300  # squares times foes: a search so small is over before an easier board is set up
_LIKELY = 0.5


class Best(NamedTuple):
    found: list[Found]  # for each number of turns that is known to improve on fewer
    upper_bound: float | None = None  # if the search had to stop while a better route was still possible

    @property
    def top(self) -> Found | None:
        return self.found[-1] if self.found else None


def timeline_of(starts: Sequence[Start], route: Route) -> tuple[Start, Timeline]:
    """The way on, by the first reading of a begun turn to allow it. A lone step is a 5-foot step if it can be."""
    errors = []
    for start in sorted(starts, key=lambda each: each.kind is None or each.kind.most_steps is None):
        try:
            return start, start.timeline(route)
        except IllegalRoute as error:
            errors.append(error)
    raise errors[0]


def verify(starts: Sequence[Start], route: Route, odds: float | None) -> None:
    """Raise SearchFault unless the route is legal, and arrives unhurt with these odds."""
    try:
        start, timeline = timeline_of(starts, route)
    except IllegalRoute as error:
        raise SearchFault(f"the search found {route}, which is illegal: {error}") from None
    known = [moment for moment in timeline.moments if not moment.trial.risk.hidden]
    exact = odds if odds is None else Harmless(known, start.memories).unhurt
    if odds is not None and exact is not None and abs(exact - odds) > max(SAME_ODDS * exact, _FAINT):
        raise SearchFault(f"the search gives {odds} for {route}, but its exact odds are {exact}")


def _unhurt(starts: Sequence[Start], route: Route) -> float:
    start, timeline = timeline_of(starts, route)
    return Harmless(timeline.moments, start.memories).unhurt


def without_attacks(encounter: Encounter, start: Start) -> Start:
    """The start with only those foes that cannot move, none of them attacking, and the doors open.

    No real route is safer.
    """
    scenario = encounter.scenario
    kept = [
        foe.model_copy(update={"threatens": False})
        for foe, row in zip(scenario.foes, encounter.creatures, strict=False)
        if row["holds"]
    ]
    board = encounter.doors.left(encounter.doors.all_open)
    easier = Encounter(replace(scenario, board=board, foes=tuple(kept), foes_do="hold", movers=(encounter.mover,)))
    if board is encounter.board:
        easier.layout, easier.doors = encounter.layout, encounter.doors
    return Start(easier, easier.start._replace(mover=start.state.mover), start.turns)


class Routes:
    """With `setbacks`, the odds are those of the best strategy, and each route is what it does if all goes well."""

    def __init__(
        self,
        encounter: Encounter,
        objective: Objective,
        via: Sequence[Square] = (),
        setbacks: bool = False,
        tables: RuleTables | None = None,
    ) -> None:
        self.encounter, self.objective, self.via = encounter, objective, via
        self.search = TurnSearch(encounter, objective, setbacks, tables)
        self.holds = encounter.is_static and not (via or setbacks)
        self._cap, self._other_work = 1.0, 0.0
        self._good_start: Found | None = None

    @property
    def work(self) -> float:
        return self._other_work + (self._strategies.work if "_strategies" in vars(self) else self.search.work)

    @cached_property
    def _strategies(self) -> Strategies:
        waypoints = [self.encounter.board.number(self.encounter.layout.position_for(square)) for square in self.via]
        return Strategies(Positions(self.search, self._bounds(), waypoints, minds_afterwards=self.search.setbacks))

    def _bounds(self) -> NDArray[np.float64] | None:
        """The most that each position can be worth.

        Take a board on which no route is less safe, and the best odds there from the start to the goal. A position
        that is reached with some odds cannot be worth more than those divided by these, or it would be a better way.
        """
        encounter, start = self.encounter, Start(self.encounter, self.encounter.start)
        is_fixed = encounter.is_static and not encounter.around(encounter.start).doors_that_shield
        if not is_fixed:
            is_small = self.search.size * len(encounter.foes) <= _QUICKER_UNBOUNDED
            if encounter.mover.goal.foe or is_small:
                return None
            start = without_attacks(encounter, start)
        if encounter.board.kinds.size > _MOST_SQUARES_BOUNDED or self.objective.aim != "unhurt":
            return None
        turns = TurnSearch(
            start.encounter,
            FORGIVING if self.search.setbacks else self.objective,
            tables=self.search.tables if is_fixed else None,
        )
        turns.workspace.deadline = BUDGET / 3 if is_fixed else BUDGET / 10
        search = HoldingSearch(turns, start)
        found = search.by_turns(NO_LIMIT)
        self._other_work += turns.work
        if turns.unproven or not found or not found[-1].turns:
            return None
        in_time = next((each for each in reversed(found) if each.turns <= encounter.limit), None)
        with_fewer_turns = found[0].unhurt if len(found) == MOST_KEPT else 0.0  # of those that were not kept
        self._cap = in_time.unhurt if in_time else with_fewer_turns
        self._good_start = in_time if is_fixed and not self.via else None
        if encounter.rules.leaves_ground:
            return np.ones(turns.size)
        reached: NDArray[np.float64] = np.maximum(search.rests_in(STANDING), _FAINT)
        return np.minimum(found[-1].unhurt / reached * (1 + 1e-12), 1.0)

    def best(self, starts: Sequence[Start], limit: int, budget: float = BUDGET, patient: bool = True) -> Best:
        """If `patient`, it goes past the budget to find any route at all, and to finish where foes hold."""
        # A search that may drop every unlikely route is far quicker, and on a small board little is lost if it fails.
        hopes = self.holds and self.objective == UNHURT and self.search.size <= _MOST_SQUARES_TRIED_TWICE
        found, upper_bound = self.unchecked(starts, limit, budget, patient, _LIKELY * hopes)
        if hopes and not found:
            found, upper_bound = self.unchecked(starts, limit, budget, patient)
        return self._checked(starts, Best(found[-1:], upper_bound))

    def is_best_strategy(self, starts: Sequence[Start], limit: int, safest: Found) -> bool:
        """True only if the safest route is still the best when no setback counts against any. The foes have to hold."""
        start, *others = starts
        if others or start.state.mover.stance.is_mid_turn or self.encounter.around(start.state).doors_that_shield:
            return False
        turns = TurnSearch(self.encounter, FORGIVING, tables=self.search.tables)
        turns.workspace.deadline = BUDGET / 10
        found = HoldingSearch(turns, start, floor=safest.unhurt * (1 - SAME_ODDS)).by_turns(limit)
        self._other_work += turns.work
        is_same = bool(found) and found[-1].route == safest.route
        return is_same and not turns.unproven and found[-1].unhurt <= safest.unhurt * (1 + 1e-12)

    def unchecked(self, starts: Sequence[Start], limit: int, budget: float, patient: bool, floor: float = 0) -> Best:
        """For a caller that works out the exact figures itself. Routes below the `floor` may be overlooked."""
        first, encounter = starts[0], self.encounter
        on_goal = encounter.around(first.state).goal[encounter.board.number(first.state.mover.square)]
        is_start = first.state == encounter.start and first.begun is None and not first.turns
        # A foe that has come within reach still takes a turn to attack, and a stop on the goal is yet no arrival.
        may_be_stuck = self.search.setbacks and bool(encounter.layout.underfoot(first.state.mover.square).hazards)
        if (
            on_goal
            and encounter.has_arrived(first.state.mover.stance)
            and first.begun is None
            and not self.via
            and (is_start or not (encounter.mover.goal.keeps_action or may_be_stuck))
        ):
            return Best([Found(first.turns, 1.0, Route())])
        if self.holds and not first.state.mover.stance.is_mid_turn:
            self.search.workspace.deadline = np.inf if patient else self.search.work + budget
            return self._holding(starts, limit, floor=floor)
        strategies = self._strategies
        root = strategies.positions.root(starts, limit)
        is_whole = is_start and limit <= encounter.limit
        if is_whole and self._good_start and not strategies.expanded:
            strategies.follow(root, self._good_start.route, self._good_start.unhurt * 0.8)
        value, bound, route, turns = strategies.solve(
            root, budget, self._cap if is_whole else 1, max(budget, BUDGET * patient)
        )
        if route is None:
            return Best([], bound)
        return Best([Found(first.turns + turns, value, route)], bound)

    def by_turns(self, starts: Sequence[Start], limit: int, budget: float = BUDGET) -> Best:
        """`best`, with the best for each smaller number of turns too."""
        found, upper_bound = self.unchecked(starts, limit, budget, patient=True)
        best = self._checked(starts, Best(found[-MOST_KEPT:], upper_bound))
        if self.holds or not best.top or best.upper_bound is not None:
            return best
        return Best([*self.fewer_turns(starts, best.top.turns, budget / 4), best.top])

    def fewer_turns(self, starts: Sequence[Start], than: int, budget: float) -> list[Found]:
        """The best within each smaller number of turns that improves on fewer; none unless all are proven in time."""
        found: list[Found] = []
        begun = self.work
        for turns in range(starts[0].turns + 1, than):
            fewer = self.best(starts, turns, budget, patient=False)
            if fewer.upper_bound is not None or self.work - begun > budget:
                return []
            if fewer.top and fewer.top.unhurt > (found[-1].unhurt if found else 0) * (1 + SAME_ODDS):
                found.append(fewer.top._replace(turns=turns))
        return found

    def soonest(self, starts: Sequence[Start], limit: int, budget: float = BUDGET) -> Best:
        """The best of the routes with the fewest turns."""
        if self.holds and not starts[0].state.mover.stance.is_mid_turn:
            self.search.workspace.deadline = np.inf
            return self._checked(starts, self._holding(starts, limit, first_only=True))
        best = self.best(starts, limit, budget)
        while best.top and best.top.turns > starts[0].turns + 1:
            fewer = self.best(starts, best.top.turns - 1, budget / 2)
            if not fewer.top and fewer.upper_bound is not None:
                return best._replace(upper_bound=max(fewer.upper_bound, best.upper_bound or best.top.unhurt))
            if not fewer.top:
                break
            best = fewer
        return best

    def _holding(self, starts: Sequence[Start], limit: int, first_only: bool = False, floor: float = 0) -> Best:
        every, unproven = [], 0.0
        for start in starts:
            every += HoldingSearch(self.search, start, floor=floor).by_turns(limit, first_only)
            unproven = max(unproven, self.search.unproven)
        found: list[Found] = []
        for each in sorted(every, key=lambda each: (each.turns, -each.unhurt)):
            if not found or (each.unhurt > found[-1].unhurt * (1 + 1e-12) and not first_only):
                found.append(each)
        best = found[-1].unhurt if found else 0.0
        return Best(found, min(unproven, 1) if unproven > best * (1 + SAME_ODDS) else None)

    def _checked(self, starts: Sequence[Start], best: Best) -> Best:
        """A strategy's odds are checked when it is played out. Those of a route come to count hidden hazards."""
        for each in best.found:
            verify(starts, each.route, each.unhurt if self.objective == UNHURT and not self.search.setbacks else None)
        if self.encounter.board.hides_hazards and not self.search.setbacks:
            return best._replace(found=[each._replace(unhurt=_unhurt(starts, each.route)) for each in best.found])
        return best
