"""Each hazard under each game, by hand. The mover has +5 in its skills, AC 15, and no Dexterity unless it is given."""

import pytest

import sim
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

GAMES = ["d20", "srd35", "pf1"]


@pytest.mark.parametrize("game", GAMES)
def test_grease_is_one_check_at_half_speed_that_stalls_or_fells(game):
    board = scene(".xx.", x="grease", rules=game, acrobatics=2)  # 8 or more passes, and 3 or less falls
    safest(board, "B1 C1 D1", dcs=[10], unhurt=13 / 20, feet=25)
    priced(board.with_mover(reflex=5), "B1 C1 D1", fell=3 / 20 + 4 / 20 * 5 / 20, stalled=4 / 20 * 15 / 20)
    priced(board, "B1 / C1 D1", unhurt=(13 / 20) ** 2)


@pytest.mark.parametrize(("game", "ranks", "ac"), [("srd35", 4, 11), ("srd35", 5, 15), ("pf1", 4, 15)])
def test_a_mover_that_stands_on_grease_is_balancing_except_in_pathfinder(game, ranks, ac):
    board = scene("x.", orc("B1", cmd=13), x="grease", rules=game, ranks=ranks, flat_footed_ac=11)
    priced(board, "wait / wait", unhurt=(ac - 5) / 20, fell=0 if game == "pf1" else (25 - ac) / 20 * 4 / 20)


def test_in_pathfinder_it_is_flat_footed_as_it_moves_on_grease():
    board = scene(".x..", orc("A1", cmd=13), x="grease", rules="pf1", at="B1", flat_footed_ac=11, pace="move")
    priced(board, "C1 D1", unhurt=16 / 20 * 6 / 20)


@pytest.mark.parametrize("game", ["d20", "srd35"])
def test_one_roll_says_how_far_a_mover_gets_in_a_web_of_3_5(game):
    board = scene(".xxx.", x="web", rules=game, escape_artist=12, turns=1)  # +10, entangled
    safest(board, "B1", dcs=[15], unhurt=16 / 20)
    safest(board, "B1 C1", unhurt=11 / 20)
    safest(board, "B1 C1 D1 E1", unhurt=6 / 20, stalled=14 / 20)
    no_way(board.with_mover(escape_artist=6), "B1 C1 D1", "even a 20")
    safest(board.with_mover(escape_artist=0, str_modifier=4), "B1", unhurt=10 / 20)


def test_each_turn_in_that_web_has_a_new_roll():
    priced(scene(".xxx.", x="web", escape_artist=17), "B1 C1 / D1 E1", unhurt=16 / 20, turns=2)


def test_that_web_entangles():
    priced(scene("x.", orc("B1"), x="web"), "wait / wait", unhurt=(15 - 2 - 5) / 20)


def test_pathfinders_web_grapples_a_mover_that_fails_to_slip_or_push_through():
    board = scene(".xx.", x="web", rules="pf1")
    safest(board, "B1 C1 D1", dcs=[13], unhurt=13 / 20, stalled=7 / 20)
    safest(board.with_mover(cmb=9), "B1 C1 D1", unhurt=17 / 20)
    safest(scene(".x.", x={"terrain": "web", "dc": 17}, rules="pf1"), "B1 C1", unhurt=9 / 20)


@pytest.mark.parametrize(
    ("game", "bond", "keys", "route", "passes"),
    [
        ("srd35", "web", {}, "escape / B1", 1),
        ("srd35", "web", {"str_modifier": 3}, "escape / B1", 4),
        ("srd35", "entangle", {}, "escape B1", 6),
        ("pf1", "web", {}, "escape B1", 13),
        ("pf1", "web", {"binder": 16, "cmb": 8}, "escape B1", 13),
        ("pf1", "entangle", {}, "escape B1", 15),
    ],
)
def test_escaping_a_spell(game, bond, keys, route, passes):
    safest(scene("..", rules=game, bound=bond, **keys), route, unhurt=passes / 20)


def test_only_pathfinders_entangle_is_escaped_with_a_move_action():
    keys = {"bound": "entangle", "goal": {"attack": "Orc"}}
    priced(scene("...", orc("C1", cmd=13), rules="pf1", **keys), "escape B1", unhurt=15 / 20)
    refused(scene("...", orc("C1"), **keys), "escape B1", "no action")


@pytest.mark.parametrize("game", GAMES)
def test_entangle_is_a_save_on_entering_and_in_each_later_turn(game):
    board = scene(".xx.", x="entangle", rules=game, reflex=4)
    safest(board, "B1 C1 D1", dcs=[11], unhurt=14 / 20, feet=25)
    priced(board, "B1 / C1 D1", unhurt=(14 / 20) ** 2)


