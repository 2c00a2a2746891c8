"""Tokens, what the players may see, and reading the map over artwork."""

import io
from dataclasses import replace
from itertools import product

import pygame
import pytest
from PIL import Image

import sim
from sim.board.board import Artwork
from sim.board.square import Square
from sim.briefing.initials import initials, single_letters
from sim.cli.text_map import text_map
from sim.draw import frame, legend
from sim.draw.animation import Animation
from sim.draw.scene import Scene
from sim.draw.view import View
from sim.model.events import Damaged, FoeMoved, Stepped
from sim.model.route import Route
from sim.play.encounter import Encounter
from sim.play.rolled import TypedDice
from sim.play.timeline import Timeline

LIDDA = '{ name = "Lidda", at = "A1", goal = "E1", acrobatics = 4, ac = 12, hp = 30 }'
HAZARDS = [
    'terrain = "pit trap"',
    'terrain = "caltrops"',
    'terrain = "grease"',
    'terrain = "web"',
    'terrain = "fire"',
    'damage = "1d6"',
    'dc = 12, effect = "held"',
]
C1 = Square.parse("C1")


@pytest.fixture
def load(tmp_path):
    def load(grid, rest="", movers=LIDDA):
        (tmp_path / "hall.toml").write_text(f"map.grid = '''\n{grid}'''\nmover = [{movers}]\n{rest}")
        return sim.load(tmp_path / "hall.toml")

    return load


def drawn(scene):
    surface = pygame.Surface((40 * scene.board.width, 40 * scene.board.height), depth=32)
    scene.draw(surface, View(0, 0, 40))
    return surface


def pixels(scene):
    return pygame.image.tobytes(drawn(scene), "RGB")


@pytest.mark.parametrize("shorten", [initials, single_letters])
def test_no_two_names_get_the_same_letters(shorten):
    kinds = ("Orc", "Ogre", "Or", "O", "O1", "orc chief", "Orc Captain", "ßeast", "鬼", "7")
    names = tuple(kind + number for kind, number in product(kinds, ("", " 1", " 2", " 101", " 1101")))
    assert len(set(shorten(names).values())) == len(names)


def test_the_text_map_names_every_letter(load):
    orcs = ", ".join(f'{{ like = "orc", name = "{name}", at = "{at}2" }}' for name, at in (("Orc", "A"), ("Ogre", "B")))
    *_, row, key = text_map(sim.plan(load(".....\n.....", f'foes = "hold"\nfoe = [{orcs}]')), 80)
    assert row.plain.split()[1:3] == ["O", "G"]
    assert key.plain.endswith("G Ogre   O Orc")


def test_a_picture_fills_its_token(load, tmp_path):
    Image.new("RGB", (9, 30), "#00ff00").save(tmp_path / "face.png")
    scene = Scene.of(load(".....", movers=LIDDA.replace("hp", 'picture = "face.png", hp')))
    assert drawn(scene).get_at((20, 19))[:3] == pytest.approx((0, 255, 0), abs=3)


def test_alternatives_are_a_stack_and_the_party_is_in_every_frame(load):
    others = LIDDA.replace("Lidda", "Monk"), LIDDA.replace("Lidda", "Jozan").replace("A1", "B1")
    scene = Scene.of(load(".....", movers=", ".join((LIDDA, *others))), "Monk")
    assert [(token.creature.name, token.stacked) for token in scene.tokens] == [("Jozan", 1), ("Monk", 2)]
    assert [token.creature.name for token in scene.others] == ["Jozan"]


def test_getting_away_marks_only_where_the_route_ends(load):
    scenario = load("." * 20, 'foe = [{ like = "orc", at = "A1" }]', LIDDA.replace("E1", "away").replace("A1", "C1"))
    scene, plan = Scene.of(scenario), sim.plan(scenario)
    assert not scene.shown_goal.any()
    assert scene.with_plan(plan).shown_goal.nonzero()[1].tolist() == [plan.steps[-1].square.column]


@pytest.mark.parametrize("hazard", HAZARDS)
def test_a_hidden_hazard_leaves_no_trace_among_flagstones(load, hazard):
    trapped = load(";;;;;", f'terrain = {{ "B1:D1" = {{ {hazard}, hidden = true }} }}')
    secret, plain = (
        replace(Scene.of(each), plan=sim.odds(each, "B1 C1 D1 E1"), heat=sim.field(each), shows_hidden=False)
        for each in (trapped, load(";;;;;"))
    )
    assert pixels(secret) == pixels(plain)
    assert [each.text for each in legend.entries(secret)] == [each.text for each in legend.entries(plain)]


@pytest.mark.parametrize(("hazard", "die"), list(product(HAZARDS, (1, 20))))
def test_a_hazard_is_sprung_after_the_step_into_it_and_before_its_damage(load, hazard, die):
    scenario = load(".....", f"terrain = {{ C1 = {{ {hazard}, hidden = true }} }}")
    rolls = [1] if "damage" in hazard else [die, 1, 1, 1]
    events = TypedDice(None, rolls).attempt(Timeline.of(Encounter(scenario), Route.parse("B1 C1 D1")))
    clips = Animation(scenario, events).clips
    first = next(place for place, clip in enumerate(clips) if clip.after.sprung)
    assert (clips[first - 1].event, clips[first].after.sprung) == (Stepped(1, Square.parse("B1"), C1), {C1})
    assert all(clip.before.square == C1 for clip in clips if isinstance(clip.event, Damaged))
    assert replace(Scene.of(scenario), shows_hidden=False, sprung=frozenset({C1})).board[C1].is_hazard


def test_foes_fly_swim_and_climb(load):
    foes = 'foe = [{ like = "orc", at = "A2" }, { like = "orc", name = "Harpy", at = "E2", fly_speed = 40 }]'
    scene = Scene.of(load(".....\n.....", foes + '\nterrain = { "B2:C2" = "water", D1 = { elevation = 10 } }'))

    def on_the_way(name, *path):
        return frame.foe_at(scene, FoeMoved(name, tuple(map(Square.parse, path))), 0.4)

    assert (on_the_way("Harpy", "E2", "D2").lift, on_the_way("Orc", "E2", "D2").lift) == (1, 0)
    assert (on_the_way("Harpy", "C2", "B2").swims, on_the_way("Orc", "C2", "B2").swims) == (False, True)
    assert on_the_way("Orc", "C1", "D1").spin != 0 == on_the_way("Orc", "B1", "C1").spin


@pytest.mark.parametrize("colour", ["#c00000", "#e8391d", "#ffffff", "#101010"])
def test_threat_stands_out_in_lightness_over_any_artwork(load, colour):
    scenario, file = load(".....", 'foe = [{ like = "orc", at = "D1" }]'), io.BytesIO()
    Image.new("RGB", (50, 10), colour).save(file, "PNG")
    scenario = replace(scenario, board=replace(scenario.board, artwork=Artwork(file.getvalue(), (0, 0, 5, 1))))
    surface = drawn(Scene.of(scenario))
    across = [surface.get_at((x, 20)).grayscale().r for x in range(88, 116)]
    assert max(across) - min(across) > 60


def test_the_odds_leave_a_wall_as_it_is(load):
    scenario = load(".....\n.....", "map.walls = [[2, 0, 2, 1]]")
    scene = Scene.of(scenario)
    assert drawn(replace(scene, heat=sim.field(scenario))).get_at((80, 20)) == drawn(scene).get_at((80, 20))
