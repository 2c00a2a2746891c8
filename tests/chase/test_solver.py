import json
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sim.files.chase import load_chase
from sim.rules.d100.chase.exact import exact_figures, orders
from sim.rules.d100.chase.obstacles import Choices, CrowdChoices
from sim.rules.d100.chase.opposed import opposed_test
from sim.rules.d100.chase.rolled import play
from sim.rules.d100.chase.runners import Chase, Course, Runner
from sim.rules.d100.chase.scoring import OUT, changes, initiative_order
from sim.rules.d100.chase.solve import sample, solve

CASES = Path(__file__).parents[1] / "cases" / "chase"
ANSWERS = json.loads((CASES / "answers.json").read_text())


def chase(*agilities, acrobatics=None, **course):
    runners = (
        Runner(name=name, agility=each, acrobatics=acrobatics) for name, each in zip("QABCDE", agilities, strict=False)
    )
    return Chase(Course(**course), tuple(runners))


@pytest.mark.parametrize("name", ANSWERS)
def test_known_answers(name):
    solution = solve(load_chase(CASES / name))
    assert {key: getattr(solution, key) for key in ANSWERS[name]} == pytest.approx(ANSWERS[name], abs=1e-12)


@pytest.mark.parametrize(
    ("roll", "plain", "throwing"),
    [(50, 1, 0), (41, 1, 0), (40, 2, 1), (1, 5, 4), (51, -1, -1), (69, -1, -1), (70, -2, -2), (89, -2, -2)],
)
def test_points_at_a_target_of_50(roll, plain, throwing):
    assert (changes(50, roll), changes(50, roll, True)) == ((plain,), (throwing,))


def test_four_degrees_of_failure_cost_a_d5_instead():
    assert changes(50, 90) == (-1, -2, -3, -4, -5)


@pytest.mark.parametrize(("congested", "acrobatics", "target"), [(True, 20, 30), (False, 20, 10), (True, None, 10)])
def test_acrobatics_counts_only_in_congestion(congested, acrobatics, target):
    assert chase(40, 40, acrobatics=acrobatics, congested=congested, difficulty=-30).targets == (target, target)


def test_initiative_ties_go_to_agility_and_then_to_the_list():
    assert initiative_order(chase(41, 52, 45, 41).runners, [6, 5, 6, 6]) == (1, 2, 0, 3)
    assert orders(chase(40, 40)) == {(0, 1): 0.55, (1, 0): 0.45}


def test_a_runner_that_cannot_succeed():
    # The first drops out at once unless it loses just 1 of its head start: rolls 1 to 19, or a 1 on the d5 after 40 up.
    stays = 0.19 + 0.61 / 5
    assert solve(chase(0, 0, order=["Q", "A"])).escaped == pytest.approx(stays)
    hopeless = solve(chase(0, 0, order=["A", "Q"]))
    assert (hopeless.escaped, hopeless.expected_rounds) == pytest.approx((1 - stays, 1))


def test_a_certain_escape_is_exactly_certain():
    solution = solve(chase(200, 40, 40, order=["Q", "A", "B"], obstacles=2))
    assert (solution.escaped, solution.caught, solution.expected_rounds, solution.expected_metres) == (1, 0, 1, 120)
    assert not np.any(solution.choices.throws)


def test_an_obstacle_hinders_each_pursuers_next_test_even_past_very_hard():
    pursuit = chase(75, 70, 70, difficulty=-30, obstacles=3, order=["A", "Q", "B"])
    choices, thrown = Choices(pursuit), 0
    for seed in range(50):
        hindered = False
        sprints = play(pursuit, choices, Random(seed)).sprints
        for sprint in sprints:
            hindered = sprint.throws if sprint.runner == 0 else hindered
            assert sprint.target == (45 if sprint.runner == 0 else 30 if hindered else 40)
            thrown += sprint.throws
        assert sum(sprint.throws for sprint in sprints) <= 3
        dropped = [sprint.runner for sprint in sprints if sprint.points == OUT]
        assert len(dropped) == len(set(dropped))
    assert thrown > 20


@pytest.mark.parametrize(
    "pursuit",
    [
        chase(50, 45, obstacles=4),
        chase(55, 48, 52, 39, obstacles=3),
        chase(60, 50, 55, obstacles=1, order=["B", "Q", "A"]),
    ],
)
def test_the_roller_agrees_with_the_solver(pursuit):
    exact = solve(pursuit)
    rolled = sample(pursuit, exact.choices, 20_000, seed=1)
    assert rolled.escaped == pytest.approx(exact.escaped, abs=0.011)  # three standard errors
    assert rolled.expected_rounds == pytest.approx(exact.expected_rounds, abs=0.035)


def test_a_crowd_is_sampled_and_its_rule_is_near_the_best():
    crowd = chase(55, 48, 52, 39, 44, obstacles=1, order=["A", "Q", "B", "C", "D"])
    solution, (best, *_) = solve(crowd), exact_figures(crowd, Choices(crowd))
    assert isinstance(solution.choices, CrowdChoices)
    assert solution.sample.trials == 10_000
    assert solution.sample.escaped.low < best < solution.sample.escaped.high
    assert solve(crowd, 200, seed=3).sample == solve(crowd, 200, seed=3).sample


@pytest.mark.parametrize(
    ("agilities", "chance"),
    [
        ((40, 40), Fraction(1, 2)),
        ((40, 0), 1),
        ((0, 0), None),
        # No degrees. Quarry: 2 * 99 against a failure, and loses with a 2 against a 1. Pursuer: 1 * 98, and that one.
        ((2, 1), Fraction(198, 198 + 98 + 1)),
        # Against failures 10 * 91 and 9 * 90. Where both succeed, the quarry's bonus of 1 wins all 90.
        ((10, 9), Fraction(910 + 90, 910 + 90 + 810)),
        # The pursuer's 1 is a degree up and wins all 10; of the other 100 pairs, the lower roll wins 55 to 36.
        ((10, 11), Fraction(890 + 55, 890 + 55 + 990 + 10 + 36)),
    ],
)
def test_the_opposed_test(agilities, chance):
    assert opposed_test(chase(*agilities), 1) == (chance and pytest.approx(float(chance)))


def test_three_pursuers_are_solved_and_a_crowd_stands_on_its_three_fastest():
    assert solve(chase(50, 40, 40, 40, order=list("QABC"))).sample is None
    assert CrowdChoices(chase(50, 20, 45, 30, 60)).solved.scores.chase.targets == (50, 60, 45, 30)


def test_the_spans_cover_every_number_of_obstacles():
    assert [left for span in Choices(chase(50, 40, obstacles=4)).spans() for left in span] == [1, 2, 3, 4]


def test_the_roller_uses_every_face():
    pursuit, random = chase(50, 50), Random(0)
    choices = Choices(pursuit)
    games = [play(pursuit, choices, random) for _ in range(200)]
    assert {roll for game in games for roll in game.initiative} == set(range(1, 11))
    assert {sprint.roll for game in games for sprint in game.sprints} == set(range(1, 101))


def test_the_higher_initiative_roll_acts_first():
    assert initiative_order(chase(50, 50).runners, [3, 8]) == (1, 0)


def test_sampled_chases_end_one_way_or_the_other():
    crowd = chase(55, 48, 52, 39, 44)
    solution = solve(crowd, 50)
    assert 0 < solution.caught == 1 - solution.escaped < 1
    assert solution.sample == solve(crowd, 50, seed=0).sample
