"""A party's crossing, against figures worked by hand and against a lone mover's exact ones."""

import pytest

import sim
from sim.model.events import Ended
from sim.studies.party import PartyCrossing
from tests.support.boards import scenario

KILLER = {"name": "Killer", "at": "A1", "speed": 100, "bab": 0, "attack": 100, "damage": "50"}


def hero(name, at, goal, **keys):
    return {"name": name, "at": at, "goal": goal, "acrobatics": 100, "ac": 15, "hp": 10} | keys


def sampled(grid, movers, legend=None, **keys):
    board = {"grid": grid.replace(" ", "\n"), "legend": legend or {}}
    return PartyCrossing(scenario(map=board, mover=movers, foes="chase", **keys)).sample(range(2000))


def near(chance):
    return pytest.approx(chance, abs=3.5 * (chance * (1 - chance) / 2000) ** 0.5 + 1e-9)


def test_each_rolls_for_itself_and_leaves_the_goal_to_the_next():
    # A 12-inch beam is DC 10: 55% at +0.
    movers = [hero("Ann", "A1", "E1", acrobatics=0), hero("Bo", "B1", "E1", acrobatics=0)]
    party = sampled("..b..", movers, {"b": {"width": 12, "drop": 20}}, turns=1)
    assert party.all_through.value == near(0.55**2)
    assert party.movers["Ann"].left_behind.value == near(0.45)
    assert party.movers["Bo"].share("fell").value == near(0.25)  # by 5 or more
    assert party.all_through.low < party.all_through.value < party.all_through.high


def test_a_foe_strikes_only_one_of_them():
    # Both need two turns. Between them the foe downs one on anything but a 1.
    party = sampled(" ".join(["." * 20] * 2), [hero("Ann", "C1", "T1"), hero("Bo", "C2", "T2")], foe=[KILLER])
    assert party.through[0] == 0
    assert party.all_through.value == near(0.05)


def test_one_that_has_arrived_is_out_of_the_fight():
    movers = [hero("Fast", "C1", "E1"), hero("Slow", "C2", "T2")]
    party = sampled(" ".join(["." * 20] * 2), movers, foe=[KILLER])
    assert party.movers["Fast"].ends == {"arrived": 2000} and party.movers["Fast"].hp_left == {10: 2000}
    assert party.movers["Slow"].share("downed").value == near(0.95)
    assert party.rounds.keys() == {2}


def test_one_with_no_way_is_left_behind():
    party = sampled("..#.", [hero("Ann", "A1", "B1"), hero("Bo", "B1", "D1")], turns=5)
    assert party.movers["Bo"].ends == {"stuck": 2000} and party.all_through.value == 0


def test_one_that_has_come_up_to_a_foe_stays_to_flank_it():
    movers = [hero("Ann", "A1", "attack Post"), hero("Bo", "G1", "flank Post")]
    party = sampled(".......", movers, foe=[KILLER | {"name": "Post", "at": "D1", "holds": True}], turns=1)
    assert party.all_through.value == 1


@pytest.mark.parametrize("name", ["ice_bridge", "d100_gantry", "flip_rafters", "netted", "spider_lair", "scree_slope"])
def test_a_party_of_one_fares_as_its_plan(name):
    crossing = PartyCrossing(sim.load(name))
    ((mover, figures),) = crossing.sample(range(2000)).movers.items()
    for end in ("arrived", "downed", "fell", "stuck"):
        assert figures.share(end).value == near(getattr(crossing.plans[mover].played_out, end))


def test_a_seed_gives_the_same_crossing_whether_or_not_it_is_kept():
    crossing = PartyCrossing(sim.load("flooded_crypt"))
    kept = crossing.roll(3, keep=True)
    assert kept.fates == PartyCrossing(sim.load("flooded_crypt")).roll(3).fates
    last = {each.mover: each.events[-1] for each in kept.played if isinstance(each.events[-1], Ended)}
    assert {name: end.damage for name, end in last.items()} == {name: fate.damage for name, fate in kept.fates.items()}


def test_sampling_stops_when_its_budget_is_spent():
    assert PartyCrossing(sim.load("flooded_crypt")).sample(budget=1).trials == 1
