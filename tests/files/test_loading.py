import copy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from sim import rules
from sim.board.ground import TERRAINS, Ground
from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.files import bundled, roster
from sim.files.saving import same_scenario
from sim.files.scenario import from_document, load, open_file, read
from sim.files.template import template_text
from tests.support.scenario_files import FOE, GRID, MOVER, PLAIN, picture, refusal, write

CASES = sorted(path for path in (Path(__file__).parents[1] / "cases").glob("*/*.toml") if path.parent.name != "chase")
PATHS = [r"maps\cave.toml", r"maps\new.toml", r"C:\Users\me\cave.toml", r"maps\bridge", "maps\\"]
at = Square.parse


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_case_loads(path):
    assert load(path).movers


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("[map]", "\ufeff[Map]"),
        ('"A1"', '" a1"'),
        ("acrobatics = 9", 'Acrobatics = "+9"'),
        ("ac = 17", 'AC = 17\nspeed = "30 ft"\narmour = "None"\nsize = "Medium"'),
        ("1d8+3", "1D8 + 3"),
        ("1d8+3", "d8+3"),
        ("[[mover]]", "[mover]"),
        ("[map]", 'rules = "D20"\npace = "Double"\n[map]'),
    ],
)
def test_a_file_as_people_type_it_reads_as_the_clean_one(tmp_path, clean, typed):
    loose = write(tmp_path / "my maps", PLAIN.replace(clean, typed))
    assert same_scenario(load(loose), load(write(tmp_path, PLAIN)))


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("ac = 17", "acc = 17", "line 13, mover 'Lidda', acc: unknown key; did you mean 'ac'?"),
        ("ac = 17", "", "line 8, mover 'Lidda', ac: this is missing"),
        ("ac = 17", "ac = true", "line 13, mover 'Lidda', ac: this is a number"),
        ("ac = 17", "ac = 17.5", "should be a whole number, not 17.5"),
        ("ac = 17", 'ac = 17\narmor = "lite"', "'lite' is not known"),
        ("ac = 17", "ac = 17\nturns = 2", "move this key above"),
        ("ac = 17", "ac = 17\nAC = 18", "the same key"),
        ('"A1"', '"B2"', "line 10, mover 'Lidda', at: Lidda cannot stand at B2: B2 is a wall"),
        ('"A1"', '"C2"', "C2 is a chasm"),
        ('"A1"', '"C3"', "Orc is on C3"),
        ('"C3"', '"F1"', "F1 is off the map, which runs from A1 to E3"),
        ('"C3"', '"C3"\nsize = "large"', "Orc cannot fit, being large, at C3: C4 is off the map"),
        ('"E3"', '["E3", "E4"]', "line 11, mover 'Lidda', goal: the goal E4 is off the map"),
        ('"E3"', '{ attack = "Ork" }', "no foe named 'Ork'; did you mean 'Orc'?"),
        ('"E3"', '{ atack = "Orc" }', "did you mean 'attack'?"),
        ("1d8+3", "1x8", "line 20, foe 'Orc', damage: '1x8' is not dice"),
        ('"1d8+3"', "1d8+3", "line 20, column 11: this is not TOML"),
        ("ac = 17", "ac = 17\nreach = 2", "reach: this is in feet, and a square is 5 ft; for 2 squares, write 10"),
        ("ac = 17", 'ac = 17\nspeed = "4"', "for 4 squares, write 20"),
        ("bab = 1", "bab = 1\nspeed = 1.0", "for 1 square, write 5"),
        ("bab = 1", "bab = 1\nranged = { attack = 1, damage = 1, range = 3 }", "for 3 squares, write 15"),
        ("bab = 1", 'bab = 1\ncrit_range = "19-20/x2"\ncrit_multiplier = 3', "given twice, as 2 and as 3"),
        ("bab = 1", 'bab = 1\ncrit_range = "17-19"', "'17-19' is not a number"),
        ("bab = 1", 'bab = 1\ncrit_multiplier = "x9"', "the limit is 5"),
        ("1d8+3", "1d8/2", "'1d8/2' is not dice"),
        (
            "bab = 1",
            f"bab = 1\nattacks = [{'{ attack = 1, damage = 1 },' * 14}]",
            "too many entries, 14; the limit is 12",
        ),
        ("ac = 17", "ac = 17\nprone = True  # “down”", "write true or false, in small letters"),
        ("ac = 17", "ac = 17\nprone = no", "write true or false"),
        ("ac = 17", "ac = 17\nhp = None", "leave the key out"),
        ("ac = 17", "ac = 17, # of \\ course", "delete the comma at the end of the line"),
        ('"E3"', '{ attack = "Orc", }', "delete the comma after the last entry"),
        ('"E3"', '"E3", "E2"', "put a list in [ ]"),
        ('"E3"', '["E3" "E2"]', "a comma between entries"),
        ('"E3"', '{ attack = "Orc"\n}', "closed on the line"),
        ('"E3"', '"E3', "a quote left open"),
        ("ac = 17", "ac = 17\nhp = 1,000", "a number with no comma"),
        *((f"[map]\n{GRID}", f'map = "{path}"', "backslash") for path in PATHS),
        (GRID, GRID + 'image = "art\\tomb.png"', "the backslash in \\t"),
        ("ac = 17", "ac =\xa017", "non-breaking"),
        ("\n", "\r", "carriage returns"),
        ("[map]", "```toml\n[map]", "delete the ``` lines"),
        (".#_..", ".#_.", "line 4, map, grid: row 2 has 4 marks where others have 5"),
        (".#_..", ".#?..", "line 4, map, grid: C2 has the unknown mark '?'"),
        ("[map]", 'rules = "srd3"\n[map]', "line 1, rules: there are no rules called 'srd3'; did you mean 'srd35'?"),
        ("[map]", "turns = 0\n[map]", "line 1, turns: 0 is too low"),
        (FOE, FOE + FOE.replace("C3", "D3"), "line 23, foe 'Orc', name: another foe is named 'Orc'"),
        (FOE, '[[expect]]\nmover = "Lida"', "did you mean 'Lidda'?"),
        (FOE, '[[foe]]\nlike = "oger"', "did you mean 'ogre'?"),
        (FOE, '[terrain]\n"A1:F9" = "ice"', "terrain, 'A1:F9': F9 is off the map"),
        (FOE, '[terrain]\nA1 = "ise"', "did you mean 'ice'?"),
        (FOE, '[doors]\n"A1|B1" = "open"', "no door parts A1 from B1; the map has no doors"),
        (FOE, "[map.legend]\nab = {}", "a mark is one character"),
        (FOE, "[map.legend]\ni = { slop = 3 }", "line 15, map, legend, i, slop: unknown key; did you mean 'slope'?"),
        (FOE, "[legend]\ni = {}", "[map.legend]"),
        (MOVER, "", "there is no [[mover]]"),
        (f"[map]\n{GRID}", "", "there is no map"),
        (f"[map]\n{GRID}", 'map = "ice_brige"', "did you mean 'ice_bridge'?"),
        (PLAIN, "[chase]\n[quarry]", "`tumblegrid chase "),
        (PLAIN, GRID, "this is a map"),
    ],
)
def test_one_mistake_gets_one_sentence_with_file_place_and_cause(tmp_path, clean, typed, message):
    path = write(tmp_path, PLAIN.replace(clean, typed))
    said = refusal(path)
    assert said.startswith(str(path))
    assert message in said
    assert "\n" not in said


