"""Every key of [house], changed and worked by hand.

With +5 a DC of n passes on 26 - n faces of the d20. The orc has BAB 2, CMD 13 and +4: it misses AC n on n - 5 faces.
"""

import re
from pathlib import Path

import pytest

from sim import rules
from tests.support.by_hand import east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

MANUAL = (Path(__file__).parents[2] / "docs" / "house.md").read_text("utf-8")
ORC = orc("A1", cmd=13)
ATTACK = {"attack": "Orc"}


# Each of these gives a scene's keys, and a route in it that is the safest to where it ends.
def past(ground="floor", mark="tumble", **keys):
    speed = 10 if mark == "fast-tumble" else 60
    board = {"grid": "..x.", "x": ground, "foes": [ORC], "at": "B1", "pace": "move", "turns": 1, "speed": speed}
    return board | {"acrobatics": 15} | keys, f"C1:{mark} D1"


def walking_off(ground="floor", words="", **keys):
    board = {"grid": ".x..", "x": ground, "foes": [ORC], "at": "B1", "pace": "move", "turns": 1, "armor": "heavy"}
    return board | keys, f"{words} C1 D1"


def onto(ground, **keys):
    return {"grid": ".x.", "x": ground} | keys, "B1 C1"


def running(ground):
    return {"grid": ".x..", "x": ground, "pace": "run", "speed": 5, "turns": 1}, "run B1 C1 D1"


def down(feet, **keys):
    return {"grid": "x.", "x": {"elevation": feet}} | keys, "B1:drop"


def up(grid, feet):
    start = len(grid) - 2
    board = {"grid": grid, "x": {"elevation": feet}, "at": f"{'ABCDE'[start]}1", "acrobatics": 39}
    return board, f"{'ABCDE'[start + 1]}1:bounce"


def bound(bond, **keys):
    return {"grid": "..", "bound": bond} | keys, "escape / B1"


JUMP = {"grid": ".._.", "jump": 0}, "B1 C1:jump D1"
THROUGH = {"grid": "...", "foes": [orc("B1")], "pace": "move"}, "B1:tumble C1:tumble"
TWO_FOES = {"grid": "... .._", "foes": [orc("A2"), orc("B2", "Other")], "pace": "move"}
CHARGE = {"grid": ".....", "foes": [orc("A1", "Other"), orc("E1")], "at": "B1", "speed": 5, "turns": 1, "goal": ATTACK}

