"""Jumping, climbing, swimming and flying, worked by hand."""

from pathlib import Path

import pytest

import sim
from sim.model.events import FoeMoved
from sim.rules.d20.house import House
from sim.rules.d20.questions import QUESTIONS
from tests.support.by_hand import east, no_way, priced, refused, safest
from tests.support.d20_scenes import orc, scene

CASES = Path(__file__).parents[1] / "cases" / "faults" / "rules"
D6 = 3.5
CLUMSY = -10  # no soft landing
WATER = {"terrain": "water"}
BOW = {"attack": 4, "damage": "1d6"}


def high(feet, **keys):
    return {"elevation": feet, **keys}


def case(name):
    return sim.load(CASES / f"{name}.toml")


def eventually(board):
    return pytest.approx(sim.plan(board).played_out.arrived)


@pytest.mark.parametrize(
    ("name", "mover", "dcs", "unhurt"),
    [
        ("jump", "Halfling", [15], 0.8),
        ("jump", "Hasted", [15], 1),
        ("jump_in_a_charge", None, [10], 0.75),
        ("jump_over_a_stream", None, [5], 1),
        ("huge_mover_crosses_a_crack", None, [], 1),
    ],
)
def test_a_case_of_jumping(name, mover, dcs, unhurt):
    plan = sim.plan(case(name).with_mover(mover), prefer="safest")
    assert ([check.dc for check in plan.checks], plan.unhurt) == (dcs, pytest.approx(unhurt))


@pytest.mark.parametrize(
    ("game", "keys", "faces"),
    [
        ("srd35", {"speed": 20}, 11 - 6),
        ("srd35", {"speed": 25}, 11),
        ("pf1", {"speed": 20}, 11 - 4),
        ("d20", {"speed": 40}, 11 + 4),
        ("d20", {"speed": 20, "haste": True}, 11 + 4),
        ("d20", {"run_feat": True}, 11),  # it has no run-up
    ],
)
def test_speed_changes_a_jump(game, keys, faces):
    safest(scene("._.", rules=game, jump=0, **keys), "B1:jump C1", unhurt=faces / 20)


def test_the_run_feat_helps_a_running_jump():
    safest(scene(".....__.", jump=0, run_feat=True), "B1 C1 D1 E1 F1:jump G1:jump H1", unhurt=15 / 20)


def test_a_jump_in_a_run():
    board = scene("." * 12 + "__...", jump=0, pace="run", turns=1)
    safest(board, f"run {east('B', 'L')} M1:jump N1:jump O1 P1 Q1", dcs=[10], unhurt=11 / 20)


def test_a_diagonal_jump_is_longer():
    safest(scene(".___ ____ ____ ___.", jump=20), "B2:jump C3:jump D4", dcs=[2 * 15], unhurt=11 / 20)


def test_a_jump_in_a_run_may_be_longer_than_any_row_or_diagonal_of_the_gap():
    # The only run to I4 crosses three squares of gap, 15 ft in all, and no three are in a row or a diagonal.
    board = scene("......... ...__.... ....x_... .........", x="dense rubble", jump=40, pace="run", turns=1, speed=15)
    safest(board, "run B1 C2 D2:jump E2:jump F3:jump G3 H4 I4", dcs=[2 * 15], unhurt=1)  # too short a run-up


def test_a_jump_begun_over_floor_is_planned_on_over_the_gap():
    board = scene("..__.", jump=20, goal="E1")
    # With no run-up, the DCs are 10, 20 and 30. A roll of 10 passes them all.
    plan = sim.plan(board, prefer="safest", after="B1:jump", rolls=[10])
    assert (str(plan.route), plan.unhurt) == ("C1:jump D1:jump E1", 1)


@pytest.mark.parametrize(("game", "dc"), [("pf1", 10 + 5), ("srd35", 10)])
def test_bad_footing_hinders_a_jump_under_pf1(game, dc):
    priced(scene("~_.", rules=game, jump=0), "B1:jump C1", dcs=[dc])


