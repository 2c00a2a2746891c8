"""The manual's "Prone" and "Bonds and tight spaces", worked by hand.

The orc has +4, so it misses AC n on n - 5 faces of the d20: AC 15 half the time, and a prone AC 11 on 6 faces.
"""

from dataclasses import replace

import pytest

import sim
from sim.model.scenario import Progress
from sim.model.state import Stance
from sim.play.encounter import Encounter
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

ATTACK = {"attack": "Orc"}
BOW = {"attack": 4, "damage": "1d6"}
TIGHT = {"tight": True}


def beside_orc(grid="......", foe=None, **keys):
    """The orc at A1 threatens the mover at B1, and no square beyond."""
    return scene(grid, orc("A1", **{"cmd": 12} | (foe or {})), at="B1", **keys)


@pytest.mark.parametrize("route", ["stand C1 D1", "crawl C1 D1"])
@pytest.mark.parametrize(
    ("keys", "ac"),
    [
        ({}, 15 - 4),
        ({"ranks": 20}, 15 - 4 + 2),
        ({"flat_footed_ac": 10}, 15 - 4),
        ({"rules": "srd35"}, 15 - 4),
        ({"rules": "pf1", "armor": "heavy"}, 15 - 4),
    ],
)
def test_standing_or_crawling_draws_one_attack_at_the_prone_ac(route, keys, ac):
    safest(beside_orc(prone=True, **keys), route, unhurt=(ac - 5) / 20, attacks=1, turns=1, feet=10)


def test_mobility_helps_a_crawl_and_not_standing_up():
    priced(beside_orc(prone=True, mobility=True), "crawl C1 D1", unhurt=0.5)
    priced(beside_orc(prone=True, mobility=True), "stand C1 D1", unhurt=0.3)


def test_standing_ends_the_penalty_and_crawling_does_not():
    priced(beside_orc(prone=True), "stand / C1", unhurt=0.3 * 0.5, attacks=1)
    priced(beside_orc(".. ..", prone=True), "crawl B2 / crawl B1", unhurt=0.3**3, attacks=2)
    refused(beside_orc(prone=True), "crawl C1 / D1", "prone|stand")


@pytest.mark.parametrize("foe", [{"flat_footed": True}, {"threatens": False}])
def test_some_foes_let_a_mover_stand(foe):
    safest(beside_orc(foe=foe, prone=True), "stand C1 D1 E1", unhurt=1, attacks=0)


def test_a_crawl_draws_one_attack_from_combat_reflexes_where_standing_and_moving_draw_two():
    board = beside_orc(foe={"combat_reflexes": True}, prone=True, armor="heavy", turns=1)
    safest(board, "crawl C1 D1", unhurt=0.3, attacks=1)
    safest(board, "stand C1 D1 E1", unhurt=0.3 * 0.5, attacks=2)


def test_standing_spends_the_foes_one_attack_so_tumbling_away_gains_nothing():
    priced(beside_orc(prone=True), "stand C1:tumble D1", unhurt=0.3, attacks=1)


def test_a_mover_downed_as_it_stands_goes_no_further():
    safest(beside_orc(prone=True, hp=1), "stand C1 D1", downed=0.7, arrived=0.3)


def test_standing_on_a_beam_is_prone_and_flat_footed_and_a_hit_may_be_a_fall():
    board = beside_orc(".=...", prone=True, flat_footed_ac=12)
    safest(board, "stand C1 D1", unhurt=(12 - 4 - 5) / 20, fell=17 / 20 * 9 / 20)


@pytest.mark.parametrize(("pace", "last", "beyond"), [("double", "G", "H"), ("run", "G", "H"), ("move", "B", "C")])
def test_standing_takes_one_move_action(pace, last, beyond):
    board = scene("." * 9, prone=True, pace=pace, turns=1)
    safest(board, f"stand {east('B', last)}", unhurt=1)
    no_way(board, f"stand {east('B', beyond)}", TOO_FAR)


@pytest.mark.parametrize("ground", ["%", "="])
def test_what_is_left_after_standing_is_a_5_foot_step_onto_easy_ground(ground):
    refused(scene(f".{ground}", prone=True, pace="move"), "stand B1", TOO_FAR)


def test_standing_in_the_turn_of_an_attack_leaves_a_5_foot_step():
    safest(scene("...", orc("C1"), prone=True), "stand B1", ATTACK, unhurt=1, turns=1)
    no_way(scene("....", orc("D1"), prone=True, turns=1), "stand B1 C1", TOO_FAR, ATTACK)
    refused(scene("....", orc("D1"), prone=True, goal=ATTACK), "stand charge B1 C1", "stand")


