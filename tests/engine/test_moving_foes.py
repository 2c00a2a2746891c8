"""The search over positions against brute force, on small random boards. Set BOARDS for a longer run."""

import os
from dataclasses import replace
from random import Random

import pytest

import sim
from sim.errors import SearchFault
from sim.model.movement import SQUARE
from sim.play.encounter import Encounter
from sim.search import graph, objective, positions, strategy
from sim.search.planner import PREFERENCES, Planner
from sim.studies.changes import changed
from tests.support import boards
from tests.support.brute_force import BruteForce

BOARDS = range(int(os.environ.get("FIRST_BOARD", 0)), int(os.environ.get("BOARDS", 2)))


def with_live_foes(maker, seed):
    random = Random(seed)
    keys = maker(random)
    for foe in keys["foe"]:
        foe |= {"speed": random.choice([5, 10, 30]), **boards.sometimes(random, 0.3, alert=True, guards=5, holds=True)}
        if "holds" in foe:
            foe.pop("guards", None)
    foes, turns = random.choice(["chase", "chase", "chase", "hold"]), random.choice([2, 2, 3])
    if maker.__name__.startswith("d20"):  # its many marks make brute force slow
        mover, turns = keys["mover"][0], 2
        mover["speed"] = min(mover["speed"], 10 if keys["pace"] == "move" or "\n" not in keys["map"]["grid"] else 5)
    return boards.scenario(**keys | {"foes": foes, "turns": turns})


def answers(scenario):
    safest, best = (Planner(scenario).best_odds(prefer, 1e9) for prefer in ("safest", "best"))
    assert safest.upper_bound is best.upper_bound is None
    return [each.top.unhurt if each.top else 0 for each in (safest, best)]


def as_on_a_large_map(monkeypatch):
    """Take every short cut that only dear searches take."""
    monkeypatch.setattr(strategy, "_DEAR_NODE", -1)
    monkeypatch.setattr(strategy, "_FEWEST_POOLED", 2)
    monkeypatch.setattr(graph, "_LONG_LINE", 0)
    monkeypatch.setattr(graph, "_BLOCK", 2)
    monkeypatch.setattr(positions.Placings, "work_of_a_reply", 1e-9)


@pytest.mark.parametrize("seed", BOARDS)
@pytest.mark.parametrize("maker", boards.MAKERS, ids=lambda maker: maker.__name__)
def test_routes_and_strategies_agree_with_brute_force(maker, seed, monkeypatch):
    scenario = with_live_foes(maker, seed)
    brute_force = BruteForce(scenario)
    arrivals = brute_force.arrivals()
    unhurt, turns, length = arrivals.get("goal", (0, 0, 0))
    with_retries = 1 if unhurt == 1 else brute_force.best_play(Encounter(scenario).start, scenario.turns)
    for _ in range(2):
        assert answers(scenario) == pytest.approx([unhurt, with_retries], abs=1e-10)
        if unhurt:
            plan, per_square = sim.plan(scenario, prefer="safest"), scenario.ruleset.unit.per_square
            assert (plan.turns, plan.distance) == (turns, pytest.approx(length / SQUARE * per_square)), plan
            assert Planner(scenario).best_strategy().played_out.unhurt == pytest.approx(with_retries, abs=1e-10)
        as_on_a_large_map(monkeypatch)
    if not scenario.mover().goal.foe:
        field = sim.field(scenario)
        for square in map(scenario.board.square, range(scenario.board.kinds.size)):
            assert field.unhurt[square] == pytest.approx(arrivals.get(square, [0])[0], abs=1e-10), square


@pytest.mark.parametrize("seed", BOARDS)
@pytest.mark.parametrize("maker", [boards.d20, boards.flip, boards.d100], ids=lambda maker: maker.__name__)
def test_the_short_cuts_change_no_answer_on_larger_boards(maker, seed, monkeypatch):
    scenario = with_live_foes(lambda random: maker(random, (5, 6), *[6] * (maker is boards.d20)), seed)
    expected = answers(scenario)
    as_on_a_large_map(monkeypatch)
    assert answers(scenario) == pytest.approx(expected, abs=1e-10)


def ice_bridge(**changes):
    return changed(sim.load("ice_bridge"), None, {"--set": changes})


