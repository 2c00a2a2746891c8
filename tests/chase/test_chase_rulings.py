"""The manual of chases, through its own Python example, worked by hand.

A runner with Agility 200 earns 11 points or more with any roll, so the chase ends when its turn comes.
"""

import pytest
from pytest import approx

from sim.files.chase import load_chase
from sim.rules.d100.chase.solve import solve

SWIFT = 200


@pytest.fixture
def solved(tmp_path):
    def solution(quarry, *pursuers, acrobatics=None, **course):
        lines = ["[chase]", *(f"{key} = {value}" for key, value in course.items())]
        lines += ["[quarry]", "name = 'Q'", f"agility = {quarry}", f"acrobatics = {acrobatics}" if acrobatics else ""]
        for name, agility in zip("ABCD", pursuers, strict=False):
            lines += ["[[pursuer]]", f"name = '{name}'", f"agility = {agility}"]
        (tmp_path / "chase.toml").write_text("\n".join(lines))
        return solve(load_chase(tmp_path / "chase.toml"))

    return solution


@pytest.mark.parametrize(
    ("agility", "keys", "target"),
    [
        (95, {}, 95),
        (95, {"difficulty": 30}, 125),
        (95, {"difficulty": -10}, 85),
        (95, {"acrobatics": 20}, 95),
        (95, {"acrobatics": 20, "congested": "true"}, 115),
    ],
)
def test_with_its_head_start_the_first_runner_wins_at_once_on_8_degrees(solved, agility, keys, target):
    assert solved(agility, SWIFT, order=["Q", "A"], **keys).escaped == approx((target - 80) / 100)


def test_a_pursuer_has_the_head_start_when_it_acts_first(solved):
    assert solved(SWIFT, 95, order=["A", "Q"]).caught == approx((95 - 80) / 100)


def test_a_later_runner_starts_at_0_and_one_pursuer_at_10_is_enough(solved):
    assert solved(SWIFT, 50, 95, order=["A", "B", "Q"]).caught == approx((95 - 90) / 100)


def test_a_quarry_below_0_is_caught(solved):
    # A has 1 point, and drops out on 70 to 89, or on 90 up with a d5 over 1. Otherwise Q, at 0, fails and is caught.
    assert solved(0, 50, order=["A", "Q"]).escaped == approx(0.2 + 0.11 * 4 / 5)


def test_the_quarry_escapes_only_when_every_pursuer_is_out(solved):
    # B has no points, so it drops out at once. A does on 20 to 39, or on 40 up with a d5 over 1.
    assert solved(0, 0, 0, order=["A", "B", "Q"]).escaped == approx(0.2 + 0.61 * 4 / 5)


@pytest.mark.parametrize(
    ("quarry", "pursuer", "first"),
    [(190, 190, 55), (190, 191, 45), (200, 190, 64), (190, 200, 36)],
)
def test_initiative_is_a_d10_and_the_bonus(solved, quarry, pursuer, first):
    # The first to act wins. Of 100 pairs of rolls, the quarry's is higher in 45, level in 10 and one lower in 9.
    assert solved(quarry, pursuer).escaped == approx(first / 100)


def test_a_round_that_is_begun_covers_six_times_the_bonus(solved):
    solution = solved(39, SWIFT, order=["A", "Q"])
    assert (solution.caught, solution.expected_rounds, solution.expected_metres) == approx((1, 1, 6 * 3))


def test_the_quarry_keeps_an_obstacle_that_would_cost_it_the_win(solved):
    # Hindered, A still wins with any roll, and a throw would ask for 9 degrees in place of 8.
    solution = solved(95, SWIFT, order=["Q", "A"], obstacles=1)
    assert solution.escaped == approx((95 - 80) / 100)