@pytest.mark.parametrize(
    ("key", "typed", "lowest", "multiplier"),
    [
        ("crit_multiplier", "x3", 19, 3),
        ("Crit Multiplier", "×3", 19, 3),
        ("crit_multiplier", "3x", 19, 3),
        ("crit_multiplier", "18–20/×4", 18, 4),
        ("crit_range", "18 - 20", 18, 2),
        ("crit_range", "17–20/×2", 17, 2),
        ("crit_range", "20/X3", 20, 3),
        ("crit_range", "18-20 (x3)", 18, 3),
        ("damage", "1d8+2/18–20/×3", 18, 3),
    ],
)
def test_criticals_as_a_stat_block_has_them(tmp_path, key, typed, lowest, multiplier):
    guard = PLAIN.replace(FOE, '[[foe]]\nlike = "guard"\nat = "D1"\n')  # 1d8+2, 19–20/×2
    in_a_file = load(write(tmp_path, f'{guard}"{key}" = "{typed}"')).foes[0]
    in_a_form = load(write(tmp_path, guard)).foes[0].with_keys(**{key: typed})
    for foe in (in_a_file, in_a_form):
        assert (str(foe.damage), foe.crit_range, foe.crit_multiplier) == ("1d8+2", lowest, multiplier)


def test_mistakes_come_together_in_the_order_of_their_lines(tmp_path):
    text = "turn = 2\n" + PLAIN.replace("1d8+3", "lots").replace('"A1"', '"B2"').replace('"E3"', '{ attack = "Orc" }')
    assert [line.split(", ")[1] for line in refusal(write(tmp_path, text)).splitlines()] == [
        "line 1",
        "line 11",
        "line 21",
    ]


def test_an_entry_of_a_long_list_has_its_own_line(tmp_path):
    walls = "walls = [ # ]\n  [1, 0, 1, 1],\n  { line = [1, 1, 1, 2], stops_sight = 3 },\n]\n"
    assert "line 9, map, walls 2, stops_sight" in refusal(write(tmp_path, f"[map]\n{GRID}{walls}{MOVER}"))


def test_movers_may_share_a_square_squeeze_and_aim_at_a_wall(tmp_path):
    big = MOVER.replace("Lidda", "Horse").replace('"E3"', '"B2"') + 'size = "large"\n'
    assert [mover.at for mover in load(write(tmp_path, PLAIN + big)).movers] == [at("A1")] * 2


