import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from PIL import Image

import sim
from sim.briefing.summary import big_figure
from sim.draw.picture import _page
from sim.files.chase import load_chase
from sim.rules.d100.chase.solve import solve
from sim.studies.batch.sweep import Sweep
from sim.studies.trials import trial
from tests.support.scenario_files import write
from tests.support.studies import command, hall, rows_of, text_of

EXPECTING = "expect = [{{ unhurt = {{ min = {} }} }}]"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, hall(), "hall.toml")
    return tmp_path


def rows(folder, *arguments, status=0):
    assert command("batch", *arguments, "-o", "rows.jsonl", "--force") == status
    return rows_of(folder / "rows.jsonl")


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("-2..1", [-2, -1, 0, 1]),
        ("3..1", [3, 2, 1]),
        ("0..10:5, 12,5", [0, 5, 10, 12]),
        ("+4", [4]),
        ("None,light", ["none", "light"]),
        ("true,FALSE", [True, False]),
        ("1d6+1,2d6", ["1d6+1", "2d6"]),
    ],
)
def test_values(typed, values):
    assert Sweep.parse([f"key={typed}"]).values == {"key": values}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--vary", "acrobatics"], "write a key"),
        (["--vary", "acrobatics="], "a value is missing"),
        (["--vary", "acrobatics=1..x"], "not a range"),
        (["--vary", "acrobatics=1..5:0"], "not a range"),
        (["--vary", "ac=1", "--vary", "AC=2"], "varied twice"),
        (["--vary", "ac=0..999999999"], "limit of 100,000"),
        (["--vary", "ac=1..400", "--vary", "hp=1..400"], "limit of 100,000"),
        (["--vary", "unhurt=1"], "this is a result"),
        (["--vary", "acrobatic=1"], "did you mean 'acrobatics'"),
        (["--vary", "Foe 2.attack=1"], "did you mean 'Foe 1'"),
        (["--trials", "0"], "from 1"),
        (["--jobs", "0"], "from 1"),
        (["--jobs", "2", "--scheduler", "x"], "one of them"),
        (["--resume"], "give -o"),
        (["-o", "rows.xlsx"], ".csv or .jsonl"),
        (["-o", "absent/rows.csv"], "absent/rows.csv"),
        (["--plot", "odds.bmp"], ".png, .svg or .pdf"),
    ],
)
def test_bad_arguments(arguments, complaint, capsys):
    assert command("batch", "hall.toml", *arguments) == 2
    assert complaint in capsys.readouterr().err


def test_each_row_is_the_plan_of_the_file_that_has_its_values(folder):
    varied = ["acrobatics=0..8:8", "armor=none,heavy", "foe 1.attack=2,9", "foe.damage=2d6", "turns=1,none"]
    found = rows(folder, "hall.toml", *(each for option in varied for each in ("--vary", option)))
    assert len(found) == 16
    for row in found:
        text = hall(mover=f"armor = '{row['armor']}'", top="turns = 1" * (row["turns"] == 1))
        text = text.replace("acrobatics = 6", f"acrobatics = {row['acrobatics']}").replace("1d6+1", "2d6")
        plan = sim.plan(sim.load(write(folder, text.replace("attack = 5", f"attack = {row['foe 1.attack']}"))))
        assert (row["scenario"], row["mover"]) == ("hall", "Lidda")
        assert (row["unhurt"], row["turns_taken"], row["route"]) == (plan.unhurt, plan.turns, str(plan.route))
        assert row["expected_damage"] == plan.expected_damage


def test_a_bare_key_is_the_movers_or_else_every_foes(folder):
    write(folder, text_of("........ ........", "A1", "H1", "C1", "F2"), "two.toml")
    figures = {
        key: rows(folder, "two.toml", "--vary", f"{key}=10")[0]["unhurt"]
        for key in ("bab", "foe.bab", "Foe 2.bab", "speed", "Lidda.speed", "foe.speed")
    }
    assert figures["bab"] == figures["foe.bab"] < figures["Foe 2.bab"] < figures["foe.speed"]
    assert figures["speed"] == figures["Lidda.speed"] < figures["foe.speed"]


def test_csv_is_unrounded_and_has_a_row_for_each_mover(folder):
    assert command("batch", "party_crossing", "-o", "rows.csv") == 0
    scenario = sim.load("party_crossing")
    plans = [sim.plan(scenario, mover.name) for mover in scenario.movers]
    written = [(row["mover"], float(row["unhurt"]), int(row["turns"])) for row in rows_of(folder / "rows.csv")]
    assert written == [(plan.mover, plan.unhurt, plan.turns) for plan in plans]


