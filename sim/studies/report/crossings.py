"""Each mover's own crossing: its exact figures, and from trials where it goes down."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, cast

from sim.board.square import Square
from sim.chance.estimate import Estimate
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
    hp_left: float | None  # on arrival, on average
    went_down: Counter[Square]

    def as_json(self) -> dict[str, Any]:
        went_down = {str(square): count for square, count in self.went_down.most_common()}
        hp_left = None if self.hp_left is None else Estimate(self.hp_left, None, None)._asdict()  # as the party's is
        return self.result.as_json() | {"hp_left": hp_left, "trials": self.trials, "went_down": went_down}


def cross(planner: Planner) -> MoverCrossing:
    plan, mover = planner.plan(), planner.encounter.mover
    result, most_work = Result.of(plan), planner.work + WORK_OF_A_SECOND / 4
    trials, went_down = 0, Counter[Square]()
    may_go_down = plan.played_out and plan.played_out.danger + plan.played_out.unknown > 0
    while plan.crossing and may_go_down and trials < TRIALS and planner.work <= most_work:
        ended = cast(Ended, plan.crossing().roll(trials)[0][-1])
        trials += 1
        if ended.outcome in ("downed", "fell"):
            went_down[ended.square] += 1
    damage = plan.played_out.damage_on_arrival if plan.played_out and not mover.goal.away else None
    hp_left = None if damage is None or mover.hit_points is None else mover.hit_points - damage
    return MoverCrossing(plan, result, trials, hp_left, went_down)
