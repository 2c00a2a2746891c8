"""The odds against the mover's Acrobatics."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sim.model.scenario import Scenario
from sim.studies.report.effort import SAME_ODDS, Best, Effort

MARKS = (0.5, 0.9)


@dataclass(frozen=True)
class Curve:
    mover: str
    own: int | None  # its `acrobatics`, if the scenario gives that whole
    unhurt: dict[int, float] = field(default_factory=dict)
    passes: dict[float, int | None] = field(default_factory=dict)  # the least value to reach each mark, if any does

    def as_json(self) -> dict[str, Any]:
        values = sorted(self.unhurt)
        marks = {f"passes_{round(mark * 100)}": value for mark, value in self.passes.items()}
        return {"mover": self.mover, "acrobatics": values, "unhurt": [self.unhurt[each] for each in values], **marks}


def find_curves(scenario: Scenario, safest: dict[str, Best], effort: Effort) -> list[Curve]:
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
            least = effort.best(scenario.with_mover(curve.mover, **{key: value}), curve.mover).unhurt
        return curve.unhurt.setdefault(value, least)

    with effort.while_there_is_time():
        # The marks come first, in case time runs out.
        for curve in curves:
            unhurt(curve, values[0])
            for mark in MARKS:
                place = bisect_left(values, mark - SAME_ODDS, key=partial(unhurt, curve))
                curve.passes[mark] = values[place] if place < len(values) else None
        for curve in curves:
            for value in values:
                unhurt(curve, value)
    return [curve for curve in curves if len(curve.unhurt) > 1]
