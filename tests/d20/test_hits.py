"""Hits that do more than damage, and the feats of moving, by hand. The orc has +4: it misses AC n on n - 5 faces."""

import pytest

import sim
from sim.model.risks import ONE_ATTACK
from sim.model.state import STANDING
from sim.play.encounter import Encounter
from sim.rules.d20.guards import READY
from tests.support.by_hand import TOO_FAR, east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

AWAY = "C1 D1"
BOW = {"attack": 4, "damage": "1d6"}


def leaving(foe=None, **keys):
    """The mover cannot tumble or withdraw, so it draws one attack of opportunity."""
    keys = {"at": "B1", "pace": "move", "turns": 1, "armor": "heavy"} | keys
    return scene("....", orc("A1", cmd=13, **foe or {}), **keys)


@pytest.mark.parametrize(
    ("bonus", "keys", "falls"),
    [
        (1, {"dex_modifier": 3}, 153),  # of 400: it needs to roll 3 higher, as a tie is the mover's
        (3, {"dex_modifier": 1}, 400 - 153),
        (3, {"dex_modifier": 3}, 200),  # ties are rolled again
        (1, {"dex_modifier": 0, "str_modifier": 3}, 153),
        (-3, {"dex_modifier": 3, "size": "small"}, 153),
        (5, {"dex_modifier": 3, "stability": 4}, 153),
    ],
)
def test_a_trip_in_3_5_is_an_opposed_check(bonus, keys, falls):
    safest(leaving({"trip": bonus}, **keys), AWAY, unhurt=0.5, fell=0.5 * falls / 400)


@pytest.mark.parametrize(
    ("foe", "keys", "hits", "trips"),
    [
        ({"trip": True}, {}, 10, 7),
        ({"trip": 6}, {}, 10, 11),
        ({"damage": "1d6+1 plus trip"}, {}, 10, 7),
        ({"trip": True}, {"mobility": True}, 6, 3),  # a dodge bonus adds to CMD
        ({"trip": True}, {"cmd": 50}, 10, 1),
        ({"trip": True, "size": "tiny", "reach": 5}, {}, 10, 0),
    ],
)
def test_a_trip_in_pathfinder_is_cmb_against_cmd(foe, keys, hits, trips):
    priced(leaving({"cmb": 2} | foe, **{"rules": "pf1", "cmd": 16} | keys), AWAY, fell=hits * trips / 400)


def test_the_attack_for_standing_up_cannot_trip():
    priced(leaving({"trip": 30}, prone=True), "stand", unhurt=0.3, fell=0)


def test_a_tripped_mover_stands_and_goes_on():
    # Tripped at C1, it stands, which cannot be tripped, and takes a 5-foot step.
    board = leaving({"trip": 30, "reach": 10}, goal="D1", turns=2, pace="double")
    assert sim.odds(board, AWAY).played_out.arrived == pytest.approx(1)


def test_a_grab_in_3_5_holds_a_smaller_mover_until_it_wins_an_opposed_check():
    foe = {"grab": 7, "grabs_up_to": "medium"}
    safest(leaving(foe, grapple=5), AWAY, unhurt=0.5, blocked=0.5 * 247 / 400)
    priced(leaving({"grab": 7}, grapple=5), AWAY, blocked=0)
    priced(leaving({"grab": 7}, grapple=5, size="small"), AWAY, blocked=0.5 * 247 / 400)


def test_a_grab_in_pathfinder_has_4_more_and_is_escaped_against_cmd():
    board = leaving({"grab": True, "cmb": 2}, rules="pf1", cmd=16, goal="C1", turns=2)
    priced(board, AWAY, blocked=0.5 * 11 / 20)
    # Caught at C1, it escapes in the next turn with +5 - 2 against 13, and takes a 5-foot step.
    board = leaving({"grab": 40, "reach": 10}, rules="pf1", cmd=16, goal="D1", turns=2, pace="double")
    held = 0.5 * 19 / 20
    assert sim.odds(board, AWAY).played_out.arrived == pytest.approx(1 - held + held * 11 / 20)


@pytest.mark.parametrize(
    ("foe", "keys", "cause"),
    [
        ({"trip": True}, {}, "Orc trips, so it needs"),
        ({"trip": True}, {"rules": "pf1", "cmd": 15}, "needs cmb"),
        ({"trip": 2}, {"rules": "pf1"}, "Lidda needs cmd"),
        ({"grab": 2}, {"size": "small"}, "Lidda needs grapple"),
    ],
)
def test_a_missing_number_is_named(foe, keys, cause):
    refused(leaving(foe, **keys), AWAY, cause)