def test_any_ground_can_be_jumped():
    priced(scene("...", jump=0), "B1:jump C1", unhurt=11 / 20, fell=9 / 20, damage=0)
    safest(scene(".@.", jump=9, pace="move", speed=30), "B1:jump C1", unhurt=1, feet=10)
    refused(scene("...", jump=0), "B1:jump", "middle of a jump")


def test_a_short_jump_lands_in_the_fire():
    board = scene(".x.", x={"terrain": "fire"}, jump=0)
    safest(board, "B1:jump C1", unhurt=11 / 20, fell=9 / 20, damage=9 / 20 * 14 / 20 * D6)


def test_a_swimmer_that_jumps_short_is_only_wet():
    priced(scene(".x.", x=WATER, jump=0, swim=0), "B1:jump C1", unhurt=11 / 20, stalled=9 / 20)
    priced(scene(".x.", x=WATER, jump=0), "B1:jump C1", fell=9 / 20)


def test_a_mover_that_catches_the_edge_pulls_itself_up():
    board = scene("._..", jump=0, reflex=4, climb=4, goal="D1")
    priced(board, "B1:jump C1 D1", stalled=4 / 20 * 10 / 20, fell=5 / 20 + 4 / 20 * 10 / 20)
    # Of the climbs that settle it, 10 faces pass and 6 fall.
    assert eventually(board) == 11 / 20 + 4 / 20 * 10 / 20 * 10 / 16


def test_a_big_mover_steps_over_a_crack_and_jumps_the_whole_of_a_gap():
    safest(scene(".._.. .._..", size="large"), "B1 C1 D1", unhurt=1, dcs=[])
    safest(scene("..__.. ..__..", size="large", jump=10), "B1 C1:jump D1 E1", dcs=[2 * 10], unhurt=11 / 20)
    refused(scene("...__... " * 3, size="huge"), "B1 C1", "cannot end")


def test_a_ledge_takes_a_check_for_each_move_action():
    board = scene(".x", x=high(10), climb=8)
    priced(board, "B1:climb", dcs=[15, 15], unhurt=0.7**2, feet=45, damage=0)
    safest(board.with_mover(climb=12), "B1:climb", unhurt=0.9**2)
    priced(board, "B1:fast-climb", dcs=[20], unhurt=0.45, feet=25)


@pytest.mark.parametrize(
    ("top", "foot", "dc"),
    [
        ({}, {"terrain": "ladder"}, 0),
        ({"terrain": "rope"}, {}, 5),
        ({"face": "brick wall"}, {"terrain": "rope"}, 5),
        ({"face": "dungeon wall"}, {}, 20),
        ({"climb_dc": 12, "slippery": "light"}, {}, 17),
    ],
)
def test_the_face_sets_the_dc(top, foot, dc):
    priced(scene("yx", x=high(7, **top), y=high(0, **foot), climb=10), "B1:climb", dcs=[dc])


def test_what_cannot_be_climbed():
    no_way(scene(".x", x=high(10, face="smooth"), climb=40), "B1:climb", "smooth")
    no_way(scene(".x", x=high(10)), "B1:climb", "no climb bonus")
    refused(scene(".. .x", x=high(10), climb=9), "B2:climb", "straight")


def test_anyone_climbs_a_ladder():
    safest(scene(".x", x=high(10, terrain="ladder")), "B1:climb", unhurt=1, feet=45)


def test_a_slip_on_the_way_down_falls_the_rest():
    board = scene("x.", x=high(10), climb=4, acrobatics=CLUMSY)
    # From 10 ft, and then from 3.
    priced(board, "B1:climb", unhurt=0.25, fell=0.3 + 0.5 * 0.3, damage=0.3 * D6)


def test_a_high_cliff_takes_turns_and_a_stall_keeps_the_height():
    board = scene(".x", x=high(25), climb=8, acrobatics=CLUMSY, goal="B1")
    # The checks are made from 0, 7, 15 and 22 ft; each passes 70% and slips 10%.
    damage = (0.7**2 * 1 + 0.7**3 * 2) * 0.1 * D6
    priced(board, "climb B1:climb", turns=2, unhurt=0.7**4, fell=(0.7**2 + 0.7**3) * 0.1, damage=damage)
    refused(board, "B1:climb", "too long")
    assert eventually(board) == (7 / 8) ** 2