@pytest.mark.parametrize(("game", "escapes"), [("srd35", 4 / 20), ("pf1", 13 / 20)])
def test_a_mover_that_is_caught_escapes_with_less_dexterity(game, escapes):
    board = scene(".x.", x="entangle", rules=game, goal="C1", turns=2)
    assert sim.plan(board).played_out.arrived == pytest.approx(0.5 + 0.5 * escapes)


@pytest.mark.parametrize("game", GAMES)
def test_caltrops_attack_each_square_that_is_not_entered_carefully(game):
    board = scene(".xx.", x="caltrops", rules=game, dex_modifier=3, pace="move", turns=1)  # AC 10 + 3 + 2
    safest(board, "B1:careful C1:careful D1", unhurt=1, feet=25)
    safest(board.with_mover(speed=15), "B1 C1 D1", unhurt=(14 / 20) ** 2, damage=1 - (14 / 20) ** 2)
    priced(board.with_mover(touch_ac=30), "B1", unhurt=19 / 20)


def test_a_wounded_foot_halves_speed():
    caltrop = {"terrain": "caltrops", "save": "reflex", "dc": 30}  # only a 20 saves
    for squares, arrives in ((3, 1), (4, 1 / 20)):
        goal = f"{chr(ord('B') + squares)}1"
        board = scene(".x....", x=caltrop, goal=goal, pace="move", turns=2)
        plan = sim.odds(board, f"B1 / {east('C', goal[0])}")
        assert plan.played_out.arrived == pytest.approx(arrives)


@pytest.mark.parametrize("game", GAMES)
def test_fire_and_the_pit_trap(game):
    safest(scene(".xx.", x="fire", rules=game, reflex=4), "B1 C1 D1", unhurt=0.5, arrived=1, damage=0.5 * 3.5)
    board = scene(".x.", x="pit trap", rules=game, reflex=4, acrobatics=-6, ranks=1)
    safest(board, "B1 C1", dcs=[20], unhurt=5 / 20, fell=15 / 20, damage=15 / 20 * 3.5)


@pytest.mark.parametrize(
    ("keys", "passes"),
    [
        ({"reflex": 40}, 19),
        ({"reflex": -9}, 1),
        ({"dex_modifier": 3}, 9),
        ({"flat_footed_ac": 13}, 8),
        ({"haste": True}, 7),
    ],
)
def test_the_reflex_save(keys, passes):
    priced(scene(".x", x="fire", **keys), "B1", unhurt=passes / 20)


def test_evasion_takes_no_half():
    blast = {"save": "reflex", "dc": 11, "damage": 8, "half": True}
    priced(scene(".x", x=blast), "B1", unhurt=0, damage=6)
    priced(scene(".x", x=blast, evasion=True), "B1", unhurt=0.5, damage=4)
    priced(scene(".x", x=blast, evasion=True, armor="medium"), "B1", damage=6)


def test_a_net_halves_speed_and_bars_running():
    board = scene("." * 9, bound="net", pace="run", turns=1)
    safest(board, east("B", "G"), unhurt=1)
    no_way(board, east("B", "H"), TOO_FAR)
    refused(board, "run B1 C1", "net")


def test_a_net_takes_2_from_ac_until_it_is_escaped():
    board = scene("...", orc("A1"), at="B1", bound="net", flat_footed_ac=10)
    priced(board, "wait / C1", unhurt=8 / 20)
    priced(board, "escape / C1", unhurt=6 / 20 * 10 / 20)


def test_a_mover_that_fails_to_escape_a_net_still_walks():
    board = scene("..", bound="net", goal="B1")
    assert sim.odds(board, "escape / B1").played_out.arrived == pytest.approx(1)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("hazard", ["grease", "web", "entangle", "caltrops", "fire", "pit trap"])
def test_a_hazard_that_is_ignored_is_floor(game, hazard):
    safest(scene(".xxx.", x=hazard, rules=game, ignores=hazard), "B1 C1 D1 E1", unhurt=1, feet=20)
    safest(scene("x.", x=hazard, rules=game, ignores=hazard), "B1", unhurt=1)


@pytest.mark.parametrize(("keys", "unhurt"), [({}, 1), ({"ignores": ["Web"]}, 0.5)])
def test_only_a_spider_comes_through_a_web(keys, unhurt):
    priced(scene("..xxx.", orc("F1", **keys), x="web", foes="chase"), "wait / wait", unhurt=unhurt)
