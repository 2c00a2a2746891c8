"""What the player is told of each check, attack and fall."""

import pytest

import sim
from tests.support.by_hand import priced
from tests.support.d20_scenes import orc, scene
from tests.support.games import asked

BOW = {"attack": 4, "damage": 2}
LEDGE = {"x": {"elevation": 10}}


def told(board, route):
    risks = sim.odds(board, route).risks
    return [getattr(risk, "warning", None) or f"{risk}; {risk.failure}" for risk in risks]


@pytest.mark.parametrize(
    ("board", "route", "words"),
    [
        (scene("....", orc("A1"), at="B1", pace="move"), "C1 D1", "Orc's attack of opportunity: +4 against AC 15"),
        (scene("..", orc("B1")), "wait / wait", "Orc's attack: +4 against AC 15, hits 50% for 1d6"),
        (scene("...", orc("C1", ranged=BOW)), "wait / wait", "Orc's shot: +4"),
        (scene("...", orc("A1"), orc("C1", "Gnoll"), at="B1"), "wait / wait", "Orc's attack, flanking: +6"),
        (scene(".# ..", orc("B2")), "wait / wait", "Orc's attack, past cover: +4 against AC 19, hits 30%"),
        (
            scene("." * 10, orc("J1", alert=True), foes="chase"),
            "wait / wait",
            "Orc's charge: +6 against AC 15, hits 60%",
        ),
        (scene("...", orc("B1", cmd=14), rules="pf1"), "B1:tumble C1", "DC 19 (14 CMD + 5 through)"),
        (scene(".x", x={"width": 6, "drop": 30}), "B1", "stall; by 5 or more, fall 30 ft"),
        (scene(".x", x={"width": 6, "drop": 0}), "B1", "stall; by 5 or more, fall prone"),
        (scene("..", bound="grapple", binder=12), "escape", "DC 12 (12 grappler), roll 7+, 70%; still held"),
        (
            scene("..", bound="ropes", binder=3, rules="srd35"),
            "escape",
            "(10 + 3 binder), roll 8+, 65%; still held, with no",
        ),
        (scene("x.", **LEDGE), "B1:drop", "drop 10 ft: up to 1d6 damage; a soft landing of 10+ takes none, 55%"),
        (scene("x.", **LEDGE, acrobatics=14), "B1:drop", "drop 10 ft: no damage"),
        (scene("x.", **LEDGE, armor="heavy"), "B1:drop", "drop 10 ft: 1d6 damage"),
        (scene("x.", x={"elevation": 20}), "B1:drop", "drop 20 ft: up to 2d6 damage"),
    ],
)
def test_what_is_read_out(board, route, words):
    assert any(words in line for line in told(board, route)), told(board, route)


def test_a_landing_that_fails_only_on_a_1():
    priced(scene("x.", **LEDGE, acrobatics=13), "B1:drop", unhurt=19 / 20)


@pytest.mark.parametrize(
    ("keys", "rolls", "said"),
    [
        ({}, [10], "no damage"),
        ({}, [9, 4], "1d6 damage"),
        ({"armor": "heavy"}, [4], None),
        ({"x": {"elevation": 9}}, [], None),
    ],
)
def test_a_landing_is_rolled_only_where_it_can_help(keys, rolls, said):
    events = sim.plan(scene("x..", goal="C1", **LEDGE | keys), after="B1:drop", rolls=rolls).so_far
    assert [str(event).endswith(said) for event in events if "soft landing" in str(event)] == [True] * bool(said)


@pytest.mark.parametrize(("keys", "bonus"), [({"ranks": 4}, 4), ({"dex_modifier": 3}, 3)])
def test_either_part_makes_a_bonus(keys, bonus):
    assert scene("..", acrobatics=None, **keys).mover().bonus == bonus


def test_a_critical_after_the_damage():
    foe = scene("..", orc("B1", damage="1d8+3/19-20/x3")).foes[0]
    assert (str(foe.damage), foe.crit_range, foe.crit_multiplier) == ("1d8+3", 19, 3)
    assert (foe.shot_range, scene("..", orc("B1", crit_multiplier="x4")).foes[0].crit_multiplier) == (0, 4)


def test_a_run_up_is_rounded_up_to_squares():
    board = scene("......._.", jump=5, house={"run_up": 30}, at="B1")
    priced(board, "C1 D1 E1 F1 G1 H1:jump I1", dcs=[10])
    priced(board.with_mover(at="A1"), "B1 C1 D1 E1 F1 G1 H1:jump I1", dcs=[5])


@pytest.mark.parametrize(("ground", "reason"), [("scree", "4 scree"), ({"obstruction": "light"}, "4 obstructed")])
def test_a_surface_is_named_for_its_terrain(ground, reason):
    assert reason in told(scene("..x", orc("A1"), at="B1", x=ground, pace="move"), "C1:tumble")[0]


def test_what_check_says():
    assert list(asked("d20", "tumble").results) == ["gets past", "is attacked"]
    assert list(asked("d20", "balance", width=6, drop=30).results) == ["moves", "cannot move", "falls 30 ft"]
    fast = asked("d20", "balance", width=6, bonus=3, fast=True)
    assert fast.time == "part of a move, at full speed; one check for each multiple of speed"
    assert fast.notes[0] == "Take 10, if neither threatened nor distracted: 13 fails."


def test_check_refuses_liquid_at_any_slope_where_the_rules_cannot_cross_it():
    for slope in (0, 45, 50):
        with pytest.raises(sim.BadInput, match="no way to cross"):
            asked("pf1", "balance", surface="liquid", slope=slope)