SPRINGS = {"grid": "..... ##.##", "foes": [orc("C2")], "armor": "heavy", "spring_attack": True, "turns": 1}
CHANGES = [
    ("tumble_past", 17, past(), {"dcs": [17 + 2]}),
    ("tumble_through", 18, THROUGH, {"dcs": [18 + 2], "blocked": 14 / 20}),
    ("tumble_adds", "nothing", past(acrobatics=5), {"dcs": [10]}),
    ("tumble_adds", "cmd", past(), {"dcs": [10 + 13]}),
    ("tumble_adds", "bab", past(rules="srd35", ranks=1), {"dcs": [15 + 2]}),
    ("extra_foe", 7, (TWO_FOES | {"turns": 1}, "B1:tumble C1:tumble"), {"dcs": [12, 12 + 7]}),
    ("fast_tumble", 7, past(mark="fast-tumble"), {"dcs": [12 + 7]}),
    ("tumbling_halves", "move", past(acrobatics=5), {"feet": 10 + 10}),
    ("ranks_to_tumble", 3, past(ranks=3, acrobatics=5), {"unhurt": 14 / 20 + 6 / 20 * 0.5}),
    ("only_slowing_bars_tumbling", True, past(load="heavy", slow_and_steady=True), {"unhurt": 1}),
    ("prone_tumble", 3, (past(prone=True, pace="double")[0], "crawl:tumble C1:tumble"), {"dcs": [12 + 3]}),
    ("lightly_obstructed", 7, past("scree"), {"dcs": [12 + 7]}),
    ("severely_obstructed", 7, past("dense rubble"), {"dcs": [12 + 7]}),
    ("lightly_slippery", 7, past("marbles"), {"dcs": [12 + 7]}),
    ("severely_slippery", 7, past("oil"), {"dcs": [12 + 7]}),
    ("slope_doubles_slipperiness", False, past({"terrain": "marbles", "slope": 20}), {"dcs": [12 + 6]}),
    ("sloped", 7, past({"slope": 16}), {"dcs": [12 + 7]}),
    ("sloped", 7, past({"slope": 15}), {"dcs": [12]}),
    ("footing_hewn_stone", 17, running("hewn stone"), {"dcs": [17]}),
    ("footing_flagstone", 17, running("flagstone"), {"dcs": [17]}),
    ("footing_slippery", 7, running("marbles"), {"dcs": [7 + 6]}),
    ("footing_slope", 17, running({"slope": 30}), {"dcs": [17]}),
    ("footing_steep_slope", 17, running({"slope": 31}), {"dcs": [17]}),
    ("footing_hewn_stone", False, running("hewn stone"), {"dcs": []}),
    ("footing_flagstone", False, running("flagstone"), {"dcs": []}),
    ("footing_slippery", False, running("oil"), {"dcs": []}),
    ("footing_slope", False, running({"slope": 30}), {"dcs": []}),
    ("footing_steep_slope", False, running({"slope": 31}), {"dcs": [15]}),  # still a slope over 15°
    ("width_over_36", 11, onto({"width": 37}), {"dcs": [11]}),
    ("width_over_36", 11, onto({"width": 36}), {"dcs": []}),
    ("width_12_to_36", 11, onto({"width": 36}), {"dcs": [11]}),
    ("width_12_to_36", 11, onto({"width": 12}), {"dcs": [11]}),
    ("width_12_to_36", 9, onto({"width": 24}), {"dcs": [], "feet": 10}),
    ("width_7_to_12", 7, onto({"width": 6.5}), {"dcs": [7]}),
    ("width_2_to_6", 17, onto({"width": 2}), {"dcs": [17]}),
    ("width_under_2", 17, onto({"width": 1.9}), {"dcs": [17]}),
    ("width_to_1", 17, onto({"width": 1}), {"dcs": [17]}),
    ("width_of_a_hair", 17, onto({"width": 0.09}), {"dcs": [17]}),
    ("liquid", 17, onto("liquid"), {"dcs": [17], "feet": 10}),
    ("wide_rolled_from", 5, onto({"width": 24}, rules="pf1", acrobatics=0), {"dcs": [5], "feet": 15}),
    ("wide_rolled_from", 6, onto({"width": 24}, rules="pf1", acrobatics=0), {"dcs": [], "feet": 10}),
    ("fast_balance", 2, ({"grid": ".=.", "speed": 5, "turns": 1}, "B1:fast-balance C1"), {"dcs": [15 + 2]}),
    ("fall_margin", 8, onto({"width": 6}), {"stalled": 7 / 20, "fell": 2 / 20}),
    ("balance_renews", False, ({"grid": ".====", "turns": 1}, east("B", "E")), {"unhurt": 11 / 20}),
    ("ranks_to_keep_dex", 2, walking_off({"width": 6}, ranks=2, flat_footed_ac=12), {"unhurt": (15 - 5) / 20}),
    ("ranks_to_keep_dex", 2, walking_off({"width": 6}, ranks=1, flat_footed_ac=12), {"unhurt": (12 - 5) / 20}),
    ("ranks_to_keep_dex", False, walking_off({"width": 6}, ranks=30, flat_footed_ac=12), {"unhurt": (12 - 5) / 20}),
    ("soft_landings", [8, 20], down(20), {"unhurt": 6 / 20, "damage": (12 / 20 * 1 + 2 / 20 * 2) * 3.5}),
    ("harmless_landing", 22, down(300), {"unhurt": 4 / 20}),
    ("burden_bars_soft_landing", False, down(10, armor="heavy"), {"unhurt": 11 / 20}),
    ("soft_landing_only_on_purpose", True, onto({"width": 6, "drop": 10}), {"damage": 5 / 20 * 3.5}),
    ("soft_landing_only_on_purpose", True, down(10), {"unhurt": 11 / 20}),
    ("hard_landing_knocks_prone", True, down(10), {"fell": 9 / 20}),
    ("hard_landing_knocks_prone", False, down(10, rules="pf1"), {"arrived": 1}),
    ("free_stand", 12, (past(prone=True, pace="double")[0], "stand:free C1 D1"), {"dcs": [12], "unhurt": 1}),
    ("wall_bounce", 45, up("#.x", 20), {"dcs": [45], "unhurt": 15 / 20}),
    ("bounce_height", 35, up("#.x", 35), {"unhurt": 0.5}),
    ("bounce_gap", 15, up("#...x", 20), {"unhurt": 0.5}),
    ("jump_per_square", 3, JUMP, {"dcs": [2 * 3]}),
    ("run_up", 5, JUMP, {"dcs": [5]}),
    ("jump_is_acrobatics", True, (JUMP[0] | {"jump": None}, JUMP[1]), {"unhurt": 16 / 20}),
    ("spring_takes_the_turn", True, (SPRINGS, "spring:orc B1 C1 D1 E1"), {"unhurt": 1}),
    ("jump_when_fast", 1, (JUMP[0] | {"speed": 50}, JUMP[1]), {"unhurt": (11 + 2) / 20}),
    ("jump_when_slow", 1, (JUMP[0] | {"speed": 10}, JUMP[1]), {"unhurt": (11 - 2) / 20}),
    ("surface_hinders_jumps", True, (JUMP[0] | {"grid": ".:_."}, JUMP[1]), {"dcs": [10 + 4]}),
    ("catch_edge", 11, JUMP, {"stalled": 4 / 20 * 10 / 20}),
    ("bare_ledge", 17, ({"grid": ".x", "x": {"elevation": 7}, "climb": 0}, "B1:climb"), {"dcs": [17]}),
    *(
        (
            f"swim_{each}",
            17,
            ({"grid": ".x", "x": {"terrain": "water", "current": each}, "swim": 0}, "B1"),
            {"dcs": [17]},
        )
        for each in ("calm", "rough", "stormy")
    ),
    ("escape_ropes", 17, bound("ropes"), {"dcs": [17]}),
    ("ropes_add_binder", True, bound("ropes", binder=4), {"dcs": [15 + 4]}),
    ("escape_net", 17, bound("spell"), {"dcs": [17]}),
    ("escape_snare", 17, bound("snare"), {"dcs": [17]}),
    ("escape_manacles", 17, bound("manacles"), {"dcs": [17]}),
    ("escape_masterwork_manacles", 17, bound("masterwork manacles"), {"dcs": [17]}),
    ("tight_space", 17, ({"grid": ".x", "x": {"tight": True}, "turns": 10}, "squeeze B1"), {"unhurt": 9 / 20}),
    ("ranks_per_dodge", 3, walking_off(ranks=11), {"unhurt": (15 + 3 - 5) / 20}),
    ("ranks_per_dodge", False, walking_off(ranks=30), {"unhurt": (15 - 5) / 20}),
    ("ranks_to_defend_better", 0, walking_off(words="defend", total_defense=True), {"unhurt": (15 + 6 - 5) / 20}),
    ("dodge_against_one_foe", False, walking_off(dodge=True), {"unhurt": (15 - 5) / 20}),
    (
        "combat_maneuvers",
        True,
        ({"grid": "..", "bound": "grapple", "binder": 16, "cmb": 9}, "escape B1"),
        {"unhurt": 0.7},
    ),
    ("pathfinder_spells", True, onto("web"), {"dcs": [13]}),
    ("mobility", 7, walking_off(mobility=True), {"unhurt": (15 + 7 - 5) / 20}),
    ("charging", -7, (CHARGE, "charge C1 D1"), {"unhurt": (15 - 7 - 5) / 20}),
    ("prone", -7, walking_off(words="stand", prone=True, pace="double"), {"unhurt": (15 - 7 - 5) / 20}),
    ("squeezing", -7, walking_off(grid="..... #####", size="large"), {"unhurt": (15 - 7 - 5) / 20}),
    ("light_undergrowth_conceals", 40, walking_off("light undergrowth"), {"unhurt": 1 - 0.5 * 0.6}),
    ("heavy_undergrowth_conceals", 40, walking_off("heavy undergrowth"), {"unhurt": 1 - 0.5 * 0.6}),
]
REMOVALS = [
    ("liquid", False, onto("liquid", acrobatics=69), "liquid"),
    ("wall_bounce", False, up("#.x", 20), "bounce"),
    ("bounce_height", 15, up("#.x", 20), "15"),
    ("bounce_gap", 15, (up("#...x", 20)[0] | {"grid": "#....x", "at": "E1"}, "F1:bounce"), "wall|surface"),
    ("ranks_to_tumble", 3, (THROUGH[0] | {"ranks": 2}, THROUGH[1]), "ranks"),
    ("jump_is_acrobatics", False, (JUMP[0] | {"jump": None, "rules": "pf1"}, JUMP[1]), "jump"),
]
IN_CHECK_ONLY = [
    ("sheer", "balance", {"width": 6, "slope": 46}, 15),
    ("stairs", "tumble", {"stairs": True}, 10),
    ("rough_water", "balance", {"width": 6, "unsteady": "rough water"}, 15),
    ("storm", "tumble", {"unsteady": "storm"}, 10),
    ("earthquake", "run", {"surface": "flagstone", "unsteady": "earthquake"}, 15),
]