def test_a_folder_of_every_kind_of_file(folder, capsys):
    write(folder, "grid = '...'", "map.toml")
    write(folder, "grid = [", "broken.toml")
    write(folder, "notes", "notes.txt")
    write(folder, "[", ".hidden/other.toml")
    write(folder, hall(rules="flip"), "deeper/hall.toml")
    write(folder, hall(rules="d100"), "deeper/sprint.toml")
    write(folder, text_of(".#.", "A1", "C1"), "walled.toml")
    found = rows(folder, ".", "hall.toml", "absent.toml", "rooftop_chase", status=2)
    files = ["broken.toml", "hall.toml", "walled.toml", "deeper/hall.toml", "deeper/sprint.toml"]
    assert [row["file"] for row in found] == [*files, "absent.toml", "rooftop_chase"]
    assert [bool(row["error"]) for row in found] == [True, False, False, False, False, True, False]
    assert (found[2]["unhurt"], found[2]["route"], found[2]["reachable"]) == (0, None, False)
    assert found[4]["metres"] and found[4]["feet"] is None
    assert "broken.toml, last line" in capsys.readouterr().err


def test_nothing_to_run_is_bad_input(folder):
    write(folder, "grid = '...'", "maps/map.toml")
    assert [command("batch", *paths) for paths in ([], ["maps"], ["maps/map.toml"])] == [2, 2, 2]
    assert command("batch", "maps/map.toml", "hall.toml") == 0


def test_a_bad_variation_spoils_only_its_row(folder):
    found = rows(folder, "hall.toml", "--vary", "at=B1,D1,Z9", "--vary", "armor=light,ligth", status=2)
    assert found[0]["unhurt"] > 0
    errors = ["did you mean 'light'", "Foe 1 is on D1", "did you mean", "off the map", "did you mean"]
    assert all(error in row["error"] for error, row in zip(errors, found[1:], strict=True))


def test_expectations_are_about_the_scenario_as_written(folder, capsys):
    write(folder, hall(top=EXPECTING.format(0.5)), "met.toml")
    write(folder, hall(top=EXPECTING.format(0.999)), "missed.toml")
    assert command("batch", "met.toml", "--vary", "acrobatics=-20..6:26", "--vary", "ac=0,15") == 0
    assert command("batch", "met.toml", "missed.toml") == 1
    assert "missed.toml: Lidda: unhurt is" in capsys.readouterr().err
    found = rows(folder, "missed.toml", "--vary", "acrobatics=5..7", status=1)
    assert [bool(row["missed"]) for row in found] == [False, True, False]
    assert command("batch", "missed.toml", "absent.toml") == 2


def test_a_chase_is_swept_like_any_file(folder):
    chase = load_chase("rooftop_chase")
    own = chase.quarry.agility
    found = rows(folder, "rooftop_chase", "--vary", f"agility={own},{own + 10}", "--trials", 500)
    assert found[0]["escaped"] == solve(chase).escaped < found[1]["escaped"]
    assert all(abs(row["sampled_escaped"] - row["escaped"]) < 0.09 for row in found)


def test_names_stay_text(folder, capsys):
    write(folder, hall(name="=SUM(A1) [bold]$x^{$"), "@evil\x1b[31m\n.toml")
    assert command("batch", "@evil\x1b[31m\n.toml", "--vary", "acrobatics=-2", "-o", "a.csv", "--plot", "a.svg") == 0
    (row,) = rows_of(folder / "a.csv")
    assert (row["mover"], row["scenario"][:6], row["acrobatics"]) == ("'=SUM(A1) [bold]$x^{$", "'@evil", "-2")
    out = capsys.readouterr().out
    assert "=SUM(A1) [bold]$x^{$" in out
    assert "\x1b" not in out
    assert "=SUM(A1) [bold]$x^{$" in (folder / "a.svg").read_text()


@pytest.mark.parametrize("varied", [[], ["--vary", "armor=none,heavy", "--vary", "ac=10..20"]])
def test_plots(folder, varied):
    assert command("batch", "hall.toml", *varied, "--plot", "odds.png") == 0
    assert len(Image.open(folder / "odds.png").convert("RGB").getcolors(10**6)) > 20


