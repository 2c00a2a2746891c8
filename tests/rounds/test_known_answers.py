"""tests/cases/rounds, whose answers come from a separate program, and the faults of tests/cases/faults/foes."""

import json
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.cli.app import run
from sim.search.planner import Planner
from sim.search.routes import BUDGET
from tests.support.safest import safest

CASES = Path(__file__).parents[1] / "cases"
ANSWERS = json.loads((CASES / "rounds/answers.json").read_text())
each_case = pytest.mark.parametrize("name", ANSWERS)


def close(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def case(name):
    return sim.load(CASES / "rounds" / name)


def fault(name):
    return sim.load(CASES / f"faults/foes/{name}.toml")


@each_case
def test_each_route_has_its_figures_and_leaves_the_foes_where_it_should(name):
    for expected in ANSWERS[name]["routes"]:
        found = sim.odds(case(name), expected["route"]).as_json()
        for key, value in expected.items():
            if key == "checks":
                assert sorted(found[key], key=str) == sorted(value, key=str)
            elif key != "route":
                assert found[key] == (value if key == "foes_after" else close(value)), (expected["route"], key)


def test_a_route_may_not_run_into_a_foe_where_it_will_be():
    """Each answer's first turn, followed by a step onto a foe that has come up beside the mover."""
    refused = 0
    for name, answer in ANSWERS.items():
        scenario = case(name)
        for expected in (each for each in answer["routes"] if each["foes_after"]):
            first = expected["route"].split("/")[0]
            steps = sim.odds(scenario, f"{first} / wait").steps
            row, column = steps[-1].square if steps else scenario.mover().at
            for foe, at in expected["foes_after"][0].items():
                there = sim.Square.parse(at)
                if abs(there.row - row) + abs(there.column - column) == 1 and there != scenario.foe(foe).at:
                    with pytest.raises(sim.BadInput, match=f"turn 2: .*{foe} will be at {at}"):
                        sim.odds(scenario, f"{first} / {at} / wait")
                    refused += 1
    assert refused > 20


@each_case
def test_the_safest_route(name):
    plan = safest(case(name))
    assert (plan.unhurt, plan.optimal) == (close(ANSWERS[name]["best_unhurt"]), True)


@each_case
def test_the_best_strategy(name):
    plan = sim.plan(case(name))
    best = plan.better_with_retries or plan
    assert (best.unhurt_with_retries, best.optimal) == (close(ANSWERS[name]["best_with_retries"]), True)


@each_case
def test_the_field(name):
    field = sim.field(case(name))
    assert field.optimal
    np.testing.assert_allclose(field.unhurt, ANSWERS[name]["field"], rtol=0, atol=1e-9)


def test_a_slow_mover_does_not_dither_before_a_worg():
    assert sim.plan(fault("dither")).played_out.arrived > 0.95


def test_a_javelin_makes_an_ogre_no_less_dangerous():
    club, javelin = (sim.plan(fault(name)) for name in ("ogre_club", "ogre_javelin"))
    assert javelin.unhurt_with_retries <= club.unhurt_with_retries + 1e-9
    assert javelin.played_out.danger >= club.played_out.danger - 1e-9


def test_a_guard_that_has_shot_is_flat_footed_no_longer():
    # The cleric cannot tumble, and has to walk past it.
    scenario = fault("surprise")
    assert sim.plan(scenario).expected_opportunity_attacks == 1
    assert sim.plan(scenario.with_foes("hold")).expected_opportunity_attacks == 0


def test_a_plan_says_what_comes_next_and_ends_out_of_reach_if_it_can(capsys):
    path, squares = CASES / "faults/foes/fight.toml", "H4 I4 J4 H5 J5 H6 I6 J6"
    scenario = sim.load(path)
    beside = sim.plan(scenario.with_mover("Rogue", goal="I4"))
    assert beside.afterwards.downed > 0.6
    plan = sim.plan(scenario.with_mover("Rogue", goal=squares.split()))
    assert str(plan.steps[-1].square)[0] == "J"  # the troll reaches column I
    assert plan.afterwards.downed < beside.afterwards.downed
    assert run(["plan", str(path), "--mover", "Rogue", "--goal", "I4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["plans"][0]["afterwards"]["downed"] == beside.afterwards.downed


def test_an_unfinished_strategy_is_no_worse_than_a_fixed_route():
    skirmish = sim.load(Path(__file__).parents[1] / "cases" / "speed" / "skirmish.toml").with_foes("chase")
    fixed = Planner(skirmish).best_odds("safest", BUDGET / 2, patient=False).top
    strategy = Planner(skirmish).best_strategy()
    assert not strategy.optimal
    assert strategy.unhurt_with_retries >= fixed.unhurt - 1e-9 > 0.3