def test_a_climber_is_flat_footed_and_has_to_hold_on():
    keys = {"x": high(25), "at": "B1", "flat_footed_ac": 11, "climb": 14}
    safest(scene("..x", orc("A1"), **keys), "climb C1:climb", unhurt=1)  # 15 ft up by then
    priced(scene("..x", orc("A1", ranged=BOW), **keys), "climb C1:climb", unhurt=0.3, fell=0)
    keys |= {"x": high(25, face="ladder"), "climb": -6}
    slips = sim.odds(scene("..x", orc("A1", ranged=BOW), **keys), "climb C1:climb").outcomes["fell"]
    # A quarter of the hits shake it off. The checks from 15 and 22 ft pass 75%, and slip 5%.
    assert slips == pytest.approx(0.7 * 0.25 + (1 - 0.7 * 0.25) * (0.75**2 + 0.75**3) * 0.05)


def test_a_climb_speed_takes_10():
    priced(scene(".x", x=high(20), climb_speed=20), "B1:climb", dcs=[], unhurt=1, feet=35)
    priced(scene(".x", x=high(20, face="dungeon wall"), climb_speed=20), "B1:climb", dcs=[20], unhurt=9 / 20)


def test_the_ladder_case():
    assert "A bonus for climb would open a way" in sim.plan(case("ladder")).why_not
    assert sim.plan(case("ladder").with_mover(climb=14)).unhurt == 1


def test_the_creek_case(tmp_path):
    (tmp_path / "creek.toml").write_text((CASES / "creek.toml").read_text().replace("liquid", "water"))
    creek = sim.load(tmp_path / "creek.toml").with_mover(acrobatics=0)
    assert "A bonus for swim would open a way" in sim.plan(creek).why_not
    # A turn to the bank, and then three squares, three, and two with the way out.
    plan = sim.plan(creek.with_mover(swim=7), prefer="safest")
    assert (plan.unhurt, plan.turns) == (pytest.approx(0.9**3), 4)


def test_no_bonus_is_named_that_would_not_help():
    assert "A bonus for jump" in sim.plan(scene("._.", goal="C1")).why_not
    assert "bonus for" not in sim.plan(scene("._#.", goal="D1")).why_not
    assert "climb and swim" in sim.plan(scene("." + "y" * 30 + ".x", x=high(10), y=WATER, goal="AG1")).why_not


def test_swimming_is_one_check_a_turn_at_a_quarter_of_speed():
    board = scene(".xxy.", x=WATER, y=WATER | {"current": "rough"}, swim=4)
    priced(board, "B1 C1 D1", dcs=[15], unhurt=0.5, stalled=0.5, feet=60)
    priced(board, "B1 C1 / D1 E1", dcs=[10, 15], unhurt=0.75 * 0.5)
    refused(board, "B1:tumble", "tumbling")
    refused(scene(".x", x=WATER, swim=4, pace="run"), "run B1", "water")


def test_a_swim_speed_needs_no_check():
    board = scene("." + "x" * 20, x=WATER | {"current": "stormy"}, swim_speed=50)
    safest(board, f"swim {east('B', 'U')}", dcs=[], turns=1)
    priced(board.with_mover(swim_speed=15), "B1 C1", feet=20)


def test_a_flier_crosses_anything_and_pays_to_rise():
    board = scene("._x&=y", x={"terrain": "fire"}, y=high(10), fly_speed=30)
    safest(board, "fly B1 C1 D1 E1 F1", unhurt=1, dcs=[], feet=25 + 20)
    safest(scene(".____.", fly_speed=10), "fly B1 C1 D1 E1 / fly F1", unhurt=1)
    refused(scene(".____.", fly_speed=10), "fly B1 C1 D1 E1 / F1", "fly")
    safest(scene(".x", x=high(60), fly_speed=30), "fly climb B1", turns=3, unhurt=1)