def built(keys, **house):
    keys = dict(keys)
    return scene(keys.pop("grid"), *keys.pop("foes", ()), house=house, **keys)


def by_key(rows):
    return [pytest.param(*row, id=row[0]) for row in rows]


@pytest.mark.parametrize(("key", "value", "case", "expected"), by_key(CHANGES))
def test_a_changed_key(key, value, case, expected):
    keys, route = case
    safest(built(keys, **{key: value}), route, keys.get("goal"), **expected)


@pytest.mark.parametrize(("key", "value", "case", "cause"), by_key(REMOVALS))
def test_a_key_that_closes_the_way(key, value, case, cause):
    keys, route = case
    no_way(built(keys, **{key: value}), route, cause)


def test_a_move_that_is_removed_is_not_planned():
    keys, _ = past(prone=True, pace="double", acrobatics=40)
    for board, move in (
        (built(keys, free_stand=False), "stand:free C1"),
        (built(keys | {"rules": "pf1"}, prone_tumble=False), "crawl:tumble C1:tumble"),
    ):
        refused(board, move, "stand|prone")
        safest(board, "stand C1", unhurt=(15 - 4 - 5) / 20)


def test_without_a_harmless_landing_a_long_drop_always_hurts():
    keys, route = down(50, rules="srd35", ranks=1, acrobatics=99)
    priced(built(keys), route, unhurt=1)
    priced(built(keys, harmless_landing=False), route, unhurt=0, damage=3.5)


@pytest.mark.parametrize(("key", "kind", "options", "dc"), by_key(IN_CHECK_ONLY))
def test_a_key_of_the_check_command(key, kind, options, dc):
    ruleset = rules.ruleset("d20")
    assert ruleset.questions[kind](**options).answer(ruleset.options(**{key: 7})).check.dc == dc + 7


def test_no_key_of_the_manual_is_left_out():
    keys = set(re.findall(r"^\| `(\w+)` \|", MANUAL, re.MULTILINE))
    assert keys == {row[0] for row in CHANGES + IN_CHECK_ONLY}