@pytest.mark.parametrize(
    "changes", [{}, {"acrobatics": 4}, {"turns": 3}, {"Ogre.at": "M4", "Ogre.holds": True}], ids=str
)
def test_pools_change_no_answer(changes, monkeypatch):
    found = []
    for fewest in (2, 1000):
        monkeypatch.setattr(strategy, "_FEWEST_POOLED", fewest)
        plan = Planner(ice_bridge(**changes)).best_strategy()
        found.append((plan.unhurt_with_retries, plan.turns, plan.afterwards.unhurt, plan.feet))
    assert found[0] == pytest.approx(found[1], abs=1e-10)


def test_the_less_deadly_plan_does_not_take_a_stall_under_a_club_to_be_free():
    planner = Planner(ice_bridge(**{"acrobatics": 11, "Ogre.attack": 22}))
    fixed = planner.plan("survive")
    assert (
        planner.plan().played_out.danger
        < min(fixed.played_out.danger, planner.best_strategy().played_out.danger) - 0.05
    )


def test_a_stall_after_a_failed_tumble_is_harmless_only_if_the_attack_missed():
    mover = {
        "name": "Rogue",
        "at": "D1",
        "goal": "C1",
        "speed": 15,
        "acrobatics": 10,
        "defense": 11,
        "resilience": 2,
        "hp": 6,
    }
    foe = {"name": "Pike", "at": "B3", "attack": 2, "damage": "2d4", "reach": 10, "alert": True}
    ledge = {"grid": "~iig\n____\n_.__", "legend": boards.FLIP_LEGEND}
    scenario = boards.scenario(rules="flip", foes="chase", turns=3, map=ledge, mover=[mover], foe=[foe])
    assert answers(scenario)[1] == pytest.approx(BruteForce(scenario).best_play(Encounter(scenario).start, 3))


@pytest.mark.parametrize("maker", boards.MAKERS, ids=lambda maker: maker.__name__)
def test_every_preference_passes_its_own_checks_and_plays_out(maker):
    for seed in range(10 * BOARDS.start, 10 * BOARDS.stop):
        scenario = replace(with_live_foes(maker, seed), turns=[None, 3][seed % 2])
        plan = sim.plan(scenario, prefer=("best", "best", *PREFERENCES)[seed % 7])
        if played := plan.played_out:
            assert played.arrived + played.downed + played.fell + played.stuck == pytest.approx(1), seed


@pytest.mark.parametrize("foes", ["hold", "chase"])
@pytest.mark.parametrize("prefer", ["safest", "best"])
def test_a_search_that_misreads_the_rules_is_an_error_and_not_an_answer(foes, prefer, monkeypatch):
    monkeypatch.setattr(objective.Objective, "chance", lambda self, chance: chance * 0.99)
    with pytest.raises(SearchFault, match="the search gives"):
        sim.plan(sim.load("ice_bridge").with_foes(foes), prefer=prefer)


ROGUE = {"name": "Rogue", "acrobatics": 62, "ac": 18, "hp": 14}
ORC = {"name": "Orc", "bab": 3, "attack": 3, "damage": "2d4"}


def test_a_lone_step_after_standing_for_free_is_a_five_foot_step():
    mover = ROGUE | {"at": "B1", "goal": "C1", "prone": True, "speed": 15}
    table = {"foes": "chase", "pace": "move", "house": {"tumbling_halves": "move"}}
    scenario = boards.scenario(**table, map={"grid": "..."}, mover=[mover], foe=[ORC | {"at": "A1"}])
    plan = sim.plan(scenario, after="stand:free", rolls=[20])
    assert (str(plan.route), plan.unhurt) == ("C1", 1)


def test_a_held_mover_has_not_arrived_just_because_its_foe_walks_up():
    mover = ROGUE | {"at": "A1", "goal": {"attack": "Orc"}, "acrobatics": 0, "bound": "grapple", "binder": 9}
    scenario = boards.scenario(foes="chase", map={"grid": "..."}, mover=[mover], foe=[ORC | {"at": "C1"}])
    played = Planner(scenario).best_strategy().played_out
    assert played.unhurt == pytest.approx(answers(scenario)[1])