def test_a_flier_passes_over_foes_that_cannot_reach_it():
    route = "fly B1:up C1 D1 E1 F1"
    safest(scene("......", orc("D1"), fly_speed=30), route, unhurt=1, dcs=[], feet=25 + 20)
    refused(scene("......", orc("D1", fly_speed=30), fly_speed=30), route, "tumble")
    refused(scene("xxxxxx", orc("D1"), x={"ceiling": 10}, fly_speed=30), route, "no room")
    priced(scene("xxxxxx", orc("D1"), x={"ceiling": 15}, fly_speed=30), route, unhurt=1)
    priced(scene("......", orc("D1", reach=10), fly_speed=30), route, unhurt=1, feet=25 + 30)


@pytest.mark.parametrize(("keys", "unhurt"), [({}, 1), ({"ranged": BOW}, 0.5), ({"fly_speed": 30}, 0.5)])
def test_who_attacks_a_flier_overhead(keys, unhurt):
    # The other orc gives it a reason to rise, and the last turn is a withdrawal.
    board = scene("....#.", orc("D1", **keys), orc("F1", "Other"), fly_speed=30)
    priced(board, "fly B1:up C1 / fly B1", unhurt=unhurt)


def test_rising_from_beside_a_foe_provokes():
    priced(scene("....", orc("A1"), at="B1", fly_speed=40, pace="move"), "fly C1:up D1", unhurt=0.5)


@pytest.mark.parametrize(
    ("ground", "keys", "crosses"),
    [
        (WATER, {}, False),
        (WATER, {"swim": 0}, True),
        (WATER, {"swim": -1}, False),
        (WATER | {"current": "stormy"}, {"swim": 15}, False),
        (WATER, {"speed": 0, "swim_speed": 30}, False),
        ({"terrain": "chasm"}, {"fly_speed": 30}, True),
        ({"terrain": "chasm"}, {"climb": 20}, False),
        (high(10), {"climb_speed": 30}, True),
        (high(10), {"climb": 5}, True),
        (high(10), {"climb": 4}, False),
    ],
)
def test_a_foe_follows_where_taking_10_would_pass(ground, keys, crosses):
    board = scene("..x..", orc("E1", alert=True, **keys), x=ground, foes="chase")
    moves = [event for event in sim.roll(board, "wait / wait / wait / wait", seed=1) if isinstance(event, FoeMoved)]
    assert any(square.column < 2 for move in moves for square in move.path) == crosses


@pytest.mark.parametrize(("row", "unhurt"), [("..._....", 0.5), ("...__...", 1)])
def test_a_big_foe_steps_over_a_crack(row, unhurt):
    board = scene(f"{row} {row}", orc("G1", alert=True, size="large", reach=5), foes="chase")
    priced(board, "wait / wait", unhurt=unhurt)


def test_a_flying_foe_moves_at_its_fly_speed():
    board = scene("." * 14, orc("N1", alert=True, speed=10, fly_speed=60), foes="chase")
    priced(board, "wait / wait", unhurt=0.5)


def test_there_is_no_5_foot_step_at_a_speed_of_5():
    priced(scene("...", orc("A1"), at="B1", speed=5, pace="move"), "C1", unhurt=0.5)
    priced(scene("...", orc("A1"), at="B1", speed=10, pace="move"), "C1", unhurt=1)


@pytest.mark.parametrize(
    ("kind", "keys", "chances"),
    [
        ("jump", {"gap": 15, "speed": 20, "run_feat": True, "bonus": 6}, [0.5, 0.5]),
        ("climb", {"face": "dungeon wall", "bonus": 9}, [0.5, 0.2, 0.3]),
        ("swim", {"current": "rough", "bonus": 9}, [0.75, 0.2, 0.05]),
    ],
)
def test_a_single_check(kind, keys, chances):
    assert list(QUESTIONS[kind](**keys).answer(House()).results.values()) == pytest.approx(chances)