@pytest.mark.parametrize("varied", [[], ["--vary", "ac=14,15"], ["--vary", "ac=14,15", "--vary", "bab=1..9"]])
def test_a_plot_marks_odds_that_are_not_proven(folder, monkeypatch, varied):
    write(folder, text_of(" ".join(["." * 9] * 5), "A3", "I3", "D1", "D3", "D5", "F2", "F4"), "crowd.toml")
    assert command("batch", "hall.toml", *varied, "--plot", "proven.svg") == 0
    monkeypatch.setattr("sim.search.workspace.LABEL_BUDGET", 300)
    assert command("batch", "crowd.toml", *varied, "--prefer", "safest", "--plot", "stopped.svg") == 0
    assert ["not proven" in (folder / name).read_text() for name in ("proven.svg", "stopped.svg")] == [False, True]


def test_where_foes_hold_trials_and_their_pictures_speak_of_the_first_try(capsys, monkeypatch):
    assert command("batch", "hall.toml", "--trials", 10) == 0
    assert "10 trials of the first try" in capsys.readouterr().out
    drawn = []
    monkeypatch.setattr(
        "sim.draw.picture._page", lambda scene, *rest, **keys: drawn.append(scene) or _page(scene, *rest, **keys)
    )
    assert command("render", "hall.toml", "-o", "try.gif", "--width", 100) == 0
    assert big_figure(drawn[0].plan)[1] == "unhurt at the first try"


def test_a_long_batch_is_summed_up(capsys):
    assert command("batch", "hall.toml", "--vary", "acrobatics=-50..50") == 0
    out = capsys.readouterr().out
    assert "101 rows" in out
    assert len(out.splitlines()) < 10


def test_the_seeds_shown_replay_their_trials(folder, capsys):
    write(folder, text_of("." * 30 + " " + "." * 30, "A1", "AD1", "P2", "X1", mover="hp = 8"), "long.toml")
    (row,) = rows(folder, "long.toml", "--foes", "chase", "--trials", 300)
    out = capsys.readouterr().out
    assert row["sampled_arrived_low"] < row["sampled_arrived"] < row["sampled_arrived_high"]
    assert sum(row["went_down"].values()) == round(300 * row["sampled_downed"]) > 0
    for end, seed in row["seeds"].items():
        last = trial(sim.plan(sim.load("long.toml").with_foes("chase")))(seed)[0][-1]
        assert end == (last.outcome if last.outcome != "arrived" else "hurt" if last.damage else "unhurt")
        assert f"{end} {seed}" in out


@pytest.mark.parametrize("foes", ["hold", "chase"])
def test_render_replays_the_trials_of_a_varied_row(folder, monkeypatch, foes):
    monkeypatch.setattr("sim.draw.picture.gif", lambda _, events, width: f"{events[-1].damage} ;".encode())
    arguments = ("hall.toml", "--vary", "acrobatics=-3", "--vary", "foe.damage=50", "--foes", foes)
    (row,) = rows(folder, *arguments, "--trials", 100)
    for end in ("unhurt", "hurt"):
        assert command("render", *arguments, "--seed", row["seeds"][end], "-o", "trial.gif") == 0
        damage = int((folder / "trial.gif").read_bytes().split()[0])
        assert (damage > 0, damage % 50) == (end == "hurt", 0)


def test_rows_are_not_resumed_after_a_tileset_has_changed(folder, capsys):
    layer = '<layer width="2" height="1"><data encoding="csv">0,1</data></layer>'
    tileset = '<tileset tilewidth="9"><tile id="0" class="{}"/></tileset>'
    size = 'width="2" height="1" tilewidth="9" tileheight="9"'
    write(folder, f'<map {size}><tileset source="cave.tsx"/>{layer}</map>', "cave.tmx")
    mover = 'name = "Lidda", at = "A1", goal = "B1", acrobatics = 0, ac = 10'
    write(folder, f'map = "cave.tmx"\nmover = [{{ {mover} }}]', "cave.toml")
    for ground, status in (("floor", 0), ("ice", 2)):
        write(folder, tileset.format(ground), "cave.tsx")
        assert command("batch", "cave.toml", "-o", "rows.csv", "--resume") == status
    assert "its scenario has changed" in capsys.readouterr().err


def test_a_rows_dice_depend_on_the_seed_and_not_on_the_other_rows(folder):
    def last(*arguments):
        return rows(folder, "hall.toml", "--trials", 200, *arguments)[-1]

    assert last("--vary", "ac=10..12") == last("--vary", "ac=12")
    assert last("--seed", 1)["first_seed"] != last("--seed", 2)["first_seed"]


