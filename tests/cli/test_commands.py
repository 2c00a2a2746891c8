"""The commands, as a user types them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from sim.cli.app import COMMANDS, run
from sim.rules import FOLDERS

CASES = Path(__file__).parents[1] / "cases" / "d20"
SCREE = str(CASES / "past-on-scree.toml")
TUMBLEGRID = [sys.executable, "-m", "sim"]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, status=0):
        assert run(arguments) == status
        return capsys.readouterr()

    return command


def test_plan_says_what_to_roll(command):
    out = command("plan", SCREE, "--foes", "hold").out
    assert out.startswith("Rogue reaches G2 99.8% of the time, 84% unhurt, and takes ")
    assert "0.2% chance of being downed" in out.splitlines()[1]
    assert "tumble past Orc: DC 15 (10 + 1 BAB + 4 scree), roll 8+, 65%" in out
    assert "on a failure: Orc attacks" in out
    assert "Foes are taken to hold their places." in out


def test_without_a_limit_plan_lists_fewer_turns(command):
    assert "2 turns 63%, 3 turns 71%" in command("plan", "ice_bridge", "--foes", "hold", "--prefer", "safest").out


def test_a_planned_route_can_be_handed_back(command):
    (planned,) = json.loads(command("plan", "ice_bridge", "--json").out)["plans"]
    (priced,) = json.loads(command("odds", "ice_bridge", "--route", planned["route"].lower(), "--json").out)["plans"]
    assert priced == {key: planned[key] for key in priced}
    assert planned["unhurt_with_retries"] > planned["unhurt"]


@pytest.mark.parametrize(("goal", "end"), [("c2", "C2"), ("G2, B2", "B2"), ("Attack orc", "C2")])
def test_another_goal(command, goal, end):
    assert json.loads(command("plan", SCREE, "--goal", goal, "--json").out)["plans"][0]["route"].endswith(end)


def test_an_unreachable_goal_is_an_answer(command):
    (plan,) = json.loads(command("plan", str(CASES / "walled-off.toml"), "--json").out)["plans"]
    assert (plan["reachable"], plan["route"], plan["unhurt"]) == (False, None, 0)
    assert "walled off" in command("plan", str(CASES / "walled-off.toml")).out


def test_field_as_json_and_as_a_grid(command):
    answer = json.loads(command("field", str(CASES / "ogre.toml"), "--json").out)
    assert (answer["fields"][0]["unhurt"][2][0], answer["fields"][0]["turns"][0][3]) == (1, None)
    assert "C3" in answer["threats"]["Ogre"]
    assert command("field", str(CASES / "ogre.toml")).out.splitlines()[5].split()[-1] == "51"


def test_a_missed_expectation_exits_1(command):
    Path("high hopes.toml").write_text(Path(SCREE).read_text() + "\n[[expect]]\nunhurt = { min = 0.9 }\n")
    assert "unhurt is 0.8425, expected at least 0.9" in command("plan", "high hopes.toml", status=1).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["odds", SCREE, "--route", "B2 C2:tumbel"], "past-on-scree.toml: route, turn 1: 'tumbel' in 'C2:tumbel'"),
        (["odds", SCREE, "--route", "B2 D2"], "D2 is not next to B2"),
        (["plan", SCREE, "--mover", "Rouge"], "did you mean 'Rogue'?"),
        (["plan", SCREE, "--goal", "Z99"], "Z99 is off the map"),
        (["plan", SCREE, "--after", "B2 C2 D2:tumble"], "roll 1 is missing: tumble past Orc (d20)"),
        (["plan", SCREE, "--rolls", "x"], "'x' is not a number"),
        (["plan", SCREE, "--prefer", "luck"], "no-rolls"),
        (["render", SCREE, "-o", "plan.bmp"], "end the name in .png"),
        (["render", SCREE, "--vary", "ac=1..3", "-o", "plan.png"], "give each key one value"),
        (["render", SCREE, "--vary", "acrobatic=3", "-o", "plan.png"], "--vary acrobatic: there is no such key"),
        (["render", SCREE, "-o", "nowhere/plan.png"], "there is no folder nowhere"),
    ],
)
def test_bad_input_exits_2_with_one_message(command, arguments, cause):
    printed = command(*arguments, status=2)
    assert not printed.out
    assert cause in printed.err


def test_a_name_is_not_read_as_markup(command):
    Path("boss.toml").write_text(Path(SCREE).read_text().replace('"Orc"', '"[boss] :smile: [/]"'))
    assert "tumble past [boss] :smile: [/]: DC 15" in command("plan", "boss.toml").out


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (["ice_bridge", "-o", "out.png"], "PNG"),
        (["ice_bridge", "--field", "-o", "out.png"], "PNG"),
        ([SCREE, "--seed", "2", "-o", "out.gif"], "GIF"),
        ([SCREE, "--foes", "chase", "-o", "out.gif"], "GIF"),
        ([str(CASES / "walled-off.toml"), "-o", "out.gif"], "GIF"),
    ],
)
def test_render(command, arguments, kind):
    command("render", *arguments)
    with Image.open(arguments[-1]) as picture:
        assert picture.format == kind


@pytest.mark.parametrize(
    "arguments",
    [
        ["render", "crypt.toml", "-o", "crypt.png"],
        ["render", "art_3x2.png", "-o", "art_3x2.png"],
        ["render", "art_3x2.png", "-o", "crypt.png"],
        ["batch", "in crypt.toml", "--plot", "crypt.png"],
        ["batch", "in sheet.toml", "-o", "sheet.csv", "--force"],
    ],
    ids=" ".join,
)
def test_a_result_never_replaces_a_part_of_its_map(command, arguments):
    Image.new("RGB", (30, 20), "tan").save("art_3x2.png")
    command("import", "art_3x2.png", "-o", "crypt.toml")
    Path("sheet.csv").write_text("floor,ice\n")
    mover = 'mover = [{ name = "Lidda", at = "A1", goal = "B1", acrobatics = 5, ac = 15 }]'
    for name in ("crypt.toml", "sheet.csv"):
        Path(f"in {Path(name).stem}.toml").write_text(f'map = "{name}"\n{mover}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "part of the map" in command(*arguments, status=2).err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("game", FOLDERS)
def test_new_writes_a_scenario_for_any_game(command, game):
    command("new", "--rules", game.upper())
    assert f'rules = "{game}"' in Path("scenario.toml").read_text("utf-8")
    assert "reaches" in command("plan", "scenario.toml").out


def test_new_writes_nothing_for_an_unknown_game(command):
    assert "srd35" in command("new", "--rules", "srd", status=2).err
    assert not Path("scenario.toml").exists()


def test_new_writes_a_scenario_that_plans_and_overwrites_nothing(command):
    command("new", "my fight")
    assert "reaches" in command("plan", "my fight.toml").out
    assert "--force" in command("new", "my fight.toml", status=2).err


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(command, name):
    assert f"tumblegrid {name}" in command(name, "--help").out


def test_version_and_list(command):
    assert command("--version").out.startswith("tumblegrid 0.")
    assert "ice_bridge" in command("list").out


def test_importing_the_package_or_asking_for_help_loads_nothing_heavy():
    code = "import sys, sim.cli.app as app; app.build(); print({'pygame', 'numba', 'pydantic'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_redirected_output_keeps_its_signs_whatever_the_code_page(tmp_path):
    path = tmp_path / "signs.toml"
    path.write_text(Path(SCREE).read_text().replace('"Rogue"', '"−2 × Ω"'), "utf-8")
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments in ([], ["--mover", "nobody"]):
        line = [*TUMBLEGRID, "odds", path, "--route", "B2", *arguments]
        ended = subprocess.run(line, env=windows, capture_output=True, check=False)
        assert "−2 × Ω" in (ended.stdout + ended.stderr).decode()


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([*TUMBLEGRID, "list"], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*TUMBLEGRID, "list"], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (2, "tumblegrid: the output: No space left on device\n")


def test_a_narrow_terminal_without_colour(command, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "NO_COLOR": "1", "COLUMNS": "40", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    for name in ("plan", "field"):
        out = command(name, "ice_bridge").out
        assert not re.search(r"\x1b\[[0-9;]*[349][0-9][;m]", out)
        assert max(map(len, re.sub(r"\x1b\[[0-9;]*m", "", out).splitlines())) <= 40


def test_show_replays_a_varied_row_and_keeps_the_other_movers(command, monkeypatch, tmp_path):
    from sim.window.app import App

    shown = []
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("sim.window.app.drafts_folder", lambda: tmp_path)
    monkeypatch.setattr(App, "run", lambda app: shown.append(app.state))
    command("show", "party_crossing", "--mover", "mialee", "--vary", "acrobatics=17", "--foes", "chase", "--seed", "3")
    (state,) = shown
    assert (state.mover.name, state.mover.acrobatics, len(state.scenario.movers)) == ("Mialee", 17, 4)
