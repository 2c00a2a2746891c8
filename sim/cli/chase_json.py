"""A solved chase as JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.rules.d100.chase.obstacles import Choices
from sim.rules.d100.chase.opposed import opposed_test
from sim.rules.d100.chase.rolled import Played
from sim.rules.d100.chase.runners import Chase
from sim.rules.d100.chase.scoring import OUT
from sim.rules.d100.chase.solve import Solution


def answer(solution: Solution, score: Sequence[int] | None, played: Played | None) -> dict[str, Any]:
    chase, sample = solution.chase, solution.sample
    fields: dict[str, Any] = {
        "escaped": solution.escaped,
        "caught": solution.caught,
        "expected_rounds": solution.expected_rounds,
        "expected_metres": solution.expected_metres,
        "exact": sample is None,
        "runners": [
            {"name": runner.name, "target": target, "metres_a_round": runner.metres_a_round}
            for runner, target in zip(chase.runners, chase.targets, strict=True)
        ],
        "opposed": {runner.name: opposed_test(chase, number) for number, runner in enumerate(chase.pursuers, 1)},
    }
    if sample:
        intervals = {"escaped": sample.escaped, "expected_rounds": sample.expected_rounds}
        fields["sampled"] = {"trials": sample.trials} | {key: each and each[1:] for key, each in intervals.items()}
    if isinstance(solution.choices, Choices):
        fields["throw"] = [_throws(solution.choices, span) for span in solution.choices.spans()]
    if score:
        fields["advice"] = [_advice(solution, score, left) for left in range(chase.course.obstacles + 1)]
    if played:
        fields["played"] = _played(chase, played)
    return fields


def _throws(choices: Choices, span: range) -> dict[str, Any]:
    return {"obstacles_left": list(span), "points": (np.argwhere(choices.throws[span[0]]) + OUT).tolist()}


def _advice(solution: Solution, score: Sequence[int], left: int) -> dict[str, Any]:
    choices = solution.choices
    advice = {"obstacles_left": left, "throw": choices.should_throw(score, left)}
    if not isinstance(choices, Choices):
        return advice
    keeping, throwing = choices.at(score, left)
    return advice | {"escaped_keeping": keeping, "escaped_throwing": throwing if left else None}


def _played(chase: Chase, played: Played) -> dict[str, Any]:
    names = [runner.name for runner in chase.runners]
    return {
        "outcome": "escaped" if played.escaped else "caught",
        "rounds": played.rounds,
        "initiative": dict(zip(names, played.initiative, strict=False)),
        "order": [names[runner] for runner in played.order],
        "tests": [sprint._asdict() | {"runner": names[sprint.runner]} for sprint in played.sprints],
    }
