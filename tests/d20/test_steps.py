"""What steps cost, and thin walls."""

import math

import pytest

import sim
from tests.support.d20_scenes import best, orc, refusal, scene, unhurt

OPEN = "..... " * 5


@pytest.mark.parametrize(
    ("rule", "feet", "rough", "reach"),
    [
        ("5-10-5", [5, 15, 20], 15, 4),
        ("10-5-10", [10, 15, 25], 15, 4),
        ("5", [5, 10, 15], 10, 6),
        ("10", [10, 20, 30], 20, 3),
        ("exact", [5 * math.sqrt(2) * steps for steps in (1, 2, 3)], 10 * math.sqrt(2), 4),
    ],
)
def test_each_diagonal_rule(rule, feet, rough, reach):
    board = scene("........ " * 8, diagonals=rule, pace="move", turns=1)
    assert [sim.odds(board, route).feet for route in ("B2", "B2 C3", "B2 C3 D4")] == pytest.approx(feet)
    assert sim.odds(scene(".. .%", diagonals=rule), "B2").feet == pytest.approx(rough)
    assert sim.field(board).unhurt.diagonal().sum() == 1 + reach


def test_the_diagonal_count_skips_rough_steps_and_starts_afresh_each_turn():
    assert sim.odds(scene(".... .... ..%. ...."), "B2 C3 D4").feet == 5 + 15 + 10
    assert sim.odds(scene(OPEN), "B2 / C3").feet == 10


def test_a_double_always_buys_one_step_which_is_not_sheltered():
    assert best(scene(".& .#", orc("A2", bab=30), speed=5, goal="B1")) == ("B1", 0.5)
    assert best(scene(".& .#", orc("A2", bab=30), speed=10, goal="B1")) == ("B1", 1)
    assert best(scene(".&", speed=5, goal="B1", pace="move")) == (None, 0)
    assert "too long" in refusal(scene(".&", speed=5), "B1:tumble")


@pytest.mark.parametrize(
    ("wall", "route", "stopped"),
    [
        ([1, 0, 1, 1], "B1", True),
        ([1, 0, 1, 1], "B2", True),  # the diagonal touches its end
        ([1, 0, 1, 1], "A2 B2 B1", False),
        ([1, 0, 1, 0.46], "B1", True),  # within a twentieth
        ([1, 0, 1, 0.44], "B1", False),
        ({"line": [1, 0, 1, 1], "stops_movement": False}, "B1", False),
    ],
)
def test_a_thin_wall_stops_steps(wall, route, stopped):
    board = scene(".. ..", walls=[wall])
    assert "meets a wall" in refusal(board, route) if stopped else unhurt(board, route) == 1


@pytest.mark.parametrize(
    ("foe", "keys", "misses"),
    [
        (orc("C2"), {}, 0.5),
        (orc("C2"), {"walls": [[2, 1, 2, 2]]}, 1),
        (orc("C1"), {"walls": [[2, 1, 2, 2]]}, 1),
        (orc("B1"), {"walls": [[2, 1, 2, 2]]}, 0.5),
        (orc("C2"), {"doors": [{"line": [2, 1, 2, 2], "open": False}]}, 1),
        (orc("C2"), {"doors": [{"line": [2, 1, 2, 2], "open": True}]}, 0.5),
        (orc("D2", reach=10), {"walls": [[3, 1, 3, 2]]}, 1),
        (orc("D2", reach=10), {"walls": [[0, 1, 5, 1], [0, 2, 5, 2]]}, 0.5),  # along a corridor
        (orc("D2", reach=10), {"walls": [[2, 1, 2, 1.5]]}, 1),  # half a wall is cover
    ],
)
def test_a_thin_wall_gives_cover(foe, keys, misses):
    assert unhurt(scene(OPEN, foe, at="A2", **keys), "B2 / A2") == misses


@pytest.mark.parametrize("game", ["d20", "srd35", "pf1"])
def test_an_offset_of_two_and_two_is_10_ft(game):
    assert unhurt(scene(OPEN, orc("D4", reach=10, cmd=10), rules=game), "B2 / A1") == 0.5
