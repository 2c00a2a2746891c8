"""Where one guard, added or moved, lowers the movers' odds the most."""

from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from sim.board.board import Mask
from sim.board.distances import distances_to
from sim.board.square import Square
from sim.errors import IllegalRoute
from sim.files import roster
from sim.model.creatures import Foe
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.play.exact import Harmless
from sim.play.layout import all_under, sides_on
from sim.play.timeline import Timeline
from sim.studies.report.contributions import Contribution, route_squares
from sim.studies.report.time_budget import SAME_ODDS, SafestRoute, TimeBudget

_ROUTES_KEPT = 4  # among all the movers, and one more for each


@dataclass(frozen=True)
class GuardPlacement:
    scenario: Scenario  # with the guard on its new square
    guard: Foe
    origin: Square | None  # None if it is added
    like: str  # the name of the foe that is moved or copied
    after: dict[str, SafestRoute]

    @property
    def unhurt(self) -> float:
        return fmean(best.unhurt for best in self.after.values())

    def as_json(self) -> dict[str, Any]:
        who = {"foe": self.like, "from": str(self.origin)} if self.origin else {"like": self.like}
        movers = [{"mover": mover, "unhurt": best.unhurt} for mover, best in self.after.items()]
        return {**who, "at": str(self.guard.at), "movers": movers}


def best_addition(
    scenario: Scenario, safest: dict[str, SafestRoute], contributions: list[Contribution], budget: TimeBudget
) -> GuardPlacement | None:
    """A copy of the foe that does most, or with no foes a guard from the roster. None if no square helps."""
    like = _template(scenario, contributions)
    taken = {foe.name.casefold() for foe in scenario.foes}
    names = (f"New guard {number}".removesuffix(" 1") for number in range(1, len(taken) + 2))
    guard = like.model_copy(update={"name": next(name for name in names if name.casefold() not in taken)})
    search = _PlacementSearch(scenario, safest, budget)
    with budget.while_there_is_time():
        for square in search.squares(guard, scenario.foes):
            search.consider(guard.model_copy(update={"at": square}), None, like.name)
    return search.best


def best_move(
    scenario: Scenario, safest: dict[str, SafestRoute], contributions: list[Contribution], budget: TimeBudget
) -> GuardPlacement | None:
    """Those that are missed least are tried first. A foe that is a mover's goal stays where it is."""
    targets = {scenario.foe(mover.goal.foe).name for mover in scenario.movers if mover.goal.foe}
    ranks = {each.obstacle.name: rank for rank, each in enumerate(contributions) if each.obstacle.kind == "foe"}
    guards = [foe for foe in scenario.foes if foe.threatens and foe.name not in targets]
    search = _PlacementSearch(scenario, safest, budget)
    with budget.while_there_is_time():
        for guard in sorted(guards, key=lambda foe: -ranks.get(foe.name, len(contributions))):
            others = tuple(foe for foe in scenario.foes if foe is not guard)
            for square in search.squares(guard, others):
                search.consider(guard.model_copy(update={"at": square}), guard.at, guard.name)
    return search.best


def _template(scenario: Scenario, contributions: list[Contribution]) -> Foe:
    ranked = [scenario.foe(each.obstacle.name) for each in contributions if each.obstacle.kind == "foe"]
    if armed := [foe for foe in (*ranked, *scenario.foes) if foe.threatens]:
        return armed[0]
    return scenario.ruleset.foe.model_validate({**roster.listing(scenario.ruleset, "foe")["guard"], "at": "A1"})


class _PlacementSearch:
    def __init__(self, scenario: Scenario, safest: dict[str, SafestRoute], budget: TimeBudget) -> None:
        self.scenario, self.budget = scenario, budget
        self.best: GuardPlacement | None = None
        self.to_beat = sum(best.unhurt for best in safest.values())
        self.routes = {mover: [best.route] if best.route else [] for mover, best in safest.items()}
        on_routes = np.zeros(scenario.board.shape, np.bool_)
        on_routes[tuple(route_squares(scenario, safest).T)] = True
        self.from_routes = distances_to(on_routes, scenario.board.steps.reshape(-1, 8).astype(np.int16))

    def squares(self, guard: Foe, others: tuple[Foe, ...]) -> list[Square]:
        """Where the guard has firm footing, clear of the starts and the goals; nearest the routes first."""
        if self.to_beat <= SAME_ODDS:
            return []
        board = self.scenario.board
        free: Mask = board.table(lambda ground: ground.can_enter and not ground.is_wet)
        for creature in (*others, *self.scenario.allies, *self.scenario.movers):
            (row, column), side = creature.at, creature.side
            free[row : row + side, column : column + side] = False
        for mover in self.scenario.movers:
            for row, column in mover.goal.squares:
                free[row : row + mover.side, column : column + mover.side] = False
        roomy = all_under(free, guard.side, guard.side) & (sides_on(board, guard.side) == guard.side)
        numbers = np.flatnonzero(roomy)
        return [board.square(number) for number in numbers[np.argsort(self.from_routes[numbers], kind="stable")]]

    def consider(self, guard: Foe, origin: Square | None, like: str) -> None:
        self.budget.check_time()
        foes = tuple(guard if foe.name == guard.name else foe for foe in self.scenario.foes)
        scenario = replace(self.scenario, foes=foes if origin else (*foes, guard))
        # The safest route is at least as safe as any that is known, and pricing one costs less than a search.
        lower_bounds = dict.fromkeys(self.routes, 0.0)
        for mover, routes in self.routes.items():
            encounter = Encounter(scenario, mover)
            for place, route in enumerate(routes):
                lower_bounds[mover] = max(lower_bounds[mover], _unhurt(encounter, route))
                if self._cannot_win(lower_bounds):
                    routes.insert(0, routes.pop(place))  # it may well do for the next square too
                    return
        after = {}
        for mover in lower_bounds:
            best = after[mover] = self.budget.safest_route(scenario, mover)
            lower_bounds[mover] = best.unhurt
            if best.route and best.route not in self.routes[mover]:
                self.routes[mover] = [best.route, *self.routes[mover]][: _ROUTES_KEPT // len(lower_bounds) + 1]
            if self._cannot_win(lower_bounds):
                return
        self.best, self.to_beat = GuardPlacement(scenario, guard, origin, like, after), sum(lower_bounds.values())

    def _cannot_win(self, lower_bounds: dict[str, float]) -> bool:
        return sum(lower_bounds.values()) >= self.to_beat - SAME_ODDS


def _unhurt(encounter: Encounter, route: Route) -> float:
    try:
        timeline = Timeline.of(encounter, route)
    except IllegalRoute:
        return 0
    return Harmless(timeline.moments, {}).unhurt if timeline.on_goal else 0
