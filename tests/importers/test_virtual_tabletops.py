"""Universal VTT, Foundry, and the pictures that go with them."""

import io
import json

import networkx as nx
import pytest
from PIL import Image

from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.files.importers.imported import Token
from tests.support.foreign_maps import encoded, imported, picture, points, step_graph, universal_vtt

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
        (universal_vtt(size=(513, 4)), "limit of 512"),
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


@pytest.mark.parametrize(("orientation", "shape"), [(1, (2, 5)), (3, (2, 5)), (6, (5, 2)), (8, (5, 2))])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photograph_is_turned_as_its_exif_says(load, kind, orientation, shape):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = orientation
    Image.new("RGB", (250, 100)).save(file, kind, exif=exif)
    assert load(file.getvalue(), f"map.{kind}", square_pixels=50).board.shape == shape


def scene(*walls, width=400, shift=0, **more):
    walls = [wall if isinstance(wall, dict) else {"c": wall} for wall in walls]
    return {"width": width, "height": 300, "padding": 0, "grid": 100, "shiftX": shift, "walls": walls} | more


def areas(found):
    return nx.number_connected_components(step_graph(found.board))


@pytest.mark.parametrize("short", [0, 20], ids=["touching", "nearly"])
@pytest.mark.parametrize("shift", [0, 30, -30, 45, -45, 50, -50, 70, -70, 260, -100])
@pytest.mark.parametrize("width", [400, 430, 450, 460])
def test_no_route_goes_round_a_wall_that_reaches_the_scenes_edge(load, width, shift, short):
    left, right = -shift + short, width - shift - short
    assert areas(load(scene([left, 100, right, 100], width=width, shift=shift))) == 2
    assert (
        areas(load(universal_vtt([(left / 100, 1, right / 100, 1)], size=(width / 100, 3), origin=(-shift / 100, 0))))
        == 2
    )


def test_a_way_round_a_wall_stays_open_at_the_scenes_edge(load):
    assert areas(load(scene([0, 100, 400, 100], width=470))) == 1


def test_the_board_lies_where_the_offset_puts_the_scene(load):
    found = load(scene([200, 200, 600, 200], shift=-100, padding=0.25, tokens=[{"x": 500, "y": 100}]))
    assert (found.board.shape, found.board.walls) == ((3, 4), (Wall((0, 1, 4, 1)),))
    assert found.tokens[0].square == Square(0, 3)


def wall_at(x, bottom, top):
    return {"c": [x, 0, x, 300], "flags": {"wall-height": {"bottom": bottom, "top": top}}}


@pytest.mark.parametrize(
    ("levels", "upstairs"),
    [
        ([[-10, 0, "Cellar"], ["10", "20", "Upstairs"], [0, 10, "Ground"]], "upstairs"),
        ([[-99, 9, "Ground"], [10, 20, "Roof"]], "roof"),
        ([], "10"),
    ],
)
def test_a_wall_stops_only_the_floors_that_it_reaches(load, levels, upstairs):
    old_flags = {"wallHeight": {"wallHeightBottom": -10, "wallHeightTop": 0}}
    walls = wall_at(100, 0, 10), wall_at(200, 10, 20), wall_at(300, None, "Infinity"), {"c": LINE, "flags": old_flags}
    tokens = [{"name": "Bat", "elevation": 5}, {"name": "Archer", "elevation": 10}]
    table = scene(*walls, tokens=tokens, flags={"levels": {"sceneLevels": levels}})
    for level, columns, name in ((None, [1, 3], "Bat"), (upstairs, [2, 3], "Archer")):
        found = load(table, level=level)
        assert [wall.line[0] for wall in found.board.walls] == columns
        assert [token.name for token in found.tokens] == [name]
        assert "--level chooses another" in found.notes[0]


@pytest.mark.parametrize(("line", "expected"), [((1, 1, 3, 1), (1, 1, 3, 1)), ((1.5, 1.5, 3.5, 1.5), (1, 1, 3, 1))])
def test_walls_lie_on_grid_lines_when_an_export_starts_in_mid_square(load, line, expected):
    assert load(universal_vtt([line], origin=(0.5, 0.5))).board.walls == (Wall(expected),)


def test_a_portal_is_a_closed_door_unless_it_says_otherwise(load):
    assert load(universal_vtt(portals=[{"bounds": points((2, 1), (2, 2))}])).board.doors == (Door((2, 1, 2, 2)),)


def test_a_map_with_no_walls_says_so(load):
    for contents, name in ((universal_vtt(), "a.dd2vtt"), (scene(), "a.json"), ("..\n..", "a.txt")):
        assert any("No walls" in note for note in load(contents, name).notes)
    assert load(scene(LINE)).notes == ()
