import io
import json
import tomllib
from dataclasses import replace

import pytest

import sim
from sim.cli.app import run
from tests.support.scenario_files import GRID, MOVER, write
from tests.support.stat_blocks import BRUTE, UNSURE, named


@pytest.fixture
def file(tmp_path, kept_folder):
    return str(write(tmp_path, "text", "brute.txt"))


def test_the_keys_can_be_pasted(file, reads_as, tmp_path, capsys):
    reads_as(BRUTE)
    assert run(["creature", file]) == 0
    keys = (
        capsys.readouterr()
        .out.replace("# add at and goal", '\nat = "A1"\ngoal = "E3"')
        .replace("# add at", '\nat = "C3"')
    )
    scenario = sim.load(write(tmp_path, f"[map]\n{GRID}{keys}"))
    assert (scenario.movers[0].ac, scenario.foes[0].attack) == (16, 6)
    assert "# Not understood, so not played: pounce" in keys


def test_what_is_asked_is_a_comment_and_text_stays_text(file, reads_as, capsys):
    reads_as(replace(UNSURE, rules="another", not_understood=["roar\nhp = 1\x1b[2J"]))
    run(["creature", file])
    printed = capsys.readouterr().out
    assert tomllib.loads(printed) == {"foe": [UNSURE.keys]}
    assert "# attack = ? +6 or +8" in printed
    assert "\x1b" not in printed


def test_json_from_standard_input_matches_python(file, reads_as, capsys, monkeypatch):
    reads_as(UNSURE)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"text")))
    assert run(["creature", "-", "--json"]) == 0
    notes = [{"rules": "srd35", "asks": {"attack": "+6 or +8"}, "not_understood": ["pounce"]}]
    expected = {"rules": "srd35", "creatures": [UNSURE.keys], "notes": notes}
    assert json.loads(capsys.readouterr().out) == expected == sim.creatures(file)._asdict()


def test_keep_takes_all_or_none_and_list_names_them(file, reads_as, capsys):
    reads_as(BRUTE)
    assert run(["creature", file, "--keep"]) == 0
    assert 'like = "brute"' in capsys.readouterr().err
    reads_as(named("Orc"), UNSURE)
    assert (run(["creature", file, "--keep"]), run(["list"])) == (2, 0)
    assert capsys.readouterr().out.endswith("srd35: brute\n")
    assert (run(["creature", file, "--keep", "--force"]), run(["list"])) == (0, 0)
    assert capsys.readouterr().out.endswith("srd35: brute, my orc\n")


def test_a_stat_block_in_print_is_played(tmp_path):
    lines = ("Cave Lurker CR 2", "N Medium aberration", "Init +2; Senses Perception +5", "DEFENSE")
    lines += ("AC 15, touch 12, flat-footed 13 (+2 Dex, +3 natural)", "hp 19 (3d8+6)", "Fort +3, Ref +3, Will +4")
    lines += ("OFFENSE", "Speed 40 ft.", "Melee bite +5 (1d8+4)", "STATISTICS")
    lines += ("Str 16, Dex 14, Con 14, Int 3, Wis 12, Cha 6", "Base Atk +2; CMB +5; CMD 17")
    write(tmp_path, "\r\n".join(lines), "lurker.txt")
    foe = '[[foe]]\nlike = "lurker.txt"\nat = "C3"'
    (lurker,) = sim.load(write(tmp_path, f'rules = "pf1"\n[map]\n{GRID}{MOVER}{foe}')).foes
    assert (lurker.name, lurker.speed, lurker.attack, lurker.cmd) == ("Cave Lurker", 40, 5, 17)