@pytest.mark.parametrize(
    ("word", "pace", "last", "goal"),
    [("", "double", "E", None), ("run", "run", "I", None), ("charge", "move", "E", ATTACK)],
)
def test_a_free_stand_leaves_every_action(word, pace, last, goal):
    foes = [orc("F1")] if goal else []
    board = scene("." * 9, *foes, prone=True, acrobatics=24, speed=10, pace=pace, turns=1)
    safest(board, f"stand:free {word} {east('B', last)}", goal, unhurt=0.5, stalled=0.5, dcs=[35])


@pytest.mark.parametrize("keys", [{}, {"rules": "srd35", "ranks": 1}])
@pytest.mark.parametrize(
    ("bonus", "word", "unhurt"), [(19, "stand", 6 / 20), (21, "stand:free", 7 / 20), (34, "stand:free", 1)]
)
def test_the_planner_stands_free_once_that_beats_the_attack(keys, bonus, word, unhurt):
    safest(beside_orc(prone=True, acrobatics=bonus, **keys), f"{word} C1 D1 E1", unhurt=unhurt)


@pytest.mark.parametrize("keys", [{"load": "medium"}, {"armor": "medium"}, {"rules": "srd35"}])
def test_a_free_stand_needs_a_mover_that_can_tumble(keys):
    board = beside_orc(prone=True, acrobatics=34, **keys)
    refused(board, "stand:free C1", "tumble")
    safest(board, "stand C1", unhurt=0.3)


def test_a_crawled_step_may_be_diagonal_and_of_any_cost():
    board = scene(".&& &&& &&&", prone=True, speed=5, turns=1)
    safest(board, "crawl B2 C3", unhurt=1, turns=1)
    no_way(scene(".&&&", prone=True, speed=5, turns=1), "crawl B1 C1 D1", TOO_FAR)
    no_way(scene(".&&", prone=True, pace="move", turns=1), "crawl B1 C1", TOO_FAR)


def test_a_crawl_balances_like_any_step():
    priced(scene(".=", prone=True), "crawl B1", dcs=[15], arrived=11 / 20, stalled=4 / 20, fell=5 / 20)


def test_a_prone_mover_is_harder_to_shoot():
    board = scene(".....", orc("A1", ranged=BOW), at="C1", prone=True, pace="move")
    safest(board, "crawl D1 / crawl E1", unhurt=0.7, turns=2)


def test_a_prone_tumble_is_one_square_and_adds_the_surface():
    board = beside_orc("..:.", prone=True, rules="pf1", acrobatics=10, turns=1)
    safest(board, "crawl:tumble C1:tumble", dcs=[12 + 5 + 2], unhurt=12 / 20 + 8 / 20 * 0.3)
    refused(board, "crawl:tumble C1:tumble D1:tumble", TOO_FAR)
    safest(board, "crawl C1 D1", unhurt=0.3)
    refused(board.with_mover(armor="heavy"), "crawl:tumble C1:tumble", "armor")


@pytest.mark.parametrize("game", ["d20", "srd35", "pf1"])
@pytest.mark.parametrize(
    ("bond", "dc", "rounds"),
    [("spell", 20, 1), ("snare", 23, 10), ("manacles", 30, 10), ("masterwork manacles", 35, 10)],
)
def test_a_bound_mover_is_easier_to_hit_until_the_round_of_its_escape(game, bond, dc, rounds):
    board = beside_orc(bound=bond, rules=game, escape_artist=dc - 6, ac=20, flat_footed_ac=18, ranks=9)
    unhurt = (13 / 20) ** (rounds - 1) * 15 / 20 * 15 / 20  # at AC 18; the roll of 6 or more; the attack at AC 20
    safest(board, "escape / C1", dcs=[dc], turns=rounds + 1, unhurt=unhurt, attacks=0)


def test_a_bound_mover_loses_the_bonus_from_ranks():
    safest(beside_orc(bound="ropes", acrobatics=14, ranks=10), "escape / C1", unhurt=0.5**9 * 0.55)


def test_a_mover_downed_in_its_bonds_never_rolls_to_escape():
    priced(beside_orc(bound="ropes", hp=1), "escape", downed=1 - 0.5**9, stalled=0.5**9 * 0.45)


@pytest.mark.parametrize(("bond", "turns"), [("ropes", 10 + 1), ("spell", 1 + 1)])
def test_the_rounds_of_an_escape_count_against_turns(bond, turns):
    safest(scene("..", bound=bond, acrobatics=19, turns=turns), "escape / B1", unhurt=1, turns=turns)
    assert sim.plan(scene("..", bound=bond, acrobatics=19, turns=turns - 1, goal="B1")).route is None


def test_escaping_a_grapple_leaves_one_move_which_is_no_withdrawal():
    board = beside_orc("." * 9, bound="grapple", binder=11, armor="heavy", turns=1)
    safest(board, f"escape {east('C', 'H')}", dcs=[11], unhurt=15 / 20 * 0.5, stalled=5 / 20)
    no_way(board, f"escape {east('C', 'I')}", TOO_FAR)


