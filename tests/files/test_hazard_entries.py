import pytest

from sim.board.square import Square
from sim.errors import BadInput
from sim.files.map_writer import save_map
from sim.files.scenario import open_file
from sim.model.hazards import hazard_of


def board_with(entry, folder):
    path = folder / "map.toml"
    path.write_text(f"grid = '.x'\n[legend]\nx = {{ {entry} }}\n")
    return open_file(path).scenario.board


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("dc = 15", "dc is for a hazard, and this floor does no harm"),
        ("save = 'will', dc = 0, effect = 'none'", "does no harm"),
        ("terrain = 'web', effect = 'none', dc = 12", "this web does no harm"),
        ("hidden = true", "hidden is for a hazard"),
        ("terrain = 'ice', when = 'ending'", "when is for a hazard"),
        ("save = 'reflex', damage = '1d6'", "the reflex roll has no DC"),
        ("terrain = 'fire', save = 'none', dc = 12", "dc needs a roll"),
        ("damage = '1d6', half = true", "half needs a roll"),
        ("save = 'reflex', dc = 12, effect = 'fall', half = true", "add damage"),
        ("terrain = 'grease', half = true", "add damage"),
        ("current = 'rough'", "current is for water"),
    ],
)
def test_an_entry_that_means_nothing_is_refused(entry, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        board_with(entry, tmp_path)


@pytest.mark.parametrize(
    "entry",
    [
        "damage = '2d6+1d4-1'",
        "damage = 3, when = 'ending', hidden = true",
        "save = 'acrobatics', dc = -20, effect = 'stop', half = false",
        "terrain = 'fire', half = true, dc = 18",
        "terrain = 'web', hidden = true",
        "terrain = 'web', hidden = true, cost = 2",
        "terrain = 'Pit-Trap', save = 'none', drop = 30",
        "terrain = 'water', current = 'stormy', elevation = -5, ceiling = 10",
        "face = 'knotted rope', climb_dc = 7, hidden = false",
    ],
)
def test_an_entry_is_saved_whole(entry, tmp_path):
    board = board_with(entry, tmp_path)
    save_map(board, tmp_path / "saved.toml")
    assert open_file(tmp_path / "saved.toml").scenario.board[Square(0, 1)] == board[Square(0, 1)]


def test_a_dc_alone_is_for_a_reflex_save(tmp_path):
    assert hazard_of(board_with("dc = 12, damage = '1d6'", tmp_path)[Square(0, 1)], {})[:2] == ("reflex", 12)
