"""A party's crossing as it is shown, which has to agree with the crossing that was rolled."""

import io
from itertools import pairwise

import pytest
from PIL import Image

import sim
from sim.board.square import Square
from sim.draw.animation import Moment
from sim.draw.party import Member, PartyAnimation
from sim.draw.picture import party_gif, party_png
from sim.model.events import Damaged
from sim.studies.party import PartyCrossing
from tests.support.boards import scenario

YARD = "............\n....#.......\n............\n............"


def yard(rules):
    places = (("Ann", "rogue 1", "A1"), ("Bo", "rogue 1", "A4"), ("Cy", "rogue 5", "A4"))
    movers = [{"name": name, "like": like, "at": at, "goal": "L2", "speed": 15} for name, like, at in places]
    foes = [{"like": "ogre", "at": "H2", "alert": True}, {"like": "wolf", "at": "F4", "alert": True}]
    return scenario(rules=rules, map={"grid": YARD}, mover=movers, foe=foes, foes="chase", turns=5)


def shown(scene, seed=0):
    return PartyAnimation(scene, PartyCrossing(scene).roll(seed, keep=True))


def places_at(part, snapshot):
    return {each.name: each.at for each in part.scenario.movers} | {part.mover.name: snapshot.square, **snapshot.foes}


@pytest.mark.parametrize("rules", ["d20", "pf2", "5e"])
def test_each_part_begins_where_the_last_left_everyone_and_the_cards_end_as_the_fates(rules):
    scene = yard(rules)
    crossing = PartyCrossing(scene)
    for seed in range(12):
        trip = crossing.roll(seed, keep=True)
        assert trip.fates == crossing.roll(seed).fates
        animation = PartyAnimation(scene, trip)
        for part, following in pairwise(animation.parts):
            if part.end.posture != "downed":  # one that goes down in another's square is put back
                assert places_at(part, part.end) == places_at(following, following.clips[0].before)
            assert part.end.damage == following.scenario.damage_to(part.mover)
        for member, (name, fate) in zip(
            animation.members(Moment(animation.clips[-1], 1)), trip.fates.items(), strict=True
        ):
            events = [event for played in trip.played if played.mover == name for event in played.events]
            assert member.most_hp - member.hp == fate.damage
            assert fate.damage == sum(event.amount for event in events if isinstance(event, Damaged))
            assert (member.conditions == "through") == (fate.end == "arrived")
    assert Image.open(io.BytesIO(party_png(animation, seed, width=500))).width == 500


def hero(name, at, goal):
    return {"name": name, "at": at, "goal": goal, "acrobatics": 100, "ac": 15, "hp": 10}


def test_the_closing_caption_names_who_is_left_behind():
    animation = shown(scenario(map={"grid": "...#."}, mover=[hero("Ann", "B1", "A1"), hero("Bo", "C1", "E1")]))
    assert str(animation.ending) == "1 of 2 got through"
    assert animation.ending.detail.startswith("Bo is left behind at C1")
    assert animation.members(animation.at(0)) == [Member("Ann", 10, 10, ""), Member("Bo", 10, 10, "")]
    assert [each.conditions for each in animation.members(animation.at(1e9))] == ["through", "left behind"]
    assert Image.open(io.BytesIO(party_gif(animation, 0, width=400))).n_frames > 3


def test_those_who_follow_go_round_a_hidden_pit_that_has_been_sprung():
    # Ann walks straight into it, and no roll saves her.
    pit = {"terrain": "pit trap", "hidden": True, "dc": 100, "drop": 200}
    board = {"grid": "...p...\n##...##", "legend": {"p": pit}}
    scene = scenario(map=board, mover=[hero("Ann", "B1", "G1"), hero("Bo", "A1", "G1")], foes="chase")
    figures = PartyCrossing(scene).sample(range(100))
    assert Square.parse("D1") in [step.square for step in sim.plan(scene, "Bo").steps]
    assert figures.movers["Ann"].ends["arrived"] < 15  # a natural 20
    assert figures.movers["Bo"].ends == {"arrived": 100}
