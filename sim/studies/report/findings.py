"""Every study of a scenario, made within a limit on work."""

from dataclasses import dataclass, replace
from typing import Any

from sim.board.square import Square
from sim.briefing.summary import first_try
from sim.model.scenario import Scenario
from sim.search.advice import Advice
from sim.search.answers import Field, Plan
from sim.search.field import field
from sim.search.planner import Planner
from sim.studies.party import PartyCrossing, PartyFigures
from sim.studies.report.budget import WORK_OF_A_SECOND, Budget
from sim.studies.report.bypasses import Bypass, find_bypasses
from sim.studies.report.chokepoints import Chokepoint, find_chokepoints
from sim.studies.report.contributions import Contribution, Obstacle, find_contributions
from sim.studies.report.crossings import MoverCrossing, cross
from sim.studies.report.guards import GuardStudy, best_addition, best_move
from sim.studies.report.skill import Curve, find_curves
from sim.studies.report.unreached import find_unreached

MOST_MOVERS = 8
# Each study may take this share of the work that is left when it begins.
_SHARES = {
    "crossings": 1 / 2,
    "party": 1 / 6,
    "bypasses": 1 / 10,
    "chokepoints": 1 / 5,
    "unreached": 1 / 4,
    "contributions": 1 / 2,
    "skill": 2 / 5,
    "added_guard": 2 / 3,
    "moved_guard": 1,
}


@dataclass(frozen=True)
class Findings:
    scenario: Scenario  # with the movers that were studied
    at_posts: Scenario  # likewise, with the foes holding and a square for the goal `away`
    left_out: list[str]  # the other movers
    crossings: list[MoverCrossing]
    party: PartyFigures | None
    plans: list[Plan]  # the safest routes past foes that hold
    fields: list[Field]  # likewise
    bypasses: list[Bypass]
    chokepoints: list[Chokepoint]
    unreached: list[list[Square]]
    contributions: list[Contribution]
    curves: list[Curve]
    added_guard: GuardStudy
    moved_guard: GuardStudy
    budgets: dict[str, Budget]
    misses: list[str]  # of the scenario's [[expect]]

    @property
    def foes_chase(self) -> bool:
        return bool(self.scenario.foes) and self.scenario.foes_do == "chase"

    @property
    def together(self) -> PartyFigures | None:
        """The party's figures, if it is more than one mover."""
        return self.party if self.party and len(self.party.movers) > 1 else None

    @property
    def greatest_contributions(self) -> list[Contribution]:
        """That of a foe and that of a patch of terrain, where any makes a difference."""
        greatest = {each.obstacle.kind: each for each in reversed(self.contributions) if each.affected}
        return [greatest[kind] for kind in sorted(greatest)]

    @property
    def idle_foes(self) -> list[Obstacle]:
        return [each.obstacle for each in self.contributions if each.obstacle.kind == "foe" and each.is_idle]

    def as_json(self) -> dict[str, Any]:
        scenario = self.scenario
        return {
            "scenario": scenario.name,
            "rules": scenario.ruleset.name,
            "strategies": [Advice(each.plan).as_json() for each in self.crossings],
            "crossings": [each.as_json() for each in self.crossings],
            "party": self.party and self.party.as_json(),
            "plans": [plan.as_json() for plan in self.plans],
            "fields": [each.as_json() for each in self.fields],
            "movers_left_out": self.left_out,
            "missed": self.misses,
            "bypasses": [each.as_json() for each in self.bypasses],
            "chokepoints": [each.as_json() for each in self.chokepoints],
            "unreached": [list(map(str, patch)) for patch in self.unreached],
            "contributions": [each.as_json() for each in self.contributions],
            "skill": [each.as_json(scenario.ruleset.skill.key) for each in self.curves],
            "added_guard": self.added_guard.as_json(),
            "moved_guard": self.moved_guard.as_json(),
            "studies": {name: budget.as_json() for name, budget in self.budgets.items()},
        }


def _with_a_square_for_away(scenario: Scenario, plan: Plan) -> Scenario:
    """Bypasses and chokepoints are of getting somewhere, so they take the square to which the mover gets away."""
    mover = scenario.mover(plan.mover)
    if not mover.goal.away:
        return scenario
    aimed = mover.with_keys(goal=plan.steps[-1].square if plan.steps else mover.at)
    return replace(scenario, movers=tuple(aimed if each is mover else each for each in scenario.movers))


def study(scenario: Scenario, seconds: float) -> Findings:
    """`seconds` are counted as work. The first mover's own crossing is always played out, whatever it takes."""
    whole, budgets = scenario, dict[str, Budget]()

    def budget(name: str, optimal: bool = True) -> Budget:
        # A study that overran is not charged in full, or those after it would try nothing.
        left = seconds * WORK_OF_A_SECOND - sum(min(each.spent, 2 * each.most) for each in budgets.values())
        budgets[name] = Budget(_SHARES[name] * max(left, 0), optimal=optimal)
        return budgets[name]

    alone, planners, crossings = budget("crossings"), {}, list[MoverCrossing]()
    with alone.while_it_lasts():
        for mover in whole.movers[:MOST_MOVERS] or [whole.mover()]:
            if crossings:
                alone.begin_search(whole)
            planner = planners[mover.name] = Planner(whole, mover.name)
            crossings.append(cross(planner))
            alone.spent += planner.work * (len(crossings) > 1)
    alone.spent += min(planners[whole.mover().name].work, alone.most / 2)
    proven = alone.optimal = all(each.plan.optimal for each in crossings)  # some studies compare with these
    studied = whole.movers[: len(crossings)]
    taken = {square for mover in studied for square in mover.space}
    others = [each for each in whole.alone().allies[len(whole.allies) :] if taken.isdisjoint(each.space)]
    aimed = scenario = replace(whole, movers=studied, allies=(*whole.allies, *others))  # those left out still stand
    for each in crossings:
        aimed = _with_a_square_for_away(aimed, each.plan)
    at_posts, results = replace(aimed, foes_do="hold"), {each.plan.mover: each.result for each in crossings}
    fields = [field(at_posts, mover) for mover in results]
    return Findings(
        scenario,
        at_posts,
        [mover.name for mover in whole.movers[len(studied) :]],
        crossings,
        _party(scenario, planners, budget("party", proven)),
        [first_try(Planner(at_posts, mover).plan("safest")) for mover in results],
        fields,
        find_bypasses(aimed, budget("bypasses")),
        find_chokepoints(at_posts, budget("chokepoints")),
        find_unreached(at_posts, fields, budget("unreached")),
        contributions := find_contributions(scenario, results, budget("contributions", proven)),
        find_curves(scenario, results, budget("skill", proven)),
        added := best_addition(scenario, results, contributions, budget("added_guard", proven)),
        best_move(added, contributions, budget("moved_guard", proven)),
        budgets,
        [
            miss
            for planner in planners.values()
            if whole.expectations
            for miss in planner.plan("safest").misses(planner.plan)
        ],
    )


def _party(scenario: Scenario, planners: dict[str, Planner], budget: Budget) -> PartyFigures | None:
    with budget.while_it_lasts():
        budget.begin_search(scenario)
        crossing = PartyCrossing(scenario, planners)
        figures = crossing.sample(budget=budget.left)
        budget.spent += crossing.work
        return figures
    return None