@pytest.mark.parametrize(
    ("foe", "cause"),
    [
        ({"save": "will"}, "dc is missing"),
        ({"damage": "1d6 plus poison"}, "poison"),
        ({"trip": 1, "trip_bonus": 2}, "twice"),
    ],
)
def test_keys_that_make_no_sense(foe, cause):
    with pytest.raises(sim.BadInput, match=cause):
        leaving(foe)


@pytest.mark.parametrize(("effect", "outcome"), [("stop", "stalled"), ("held", "stalled"), ("fall", "fell")])
def test_a_save_against_a_hit(effect, outcome):
    priced(leaving({"dc": 14, "effect": effect}, fort=3), AWAY, unhurt=0.5, **{outcome: 0.5 * 0.5})
    priced(leaving({"dc": 14, "effect": effect, "save": "will"}, will=8), AWAY, **{outcome: 0.5 * 0.25})


def test_stand_still_in_3_5_is_a_hit_and_a_reflex_save_against_its_damage():
    stopped = 0.5 * (10 + 3.5 - 4 - 1) / 20
    safest(leaving({"stand_still": True}, reflex=4), AWAY, unhurt=1 - stopped, blocked=stopped, damage=0)
    priced(leaving({"stand_still": True}, prone=True), "stand", unhurt=0.3, blocked=0)


def test_stand_still_in_pathfinder_is_one_maneuver():
    safest(
        leaving({"stand_still": True, "cmb": 2}, rules="pf1", cmd=16), AWAY, unhurt=13 / 20, blocked=7 / 20, damage=0
    )


@pytest.mark.parametrize(
    ("keys", "ac"),
    [({"touch_ac": 12}, 12), ({"dex_modifier": 1, "size": "small"}, 12), ({"touch_ac": 12, "mobility": True}, 16)],
)
def test_a_touch_attack(keys, ac):
    safest(leaving({"touch": True}, **keys), AWAY, unhurt=(ac - 5) / 20)


@pytest.mark.parametrize("keys", [{"extra_damage": "2d6"}, {"damage": "1d6/x2 plus 1d6 fire plus 1d6"}])
def test_a_critical_does_not_multiply_extra_dice(keys):
    priced(leaving(keys), AWAY, damage=0.5 * (3.5 + 7) + 0.05 * 0.5 * 3.5)


def test_each_attack_of_a_full_attack_has_its_own_riders():
    board = leaving({"attacks": [BOW, BOW | {"trip": 0}]}, turns=2)
    priced(board, "wait / wait", unhurt=0.25, fell=0.25)


@pytest.mark.parametrize(
    ("keys", "ac"),
    [
        ({"dodge": True}, 16),
        ({"dodge": "orc"}, 16),
        ({"dodge": True, "rules": "pf1"}, 15),
        ({"haste": True}, 16),
    ],
)
def test_dodge_and_haste(keys, ac):
    safest(leaving(**keys), AWAY, unhurt=(ac - 5) / 20)


def test_dodge_is_against_one_of_two_foes_that_are_alike():
    foes = orc("A1", "Grik"), orc("C1", "Mog")
    priced(scene("... ...", *foes, at="B2", dodge="Mog"), "wait / wait", unhurt=0.5 * 0.55)
    board = scene("... ... ... ...", *foes, at="B2", dodge="Mog", pace="move", turns=1, armor="heavy")
    safest(board, "B3 B4", unhurt=0.5 * 0.55)
    with pytest.raises(sim.BadInput, match="no foe named"):
        scene("... ...", *foes, at="B2", dodge="Moog")


@pytest.mark.parametrize(("speed", "squares"), [(20, 8), (30, 12), (40, 14)])
def test_haste_adds_30_ft_and_at_most_doubles(speed, squares):
    board = scene("." * 17, haste=True, speed=speed, pace="move", turns=1)
    safest(board, east("B", chr(ord("A") + squares)), unhurt=1)
    no_way(board, east("B", chr(ord("B") + squares)), TOO_FAR)


def test_the_run_feat():
    board = scene("." * 14, orc("A1"), at="B1", speed=10, pace="run", turns=1, flat_footed_ac=11, run_feat=True)
    safest(board, f"run {east('C', 'L')}", unhurt=0.5)
    no_way(board, f"run {east('C', 'M')}", TOO_FAR)
    priced(board.with_mover(run_feat=False, uncanny_dodge=True), "run C1", unhurt=0.3)


