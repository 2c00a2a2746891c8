"""Limits, and what a stranger's file must not be able to do."""

import copy
import os
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import sim
from sim.board.ground import MARKS
from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.files import limits
from sim.files.document import Document
from sim.files.grid import read_grid
from sim.files.lines import Outline
from sim.files.scenario import from_document, load, open_file
from sim.files.template import template_text
from sim.model.route import Route
from tests.support.scenario_files import FOE, GRID, MOVER, PLAIN, picture, refusal, write

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
SECRET = "hunter2"


@pytest.mark.parametrize("key", ["map = '{}'", f"[map]\n{GRID}image = '{{}}'"])
@pytest.mark.parametrize("name", ["../secret.txt", "../secret.png", "{outside}", "link.png", ".hidden.png"])
def test_a_file_cannot_name_one_outside_its_folder(tmp_path, key, name):
    write(tmp_path, SECRET, "secret.txt")
    outside = write(tmp_path, picture(), "secret.png")
    path = write(tmp_path / "gift", key.format(name.format(outside=outside)) + MOVER)
    path.with_name("link.png").symlink_to(outside)
    write(path.parent, picture(), ".hidden.png")
    assert "hidden or outside this file's folder" in refusal(path)


@pytest.mark.parametrize("name", ["../maps/cave.toml", "../maps/cave", "{maps}/cave.toml"])
def test_a_true_map_may_lie_in_another_folder(tmp_path, name):
    cave = write(tmp_path / "maps", GRID, "cave.toml")
    path = write(tmp_path / "scenarios", f"map = '{name.format(maps=cave.parent)}'" + MOVER)
    assert sim.load(path).board.shape == open_file(cave).scenario.board.shape


@pytest.mark.parametrize("name", ["secret.toml", "secret.json", "secret.map", "secret.tmx"])
def test_a_file_elsewhere_that_is_no_map_is_not_quoted(tmp_path, name):
    write(tmp_path, f"grid = '{SECRET}'\n{SECRET} = 1", name)
    message = refusal(write(tmp_path / "gift", f"map = '../{name}'" + MOVER))
    assert "cannot be read as a map" in message
    assert SECRET not in message


@pytest.mark.parametrize("key", ["map = 'other.toml'", f"[map]\n{GRID}image = 'other.toml'"])
@pytest.mark.parametrize("contents", [f"{SECRET} = '{SECRET}'", f"[{SECRET}]\n[{SECRET}]", f"file = 1\n{SECRET} = 2"])
def test_a_neighbour_that_is_no_map_is_not_quoted(tmp_path, key, contents):
    write(tmp_path, contents, "other.toml")
    assert SECRET not in refusal(write(tmp_path, key + MOVER))


@pytest.mark.parametrize("name", ["pipe.toml", "pipe.csv"])
def test_a_pipe_is_never_opened(tmp_path, name):
    os.mkfifo(tmp_path / name)
    assert "a device or a pipe" in refusal(tmp_path / name)
    assert name in refusal(write(tmp_path, f"map = '{name}'{MOVER}"))
    assert "a device or a pipe" in refusal(write(tmp_path, f"[map]\n{GRID}image = '{name}'{MOVER}"))


def test_maps_that_name_each_other_are_refused(tmp_path):
    write(tmp_path, "file = 'loop.toml'", "loop.toml")
    assert "circle" in refusal(write(tmp_path, f"map = 'loop.toml'{MOVER}"))


def test_control_characters_do_not_reach_a_message(tmp_path):
    text = 'title = "\\u001b[2J"\n"\\u001b" = 1\n' + PLAIN.replace("Lidda", "\\u001b").replace("1d8", "\\u001b")
    assert "\x1b" not in refusal(write(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f"map.grid = '{'.' * 513}'{MOVER}", "512"),
        ("map.grid = '''" + ".\n" * 513 + f"'''{MOVER}", "512"),
        (PLAIN + FOE * 2000, "2,000"),
        (PLAIN + "#" * limits.LARGEST_TOML_FILE, "10 MB"),
        (PLAIN.replace("1d8", "999d999"), "100 dice"),
        (PLAIN + "reach = 500", "60"),
        (f"[map]\n{GRID}walls = [{'[0, 0, 1000, 1000],' * 500}]{MOVER}", "600,000"),
        ("a = " + "[" * 5000, "too deeply"),
        ("a" + ".a" * 50_000 + " = 1", "too deeply"),
        ("a = {a" + ".a" * 50_000 + " = 1}", "too deeply"),
        ("turns = " + "9" * 5000, "too long"),
        ("turns = 0x" + "f" * 5000, "too long"),
        (PLAIN + FOE.replace("bab", "bob") * 1990, "… and more"),
        (f"[map]\n{GRID}doors = [{'[1, 0, 1, 1],' * 101}]{MOVER}[doors]\n'A1|B1' = 'open'", "100 doors"),
    ],
    ids=range(14),
)
def test_input_past_a_limit_is_refused(tmp_path, text, limit):
    assert limit in refusal(write(tmp_path, text))


