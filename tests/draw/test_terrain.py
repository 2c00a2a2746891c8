import io
from dataclasses import fields, replace
from itertools import combinations

import numpy as np
import pygame
import pytest
from PIL import Image

from sim.board.board import Artwork, Board
from sim.board.ground import FLOOR, MARKS, TERRAINS, Ground
from sim.board.square import DIRECTIONS, Square
from sim.board.walls import Door, Wall
from sim.chance.dice import Dice
from sim.draw import terrain, text, textures, tiles, trail
from sim.draw.view import View
from sim.errors import BadInput

FEATURES = {
    "cost": 3,
    "obstruction": "light",
    "slippery": "severe",
    "slope": 20,
    "width": 6,
    "elevation": 10,
    "tight": True,
    "sticky": True,
    "furniture": True,
    "passage": "small",
    "difficulty": -20,
    "visibility": "poor",
}
HAZARDS = [
    *(Ground(effect=effect) for effect in ("fall", "stop", "held", "slowed")),
    Ground(damage=Dice.parse("2d6")),
    replace(TERRAINS["pit trap"], hidden=True),
]
GROUNDS = {*TERRAINS.values(), *MARKS.values(), *(Ground(**{key: value}) for key, value in FEATURES.items())}
GROUNDS |= {*HAZARDS, Ground(face="knotted rope"), Ground(face="tree"), Ground(ceiling=10)}
GROUNDS |= {Ground("water", current="rough"), Ground("water", current="stormy")}


def pattern(surface):
    """Lightness less its average: what is left when no colour can be told from another."""
    grey = pygame.surfarray.array3d(surface).mean(axis=-1)
    return grey - grey.mean()


def drawn(board, cell=40):
    surface = pygame.Surface((board.width * cell, board.height * cell), depth=32)
    terrain.draw_ground(surface, View(0, 0, cell), board)
    terrain.draw_walls(surface, View(0, 0, cell), (*board.walls, *board.doors))
    return surface


def test_every_terrain_has_a_texture():
    assert set(textures.TEXTURES) == set(TERRAINS)


def test_grounds_differ_in_pattern_as_well_as_colour():
    patterns = {ground: pattern(tiles.swatch(ground, 48))[2:-2, 2:-2] for ground in GROUNDS}
    alike = [(a, b) for a, b in combinations(GROUNDS, 2) if abs(patterns[a] - patterns[b]).max() < 15]
    assert not alike


def test_gaits_differ_in_shape():
    shapes = {gait: pygame.surfarray.array_alpha(trail.sample(gait, 48)) > 128 for gait in trail.STYLES}
    assert min((shapes[a] != shapes[b]).sum() for a, b in combinations(shapes, 2)) > 60


def test_the_legend_names_every_feature():
    features = FEATURES | {
        "drop": 20,
        "vault_target": 12,
        "face": "tree",
        "climb_dc": 12,
        "balance_dc": 12,
        "current": "rough",
    }
    features |= {"ceiling": 10, "save": "will", "dc": 14, "damage": Dice.parse("2d6"), "half": True}
    features |= {"effect": "held", "when": "ending", "hidden": True}
    assert {*features, "terrain"} == {field.name for field in fields(Ground)}
    names = {tiles.describe(Ground(**{key: value})) for key, value in features.items()}
    assert len(names - {"floor"}) == len(features)


@pytest.mark.parametrize(
    ("grid", "square", "directions"),
    [
        ("___ .=. ___", "B2", {(1, 0), (-1, 0)}),
        ("_._ _=_ _._", "B2", {(0, 1), (0, -1)}),
        (".___ _=__ __=_ ___.", "B2", {(1, 1), (-1, -1)}),
        (".==_ __=_ __._", "C1", {(-1, 0), (0, 1)}),
        (".==_ __=_ __._", "B1", {(-1, 0), (1, 0)}),
    ],
)
def test_a_beam_runs_from_land_to_land(grid, square, directions):
    links = terrain.beam_links(Board.parse(grid))[Square.parse(square)]
    assert {DIRECTIONS[each] for each in np.flatnonzero(links)} == directions


