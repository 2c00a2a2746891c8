"""Opening a bare picture, and fitting the grid to it."""

from dataclasses import replace

import pygame
import pytest
from PIL import Image

from sim.board.ground import WALL
from sim.board.square import Square
from sim.board.walls import Wall
from sim.errors import BadInput
from sim.window.state import creature_edits, tools
from sim.window.state.editor import Editor
from sim.window.state.picture_grid import Grid, regridded
from tests.support.window import click, drag, press, send, type_in


@pytest.fixture
def picture(tmp_path):
    """Its lines are taken to be 50 pixels apart, and to cross at 10, 40."""
    path = tmp_path / "cellar.jpg"
    Image.new("RGB", (620, 400), "tan").save(path)
    return path


def on_picture(app, x, y):
    left, top, width, height = app.state.scenario.board.artwork.box
    return tuple(map(round, app.map.camera.view.point(left + x / 620 * width, top + y / 400 * height)))


@pytest.mark.parametrize(("squares", "end"), [(1, (60, 40)), (5, (360, 340)), (10, (610, 92))])
def test_a_drag_sets_the_size_and_the_offset_and_is_saved(app, picture, squares, end):
    send(app, pygame.DROPFILE, file=str(picture))
    press(app, str(squares))
    drag(app, on_picture(app, 110, 90), on_picture(app, *end))
    board = app.state.scenario.board
    # The strip of 10 pixels at the left is dropped, and that of 40 at the top makes a row.
    assert board.shape == (8, 12) and board.artwork.box == pytest.approx(
        (-0.2, 0.2, 12.4, 8), rel=0.02 / squares, abs=0.05
    )
    press(app, "Done")
    assert app.state.tool is tools.BRUSH
    app.state.editor.save(picture.with_suffix(".toml"))
    again = Editor(picture.with_suffix(".toml"))
    assert again.scenario.board.artwork == board.artwork and not again.needs_grid
    assert sorted(each.name for each in picture.parent.glob("cellar*")) == ["cellar.jpg", "cellar.toml"]


def test_the_size_can_be_typed_and_a_click_moves_the_lines(app, picture):
    send(app, pygame.DROPFILE, file=str(picture))
    type_in(app, ".pixels", "50")
    click(app, on_picture(app, 110, 90))
    assert app.state.scenario.board.artwork.box == pytest.approx((-0.2, 0.2, 12.4, 8), abs=0.02)


def test_what_is_on_the_map_keeps_its_place_in_the_picture(picture):
    scenario = regridded(Editor(picture).scenario, Grid((0, 0), 2))  # 10 squares across
    board = replace(scenario.board.with_ground([Square.parse("B1")], WALL), walls=(Wall((3, 0, 3, 2)),))
    scenario = creature_edits.added(replace(scenario, board=board), "ally", {"name": "Jozan"}, Square.parse("C3"))
    finer = regridded(scenario, Grid((0, 0), 1 / 3))
    assert finer.board.solid.sum() == finer.board.solid[:3, 3:6].sum() == 9
    assert finer.board.walls[0].line == (9, 0, 9, 6) and str(finer.allies[0].at) == "H8"


def test_a_damaged_picture_and_too_fine_a_grid_are_refused(picture):
    with pytest.raises(BadInput, match="past the limit"):
        regridded(Editor(picture).scenario, Grid((0, 0), 0.001))
    picture.write_bytes(b"not a picture")
    with pytest.raises(BadInput, match=r"cellar\.jpg: this is not a whole picture"):
        Editor(picture)
