"""Each mover's own crossing: its exact figures, and from trials its hit points on arrival and where it goes down."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, cast

from sim.board.square import Square
from sim.chance.estimate import Estimate, mean
from sim.model.events import Ended
from sim.search.answers import Plan
from sim.search.planner import Planner
from sim.studies.party import TRIALS
from sim.studies.report.budget import WORK_OF_A_SECOND, Result


@dataclass(frozen=True)
class MoverCrossing:
    plan: Plan
    result: Result
    trials: int
    hp_left: Estimate | None  # on arrival; with no interval where it is exact
    went_down: Counter[Square]

    def as_json(self) -> dict[str, Any]:
        went_down = {str(square): count for square, count in self.went_down.most_common()}
        sampled = {"trials": self.trials, "hp_left": self.hp_left and self.hp_left._asdict(), "went_down": went_down}
        return self.result.as_json() | sampled


def cross(planner: Planner) -> MoverCrossing:
    plan, hit_points = planner.plan(), planner.encounter.mover.hit_points
    result, most_work = Result.of(plan), planner.work + WORK_OF_A_SECOND / 4
    trials, on_arrival, went_down = 0, Counter[int](), Counter[Square]()
    while plan.crossing and result.arrived < 1 and trials < TRIALS and planner.work <= most_work:
        ended = cast(Ended, plan.crossing().roll(trials)[0][-1])
        trials += 1
        if ended.outcome == "arrived" and hit_points is not None:
            on_arrival[hit_points - ended.damage] += 1
        elif ended.outcome in ("downed", "fell"):
            went_down[ended.square] += 1
    is_exact = result.arrived == 1 and hit_points is not None
    hp_left = Estimate((hit_points or 0) - result.damage, None, None) if is_exact else mean(on_arrival)
    return MoverCrossing(plan, result, trials, None if planner.encounter.mover.goal.away else hp_left, went_down)
