"""The `turn` command, and `--set`. In `fight` the troll hits the rogue 55% of the time, and the worg 50%."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

import sim
from sim.briefing import summary
from sim.cli.app import run
from sim.files.saving import save

CASES = Path(__file__).parents[1] / "cases"
FIGHT, MELEE = str(CASES / "faults/foes/fight.toml"), str(CASES / "speed/melee.toml")


@pytest.fixture
def ask(capsys):
    def ask(*arguments, status=0):
        assert run(list(map(str, arguments))) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in arguments else printed.out

    return ask


def by_aim(answer):
    return {option["aim"]: option for option in answer["options"]}


def test_the_rogue_flanks_from_opposite_the_fighter(ask):
    flank = by_aim(ask("turn", FIGHT, "--json"))["flank Troll"]
    assert (flank["route"].split()[-1], flank["left"]) == ("H5", "a standard action")
    assert flank["afterwards"]["unhurt"] == pytest.approx(0.45**3 * 0.5)
    (plan,) = ask("plan", FIGHT, "--mover", "Rogue", "--goal", "flank troll", "--set", "turns=1", "--json")["plans"]
    assert plan["route"].split()[-1] == "H5"


def test_a_goal_of_several_squares_ends_out_of_the_trolls_reach_and_says_what_comes_next(ask):
    options = ("--mover", "Rogue", "--goal", "H4 I4 J4 H5 J5 H6 I6 J6")
    own = next(each for each in ask("turn", FIGHT, *options, "--json")["options"] if "towards" in each)
    assert own["route"].split()[-1] in ("J4", "J5", "J6")
    assert own["afterwards"]["unhurt"] == pytest.approx(0.45 * 0.5)
    assert "Afterwards" in ask("plan", FIGHT, *options)


def test_the_cleric_can_be_reached_unhurt_or_with_an_action_left_but_not_both(ask):
    options = by_aim(ask("turn", FIGHT, "--json"))
    assert (options["reach Cleric"]["unhurt"], options["reach Cleric"]["left"]) == (1, "")
    assert options["reach Cleric and act"]["unhurt"] < 1


@pytest.mark.parametrize("arguments", [(FIGHT,), (MELEE,), (MELEE, "--foes", "chase")])
def test_it_fits_on_a_screen_with_a_line_for_each_aim(ask, arguments):
    lines = ask("turn", *arguments).splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) <= 80
    for aim in by_aim(ask("turn", *arguments, "--json")):
        assert not aim.startswith("attack") or any(line.lower().startswith(f"{aim.lower()} ") for line in lines)


def test_a_mover_is_not_told_to_reach_an_ally_beside_it_or_to_flee_when_safe(ask):
    text = ask("turn", FIGHT, "--foes", "hold", "--set", "Rogue.at=B2", "--set", "Cleric.at=C2")
    assert "Stay beside Cleric" in text
    assert "Get away" not in text
    assert "Rogue is safe for this round" in text


def test_being_knocked_prone_is_not_called_downed(ask):
    assert "downed" in ask("turn", "flanking").splitlines()[0]
    text = ask("turn", "flanking", "--set", "Ogre.trip=9")
    assert text.splitlines()[0].endswith(" down") and "Down: knocked prone" in text


def test_set_moves_foes_allies_and_the_rest_of_the_party(ask):
    moved = ("--set", "Fighter.at=H6", "--set", "cleric.at=B2", "--set", "Worg.at=K9", "--foes", "hold")
    options = by_aim(ask("turn", FIGHT, "--mover", "Rogue", "--set", "at=D5", *moved, "--json"))
    assert (options["flank Troll"]["route"], options["flank Troll"]["left"]) == ("E5", "a full round")
    assert options["reach Cleric"]["route"].split()[-1] in ("B3", "C3", "C2")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("at=D4", "--set at: say whose square it is, as in Rogue.at=D4"),
        ("Rogue.goal=reach rogue", "--set: Rogue cannot reach itself"),
        ("Trol.at=D3", "--set Trol.at: nobody is named 'Trol'; did you mean 'Troll'?"),
        ("Worg.at=E5", "--set: Fighter cannot stand at E5: Worg is on E5"),
        ("hp", "--set 'hp': write a key, =, and its value"),
        ("hp=", "--set 'hp=': a value is missing"),
        ("hp=1,2", "--set: hp:"),
    ],
)
def test_a_mistake_in_set_names_the_option(ask, setting, message):
    assert message in ask("plan", FIGHT, "--set", setting, status=2)


def test_a_batch_varies_the_goal_and_keeps_what_is_set_out_of_its_columns(ask, tmp_path):
    output, goals = tmp_path / "rows.csv", "goal=B4 B5,flank troll,reach cleric,away"
    ask("batch", FIGHT, "--vary", goals, "--set", "turns=1", "--set", "Cleric.at=C4", "--foes", "hold", "-o", output)
    rows = [row for row in csv.DictReader(output.read_text("utf-8-sig").splitlines()) if row["mover"] == "Rogue"]
    assert "Cleric.at" not in rows[0]
    assert [row["route"].rpartition(" ")[2] for row in rows[:3]] == ["B4", "H5", ""]  # the worg threatens B5
    assert float(rows[3]["unhurt"]) == 1


def test_reach_and_away_are_saved_studied_and_drawn(ask, tmp_path):
    fight, path = sim.load(FIGHT), tmp_path / "fight.toml"
    goals = "away", "reach Cleric and act"
    movers = tuple(mover.with_keys(goal=goal) for mover, goal in zip(fight.movers, goals, strict=True))
    save(replace(fight, movers=movers), path)
    assert tuple(str(mover.goal) for mover in sim.load(path).movers) == goals
    findings = ask("report", path, "--seconds", "0.1", "--json")["findings"]
    assert any("comes through the round unhurt 23%" in each for each in findings)
    assert any(each.startswith("Fighter reaches Cleric with an action left") for each in findings)
    assert "Bypasses and chokepoints take Rogue's goal to be K2." in findings
    assert summary.big_figure(sim.plan(sim.load(path)))[0] == "23%"
    assert "Wrote" in ask("render", path, "--goal", "D5", "--width", "200", "-o", tmp_path / "party.gif")


def test_a_varied_square_moves_only_the_mover_of_the_row(ask, tmp_path):
    output = tmp_path / "rows.jsonl"
    ask("batch", FIGHT, "--vary", "at=H4", "--set", "goal=flank Troll", "--set", "turns=1", "-o", output)
    assert json.loads(output.read_text().splitlines()[0])["route"].split(":")[0] == "H5"