def test_the_largest_map_loads(tmp_path):
    rows = f"{'.' * 512}\n" * 512
    assert load(write(tmp_path, f"map.grid = '''{rows}'''{MOVER}")).board.shape == (512, 512)


def test_an_image_must_be_a_whole_picture_of_a_sane_size(tmp_path):
    path = write(tmp_path, f"[map]\n{GRID}image = 'art.png'{MOVER}")
    write(tmp_path, picture()[:-20], "art.png")
    assert "not a whole picture" in refusal(path)
    Image.new("1", (13_000, 13_000)).save(tmp_path / "art.png")
    assert "pixels" in refusal(path)


@seeded
@given(st.text("AaZ019 /:,-tumble\n²é"))
def test_any_route_is_refused_or_prints_back(text):
    with suppress(BadInput):
        route = Route.parse(text)
        assert str(Route.parse(str(route))) == str(route)


@seeded
@given(st.text("0126dD+- −x", max_size=12))
def test_any_dice_are_refused_or_print_back(text):
    with suppress(BadInput):
        dice = Dice.parse(text)
        assert str(Dice.parse(str(dice))) == str(dice)
        assert dice.distribution().sum() == pytest.approx(1)


@seeded
@given(st.text(".#: 012AB|x\n\t"))
def test_any_grid_is_refused_or_is_a_rectangle_of_marks(text):
    with suppress(BadInput):
        rows = read_grid(text, MARKS)
        assert len({len(row) for row in rows}) == 1
        assert set("".join(rows)) <= set(MARKS)


WORDS = st.sampled_from(["", "A1", "ice", "ogre", "name", "like", "line", "file", "A1|B1", "open", "\0", "x" * 300])
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.dates() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)
RICH = PLAIN.replace(GRID, f"{GRID}walls = [[1, 0, 1, 1]]\ndoors = [{{ line = [2, 0, 2, 1] }}]\nlegend.i.slope = 3\n")
RICH += '[terrain]\nD1 = "ice"\n[doors]\n"B1|C1" = "open"\n[[expect]]\nunhurt = { min = 0 }\n[house]\n'


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@settings(seeded, max_examples=500)
@given(st.data(), VALUES, st.none() | WORDS | st.sampled_from(["rules", "diagonals", "image", "ally", "title"]))
def test_any_value_anywhere_in_a_document_is_refused_or_read(data, value, new_key):
    document = Document.parse(RICH, Path(__file__).with_name("absent") / "scene.toml")
    holder, key = data.draw(st.sampled_from(list(slots(document.data))))
    holder[new_key if new_key is not None and isinstance(holder, dict) else key] = copy.deepcopy(value)
    try:
        assert from_document(document).movers
    except BadInput as error:
        assert str(error).startswith(str(document.path))


@seeded
@given(st.data(), st.text("\"'[]{}=.,#\n\\ a1", max_size=4), st.integers(0, 6))
def test_any_damaged_text_is_refused_or_read(data, inserted, cut):
    text = data.draw(st.sampled_from([RICH, template_text("d20")]))
    start = data.draw(st.integers(0, len(text)))
    with suppress(BadInput):
        assert from_document(Document.parse(text[:start] + inserted + text[start + cut :], Path("scene.toml"))).movers


def test_lines_are_found_past_every_kind_of_value():
    text = 'a = """x\\"""\n"""""\nb = 1979-05-27 07:32:00\n"c.d" . e = [\n[], {f = \'#\'}]\n[[g]]\n[[g]]\n[g.h]\ni = ""'
    assert tomllib.loads(text)
    places = [("b",), ("c.d", "e"), ("c.d", "e", 1, "f"), ("g", 1), ("g", 1, "h", "i")]
    assert [Outline.of(text).line_of(place) for place in places] == [3, 4, 5, 7, 9]
