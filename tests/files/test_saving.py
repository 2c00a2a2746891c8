import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import rules
from sim.board.board import Artwork, Board
from sim.board.ground import MARKS, TERRAINS, Ground
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.errors import BadInput
from sim.files import bundled, roster
from sim.files.map_editing import same_board
from sim.files.map_writer import save_map
from sim.files.saving import same_scenario, save
from sim.files.scenario import load, open_file
from sim.model.creatures import Ally
from sim.model.expect import Expect
from sim.model.placement import misplacements
from tests.support.scenario_files import picture, write

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

HALL = """grid = '''
  A B C D E F
1 . . . . . .
2 . i # . . .
3 . . . . . .
'''
image = "art.png"  # drawn by Mialee
walls = [
    [1, 0, 1, 1],  # the screen
]
doors = [{ line = [4, 0, 4, 1] }]
legend = { i = { terrain = "Ice", slope = 20 } }
"""
CREATURES = """
# our heroine
[[mover]]
like = "rogue 5"  # by the book
at = "a1"
goal = "F3"
Armour = "Light"
speed = "30 ft"

# the guards
[[foe]]
like = "archer"
at = "D1"

# the second guard
[[foe]]
name = "Orc"
at = "D3"
bab = 1
attack = "+4"
damage = "1D8 + 3"

[foe.ranged]
attack = 1
damage = "1d4"

# what should hold
[[expect]]
unhurt = { min = 0.1 }
"""
OVERLAYS = '\n[terrain]\n"E1:F2" = "scree"\n\n[doors]\n"D1|E1" = "open"\n'
ORIGINS = [
    f"# the hall\nturns = 3\n\n[map]\n{HALL}{CREATURES}",
    f"# the hall\n[map]\n{HALL}{CREATURES}{OVERLAYS}".replace("\n", "\r\n"),
    f'# the hall\nmap = "hall.toml"\n{CREATURES}',
    f'map = {{ file = "hall.toml", walls = [[0, 1, 1, 1]] }}\n{OVERLAYS}{CREATURES}',
    f'map = {{ file = "art.png", square_pixels = 2 }}\n{CREATURES.replace("F3", "E3")}',
    'map.grid = "......"\nfoe = [{ like = "orc", at = "D1" }]\n[mover]\nlike = "rogue 1"\nat = "A1"\ngoal = "B1"',
    f'[map]\nfile = "hall"\n{CREATURES}\n[map.terrain]\nA3 = "oil"\n[[mover]]\nlike = "monk 5"\nat = "A1"\ngoal = "B1"',
]

GROUNDS = st.sampled_from([*MARKS.values(), TERRAINS["oil"], Ground("ice", slope=12.5), Ground(passage="tiny")])
LINES = st.tuples(*[st.sampled_from([0, 1, 2, 2.5, 1 / 3])] * 4)
WALLS = st.builds(Wall, LINES, st.booleans(), st.booleans())
DOORS = st.builds(Door, LINES, stops_sight=st.booleans(), open=st.booleans(), locked=st.booleans())
ARTWORK = st.sampled_from([None, Artwork(picture("blue"), (-0.5, 0, 7, 3.25))])
NAMES = st.sampled_from(["Zed", '"Q" \\', "食人魔"])


def hall(folder, text):
    write(folder, picture(), "art.png")
    write(folder, HALL, "hall.toml")
    return write(folder, text)


def changed(record, **keys):
    return type(record).model_validate({**dict(record), **keys})