def test_a_mover_both_bound_and_prone_escapes_and_then_stands():
    safest(beside_orc(bound="spell", prone=True, acrobatics=19), "escape / stand C1", unhurt=0.3 * 0.3, turns=2)
    board = beside_orc(bound="ropes", prone=True, acrobatics=14, ac=24, flat_footed_ac=22)
    safest(board, "escape / stand C1", unhurt=((22 - 4 - 5) / 20) ** 9 * ((24 - 4 - 5) / 20) ** 2, turns=11)


def test_each_stretch_of_tight_squares_takes_a_minute_and_then_a_round_a_square():
    board = scene(".xx.x.", x=TIGHT, escape_artist=19, turns=23)
    route = "squeeze B1 / squeeze C1 / D1 / squeeze E1 / F1"
    safest(board, route, dcs=[30] * 3, unhurt=0.5**3, turns=10 + 1 + 1 + 10 + 1)
    refused(board, "squeeze B1 C1", f"squeeze|{TOO_FAR}")


def test_taking_20_takes_twenty_times_as_long_for_each_square():
    board = scene(".xx.", x=TIGHT, escape_artist=10)
    safest(board, "squeeze:take-20 B1 / squeeze:take-20 C1 / D1", unhurt=1, turns=200 + 20 + 1)
    twenty_for_the_second = scene(".xx.", x=TIGHT, escape_artist=10, turns=31)
    safest(twenty_for_the_second, "squeeze B1 / squeeze:take-20 C1 / D1", unhurt=1 / 20, turns=10 + 20 + 1)


@pytest.mark.parametrize("foe", [orc("A1"), orc("D1"), orc("F1", ranged=BOW)])
def test_taking_20_needs_both_squares_safe(foe):
    refused(scene("..x...", foe, x=TIGHT, at="B1", escape_artist=10), "squeeze:take-20 C1", "20")


def test_foes_attack_throughout_the_minute_of_squeezing_in():
    # Nine rounds outside the gap; then the step in provokes.
    board = beside_orc("..x", x=TIGHT, escape_artist=29, ac=24)
    safest(board, "squeeze C1", unhurt=(19 / 20) ** (9 + 1), turns=10)


def test_a_round_of_squeezing_is_one_square():
    refused(scene(".xxx", x={"tight": True}, acrobatics=20), "squeeze B1 / squeeze C1 D1", "no action")


def test_a_squeeze_after_a_free_stand_needs_a_step():
    refused(scene(".x", x={"tight": True}, prone=True, acrobatics=20), "stand:free squeeze", "no step")


@pytest.mark.parametrize("game", ["d20", "srd35", "pf1"])
@pytest.mark.parametrize("bond", ["web", "entangle", "net", "spell", "snare", "grapple"])
def test_a_held_mover_attacks_without_escaping(game, bond):
    board = scene("..", orc("B1", cmd=13), rules=game, bound=bond, binder=40, goal=ATTACK)
    priced(board, "wait /", unhurt=(13 - 5) / 20 if (bond, game == "pf1") != ("grapple", False) else 0.5, turns=2)
    assert [option.aim.attack for option in sim.turn(board).options if option.aim.attack] == ["Orc"]
    refused(scene("...", orc("C1", cmd=13), rules=game, bound="web", goal=ATTACK), "B1", "escape")


def test_a_mover_in_ropes_has_to_get_out_of_them_to_attack():
    board = scene("..", orc("B1", threatens=False), bound="ropes", goal=ATTACK)
    refused(board, "wait /", "ropes")
    safest(board, "escape /", ATTACK, unhurt=11 / 20, turns=10 + 1)  # DC 15, at +5


def test_a_mover_that_is_entangled_on_its_way_in_still_attacks():
    # It is caught on B1 or not; either way the orc beside it is attacked within two turns.
    board = scene(".x.", orc("C1", threatens=False), x="entangle", reflex=0, goal=ATTACK, turns=2)
    assert sim.plan(board).played_out.arrived == pytest.approx(1)


@pytest.mark.parametrize(("game", "foes"), [("srd35", ["Orc"]), ("pf1", ["Mate", "Orc"])])
def test_a_grappled_mover_attacks_only_the_grappler_in_3_5(game, foes):
    board = scene("...", orc("A1", cmd=13, grapple=9), orc("C1", "Mate", cmd=13), at="B1", rules=game, goal=ATTACK)
    held = Stance(conditions=frozenset(Encounter(board).rules.conditions()["grappled by Orc"]))
    board = replace(board, progress=Progress(stances={"Lidda": held}))
    assert sorted(option.aim.attack for option in sim.turn(board).options if option.aim.attack) == foes
    assert sim.plan(board.with_mover(goal={"attack": "Mate"})).turns == (0 if game == "pf1" else 2)
