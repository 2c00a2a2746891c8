"""Where one guard, added or moved, makes the crossing hardest, of the squares that there is time to try."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from sim.board.board import Mask
from sim.board.distances import distances_to
from sim.board.square import Square
from sim.files import roster
from sim.model.creatures import Foe
from sim.model.scenario import Scenario
from sim.play.squeezing import all_under, sides_on
from sim.studies.report.budget import SAME_ODDS, Budget, Results
from sim.studies.report.contributions import Contribution, goal_foes, route_squares

_SPREAD_FIRST = 4  # squares, before any beside the best are tried
_MOST_MOVED = 8  # foes


class GuardPlacement(NamedTuple):
    guard: Foe  # on its new square
    origin: Square | None  # None if it is added
    like: str  # the name of the foe that is moved or copied
    after: Results

    def barred(self, before: Results) -> list[str]:
        """The movers that it leaves with no route."""
        return [name for name, each in self.after.items() if before[name].plan.reachable and not each.plan.reachable]

    def as_json(self) -> dict[str, Any]:
        who = {"foe": self.like, "from": str(self.origin)} if self.origin else {"like": self.like}
        return {**who, "at": str(self.guard.at), "movers": [result.as_json() for result in self.after.values()]}


@dataclass
class GuardStudy:
    scenario: Scenario
    before: Results
    choices: int = 0
    tried: list[tuple[Square, float]] = field(default_factory=list)  # each with the difficulty that it gave
    best: GuardPlacement | None = None  # None if nothing that was tried makes it harder
    passable: GuardPlacement | None = None  # the best of those that leave everyone a route
    barring: list[GuardPlacement] = field(default_factory=list)  # the others

    @property
    def bar(self) -> GuardPlacement | None:
        """The hardest of those that leave someone no route."""
        return max(self.barring, key=lambda each: _difficulty(each.after), default=None)

    def attempt(self, guard: Foe, origin: Square | None, like: str, budget: Budget) -> None:
        foes = tuple(guard if foe.name == guard.name else foe for foe in self.scenario.foes)
        scenario = replace(self.scenario, foes=foes if origin else (*foes, guard))
        after = {mover: budget.play_out(scenario, mover) for mover in self.before}
        self.tried.append((guard.at, _difficulty(after)))
        placement = GuardPlacement(guard, origin, like, after)
        if self._beats(after, self.best):
            self.best = placement
        if placement.barred(self.before):
            self.barring.append(placement)
        elif self._beats(after, self.passable):
            self.passable = placement

    def _beats(self, after: Results, best: GuardPlacement | None) -> bool:
        return _difficulty(after) > _difficulty(best.after if best else self.before) + SAME_ODDS

    def free_squares(self, guard: Foe) -> list[Square]:
        """Where it has firm footing, clear of the starts and the goals; nearest the routes first, but scattered."""
        scenario, board = self.scenario, self.scenario.board
        free: Mask = board.table(lambda ground: ground.can_enter and not ground.is_wet)
        for creature in scenario.creatures:
            (row, column), side = creature.at, creature.side
            if creature is not guard:
                free[row : row + side, column : column + side] = False
        for mover in scenario.movers:
            for row, column in mover.goal.squares:
                free[row : row + mover.side, column : column + mover.side] = False
        roomy = all_under(free, guard.side, guard.side) & (sides_on(board, guard.side) == guard.side)
        on_routes = np.zeros(board.shape, np.bool_)
        on_routes[tuple(route_squares(scenario, self.before).T)] = True
        from_routes = distances_to(on_routes, board.steps.reshape(-1, 8).astype(np.int16)).tolist()
        numbers = np.flatnonzero(roomy).tolist()
        Random(0).shuffle(numbers)
        return [board.square(number) for number in sorted(numbers, key=from_routes.__getitem__)]

    def as_json(self) -> dict[str, Any] | None:
        if not self.best:
            return None
        return self.best.as_json() | {
            "tried": len(self.tried),
            "choices": self.choices,
            "no_route_at": list(dict.fromkeys(str(each.guard.at) for each in self.barring)),
            "best_with_a_route": self.passable and self.passable.as_json(),
        }


def _difficulty(results: Results) -> float:
    return sum(result.difficulty for result in results.values())


def best_addition(
    scenario: Scenario, results: Results, contributions: list[Contribution], budget: Budget
) -> GuardStudy:
    """A copy of the foe that does most, or with no foes a guard from the roster.

    Squares along the routes take turns with those nearest the best so far.
    """
    like, study = _template(scenario, contributions), GuardStudy(scenario, results)
    taken = {each.name.casefold() for each in scenario.creatures}
    names = (f"New guard {number}".removesuffix(" 1") for number in range(1, len(taken) + 2))
    guard = like.model_copy(update={"name": next(name for name in names if name.casefold() not in taken)})
    squares = study.free_squares(guard) if any(each.plan.reachable for each in results.values()) else []
    study.choices = len(squares)
    with budget.while_it_lasts():
        while squares:
            place, best = 0, study.passable or study.best
            if best and len(study.tried) >= _SPREAD_FIRST and len(study.tried) % 2:
                place = int(abs(np.array(squares) - best.guard.at).max(axis=1).argmin())
            study.attempt(guard.model_copy(update={"at": squares.pop(place)}), None, like.name, budget)
    return study


def best_move(added: GuardStudy, contributions: list[Contribution], budget: Budget) -> GuardStudy:
    """The foes that are missed least are tried first, where an added guard did best. A mover's goal is never moved."""
    scenario, study = added.scenario, GuardStudy(added.scenario, added.before)
    ranks = {each.obstacle.name: rank for rank, each in enumerate(contributions) if each.obstacle.kind == "foe"}
    guards = [foe for foe in scenario.foes if foe.threatens and foe.name not in goal_foes(scenario) and added.choices]
    guards = sorted(guards, key=lambda foe: -ranks.get(foe.name, len(contributions)))
    scores, moves = dict(added.tried), []
    for rank, guard in enumerate(guards[:_MOST_MOVED]):
        squares = [square for square in study.free_squares(guard) if square != guard.at]
        squares.sort(key=lambda square: -scores.get(square, -1))
        moves += [((rank + 1) * (place + 1), guard, square) for place, square in enumerate(squares)]
    study.choices = len(moves)
    with budget.while_it_lasts():
        for _, guard, square in sorted(moves, key=lambda move: move[0]):
            study.attempt(guard.model_copy(update={"at": square}), guard.at, guard.name, budget)
    budget.complete &= len(guards) <= _MOST_MOVED
    return study


def _template(scenario: Scenario, contributions: list[Contribution]) -> Foe:
    ranked = [scenario.foe(each.obstacle.name) for each in contributions if each.obstacle.kind == "foe"]
    if armed := [foe for foe in (*ranked, *scenario.foes) if foe.threatens]:
        return armed[0]
    return scenario.ruleset.foe.model_validate({**roster.listing(scenario.ruleset, "foe")["guard"], "at": "A1"})