def edit(draw, scenario):
    board, foes, ruleset = scenario.board, scenario.foes, scenario.ruleset
    squares = st.builds(Square, st.integers(0, board.height - 1), st.integers(0, board.width - 1))
    boards = [
        lambda: board.with_ground(draw(st.lists(squares, min_size=1, max_size=4)), draw(GROUNDS)),
        lambda: replace(board, walls=(*board.walls, draw(WALLS))),
        lambda: replace(board, walls=board.walls[1:]),
        lambda: replace(board, doors=(*board.doors, draw(DOORS))),
        lambda: replace(board, doors=tuple(replace(door, open=not door.open) for door in board.doors)),
        lambda: replace(board, artwork=draw(ARTWORK)),
        lambda: replace(board, kinds=board.kinds.repeat(2, axis=0)),
    ]
    ready = st.sampled_from(list(roster.listing(ruleset, "foe").values()))
    changes = [
        *(lambda make=make: {"board": make()} for make in boards),
        lambda: {"foes": (ruleset.foe(**draw(ready), at=draw(squares)), *foes)},
        lambda: {"foes": foes[1:]},
        lambda: {"foes": foes[:-1]},
        lambda: {"foes": foes[::-1]},
        lambda: {"foes": tuple(changed(foe, ranged=None, damage="2d4") for foe in foes)},
        lambda: {"movers": scenario.with_mover(hp=None, goal=[draw(squares), "A1"]).movers},
        lambda: {"movers": (changed(scenario.mover(), name=draw(NAMES), at=draw(squares), armor="none"),)},
        lambda: {"allies": (Ally(name=draw(NAMES), at=draw(squares)),)},
        lambda: {"expectations": draw(st.sampled_from([(), (Expect(turns=2), Expect(reachable=True))]))},
        lambda: {"turns": draw(st.none() | st.integers(1, 4)), "title": draw(NAMES), "diagonals": "exact"},
        lambda: {"ruleset": rules.ruleset("srd35"), "options": rules.ruleset("srd35").options()},
    ]
    edited = replace(scenario, **draw(st.sampled_from(changes))())
    return scenario if any(misplacements(edited)) else edited


@seeded
@given(st.data(), st.sampled_from(ORIGINS), st.booleans())
def test_any_edits_come_back_and_comments_stay(tmp_path_factory, data, text, elsewhere):
    origin = hall(tmp_path_factory.mktemp("hall"), text)
    target = tmp_path_factory.mktemp("elsewhere") / "copy.toml" if elsewhere else origin
    scenario = load(origin)
    for source in (origin, target):
        for _ in range(data.draw(st.integers(1, 3))):
            scenario = edit(data.draw, scenario)
        save(scenario, target, source)
        assert same_scenario(load(target), scenario)
    assert set(re.findall("^# .*", text.replace("\r", ""), re.MULTILINE)) <= set(target.read_text().splitlines())
    assert origin.with_name("hall.toml").read_text() == HALL


@pytest.mark.parametrize("more", ["", "map.walls = []\n"])
def test_a_new_legend_among_dotted_keys_leaves_the_keys_after_it_alone(tmp_path, more):
    path = hall(tmp_path, f'map.grid = "..."\ntitle = "Hall"\n{more}[mover]\nlike = "rogue 1"\nat = "A1"\ngoal = "B1"')
    scenario, square = load(path), Square.parse("C1")
    scenario = replace(scenario, board=scenario.board.with_ground([square], replace(scenario.board[square], cost=3)))
    save(scenario, path, path)
    assert same_scenario(load(path), scenario)


@pytest.mark.parametrize("text", ORIGINS[:5], ids=range(5))
def test_only_what_changed_is_written(tmp_path, text):
    path = hall(tmp_path, text)
    save(load(path).with_mover(at="A2", armor="none"), path, path)
    assert path.read_bytes().decode() == text.replace('"a1"', '"A2"').replace('"Light"', '"none"')


def test_a_caption_stays_with_its_table(tmp_path):
    path = hall(tmp_path, ORIGINS[2])
    scenario = load(path).with_mover(hp=3)
    orc = changed(scenario.foes[1], name="Grub", at="E3", ranged=None)
    save(replace(scenario, foes=(*scenario.foes, orc)), path, path)
    added = '[[foe]]\nname = "Grub"\nat = "E3"\nattack = 4\ndamage = "1d8+3"\nbab = 1\n\n# what'
    assert path.read_text() == ORIGINS[2].replace('"30 ft"\n', '"30 ft"\nhp = 3\n').replace("# what", added)