SWEEP = ("batch", "hall.toml", "absent.toml", "--vary", "acrobatics=-1..2", "--trials", 20)


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_resume_from_any_cut(folder, name, capsys):
    assert command(*SWEEP, "-o", name) == 2
    whole, told = (folder / name).read_bytes(), capsys.readouterr()
    ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (0, 5, ends[0] - 1, ends[0], ends[1] + 30, ends[2] - 1, ends[-2], len(whole)):
        (folder / name).write_bytes(whole[:cut])
        assert command(*SWEEP, "-o", name, "--resume") == 2
        assert (folder / name).read_bytes() == whole
        assert capsys.readouterr() == told


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_rows_of_another_batch_are_left_alone(folder, name, capsys):
    command(*SWEEP, "-o", name)
    before = (folder / name).read_bytes()
    others = [("--seed", 1, "--resume"), ("--vary", "ac=15", "--resume"), ("--foes", "chase", "--resume"), ()]
    for arguments in others:
        capsys.readouterr()
        assert command(*SWEEP, "-o", name, *arguments) == 2
        assert "--force" in capsys.readouterr().err
    write(folder, hall(mover="hp = 3"), "hall.toml")
    command(*SWEEP, "-o", name, "--resume")
    assert "cannot resume" in capsys.readouterr().err
    assert (folder / name).read_bytes() == before


@pytest.mark.parametrize("name", ["notes.csv", "notes.jsonl"])
@pytest.mark.parametrize("contents", [b"my notes", b"a,b\n1,2\n", b"\xff\x00\n"])
def test_resume_does_not_take_over_some_other_file(folder, name, contents):
    write(folder, contents, name)
    assert command("batch", "hall.toml", "-o", name, "--resume") == 2
    assert (folder / name).read_bytes() == contents


def test_resume_takes_in_more_values_and_a_mended_file(folder):
    assert command("batch", "other.toml", "hall.toml", "--vary", "ac=10,11", "-o", "rows.csv") == 2
    write(folder, hall(), "other.toml")
    assert command("batch", "other.toml", "hall.toml", "--vary", "ac=10..12", "-o", "rows.csv", "--resume") == 0
    found = sorted((row["scenario"], row["ac"]) for row in rows_of(folder / "rows.csv"))
    assert found == [(name, ac) for name in ("hall", "other") for ac in ("10", "11", "12")]


def test_ctrl_c_on_two_cores_then_resume_gives_the_rows_of_one(folder):
    sweep = ("batch", "hall.toml", "--vary", "acrobatics=0..19", "--vary", "ac=10..19", "--trials", "100")
    output = folder / "rows.csv"
    process = subprocess.Popen(
        [sys.executable, "-m", "sim", *sweep, "--jobs", "2", "-o", output],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and (not output.exists() or output.read_text().count("\n") < 10):
        time.sleep(0.005)
    os.killpg(process.pid, signal.SIGINT)
    told = process.communicate(timeout=60)[1]
    assert (process.returncode, told) == (130, f"Stopped. {output} has the rows so far; add --resume to go on.\n")
    assert 9 <= len(rows_of(output)) < 200
    assert command(*sweep, "-o", output, "--resume") == command(*sweep, "-o", "alone.csv") == 0
    assert output.read_bytes() == (folder / "alone.csv").read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        ("hall.toml", "--vary", "acc=1..3"),
        ("hall.toml", "--vary", "armor=ligth,hevy"),
        ("hall.toml", "--vary", "Ogre.attack=1"),
        ("hall.toml", "--plot", "odds.bmp"),
        ("rooftop_chase", "--vary", "agilty=30"),
        ("hal.toml",),
    ],
    ids=" ".join,
)
def test_a_command_that_is_wrong_as_typed_touches_no_output(folder, arguments):
    assert command("batch", "hall.toml", "-o", "rows.csv") == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for output in (("rows.csv", "--force"), ("rows.csv", "--resume"), ("new.csv",)):
        assert command("batch", *arguments, "-o", *output) == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_broken_file_has_its_row_but_replaces_no_figures(folder):
    write(folder, "grid = [", "broken.toml")
    assert "not TOML" in rows(folder, "broken.toml", status=2)[0]["error"]
    good = rows(folder, "hall.toml")
    assert rows(folder, "broken.toml", status=2) == good


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_running_batch_has_its_output_to_itself_and_takes_its_workers_with_it(folder, how, capsys):
    sweep = ("batch", "hall.toml", "--vary", "acrobatics=0..199", "--vary", "ac=1..99", "--trials", "100")
    output = folder / "rows.csv"
    (folder / "link.csv").symlink_to(output)
    line = [sys.executable, "-m", "sim", *sweep, "--jobs", "2", "-o", output]
    process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        while process.poll() is None and not (output.exists() and output.stat().st_size):
            time.sleep(0.005)
        for name, option in (("rows.csv", "--resume"), ("link.csv", "--force")):
            assert command(*sweep, "-o", name, option) == 2
            assert "another batch is writing" in capsys.readouterr().err
        process.send_signal(how)
        process.communicate(timeout=60)  # the pipe stays open for as long as any worker lives
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert command("batch", "hall.toml", "-o", output, "--force") == 0
    assert sorted(path.name for path in folder.iterdir()) == ["hall.toml", "link.csv", "rows.csv"]


