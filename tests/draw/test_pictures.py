import io
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

import sim
from sim.board.board import Board
from sim.board.square import Square
from sim.chance.die import D20, D100, Die, Roll
from sim.draw import caption, frame, legend, picture, trail
from sim.draw.animation import Animation, Fell, Stuck
from sim.draw.palette import MOVER, heat
from sim.draw.scene import Scene
from sim.draw.spaces import Spaces
from sim.draw.view import View
from sim.files import bundled
from sim.files.scenario import blank
from sim.model.events import Attacked, Checked, Ended, FoeMoved, FoesWoke, Stepped, TurnBegan
from sim.model.scenario import Progress
from tests.support import boards, d20_scenes

BEAM = """
map = { grid = "..==..\\n..__.." }
mover = [{ name = "Lidda", at = "A1", goal = "F1", acrobatics = 4, ac = 12 }]
foe = [{ name = "Orc", at = "E2", bab = 1, attack = 4, damage = "1d8+2" }]
"""
ROUTE = "B1 C1 D1 E1 F1"


@pytest.fixture
def beam(tmp_path):
    (tmp_path / "beam.toml").write_text(BEAM)
    return sim.load(tmp_path / "beam.toml")


def opened(contents):
    return Image.open(io.BytesIO(contents))


def attempt(scenario, outcome):
    attempts = (sim.roll(scenario, ROUTE, seed=seed) for seed in range(200))
    return next(events for events in attempts if events[-1].outcome == outcome)


def test_drawing_prints_nothing():
    run = subprocess.run([sys.executable, "-c", "import sim.draw.picture"], capture_output=True, check=True)
    assert run.stdout + run.stderr == b""


def test_every_bundled_plan_is_drawn_at_the_width_asked_for():
    for name in bundled.listing("scenarios"):
        if "[chase]" not in bundled.listing("scenarios")[name].read_text():
            assert opened(picture.png(sim.plan(sim.load(name)), width=420)).width == 420


@pytest.mark.parametrize("shape", [(1, 3), (1, 500), (500, 1), (500, 500)])
def test_maps_of_any_shape(shape):
    board = replace(Board.parse(".#_"), kinds=np.random.default_rng(0).integers(0, 3, shape))
    assert 100 < max(opened(picture.png(blank(board))).size) < 2500


def test_a_notebook_shows_plans_and_fields(beam):
    assert opened(sim.plan(beam)._repr_png_()).format == opened(sim.field(beam)._repr_png_()).format == "PNG"


def test_each_option_changes_the_picture(beam):
    options = [{}, {"plan": sim.plan(beam)}, {"figure": "turns"}, {"highlight": [Square(0, 1)]}, {"bare": True}]
    assert len({picture.png(sim.field(beam), **each) for each in options}) == len(options)


def test_the_legend_lists_only_what_is_there(beam):
    assert [entry.text for entry in legend.entries(Scene(blank(Board.parse("..~"))))] == ["floor", "ice"]
    texts = {entry.text for entry in legend.entries(replace(Scene.of(beam), plan=sim.odds(beam, ROUTE)))}
    assert {"walk", "balance", "threatened", "goal", "harm risked"} < texts and not {"tumble", "ally"} & texts


def test_the_heat_scale_gets_lighter_all_the_way():
    greys = [pygame.Color(heat(share / 10)).grayscale().r for share in range(11)]
    assert all(lighter > darker + 8 for darker, lighter in pairwise(greys))


@pytest.mark.parametrize("outcome", ["arrived", "stalled", "fell"])
def test_the_token_never_jumps(beam, outcome):
    events = attempt(beam, outcome)
    animation = Animation(beam, events)
    places = [frame.mover_at(animation, animation.at(time))[1:3] for time in np.arange(0, animation.duration, 0.005)]
    assert max(np.hypot(*np.diff(places, axis=0).T)) < 0.1
    assert places[0] == (0, 0) and np.subtract(places[-1], events[-1].square[::-1]).any() == (outcome == "fell")


def test_a_fall_is_seen_straight_after_the_failed_check(beam):
    told = [clip.event for clip in Animation(beam, attempt(beam, "fell")).clips]
    before = told[[type(event) for event in told].index(Fell) - 1]
    assert isinstance(before, Checked) and not before.passed


def test_captions_give_each_roll_against_its_dc(beam):
    clips = [
        clip for clip in Animation(beam, attempt(beam, "arrived")).clips if isinstance(clip.event, Checked | Attacked)
    ]
    assert {type(clip.event) for clip in clips} == {Checked, Attacked}
    for clip in clips:
        roll, check = clip.event.roll.low, clip.event.check
        assert caption.caption_of(clip).detail.endswith(f"{roll} + 4 = {roll + 4} against {check.dc_name} {check.dc}")


def test_percentile_dice_come_in_pairs_and_every_card_is_shown():
    class Deck(Die):
        look = "cards"

    rolls = [(D20, Roll(7, 7)), (D100, Roll(7, 7)), (Deck(13), Roll(7, 7, (7,))), (Deck(13), Roll(7, 7, (2, 7, 5)))]
    assert [caption.roll_sprite(die, roll, 60, MOVER).width for die, roll in rolls] == [60, 120, 42, 130]


def test_a_gif_lasts_as_long_as_its_animation_and_is_small(beam):
    events = attempt(beam, "fell")
    contents = picture.gif(sim.odds(beam, ROUTE), events)
    seconds = sum(frame.info["duration"] for frame in ImageSequence.Iterator(opened(contents))) / 1000
    assert seconds == pytest.approx(Animation(beam, events).duration + 1.6, abs=0.3) and len(contents) < 500_000


