"""The known answers of tests/cases, which come from separate, slow programs that use exact fractions."""

import json
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.errors import IllegalRoute, UnreadableRoute
from sim.play.surroundings import threatened_squares as threats
from tests.support.safest import safest

CASES = Path(__file__).parents[1] / "cases"


def known(file, *folders):
    return [
        pytest.param(CASES / folder / name, answer, id=f"{folder}/{name}")
        for folder in folders
        for name, answer in json.loads((CASES / folder / file).read_text()).items()
    ]


ANSWERS = known("answers.json", "d20", "flip", "d100", "pf2", "5e")


def close(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def in_order(checks):
    return sorted(checks, key=lambda check: sorted(check.items()))


@pytest.mark.parametrize(("path", "answer"), ANSWERS)
def test_the_safest_route_is_as_safe_as_early_and_as_short(path, answer):
    scenario = sim.load(path)
    plan = safest(scenario)
    assert plan.unhurt == close(answer["best_unhurt"])
    assert plan.optimal
    if answer["best_unhurt"]:
        best = answer["routes"][0]  # one of the safest, not always the shortest of them
        assert (plan.turns, plan.distance) <= (best["turns"], best[scenario.ruleset.unit.name])
        assert sim.odds(scenario, str(plan.route)).unhurt == plan.unhurt


@pytest.mark.parametrize(("path", "answer"), ANSWERS)
def test_each_route_has_its_figures_or_is_refused(path, answer):
    scenario = sim.load(path)
    for expected in answer["routes"]:
        found = sim.odds(scenario, expected["route"]).as_json()
        for name, value in expected.items():
            if name == "checks":
                assert in_order(found[name]) == in_order(value)
            elif name != "route":
                assert found[name] == close(value), (expected["route"], name)
    for illegal in answer.get("illegal", []):
        with pytest.raises((IllegalRoute, UnreadableRoute)):
            sim.odds(scenario, illegal["route"])


@pytest.mark.parametrize(("path", "answer"), known("fields.json", "d20", "speed"))
def test_whole_fields_and_threats(path, answer):
    scenario = sim.load(path)
    field = sim.field(scenario)
    found = {name: sorted(map(str, squares)) for name, squares in threats(scenario).items()}
    assert found == {name: sorted(squares) for name, squares in answer["threats"].items()}
    assert field.optimal
    np.testing.assert_allclose(field.unhurt, answer["unhurt"], rtol=0, atol=1e-9)