def test_walls_and_each_state_of_a_door_look_different():
    line, board = (1, 0, 1, 1), Board.parse("..")
    boards = [
        board,
        *(replace(board, walls=(Wall(line, *stops),)) for stops in ((True, True), (True, False), (False, True))),
        *(replace(board, doors=(Door(line, **state),)) for state in ({}, {"open": True}, {"locked": True})),
    ]
    assert len({pygame.image.tobytes(drawn(each), "RGB") for each in boards}) == len(boards)


@pytest.mark.parametrize(("grid", "ledge"), [("U. L.", (20, 36)), ("LU ..", (44, 20)), ("L. U.", (20, 44))])
def test_a_ladder_reaches_over_its_ledge(grid, ledge):
    legend = {".": FLOOR, "U": Ground(elevation=10)}
    near = pygame.Rect(0, 0, 6, 6).move_to(center=ledge)
    with_it, without = (drawn(Board.parse(grid, legend | {"L": each})) for each in (TERRAINS["ladder"], FLOOR))
    assert abs(pattern(with_it.subsurface(near)) - pattern(without.subsurface(near))).max() > 40


def test_artwork_shows_round_a_hazard_and_on_high_ground():
    file = io.BytesIO()
    Image.new("RGB", (8, 8), "blue").save(file, "PNG")
    board = Board.from_rows([[HAZARDS[0], FLOOR, *[Ground(elevation=10)] * 2]])
    surface = drawn(replace(board, artwork=Artwork(file.getvalue(), (0, 0, 4, 1))))
    assert surface.get_at((3, 3))[:3] == surface.get_at((140, 20))[:3] == (0, 0, 255)
    assert surface.get_at((28, 18)).r > 200


def test_artwork_lies_on_its_squares():
    image, file = Image.new("RGB", (40, 20), "red"), io.BytesIO()
    image.paste("blue", (20, 0, 40, 20))
    image.save(file, "PNG")
    board = replace(Board.from_rows([[FLOOR] * 4] * 2), artwork=Artwork(file.getvalue(), (1, 1, 2, 1)))
    surface = drawn(board)
    red, blue, outside = (surface.get_at(pixel) for pixel in ((74, 60), (86, 60), (36, 60)))
    assert red.r > 240 and blue.b > 240 and max(outside[:3]) < 40


def test_artwork_is_turned_as_its_exif_says():
    image, file, exif = Image.new("RGB", (20, 40), "red"), io.BytesIO(), Image.Exif()
    image.paste("blue", (0, 0, 20, 20))
    exif[0x0112] = 6  # a quarter turn clockwise, which takes the top to the right
    image.save(file, "PNG", exif=exif)
    surface = drawn(replace(Board.from_rows([[FLOOR] * 4] * 2), artwork=Artwork(file.getvalue(), (1, 1, 2, 1))))
    assert surface.get_at((74, 60)).r > 240 and surface.get_at((86, 60)).b > 240


def test_broken_artwork_is_bad_input():
    with pytest.raises(BadInput, match="picture cannot be read"):
        drawn(replace(Board.parse(".."), artwork=Artwork(b"not a picture", (0, 0, 2, 1))))


@pytest.mark.parametrize("letters", ["鬼龍", "オガ", "도적", "ЖЯ", "שק", "غل", "▶◆"])
def test_letters_of_any_script_are_not_drawn_as_boxes(letters):
    one, other = (pygame.image.tobytes(text.label(letter, 20), "RGBA") for letter in letters)
    assert one != other


def test_text_keeps_to_its_width():
    assert text.label("a very long name " * 9, 14, width=100).width <= 100
    assert all(text.width_of(line, 14) <= 100 for line in text.wrapped("some words " + "x" * 90, 14, 100))