def test_a_trial_goes_on_after_a_fall_and_threat_follows_the_foes(beam):
    a1, b1, f1, e2, f2 = map(Square.parse, ("A1", "B1", "F1", "E2", "F2"))
    events = [
        *attempt(beam, "fell"),
        FoeMoved("Orc", (e2, f2, f1)),
        TurnBegan(2),
        Stepped(2, b1, a1),
        Ended("arrived", a1, 3),
    ]
    animation = Animation(beam, events)
    first, last = (
        Scene.of(beam).after(clip.before).threats["Orc"] for clip in (animation.clips[0], animation.clips[-1])
    )
    assert Square.parse("D1") in set(first) - set(last) and not animation.clips[-1].after.fallen
    assert opened(picture.gif(beam, events, width=400)).n_frames > len(events)


HALL = """
map = { grid = "...........#.\\n...........#." }
mover = [{ name = "Lidda", at = "A1", goal = { attack = "Orc" }, acrobatics = 4, ac = 15 }]
foe = [
  { name = "Orc", at = "K1", bab = 1, attack = 4, damage = "1d8+2" },
  { name = "Cook", at = "M1", bab = 0, attack = 0, damage = "1d4" },
]
"""


@pytest.fixture
def hall(tmp_path):
    (tmp_path / "hall.toml").write_text(HALL)
    return sim.load(tmp_path / "hall.toml")


def test_a_foe_is_drawn_asleep_until_it_wakes_unless_it_has_the_mover_in_sight(hall):
    scene = Scene.of(hall)
    assert [token.posture for token in scene.others] == ["standing", "asleep"]
    assert not scene.after(Animation(hall, [FoesWoke(("Cook",))]).end).asleep


def test_a_charge_and_a_wait_are_named_and_the_goal_follows_its_foe(hall):
    animation = Animation(hall, sim.roll(hall, "B1 / wait", seed=0))
    assert {"Charge!", "Waits"} < {caption.caption_of(clip).verdict for clip in animation.clips}
    assert Scene.of(hall).after(animation.end).goal[0, 1] and not Scene.of(hall).goal[0, 1]


def test_a_still_shows_where_a_foe_will_stand(hall):
    plan, view = sim.odds(hall, "B1 / wait"), View(0, 0, 40)
    scene, surface = Scene.of(hall).with_plan(plan), pygame.Surface((520, 80), pygame.SRCALPHA)
    scene.draw_route_and_tokens(surface, view)
    below_the_path = [surface.get_at((column * 40 + 20, 32)) for column in (2, 3)]  # it charges to C1
    assert below_the_path[0].r > 2 * below_the_path[0].b and below_the_path[1].a == 0
    assert {"foe charges", "foe after that turn", "not yet alerted"} < {each.text for each in legend.entries(scene)}


def test_being_stuck_is_told_from_the_stall_before_it(beam):
    stall = attempt(beam, "stalled")
    assert isinstance(Animation(beam, [*stall, stall[-1]]).clips[-1].event, Stuck)
    assert isinstance(Animation(beam, [*stall, *stall]).clips[-1].event, Ended)


def test_a_badge_says_where_a_held_roll_is_made(tmp_path):
    (tmp_path / "held.toml").write_text(BEAM.replace("Orc", "Orc: Ug"))
    plan = sim.odds(sim.load(tmp_path / "held.toml"), "B1 C1 D1 / E1:tumble F1:tumble")
    plan = replace(plan, risks=(plan.checks[-1]._replace(rolled_at=Square.parse("B1")), *plan.exposures))
    check, *warnings = trail.badges_of(View(0, 0, 50), plan, Spaces())
    assert check.title == "Tumble past Orc: Ug" and check.text.startswith("DC 11") and "Roll it at B1" in check.text
    assert warnings and all(each.title.startswith("Harm risked") and "Orc: Ug" in each.text for each in warnings)


def test_the_way_on_is_drawn_from_where_the_mover_now_stands(beam):
    plan = sim.plan(beam, after="B1 C1", rolls=[20])
    assert replace(Scene.of(beam), plan=plan).tokens[-1][1:3] == (2, 0)


def test_a_foe_that_sees_the_mover_only_at_its_start_is_drawn_asleep():
    board = d20_scenes.scene("..... .#### .#### .####", d20_scenes.orc("E1"), speed=5, goal="A4", foes="chase")
    plan, scene = sim.plan(board), Scene.of(board)
    assert plan.turns == 2 and not scene.asleep and scene.with_plan(plan).asleep == {"Orc"}
    animation = Animation(board, plan.crossing().roll(0)[0])
    assert all(scene.after(clip.after).asleep == {"Orc"} for clip in animation.clips)
    assert list(Scene.of(replace(board, progress=Progress())).asleep) == ["Orc"]


def test_a_squeezed_mover_is_drawn_in_its_gap():
    horse = {"name": "Horse", "at": "C1", "goal": "E1", "size": "large", "acrobatics": 0, "ac": 10}
    scene = Scene.of(boards.scenario(map={"grid": "......\n..##.."}, mover=[horse]))
    assert [tuple(scene.spaces.middle(Square.parse(name))) for name in ("A1", "C1")] == [(1, 1), (3, 0.5)]
    token = scene.spaces.fitted(scene.tokens[-1])
    assert (tuple(token.centre(View(0, 0, 10))), token.scale) == ((30, 5), 0.5)