def test_the_table_gives_the_played_out_figures(tmp_path, capsys):
    (path := tmp_path / "beam.toml").write_text(
        'map = { grid = ".=." }\nmover = [{ name = "Lidda", at = "A1", goal = "C1", acrobatics = 6, ac = 10 }]'
    )
    assert command("batch", str(path)) == 0
    headings, _, row = (re.split(r"  +", line) for line in capsys.readouterr().out.splitlines()[:3])
    cells = dict(zip(headings, row, strict=True))
    # DC 15 at +6: 12 rolls pass, 4 stall and are tried again, and 4 fall.
    assert [cells[name] for name in ("arrives", "unhurt", "danger", "first try")] == ["75%", "75%", "25%", "60%"]


PARTY = """\
turns = 1
map = { grid = "..b..", legend = { b = { width = 12, drop = 20 } } }
mover = [
    { name = "Ann", at = "A1", goal = "E1", acrobatics = 0, ac = 10 },
    { name = "Bo", at = "B1", goal = "E1", acrobatics = 0, ac = 10 },
]
"""


def test_the_party_gets_through_as_often_as_both_pass(folder, capsys):
    write(folder, PARTY, "party.toml")
    found = rows(folder, "party.toml", "--party", "--trials", 2000, "--vary", "acrobatics=0,4", "--plot", "party.svg")
    assert [(row["mover"], row["acrobatics"]) for row in found] == [("Ann", 0), ("Bo", 0), ("Ann", 4), ("Bo", 4)]
    for row, passes in zip(found, (0.55, 0.55, 0.75, 0.75), strict=True):  # DC 10
        assert row["party_all_through"] == pytest.approx(passes**2, abs=0.04)
        assert row["party_all_through_low"] < row["party_all_through"] < row["party_all_through_high"]
        assert row["party_mover_left_behind"] == pytest.approx(1 - passes, abs=0.04)
        assert row["party_mover_damage"] == pytest.approx(7 * (0.8 - passes), abs=0.3)  # 2d6 on failing by 5
    ann, bo = found[:2]
    assert (
        ann["party_damage"] == bo["party_damage"] == pytest.approx(ann["party_mover_damage"] + bo["party_mover_damage"])
    )
    assert "all through" in capsys.readouterr().out
    assert "all get through" in (folder / "party.svg").read_text()


def test_a_partys_rows_depend_on_the_seed_and_not_on_how_they_were_run(folder):
    write(folder, PARTY, "party.toml")
    arguments = ["party.toml", "rooftop_chase", "--party", "--trials", 100]
    whole = rows(folder, *arguments)
    assert [row["party_trials"] for row in whole] == [100, 100, None]
    (folder / "rows.jsonl").write_text((folder / "rows.jsonl").read_text().splitlines(keepends=True)[0])
    assert command("batch", *arguments, "-o", "rows.jsonl", "--resume", "--jobs", 2) == 0
    assert rows_of(folder / "rows.jsonl") == whole
    assert rows(folder, *arguments, "--seed", 1)[0]["party_damage"] != whole[0]["party_damage"]
    sure = rows(folder, "party.toml", "--party", "--set", "Ann.acrobatics=30")
    assert sure[0]["party_mover_left_behind"] == 0 < sure[1]["party_mover_left_behind"]
    assert "party_trials" not in rows(folder, "party.toml")[0]
