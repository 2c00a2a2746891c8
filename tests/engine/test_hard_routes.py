"""If any route can arrive there is an answer, in every command and game. The figures are worked by hand."""

import json
from math import prod
from pathlib import Path

import pytest
import tomlkit

import sim
from sim.board.square import Square
from sim.studies.report.findings import study
from tests.support import games
from tests.support.boards import scenario
from tests.support.by_hand import priced
from tests.support.d20_scenes import orc, scene
from tests.support.safest import safest
from tests.support.studies import command, rows_of

CASES = Path(__file__).parents[1] / "cases" / "routes"
STAIRS = "F1:drop"


def close(value):
    return pytest.approx(value, rel=1e-9, abs=0)


def case(name):
    return tomlkit.parse((CASES / f"{name}.toml").read_text("utf-8")).unwrap() | {"foes": "hold"}


def corridor(game, ground, count, **mover):
    """That many squares of some ground, between the start and the goal."""
    return {
        "rules": game,
        "foes": "hold",
        "pace": "move",
        "map": {"grid": f".{'x' * count}.", "legend": {"x": ground}},
        "mover": [{"name": "Wren", "at": "A1", "goal": str(Square(0, count + 1)), **mover}],
    }


def beam(game, count):
    if game == "d20":  # a square a turn, each on a 20
        return corridor(game, {"width": 1.5}, count, speed=10, acrobatics=0, ac=10)
    if game == "flip":  # each on a 13
        return corridor(game, {"passage": "diminutive"}, count, acrobatics=5, defense=10)
    return corridor(game, {"width": 1}, count, agility=21)  # two squares a turn, on a 1


# 15 m down at once does 1d10+11, or on one roll in ten 1d10+9, and 16 downs. By A2 it is 2d10+10, which is worse.
D100_CLIFF = {
    "rules": "d100",
    "foes": "hold",
    "map": {"grid": "a.\nb.", "legend": {"a": {"elevation": 50}, "b": {"elevation": 25}}},
    "mover": [{"name": "Wren", "at": "A1", "goal": "B1", "agility": 10, "wounds": 15}],
}


def gallery(extra_foe, acrobatics):
    """25 foes, across a chasm, with pikes that reach 50 to 90 ft. The way is two steps, the second onto scree."""
    return {
        "foes": "hold",
        "pace": "move",
        "turns": 1,
        "house": {"extra_foe": extra_foe},
        "map": {"grid": "\n".join(["." * 25, *["_" * 25] * 9, "_" * 11 + "..:" + "_" * 11])},
        "mover": [{"name": "Monk", "at": "L11", "goal": "N11", "acrobatics": acrobatics, "ac": 15}],
        "foe": [orc(str(Square(0, n)), f"Orc {n}", bab=0, reach=45, reach_weapon=True) for n in range(25)],
    }


SOMERSAULTS = {  # one roll, and the last of 25 foes sets 200 + 20 + 30 - 240
    "rules": "d100",
    "foes": "hold",
    "turns": 1,
    "d100": {"somersault": 30},
    "map": {"grid": "." * 28},
    "mover": [{"name": "Wren", "at": "A1", "goal": "AB1", "agility": 200, "acrobatics": 20, "somersaults": True}],
    "foe": [{"name": f"Foe {n}", "at": str(Square(0, n)), "weapon_skill": 30, "damage": 3} for n in range(2, 27)],
}

# Each foe is failed against at B3 on 1 to 3, or at C3 on 4 to 7. It then hits on 14, or on 12 if it flanks.
# Six foes flank at both squares, four only at C3, and four at neither.
FOURTEEN_FOES = (1 - 0.35 * 0.45) ** 6 * (1 - 0.15 * 0.35 - 0.2 * 0.45) ** 4 * (1 - 0.35 * 0.35) ** 4

