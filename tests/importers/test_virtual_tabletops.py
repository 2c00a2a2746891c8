"""Universal VTT, Foundry, and the pictures that go with them."""

import json

import pytest

from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.files.importers import Token
from tests.support.foreign_maps import encoded, imported, picture, points, universal_vtt

OLD = {"width": 600, "height": 400, "grid": 100, "gridType": 1, "shiftX": 50, "img": "worlds/w/My%20Map.png"}
NEW = {"width": 600, "height": 400, "grid": {"size": 100}, "background": {"src": "My%20Map.png?9", "offsetX": 50}}
LEVELS = {
    "width": 600,
    "height": 400,
    "grid": {"size": 100},
    "shiftX": 50,
    "initialLevel": "b",
    "levels": [{"_id": "a", "name": "Cellar"}, {"_id": "b", "name": "Hall", "background": {"src": "My Map.png"}}],
}
LINE = [300, 100, 300, 200]  # the margins are 200 and 100


@pytest.fixture
def load(tmp_path):
    return lambda contents, name="map.json", **options: imported(tmp_path / name, contents, **options)


def test_universal_vtt_is_moved_to_its_origin_and_cropped(load):
    found = load(universal_vtt([(0, 2, 4, 2), (0, 0, 1, 0), (3, 3, 3, 3)], [(20, 1, 20, 2)], origin=(2, 1)))
    assert found.board.walls == (Wall((0, 1, 2, 1)),)
    assert found.counts == {"width": 6, "height": 4, "walls": 2, "doors": 0}


def test_a_portal_that_may_be_a_window_is_locked_and_named(load):
    found = load(universal_vtt(portals=[{"bounds": points((2, 1), (2, 2)), "closed": False}]))
    assert found.board.doors == (Door((2, 1, 2, 2), stops_sight=False, locked=True),)
    assert "windows" in found.notes[0] and "B2|C2" in found.notes[0]


def test_an_objects_outline_is_closed_but_not_counted(load):
    found = load(universal_vtt(objects_line_of_sight=[points((1, 1), (3, 1), (3, 3), (1, 1.2))]))
    assert (found.walls, found.board.walls[-1]) == (0, Wall((1, 1.2, 1, 1)))


@pytest.mark.parametrize("prefix", ["", "data:image/png;base64,"])
def test_an_embedded_picture_covers_the_map(load, prefix):
    artwork = load(universal_vtt(size=(5.5, 4), image=prefix + encoded(picture()))).board.artwork
    assert (artwork.picture, artwork.box) == (picture(), (0, 0, 5.5, 4))


@pytest.mark.parametrize("image", ["abc", encoded(b"no picture"), encoded(picture()[:50]), "é"])
def test_a_damaged_picture_costs_only_a_note(load, image):
    found = load(universal_vtt(image=image))
    assert found.board.artwork is None and "picture is left out" in found.notes[0]


@pytest.mark.parametrize("scene", [OLD, NEW, LEVELS])
def test_every_version_of_foundry_gives_the_same_board(load, tmp_path, scene):
    (tmp_path / "My Map.png").write_bytes(picture())
    board = load(scene | {"walls": [{"c": LINE}]}).board
    assert (board.shape, board.walls, board.artwork.box) == ((4, 6), (Wall((1, 0, 1, 1)),), (-0.5, 0, 6, 4))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"move": 1, "sense": 0}, Wall((1, 0, 1, 1), stops_sight=False)),
        ({"move": 0, "sight": 20}, Wall((1, 0, 1, 1), stops_movement=False)),
        ({"sight": 10}, Wall((1, 0, 1, 1), stops_sight=False)),
        ({"dir": 1}, Wall((1, 0, 1, 1), stops_sight=False)),
        ({"door": 1, "ds": None}, Door((1, 0, 1, 1))),
        ({"door": 1, "ds": 1}, Door((1, 0, 1, 1), open=True)),
        ({"door": 1, "ds": 2}, Door((1, 0, 1, 1), locked=True)),
        ({"door": 2}, Door((1, 0, 1, 1), locked=True)),
    ],
)
def test_foundrys_kinds_of_wall(load, keys, expected):
    board = load(NEW | {"walls": [{"c": LINE, **keys}]}).board
    assert (*board.walls, *board.doors) == (expected,)


def test_only_one_levels_walls_are_taken(load):
    scene = LEVELS | {"walls": [{"c": LINE, "levels": levels} for levels in (["a"], ["a"], ["b"], [])]}
    assert (load(scene).walls, load(scene, level="cellar").walls) == (2, 3)
    with pytest.raises(BadInput, match="did you mean 'Cellar'"):
        load(scene, level="celar")


def test_tokens(load):
    tokens = [
        {"name": "Ogre\x1b", "x": 300, "y": 200, "width": 2, "height": 2},
        {"name": "Cat", "x": 250, "y": 150, "width": 0.5, "height": 0.5, "disposition": 1},
        {"name": "In the margin"},
    ]
    assert load(NEW | {"tokens": tokens}).tokens == (
        Token("Ogre", Square(1, 1), "large", "hostile"),
        Token("Cat", Square(0, 0), "tiny", "friendly"),
    )


def test_squares_of_another_size_are_reported(load):
    assert "is 1.5 m," in load(OLD | {"gridDistance": 1.5, "gridUnits": "m"}).notes[0]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (OLD | {"gridType": 0}, "no grid"),
        (NEW | {"grid": {"type": 4}}, "hex grid"),
        (NEW | {"walls": [{"c": [1, 2]}]}, r"walls\[0\].c"),
        (universal_vtt(size=(501, 4)), "limit of 500"),
        (universal_vtt(size=(0, 4)), "no squares"),
        (json.dumps(NEW)[:-9], "line 1, column .* cut off"),
        (f"{json.dumps(NEW)}\n{json.dumps(OLD)}", "one map or scene"),
        ({"name": "Orc"}, "not one map"),
        ("[" * 100_000, "nested too deeply"),
        (" ", "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_file_and_the_cause(load, contents, cause):
    with pytest.raises(BadInput, match=f"map.json.*{cause}"):
        load(contents)


def test_no_link_reaches_a_picture_outside_the_maps_folder(tmp_path):
    private, folder = tmp_path / "private.png", tmp_path / "maps"
    private.write_bytes(picture())
    folder.mkdir()
    (folder / "link.png").symlink_to(private)
    for link in ("../private.png", "..%2Fprivate.png", "..\\private.png", str(private), private.as_uri(), "link.png"):
        assert imported(folder / "map.json", OLD | {"img": link}).board.artwork is None


@pytest.mark.parametrize(("name", "kind"), [("map.png", "PNG"), ("map.JPG", "JPEG")])
def test_a_bare_picture_is_open_floor(load, name, kind):
    board = load(picture(250, 100, kind), name, square_pixels="50 px").board
    assert (board.shape, board.artwork.box, board.enterable.all()) == ((2, 5), (0, 0, 5, 2), True)


def test_a_bare_picture_needs_a_square_size_unless_its_name_has_one(load):
    assert load(picture(250, 100), "crypt [10x4].png").board.shape == (4, 10)
    with pytest.raises(BadInput, match="--square-pixels"):
        load(picture(250, 100), "crypt 250x100.png")