def test_uncanny_dodge_and_improved():
    keys = {"at": "B1", "flat_footed_ac": 11}
    priced(scene(".=", orc("A1"), **keys), "wait / wait", unhurt=0.3)
    priced(scene(".=", orc("A1"), uncanny_dodge=True, **keys), "wait / wait", unhurt=0.5)
    flankers = orc("A1"), orc("C1", "Mate")
    priced(scene("...", *flankers, uncanny_dodge=True, **keys), "wait / wait", unhurt=0.4**2)
    priced(scene("...", *flankers, improved_uncanny_dodge=True, **keys), "wait / wait", unhurt=0.5**2)


@pytest.mark.parametrize(("game", "ranks", "ac"), [("srd35", 4, 19), ("srd35", 5, 21), ("pf1", 2, 19), ("pf1", 3, 21)])
def test_total_defense(game, ranks, ac):
    safest(leaving(rules=game, ranks=ranks, total_defense=True), f"defend {AWAY}", unhurt=(ac - 5) / 20)
    priced(
        leaving(rules=game, ranks=ranks, turns=3, total_defense=True),
        "defend / wait / wait",
        unhurt=(ac - 5) / 20 * 0.5,
    )


def test_total_defense_takes_the_standard_action():
    refused(scene(".."), "defend B1", "total_defense = true")
    refused(scene("." * 9, total_defense=True), f"defend {east('B', 'H')}", TOO_FAR)
    refused(scene("...", orc("C1"), goal={"attack": "Orc"}, total_defense=True), "defend B1", "standard action")
    refused(scene("...", pace="run", total_defense=True), "defend run B1", "whole turn")


def test_a_mover_with_a_speed_of_5_ft_has_no_5_foot_step():
    safest(leaving(speed=5), "C1", unhurt=0.5)


def test_a_mover_in_a_tight_space_loses_its_dexterity():
    priced(scene("x.", orc("B1"), x={"tight": True}, flat_footed_ac=12), "wait / wait", unhurt=(12 - 4 - 5) / 20)


@pytest.mark.parametrize(
    ("keys", "farthest", "increment"),
    [
        ({}, 300, 100),
        ({"range": 150}, 150, 150),
        ({"increment": 20}, 100, 20),
        ({"increment": 50}, 500, 50),
        ({"range": 40}, 40, 40),
    ],
)
def test_range_and_increment_follow_from_each_other(keys, farthest, increment):
    [foe] = leaving({"ranged": BOW | keys}).foes
    assert (5 * foe.shot_range, 5 * foe.shot_increment) == (farthest, increment)


@pytest.mark.parametrize(("increment", "ac"), [(30, 15), (25, 17), (15, 17), (10, 19)])
def test_each_increment_after_the_first_is_minus_2(increment, ac):
    priced(scene("." * 7, orc("G1", ranged=BOW | {"increment": increment})), "wait / wait", unhurt=(ac - 5) / 20)


def test_a_creature_in_between_is_cover_from_a_shot():
    board = scene("." * 7, orc("G1", ranged=BOW), orc("D1", "Slave", threatens=False))
    priced(board, "wait / wait", unhurt=(15 + 4 - 5) / 20)


def test_higher_ground_is_plus_1():
    priced(scene(".x", orc("B1"), x={"elevation": 5}), "wait / wait", unhurt=0.45)


def test_the_movers_own_concealment_does_not_add_to_the_grounds():
    safest(leaving(concealment="20%"), AWAY, unhurt=1 - 0.5 * 0.8)
    priced(scene("&.", orc("B1"), rules="srd35", concealment=20), "wait / wait", unhurt=1 - 0.5 * 0.7)


@pytest.mark.parametrize(("game", "acs"), [("srd35", [15, 11]), ("pf1", [13, 13])])
def test_a_grappled_movers_ac_against_the_grappler_and_another(game, acs):
    foes = orc("A1", "Bear: the first", cmd=13, grab=9), orc("A2", cmd=13)
    encounter = Encounter(scene(".. ..", *foes, at="B1", rules=game, size="small", grapple=0, cmd=9, flat_footed_ac=11))
    [bite] = encounter.attacks(0, ONE_ATTACK, 0, READY, encounter.mover.at)
    held = encounter.rules.guard(bite.riders[0].failure.after(STANDING))
    assert [encounter.attacks(foe, ONE_ATTACK, 0, held, encounter.mover.at)[0].check.dc for foe in (0, 1)] == acs


def test_two_foes_flank_a_mover_that_walks_between_them():
    priced(
        scene("... ... ...", orc("A1"), orc("C1", "Mate"), at="B1", rules="srd35", ac=16, pace="move"),
        "B2 B3",
        unhurt=0.45**2,
    )


def test_a_foe_round_a_corner_strikes_past_cover():
    priced(scene("... .#. ...", orc("B1"), at="A2", rules="srd35", ac=16), "wait / wait", unhurt=15 / 20)
