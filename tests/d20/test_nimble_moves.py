"""Nimble Moves: one difficult square a turn is normal ground."""

from functools import partial

import pytest

import sim
from tests.support.by_hand import no_way, priced, safest
from tests.support.d20_scenes import orc, scene

nimble = partial(scene, rules="pf1", nimble_moves=True, x="light undergrowth", y="heavy undergrowth")


@pytest.mark.parametrize(
    ("grid", "route", "feet"),
    [
        (".x", "B1", 5),
        (".y", "B1", 5),
        ("..x", "B1 C1", 5 + 5),  # floor does not use it up
        (".xx", "B1 C1", 5 + 10),
        (".xx", "B1 / C1", 5 + 5),
        (".xy", "B1 C1", 5 + 20),
        (".xy", "B1:save-nimble C1", 10 + 5),
        ("... .x. ...", "B2 C3", 5 + 10),  # a plain diagonal, which counts towards the second
        (".x", "B1:tumble", 10),
    ],
)
def test_the_cost(grid, route, feet):
    priced(nimble(grid), route, feet=feet)


def test_without_the_feat_every_square_is_paid_for():
    priced(nimble(".xx", nimble_moves=False), "B1 C1", feet=20)


def test_the_planner_saves_it_for_the_worst_square():
    board = nimble(".xy.", goal="D1", speed=20, pace="move", turns=1)
    assert str(sim.plan(board).route) == "B1:save-nimble C1 D1"
    no_way(board.with_mover(speed=15), "B1:save-nimble C1 D1", "long")


def test_it_allows_a_5_foot_step():
    board = nimble("..x", orc("A1", cmd=40), at="B1", pace="move", turns=1)
    safest(board, "C1", unhurt=1)
    safest(board.with_mover(nimble_moves=False), "C1", unhurt=0.5)


def test_it_allows_a_charge_or_run_over_one_square():
    keys = {"pace": "run", "speed": 10, "turns": 1}
    safest(nimble("..x.....", **keys), "run B1 C1 D1 E1 F1 G1 H1", feet=35)
    no_way(nimble("..xx....", **keys), "run B1 C1 D1 E1 F1 G1 H1", "hard going")
    safest(nimble("..x..", orc("E1", cmd=14), **keys), "charge B1 C1 D1", {"attack": "Orc"}, feet=15)


def test_the_surface_still_counts_and_a_beam_is_still_slow():
    board = nimble("..x", orc("A1", cmd=14), at="B1", x="dense rubble", pace="move")
    priced(board, "C1:tumble", dcs=[14 + 5], feet=10)
    priced(nimble(".x", x={"terrain": "ice", "width": 6}), "B1", dcs=[15 + 5], feet=10)


def test_squeezing_is_not_difficult_ground():
    board = nimble("...x... ..###..", size="large", pace="run")
    priced(board, "B1", feet=10)
    priced(board, "B1 C1", feet=10 + 10)  # its front is on D1 by then
    no_way(nimble("..x.... ..#....", size="large", at="A1", pace="run", speed=5, turns=1), "run B1 C1 D1", "run")


def test_saving_what_cannot_be_used_does_nothing():
    assert str(sim.odds(nimble(".xx."), "B1 C1:save-nimble D1:save-nimble").route) == "B1 C1 D1"
