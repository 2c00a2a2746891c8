"""Doors, hazards and ways of moving."""

from dataclasses import replace

import pygame
import pytest

import sim
from sim.board.ground import FLOOR
from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import OneOfTwo, Roll
from sim.draw import caption, frame, legend
from sim.draw.animation import Animation, Fell, Moment
from sim.draw.caption import caption_of, roll_sprite
from sim.draw.palette import BAD
from sim.draw.scene import Scene
from sim.draw.view import View
from sim.model.check import Check, Part
from sim.model.events import Checked, Damaged, DoorOpened, Ended, Stepped, TurnBegan
from sim.model.route import Route
from sim.play.encounter import Encounter
from sim.play.rolled import TypedDice
from sim.play.timeline import Timeline
from tests.support.modern_scenes import BEAM, scene

HALL = """
mover = [{ name = "Lidda", at = "A1", goal = "E1", acrobatics = 4, ac = 12 }]
foe = [{ name = "Orc", at = "D1", bab = 1, attack = 4, damage = "1d8+2" }]
terrain = { B1 = { terrain = "pit trap", hidden = true } }
map = { grid = ".....", doors = [[3, 0, 3, 1]] }
"""
A1, B1, C1 = (Square(0, column) for column in range(3))
SAVE = Check("hazard", "Reflex save", (Part(15),), square=B1)
PASSED, FAILED = Checked(SAVE, Roll(18, 18)), Checked(SAVE, Roll(2, 2))


@pytest.fixture
def hall(tmp_path):
    (tmp_path / "hall.toml").write_text(HALL)
    return sim.load(tmp_path / "hall.toml")


def pixels(draw):
    surface = pygame.Surface((200, 40), depth=32)
    draw(surface, View(0, 0, 40))
    return pygame.image.tobytes(surface, "RGB")


def test_both_dice_of_advantage_are_drawn_and_the_dropped_one_is_faint():
    die = OneOfTwo(20, keeps_higher=True)
    sprite = roll_sprite(die, Roll(18, 18, (5, 18)), 60, (40, 90, 200))
    assert sprite.size == (120, 60)
    assert sprite.get_at((30, 20)).a < 128 < sprite.get_at((90, 20)).a
    assert roll_sprite(die, Roll(18, 18, (18,)), 60, (40, 90, 200)).size == (60, 60)


def test_the_caption_names_the_degree_of_success():
    scenario = scene(BEAM)
    events = sim.plan(scenario, after="C1 balance D1 / balance D1", rolls=[2, 5, 18]).so_far
    captions = [caption_of(clip) for clip in Animation(scenario, events).clips]
    assert [each.verdict for each in captions if each.dice] == ["Miss", "Failure", "Critical success"]
    assert "turn 1 goes on: balance" in [each.title for each in captions]


def test_a_door_swings_and_then_the_foe_behind_it_threatens(hall):
    scene, animation = Scene.of(hall), Animation(hall, [DoorOpened(0)])
    swing = [Moment(animation.clips[0], progress) for progress in (0, 0.5, 1)]
    scenes = [scene.after(moment.snapshot) for moment in swing]
    assert [C1 in each.threats["Orc"] for each in scenes] == [False, False, True]
    assert [each.board.doors[0].open for each in scenes] == [False, False, True]
    assert len({pixels(lambda *on, at=at: frame.draw_frame(*on, scene, animation, at)) for at in swing}) == 3


@pytest.mark.parametrize(
    "events",
    [
        [PASSED, Stepped(1, A1, B1)],
        [FAILED, Damaged("the fire", Dice((6,)), 3, 3, 3), Stepped(1, A1, B1)],
        [FAILED, Ended("stalled", B1, 0)],
        [FAILED, Ended("fell", B1, 0)],
    ],
)
def test_the_mover_is_on_a_hazard_when_it_rolls(hall, events):
    animation = Animation(hall, [TurnBegan(1), *events])
    assert animation.steps == [Stepped(1, A1, B1)]
    assert {clip.before.square for clip in animation.clips[2:]} == {animation.end.square} == {B1}


@pytest.mark.parametrize("die", [20, 1])
def test_real_dice_are_rolled_on_the_hazard_too(hall, die):
    dice = TypedDice(None, [die, 1, 1])
    events = dice.attempt(Timeline.of(Encounter(hall), Route.parse("B1 C1")))
    save = next(clip for clip in Animation(hall, events).clips if isinstance(clip.event, Checked))
    assert save.before.square == B1


def test_a_foes_success_is_the_movers_fall(hall):
    trip = Checked(Check("maneuver", "Orc's trip", (Part(12),), foe="Orc"), Roll(18, 18), foe_rolls=True)
    tripped, fall, _ = Animation(hall, [trip, Ended("fell", A1, 0)]).clips
    assert caption.caption_of(tripped).colour == BAD
    assert fall.event == Fell(A1)


def test_a_flyer_stays_up_between_steps_and_a_swimmer_in_the_water(hall):
    animation = Animation(hall, [Stepped(1, A1, B1, ("fly",)), Stepped(1, B1, C1, ("swim",))])
    tokens = [frame.mover_at(animation, Moment(clip, progress)) for clip in animation.clips for progress in (0, 1)]
    assert [(token.lift, token.swims) for token in tokens] == [(0, False), (1, False), (1, False), (0, True)]


def test_without_hidden_hazards_the_picture_is_that_of_plain_floor(hall):
    secret = replace(Scene.of(hall), shows_hidden=False)
    plain = Scene.of(replace(hall, board=hall.board.with_ground([B1], FLOOR)))
    assert pixels(secret.draw) == pixels(plain.draw) != pixels(Scene.of(hall).draw)
    assert [each.text for each in legend.entries(secret)] == [each.text for each in legend.entries(plain)]