def test_legend_walls_doors_and_image(tmp_path):
    write(tmp_path, picture(), "art/cave.png")
    cave = """
        grid = '.i~'
        image = 'art/cave.png'
        walls = [[1, 0, 1, 1], { line = [0, 0, 3, 0], stops_sight = false }]
        doors = [{ line = [2, 0, 2, 1], locked = true }]
        [legend]
        i = { terrain = "Hewn Stone", slope = "20°", slippery = "Light", drop = "10 ft" }
        "~" = { width = 3 }
    """
    board = open_file(write(tmp_path, cave)).scenario.board
    assert board[at("B1")] == Ground("hewn stone", slippery="light", slope=20, drop=10)
    assert board[at("C1")] == Ground(width=3)
    assert board.walls == (Wall((1, 0, 1, 1)), Wall((0, 0, 3, 0), stops_sight=False))
    assert board.doors == (Door((2, 0, 2, 1), locked=True),)
    assert (board.artwork.picture, board.artwork.box) == (picture(), (0, 0, 3, 1))


@pytest.mark.parametrize("table", ["terrain", "map.terrain"])
def test_ranges_lie_over_a_map_in_order(tmp_path, table):
    ranges = f'[{table}]\n"e3:d1" = "Ice"\nD2 = ":"\n"E2" = {{ slope = 5 }}\n'
    board = load(write(tmp_path, PLAIN + ranges)).board
    wanted = [TERRAINS["floor"], TERRAINS["ice"], TERRAINS["ice"], TERRAINS["scree"], Ground(slope=5)]
    assert [board[at(name)] for name in ("C1", "D1", "E3", "D2", "E2")] == wanted


@pytest.mark.parametrize("name", ["D1|E1", "e1 d1", "D1 - E1"])
def test_a_scenario_opens_a_door_by_the_squares_it_parts(tmp_path, name):
    write(tmp_path, f"{GRID}doors = [[4, 1, 4, 2], {{ line = [4, 0, 4, 1], locked = true }}]", "hall.toml")
    text = f'map = "hall"\n{MOVER}[doors]\n"{name}" = "Open"'
    assert load(write(tmp_path, text)).board.doors == (Door((4, 1, 4, 2)), Door((4, 0, 4, 1), open=True))
    assert "the nearest are D1|E1, D2|E2" in refusal(write(tmp_path, text.replace(name, "A1|B1")))


def test_a_foreign_map_takes_options_and_ranges(tmp_path):
    write(tmp_path, picture(), "cave.png")
    path = write(tmp_path, f'map = {{ file = "cave.png", square_pixels = 2 }}\n{MOVER}[terrain]\nB1 = "wall"')
    opened = open_file(path)
    assert opened.scenario.board.shape == (3, 5)
    assert opened.scenario.board[at("B1")].is_wall
    assert opened.files == (path, tmp_path / "cave.png")


def test_a_scenario_may_have_the_name_of_its_bundled_map(tmp_path):
    text = bundled.find("scenarios", "ice_bridge").read_text().replace('"ice_bridge"', '"ice_bridge.toml"')
    assert same_scenario(load(write(tmp_path, text, "ice_bridge.toml")), load("Ice_Bridge"))


def test_a_document_can_be_changed_before_it_becomes_a_scenario(tmp_path):
    document = read(write(tmp_path, PLAIN))
    data = copy.deepcopy(document.data)
    data["mover"][0]["acrobatics"] = 3
    assert from_document(replace(document, data=data)).mover().acrobatics == 3


def test_like_gives_the_keys_left_out(tmp_path):
    foe = load(write(tmp_path, PLAIN.replace(FOE, '[[foe]]\nLike = "Ogre"\nat = "D1"\nAttack = 11'))).foes[0]
    assert (foe.name, foe.size, foe.attack, str(foe.damage)) == ("Ogre", "large", 11, "2d8+7")


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_every_creature_of_the_roster_is_whole(game):
    ruleset = rules.ruleset(game)
    movers = [ruleset.mover(**keys, at="A1", goal="B1") for keys in roster.listing(ruleset, "mover").values()]
    foes = [ruleset.foe(**keys, at="A1") for keys in roster.listing(ruleset, "foe").values()]
    assert {"Rogue 1", "Rogue 5", "Rogue 10", "Orc", "Ogre", "Pikeman"} <= {each.name for each in movers + foes}


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_the_template_loads_with_its_examples_off_or_on(tmp_path, game):
    assert len(load(write(tmp_path, template_text(game))).foes) == 1
    lines = template_text(game).splitlines()
    examples = [line.removeprefix("# ") if "[[" in line or line.split()[2:3] == ["="] else line for line in lines]
    scenario = load(write(tmp_path, "\n".join(examples)))
    assert [len(each) for each in (scenario.foes, scenario.allies, scenario.board.doors)] == [2, 1, 1]


def test_loading_needs_no_heavy_library():
    code = "import sys, sim.files.scenario as s; s.load('ice_bridge'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "tomlkit", "PIL", "pygame"} & set(modules)


def test_an_expected_number_may_be_typed_as_text(tmp_path):
    (expect,) = load(write(tmp_path, PLAIN + '[[expect]]\nturns = "2"')).expectations
    assert (expect.turns.min, expect.turns.max) == (2, 2)
