"""The played-out figures against the mover's skill."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sim.model.scenario import Scenario
from sim.studies.report.budget import SAME_ODDS, Budget, Result, Results

TARGET_ODDS = (0.5, 0.9)  # the report says what skill reaches each
FIGURES = ("arrived", "unhurt")


@dataclass(frozen=True)
class Curve:
    mover: str
    own: int | None  # its skill, if the scenario gives that whole
    results: dict[int, Result] = field(default_factory=dict)
    # By figure and target, the value that reaches it where one less does not; None if the highest falls short.
    passes: dict[tuple[str, float], int | None] = field(default_factory=dict)

    def of(self, figure: str) -> dict[int, float]:
        return {value: getattr(self.results[value], figure) for value in sorted(self.results)}

    def as_json(self, key: str) -> dict[str, Any]:
        names = {"arrived": "arrived", "unhurt": "unhurt", "damage": "expected_damage"}
        figures = {name: list(self.of(figure).values()) for figure, name in names.items()}
        targets = {
            f"{'passes' if figure == 'unhurt' else 'arrives'}_{round(target * 100)}": value
            for (figure, target), value in self.passes.items()
        }
        return {"mover": self.mover, key: sorted(self.results), **figures, **targets}


def find_curves(scenario: Scenario, results: Results, budget: Budget) -> list[Curve]:
    """The ends come first, then the targets, then the widest gaps, in case the budget runs out."""
    key, values = scenario.ruleset.skill
    curves = [Curve(mover.name, getattr(mover, key)) for mover in scenario.movers]
    for curve in curves:
        if curve.own is not None and curve.own in values:
            curve.results[curve.own] = results[curve.mover]

    def odds(curve: Curve, figure: str, value: int) -> float:
        if value not in curve.results:
            curve.results[value] = budget.play_out(scenario.with_mover(curve.mover, **{key: value}), curve.mover)
        return float(getattr(curve.results[value], figure))

    with budget.while_it_lasts():
        for curve in curves:
            for value in (values[0], values[-1]):
                odds(curve, "unhurt", value)
        for figure in FIGURES:
            for curve in curves:
                for target in TARGET_ODDS:
                    # Values already tried narrow the search.
                    known, least = curve.of(figure), target - SAME_ODDS
                    high = min((values.index(each) for each in known if known[each] >= least), default=None)
                    if high:
                        low = max(values.index(each) for each in known if each < values[high])
                        high = bisect_left(values, least, low, high, key=partial(odds, curve, figure))
                    curve.passes[figure, target] = None if high is None else values[high]
        while gaps := [
            (min(abs(value - known) for known in curve.results), number, value)
            for number, curve in enumerate(curves)
            for value in values
            if value not in curve.results
        ]:
            _, number, value = max(gaps)
            odds(curves[number], "unhurt", value)
    return [curve for curve in curves if len(curve.results) > 1]
