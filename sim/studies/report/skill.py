"""The odds against the mover's Acrobatics."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sim.model.scenario import Scenario
from sim.studies.report.time_budget import SAME_ODDS, SafestRoute, TimeBudget

TARGET_ODDS = (0.5, 0.9)  # the report says what skill reaches each


@dataclass(frozen=True)
class Curve:
    mover: str
    own: int | None  # its `acrobatics`, if the scenario gives that whole
    unhurt: dict[int, float] = field(default_factory=dict)
    passes: dict[float, int | None] = field(default_factory=dict)  # the least value to reach each target, if any does

    def as_json(self) -> dict[str, Any]:
        values = sorted(self.unhurt)
        targets = {f"passes_{round(target * 100)}": value for target, value in self.passes.items()}
        return {"mover": self.mover, "acrobatics": values, "unhurt": [self.unhurt[each] for each in values], **targets}


def find_curves(scenario: Scenario, safest: dict[str, SafestRoute], budget: TimeBudget) -> list[Curve]:
    """More skill never lowers the odds, so a value between two with the same odds needs no search."""
    key, values = scenario.ruleset.skill
    curves = [Curve(mover.name, getattr(mover, key)) for mover in scenario.movers]
    for curve in curves:
        if curve.own is not None and curve.own in values:
            curve.unhurt[curve.own] = safest[curve.mover].unhurt

    def unhurt(curve: Curve, value: int) -> float:
        least = max((odds for known, odds in curve.unhurt.items() if known <= value), default=0)
        most = min((odds for known, odds in curve.unhurt.items() if known >= value), default=1)
        if least != most:
            least = budget.safest_route(scenario.with_mover(curve.mover, **{key: value}), curve.mover).unhurt
        return curve.unhurt.setdefault(value, least)

    with budget.while_there_is_time():
        # The targets come first, in case time runs out.
        for curve in curves:
            unhurt(curve, values[0])
            for target in TARGET_ODDS:
                place = bisect_left(values, target - SAME_ODDS, key=partial(unhurt, curve))
                curve.passes[target] = values[place] if place < len(values) else None
        for curve in curves:
            for value in values:
                unhurt(curve, value)
    return [curve for curve in curves if len(curve.unhurt) > 1]