ANSWERS = {  # the scenario, unhurt, arrived if it is known, and a step of the route
    "two_cliffs_or_stairs": (case("two_cliffs_or_stairs"), 0, 30 / 36, STAIRS),  # 2d6 under 10
    "cliff_or_stairs": (case("cliff_or_stairs"), 0, 33 / 36, STAIRS),  # 2d6 under 11
    "flip_false_no_route": (case("flip_false_no_route"), 0, 1, "Q2"),
    "d100 cliff": (D100_CLIFF, 0, 0.1 * 0.6 + 0.9 * 0.4, "B1:drop"),
    "d20 beam": (beam("d20", 30), 20.0**-30, 20.0**-30, "B1"),
    "flip crawlway": (beam("flip", 30), 13.0**-30, 13.0**-30, "B1"),
    "d100 beam": (beam("d100", 30), 100.0**-15, 100.0**-15, "B1"),
    "plan_states_limit": (case("plan_states_limit"), FOURTEEN_FOES, 1, "D3:tumble"),
    "25 rolls": (gallery(0, 5), (1 - 0.4 * 0.5) ** 25, 1, "N11:tumble"),  # DC 14 fails on 1 to 8
    "25 rolls, each harder": (
        gallery(2, 45),
        prod(1 - max(14 + 2 * earlier - 46, 0) / 20 * 0.5 for earlier in range(25)),
        1,
        "N11:tumble",
    ),
    "25 somersaults": (SOMERSAULTS, 0.1, 0.1, "AA1:vault"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_every_command_has_the_answer(name, tmp_path, capsys):
    keys, unhurt, arrived, step = ANSWERS[name]
    path, board = tmp_path / "case.toml", scenario(**keys)
    path.write_text(tomlkit.dumps(keys), "utf-8")
    assert command("plan", path, "--json", "--prefer", "safest") == 0
    printed = json.loads(capsys.readouterr().out)["plans"][0]
    assert command("batch", path, "-o", tmp_path / "rows.jsonl", "--prefer", "safest") == 0
    reported = study(board, seconds=0).as_json()["plans"][0]
    for answer in (printed, reported, rows_of(tmp_path / "rows.jsonl")[0]):
        assert answer["unhurt"] == close(unhurt)
        assert answer.get("outcomes", answer)["arrived"] == close(arrived)
        assert step in answer["route"].split()
    assert sim.field(board).unhurt[board.mover().goal.squares[0]] == close(unhurt)


@pytest.mark.parametrize("prefer", ["best", "survive"])
@pytest.mark.parametrize("name", ANSWERS)
def test_so_do_the_other_preferences(name, prefer):
    keys, _, arrived, _ = ANSWERS[name]
    assert sim.plan(scenario(**keys), prefer=prefer).outcomes["arrived"] == close(arrived)


def test_where_every_attack_hits_the_route_draws_the_fewest():
    # Fifteen threatened squares are left, and two turns end on one.
    assert sim.plan(scenario(**case("flip_false_no_route"))).expected_damage == close(2 * (15 + 2))


@pytest.mark.parametrize(("game", "count", "turns"), [("d20", 260, 261), ("flip", 300, 101), ("d100", 340, 171)])
def test_odds_too_small_for_a_float_still_have_a_route(game, count, turns):
    plan = safest(scenario(**beam(game, count)))
    assert (len(plan.steps), plan.turns, plan.unhurt) == (count + 1, turns, 0)


def test_a_mover_that_fell_gets_up_beside_the_orc(tmp_path):
    rows = tmp_path / "rows.jsonl"
    assert command("batch", CASES / "get_up.toml", "--foes", "chase", "--trials", 200, "-o", rows) == 0
    row = rows_of(rows)[0]
    assert (row["sampled_blocked"], row["sampled_stuck"], row["played_stuck"]) == (0, 0, 0)
    assert row["played_arrived"] > 0.999  # the orc needs some 24 hits, on a 20


@pytest.mark.parametrize(
    "board",
    [
        scene("..x..", x={"width": 6, "drop": 0}, goal="E1"),
        scene("xx...", x={"elevation": 10}, goal="E1", rules="pf1"),
        games.scene("flip", "..x..", legend={"x": {"width": 6, "terrain": "oil"}}, goal="E1"),
        games.scene("d100", "..x..", legend={"x": {"width": 6}}, goal="E1"),
    ],
    ids=lambda board: board.ruleset.name,
)
def test_a_mover_knocked_prone_on_level_ground_stands_and_goes_on(board):
    plan = sim.plan(board)
    assert plan.outcomes["fell"] > 0
    assert plan.played_out.arrived == close(1)


def test_a_mover_that_gets_free_has_still_to_stand():
    plan = safest(scene("....", goal="D1", bound="spell", prone=True, acrobatics=10))
    assert (str(plan.route), plan.unhurt) == ("escape / stand B1 C1 D1", close(11 / 20))


PAST_A_GUARD = "....... ###.###"  # who threatens D1 alone


@pytest.mark.parametrize(
    ("board", "unhurt"),
    [
        (scene(PAST_A_GUARD, orc("D2"), goal="G1"), 1 - 0.3 * 0.5),
        (games.scene("flip", PAST_A_GUARD, ["D2"], goal="G1"), 1 - 7 / 13 * 6 / 13),
        (games.scene("d100", PAST_A_GUARD, ["D2"], goal="G1"), 1),
    ],
    ids=["d20", "flip", "d100"],
)
def test_a_turn_need_not_end_on_a_waypoint(board, unhurt):
    begun = sim.extend(board, "", "D1")
    assert str(begun.steps[-1].square) == "D1"
    priced(board, sim.extend(board, begun, "G1"), unhurt=unhurt, turns=1)


def test_the_way_through_a_waypoint_beside_a_pikeman():
    board = scenario(**case("waypoint"))
    route = sim.extend(board, sim.extend(board, "", "N6"), "P3")
    assert Square.parse("N6") in [step.square for step in route.steps]
    # The beam is crossed on 3 or more. The pikeman, as the second foe of a turn, is passed on 2, and hits on 14.
    assert sim.odds(board, route).unhurt == close(0.9 * (1 - 0.05 * 0.35))


def test_a_waypoint_off_the_way_is_visited_and_one_behind_a_wall_is_not():
    board = scene("...#. ...#.", goal="C1")
    assert str(sim.extend(board, sim.extend(board, "", "A2"), "C1")) in ("A2 B1 C1", "A2 B2 C1")
    assert sim.extend(board, "", "E1") is None


@pytest.mark.parametrize(
    ("board", "marks"),
    [
        (scene(".x.", x="light rubble"), ["jump"]),  # with a jump bonus, it would be a jump
        (scene(".x.", x="light rubble", jump=5), ["drop", "bounce", "fast-balance", "save-nimble"]),
        (games.scene("flip", "..."), ["vault", "guarded", "fast-balance"]),
        (games.scene("d100", "...", strength=40), ["jump", "drop"]),
    ],
    ids=["d20 with no jump bonus", "d20", "flip", "d100"],
)
def test_a_mark_that_does_nothing_is_not_shown_as_if_it_did(board, marks):
    for mark in marks:
        plan = sim.odds(board, f"B1:{mark} C1")
        assert (str(plan.route), plan.as_json()["idle_marks"]) == ("B1 C1", [f"B1:{mark}"])
        assert [step.gaits for step in plan.steps] == [(), ()]


def test_a_tumble_that_costs_nothing_and_meets_no_foe_is_left_out():
    mover = {"name": "Rogue", "at": "A1", "goal": "C1", "acrobatics": 5, "defense": 11, "resilience": 2, "hp": 6}
    board = scenario(rules="flip", map={"grid": "..."}, mover=[mover])
    assert str(sim.odds(board, "B1:tumble C1").route) == "B1 C1"