def test_painting_keeps_the_layout_of_a_grid(tmp_path):
    path = hall(tmp_path, ORIGINS[0])
    scenario = load(path)
    save(replace(scenario, board=scenario.board.with_ground([Square.parse("F2")], MARKS["~"])), path, path)
    assert path.read_text() == ORIGINS[0].replace("2 . i # . . .", "2 . i # . . ~")


def test_edits_to_a_map_in_another_file_are_laid_over_it(tmp_path):
    path = hall(tmp_path, ORIGINS[2])
    scenario = load(path)
    board = scenario.board.with_ground(Square.parse("E1").space(2), TERRAINS["scree"])
    save(replace(scenario, board=replace(board, doors=(replace(board.doors[0], open=True),))), path, path)
    assert path.read_text() == ORIGINS[2] + '\n[doors]\n"D1|E1" = "open"\n\n[terrain]\n"E1:F2" = "scree"\n'


def test_a_map_is_saved_over_itself_only_while_it_is_just_a_map(tmp_path):
    path = hall(tmp_path, HALL)
    scenario = open_file(path).scenario
    save(replace(scenario, board=scenario.board.with_ground([Square.parse("F2")], MARKS["~"])), path, path)
    assert path.read_text() == HALL.replace("2 . i # . . .", "2 . i # . . ~")
    peopled = replace(open_file(path).scenario, allies=(Ally(name="Tordek", at="A1"),))
    with pytest.raises(BadInput, match="this file is a map"):
        save(peopled, path, path)
    save(peopled, tmp_path / "new.toml", path)
    assert (tmp_path / "new.toml").read_text() == 'map = "scene.toml"\n\n[[ally]]\nname = "Tordek"\nat = "A1"\n'


def test_what_would_be_lost_or_would_not_open_is_not_written(tmp_path):
    path = hall(tmp_path, ORIGINS[0])
    scenario = load(path)
    broken = write(tmp_path, "# half typed\nturns = ", "broken.toml")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for attempt, target, cause in [
        (scenario, tmp_path / "art.png", ".toml"),
        (scenario, bundled.find("scenarios", "ice_bridge"), "bundled"),
        (scenario.with_mover(at="C2"), path, "C2 is a wall"),
        (scenario, broken, "changed on disk"),
    ]:
        with pytest.raises(BadInput, match=cause):
            save(attempt, target, target)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("origin", [None, "ice_bridge"])
def test_a_bundled_scenario_can_be_saved_anywhere(tmp_path, origin):
    save(load("ice_bridge"), tmp_path / "ice_bridge.toml", origin)
    assert same_scenario(load(tmp_path / "ice_bridge.toml"), load("ice_bridge"))


@settings(seeded, max_examples=50)
@given(st.lists(st.tuples(GROUNDS, GROUNDS, GROUNDS), min_size=1), st.lists(WALLS), st.lists(DOORS), ARTWORK)
def test_a_written_map_loads_back(tmp_path_factory, rows, walls, doors, artwork):
    board = replace(Board.from_rows(rows), walls=tuple(walls), doors=tuple(doors), artwork=artwork)
    other = write(tmp_path_factory.mktemp("map"), "somebody's", "cave.png")
    save_map(board, other.with_name("cave.toml"), "From\ncave.dd2vtt")
    assert same_board(open_file(other.with_name("cave.toml")).scenario.board, board)
    assert other.read_text() == "somebody's"


def test_a_map_may_need_more_marks_than_there_are_letters(tmp_path):
    board = Board.from_rows([[Ground(elevation=feet) for feet in range(200)]])
    assert same_board(open_file(save_map(board, tmp_path / "hill.toml")[0]).scenario.board, board)
