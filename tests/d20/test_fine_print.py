"""Clauses of the published rules that hold only in one game, or in one spot. An orc hits half the time."""

import pytest

import sim
from tests.support.by_hand import priced, safest
from tests.support.d20_scenes import orc, scene

PF1 = {"rules": "pf1", "pace": "move", "turns": 1, "cmd": 16, "armor": "heavy"}


def test_pathfinder_trips_no_flier():
    board = scene(".... ....", orc("B2", trip=True, cmb=5, cmd=15), fly_speed=30, **PF1)
    priced(board, "fly B1 C1 D1", fell=0, unhurt=0.5)
    priced(board, "B1 C1 D1", fell=0.5 * 0.5)


def test_pathfinders_stand_still_stops_only_an_adjacent_mover():
    def board(grid, at):
        return scene(grid, orc(at, stand_still=True, cmb=10, cmd=15, reach=10), **PF1)

    safest(board("... #.#", "B2"), "B1 C1", blocked=0.75, damage=0)
    safest(board("... #_# #.#", "B3"), "B1 C1", blocked=0, unhurt=0.5)


@pytest.mark.parametrize(
    ("rules", "feet", "keys", "unhurt"),
    [
        ("srd35", 10, {"jump": 14}, 1),
        ("srd35", 10, {"jump": 4}, 0.5),  # with no ranks it cannot tumble
        ("srd35", 10, {"jump": 4, "speed": 40}, 0.7),
        ("d20", 10, {"jump": 4}, 1 - 0.5 * 0.7),  # either check will do
        ("d20", 20, {"jump": 4}, 0.5 * 0.3),  # it needs both
        ("pf1", 10, {"jump": 14}, 0.3),
    ],
)
def test_a_jump_check_takes_10_ft_off_a_drop(rules, feet, keys, unhurt):
    safest(scene("x.", x={"elevation": feet}, rules=rules, acrobatics=0, **keys), "B1:drop", unhurt=unhurt)


@pytest.mark.parametrize("foes", [(), (orc("A3", alert=True),)])
def test_a_mover_that_hangs_from_its_goal_has_still_to_climb(foes):
    grid = "._. ### ..."
    board = scene(grid, *foes, jump=0, climb=4, reflex=4, goal="C1", turns=2, foes="chase")
    # DC 10 from a stand: 11 rolls clear it, and 4 leave a save at evens. Pulling up is at evens too.
    hanging = sim.plan(board, prefer="safest", after="B1:jump C1", rolls=[8, 20])
    assert (str(hanging.route), hanging.unhurt) == ("climb", pytest.approx(0.5))
    assert sim.plan(board).played_out.arrived == pytest.approx(0.55 + 0.2 * 0.5 * 0.5)


def test_nobody_withdraws_by_swimming_or_climbing_without_a_speed_for_it():
    def board(ground, **keys):
        return scene(".x. .##", orc("A2"), x=ground, turns=1, armor="heavy", **keys)

    water, ledge = {"terrain": "water"}, {"elevation": 10}
    safest(board(water, swim=9), "B1", unhurt=0.5)
    safest(board(water, swim_speed=30), "swim B1", unhurt=1)
    safest(board(ledge, climb=14), "B1:climb", unhurt=0.5)
    priced(board(ledge, climb_speed=30), "B1:climb", unhurt=1)


@pytest.mark.parametrize(("pace", "order"), [("move", ["A1 Orc", "B1 None"]), ("double", ["B1 None", "B1 Orc"])])
def test_a_hazard_is_listed_after_the_attack_for_entering_it_and_before_that_for_leaving(pace, order):
    board = scene(".x.. ....", orc("A2"), x={"terrain": "grease"}, pace=pace)
    assert [f"{risk.square} {risk.foe}" for risk in sim.odds(board, "B1 C1").risks] == order
