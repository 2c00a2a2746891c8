"""How a party fares when it crosses together. The figures are sampled."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from sim.board.square import Square
from sim.chance.estimate import Estimate, mean, share
from sim.model.route import Route, Turn
from sim.model.scenario import Scenario
from sim.play.crossing import End
from sim.play.party import Party
from sim.play.sprung import still_hidden
from sim.play.together import Together, Trip
from sim.search.answers import Plan
from sim.search.planner import Planner
from sim.search.routes import BUDGET

TRIALS = 1000
_AFRESH = BUDGET / 20
_WORK_OF_A_POSITION, _WORK_OF_A_SQUARE = 3000, 1
_SPARE_ROUNDS = 100


class PartyCrossing:
    """Each mover follows the strategy of its own plan, from wherever it and the foes now are.

    It plans afresh where its goal depends on where the others stand, they are in its way, or a hidden hazard
    has been sprung.
    """

    def __init__(self, scenario: Scenario, planners: Mapping[str, Planner] | None = None) -> None:
        """`planners` may be given by a caller that has already used them."""
        scenario.mover()
        self.planners = planners or {each.name: Planner(scenario, each.name) for each in scenario.movers}
        self.plans: dict[str, Plan] = {name: planner.plan() for name, planner in self.planners.items()}
        longest = max(plan.turns if plan.reachable else 0 for plan in self.plans.values())
        self.together = Together(scenario, self._routes, _SPARE_ROUNDS + 4 * longest)
        self._work_afresh = -self._work_of_plans

    @property
    def _work_of_plans(self) -> float:
        return sum(planner.work for planner in self.planners.values())

    @property
    def work(self) -> float:
        """Since the movers' plans were made, in the units of the search's budget."""
        each = _WORK_OF_A_POSITION + _WORK_OF_A_SQUARE * self.together.scenario.board.kinds.size
        return self._work_of_plans + self._work_afresh + each * self.together.laid_out

    def roll(self, seed: int | None, keep: bool = False) -> Trip:
        return self.together.roll(seed, keep)

    def sample(self, seeds: Sequence[int] = range(TRIALS), budget: float = float("inf")) -> "PartyFigures":
        """A trial for each seed, until the budget is spent."""
        figures = PartyFigures({each.name: MoverFigures(each.downed_at) for each in self.together.scenario.movers})
        for seed in seeds:
            figures.add(seed, self.roll(seed))
            if self.work > budget:
                break
        return figures

    def _routes(self, party: Party, name: str, used: int) -> Iterator[Route]:
        plan, own, now = self.plans[name], self.planners[name].encounter, party.encounter(name)
        goal, state = now.mover.goal, now.start._replace(allies=own.start.allies)
        knows_more = still_hidden(party.scenario.board) != still_hidden(self.together.scenario.board)
        if plan.route is not None and not (goal.flank or goal.reach or goal.away or knows_more):
            if state == own.start and not used:
                yield plan.route
            elif plan.crossing and (route := plan.crossing().strategy(state, used, True)) is not None:
                yield route
        scenario = replace(party.scenario, turns=party.scenario.turns and party.scenario.turns - used)
        planner = Planner(scenario, name, budget=_AFRESH)
        top = planner.best_odds("best", _AFRESH).top
        route = top.route if top else planner.plan("survive").route if planner.met_certain_harm else None
        self._work_afresh += planner.work + _WORK_OF_A_POSITION
        if route == Route() and goal.keeps_action and state != own.start:  # it still takes a turn to act
            yield Route((Turn(),))
        elif route is not None:
            yield route


@dataclass
class MoverFigures:
    downed_at: int | None
    ends: Counter[End] = field(default_factory=Counter)
    damage: Counter[int] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)  # of the crossings that arrive
    hp_left: Counter[int] = field(default_factory=Counter)  # likewise
    went_down: Counter[Square] = field(default_factory=Counter)

    def share(self, end: End) -> Estimate:
        return share(self.ends[end], self.ends.total())

    @property
    def left_behind(self) -> Estimate:
        return share(self.ends.total() - self.ends["arrived"], self.ends.total())

    def as_json(self) -> dict[str, Any]:
        figures = {end: self.share(end) for end in get_args(End)} | {"left_behind": self.left_behind}
        means = {"damage": mean(self.damage), "rounds": mean(self.rounds), "hp_left": mean(self.hp_left)}
        went_down = {str(square): count for square, count in self.went_down.most_common()}
        return _as_json({**figures, **means}) | {"went_down": went_down}


@dataclass
class PartyFigures:
    movers: dict[str, MoverFigures]
    through: Counter[int] = field(default_factory=Counter)  # by how many arrive
    damage: Counter[int] = field(default_factory=Counter)  # to all of them
    rounds: Counter[int] = field(default_factory=Counter)  # until the last arrives, where all do
    seeds: dict[int, int] = field(default_factory=dict)  # of the first trial in which so many arrive

    @property
    def trials(self) -> int:
        return self.through.total()

    @property
    def all_through(self) -> Estimate:
        return share(self.through[len(self.movers)], self.trials)

    def add(self, seed: int, trip: Trip) -> None:
        fates = trip.fates.values()
        arrived = sum(fate.end == "arrived" for fate in fates)
        self.through[arrived] += 1
        self.seeds.setdefault(arrived, seed)
        self.damage[sum(fate.damage for fate in fates)] += 1
        if arrived == len(fates):
            self.rounds[max(fate.rounds for fate in fates)] += 1
        for mover, fate in zip(self.movers.values(), fates, strict=True):
            mover.ends[fate.end] += 1
            mover.damage[fate.damage] += 1
            if fate.end == "arrived":
                mover.rounds[fate.rounds] += 1
                mover.hp_left.update([mover.downed_at - fate.damage] if mover.downed_at else [])
            elif fate.end != "stuck":
                mover.went_down[fate.square] += 1

    def as_json(self) -> dict[str, Any]:
        means = {"through": mean(self.through), "damage": mean(self.damage), "rounds": mean(self.rounds)}
        return {
            "trials": self.trials,
            **_as_json({"all_through": self.all_through, **means}),
            "movers": {name: mover.as_json() for name, mover in self.movers.items()},
            "seeds": {str(arrived): seed for arrived, seed in sorted(self.seeds.items())},
        }


def _as_json(estimates: Mapping[str, Estimate | None]) -> dict[str, Any]:
    return {name: estimate and estimate._asdict() for name, estimate in estimates.items()}
