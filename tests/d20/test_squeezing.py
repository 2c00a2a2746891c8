"""Big creatures in gaps, worked by hand, and the same whichever way the map is turned. The orc misses AC n on n - 5."""

from random import Random

import numpy as np
import pytest

import sim
from sim import Square
from sim.board.board import Board
from sim.board.distances import UNREACHABLE, distances_to
from sim.play.squeezing import Squeezing, sides_on
from tests.support import turned_boards
from tests.support.by_hand import no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

WALKER = {"size": "large", "armor": "heavy", "speed": 60, "pace": "move", "turns": 1}  # it cannot tumble or withdraw
GAP = "...#... ....... ...#..."


@pytest.mark.parametrize(("at", "route"), [("B2", "C2 D2 E2"), ("B1", "C2 D2 E1"), ("B2", "C2 D2 E1")])
def test_either_side_may_be_in_line_with_a_gap(at, route):
    safest(scene(GAP, at=at, **WALKER), route, feet=10 + 10 + 5)


@pytest.mark.parametrize(("at", "route", "post"), [("A2", "B2 C2 D2 E2", "E1"), ("F2", "E2 D2 C2 B2", "C1")])
def test_a_guard_beyond_a_gap_strikes_at_what_comes_out_of_it(at, route, post):
    priced(scene(GAP, orc(post), at=at, **WALKER), route, unhurt=(15 - 4 - 5) / 20)


@pytest.mark.parametrize(("post", "route"), [("C1", "A2 B2 C2 D2"), ("C2", "B1 C1 D1")])
def test_it_does_not_squeeze_along_a_wall_to_get_past_a_foe(post, route):
    no_way(scene("...... ......", orc(post), **WALKER), route, "having room|tumble", "E1")


def test_a_goal_by_the_bottom_or_right_wall_is_reached_at_full_size():
    board = scene(".... .... ....", **WALKER)
    for goal, route in {"D3": "C2", "B3": "B2", "D1": "C1"}.items():
        plan = sim.plan(board.with_mover(goal=goal))
        assert (str(plan.route.steps[-1].square), plan.unhurt) == (route, 1)
    assert str(sim.extend(board, sim.Route(()), Square.parse("D1"))) == "B1 C1"


def test_one_that_starts_squeezed_can_spread_out():
    safest(scene(".... ....", at="B2", **WALKER), "B1 C1", feet=10)


def test_it_starts_in_one_square_if_a_foe_is_in_the_next():
    safest(scene("..... #####", orc("D1"), at="C1", **WALKER), "B1 A1", unhurt=(15 - 4 - 5) / 20)


def test_it_squeezes_between_two_corners():
    safest(scene("..# ... #..", **WALKER), "B1 B2", feet=10 + 5)
    safest(scene("#.. ... ..#", at="B1", **WALKER), "B2 A2", feet=10 + 5)


def test_a_squeezed_mover_steps_over_a_crack_and_jumps_the_whole_of_a_wider_gap():
    safest(scene("..._... #######", **WALKER), "B1 C1 D1 E1", unhurt=1, dcs=[])
    priced(scene("...__... ########", jump=5, **WALKER), "B1 C1 D1:jump E1 F1", dcs=[2 * 10])


@pytest.mark.parametrize(
    ("size", "width", "feet"), [("large", 1, 5 + 10 + 5), ("large", 2, 15), ("huge", 2, 10 + 10 + 5), ("huge", 3, 15)]
)
def test_a_big_mover_opens_a_door_once_and_squeezes_only_if_it_is_narrow(size, width, feet):
    doors = [{"line": [3, row, 3, row + 1]} for row in range(width)]
    board = scene("....... " * 3, size=size, doors=doors, walls=[[3, width, 3, 4]], turns=1)
    safest(board, "open B1 C1 D1", feet=feet)
    refused(board, "B1 C1", "door")


def test_a_mover_that_starts_against_a_closed_door_has_still_to_open_it():
    board = scene("...... ......", size="large", at="C1", doors=[{"line": [3, 0, 3, 2]}])
    refused(board, "D1", "door")
    safest(board, "open D1", feet=5)


def test_a_huge_foe_comes_through_a_double_door():
    giant = orc("A1", size="huge", reach=5, alert=True)
    keys = {"doors": [{"line": [3, 0, 3, 3]}], "foes": "chase", "at": "I1"}
    # A move to open it, and one to come up; then its attack.
    priced(scene("......... " * 3, giant, **keys), "wait / wait / I2", unhurt=0.5)


@pytest.mark.parametrize("seed", range(8))
def test_turning_the_map_changes_nothing_at_a_gap(seed):
    random = Random(seed)
    size, foes = random.choice(["large", "huge"]), [random.choice(["medium", "large"]), "medium"]
    keys = {"armor": "heavy"} if seed % 2 else {}
    boards = turned_boards.orientations(random, turned_boards.two_rooms, size, foes, keys, "w%~")
    plans = [sim.plan(board, prefer="safest") for board in boards]
    assert len({(plan.reachable, round(plan.unhurt, 9), plan.turns, plan.feet) for plan in plans}) == 1


@pytest.mark.parametrize("side", [2, 3, 4, 6])
def test_no_way_between_rooms_is_lost_with_the_needless_squeezes(side):
    for seed in range(40):
        grid, *_ = turned_boards.cave(Random(seed), side)
        board = Board.parse(" ".join(map("".join, grid)))
        sides = sides_on(board, side)
        squeezing, start = Squeezing(sides, side, board.steps), np.zeros(board.shape, np.bool_)
        start.flat[sides.argmax()] = True
        ways = (squeezing.open_steps(board.steps), squeezing.steps_within(board.steps))
        before, after = (
            distances_to(start, (each & (sides > 0)[..., None]).reshape(-1, 8).astype(np.int16)) for each in ways
        )
        assert np.array_equal(*(each[sides.ravel() == side] < UNREACHABLE for each in (before, after))), seed


def test_a_gargantuan_mover_does_not_squeeze_along_a_wall_either():
    board = scene("........... " * 4, orc("F1", size="large"), **WALKER | {"size": "gargantuan"})
    no_way(board, "A2 A3 B3", "having room", "H1")
