"""Tuning to a target, against figures worked by hand and against the file that it writes."""

import json
from itertools import count
from types import SimpleNamespace

import pytest

import sim
from sim.errors import BadInput
from sim.files.saving import same_scenario, save
from sim.studies import tuning
from sim.studies.party import PartyCrossing
from sim.studies.tuning import Target, tune
from sim.studies.tweaks import tweaks
from tests.support.scenario_files import write
from tests.support.studies import command

# Whoever fails the save is downed, so at +0 and DC 11 half get through, and each point is 5%.
SPIKES = """\
# The spiked hall
map = "maps/hall.toml"

[[mover]]  # the scout
name = "Ann"
at = "B1"
goal = "E1"
acrobatics = 0
reflex = 0
ac = 10
hp = 5
"""
BO = '[[mover]]\nname = "Bo"\nat = "A1"\ngoal = "E1"\nacrobatics = 0\nreflex = 0\nac = 10\nhp = 5\n'
HALL = 'grid = "..s.."\nlegend = { s = { dc = 11, damage = "50", ceiling = 5 } }\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maps").mkdir()
    (tmp_path / "elsewhere").mkdir()
    write(tmp_path / "maps", HALL, "hall.toml")
    write(tmp_path, SPIKES.replace("acrobatics = 0", "acrobatics = -30"), "spikes.toml")
    write(tmp_path, (SPIKES + BO).replace("acrobatics = 0", "acrobatics = -30"), "party.toml")
    return tmp_path


def reported(capsys, *arguments):
    assert command("report", *arguments, "--json") == 0
    return json.loads(capsys.readouterr().out)["tuning"]


@pytest.mark.parametrize("typed", ["60..80", "60%..80%", "60-80", " 60 – 80 %", "0.6..0.8", ".6-.8", "60 to 80"])
def test_a_range_as_people_type_it(typed):
    assert Target.parse(typed) == (0.6, 0.8)


@pytest.mark.parametrize("typed", ["", "70", "80..60", "60..120", "0..1", "0.6..80", "0.6..80%", "60...80", "-5..9"])
def test_a_range_that_is_unclear_is_refused(typed):
    with pytest.raises(BadInput):
        Target.parse(typed)


@pytest.mark.parametrize(("target", "dc", "chance"), [((0.62, 0.8), 8, 0.65), ((0.2, 0.4), 13, 0.4)])
def test_the_dc_moves_no_further_than_it_must(target, dc, chance):
    found = tune(sim.load("spikes.toml"), Target(*target), 60)
    assert (found.before.value, found.after.value) == pytest.approx((0.5, chance))
    assert found.change.words == f"change the DC of the hazard at C1 from 11 to {dc}"
    assert found.in_range and found.complete


def test_a_chance_in_range_is_left_alone():
    found = tune(sim.load("spikes.toml"), Target(0.5, 0.6), 60)
    assert found.change is None and "already within 50% to 60%" in next(found.sentences())


def test_the_nearest_is_given_and_not_written(capsys, folder):
    found = reported(capsys, "spikes.toml", "--target", "61..63", "--write", "tuned.toml")
    assert found["after"]["value"] == pytest.approx(0.6) and found["complete"]
    assert not (found["in_range"] or found["written"] or (folder / "tuned.toml").exists())


def test_the_page_and_the_terminal_name_the_change(capsys, folder):
    assert command("report", "spikes.toml", "--target", "62..80", "-o", "page.html") == 0
    sentence = "The smallest change: change the DC of the hazard at C1 from 11 to 8. That makes it 65%."
    assert sentence in capsys.readouterr().out and sentence in (folder / "page.html").read_text()


def test_the_answer_does_not_depend_on_the_clock(monkeypatch):
    def tuned(tick):
        clock = count(step=tick)
        monkeypatch.setattr(tuning, "time", SimpleNamespace(process_time=lambda: next(clock)))
        return tune(sim.load("party.toml"), Target(0.9, 0.95), 0.5)

    quick, slow, stuck = tuned(0), tuned(0.001), tuned(1000)
    assert quick.as_json() == slow.as_json() and quick.tried and not (quick.complete or quick.timed_out)
    assert stuck.timed_out and "stopped by the clock" in [*stuck.caveats()][-1]


def test_it_says_when_time_ran_out():
    found = tune(sim.load("spikes.toml"), Target(0.7, 0.8), 1e-9)
    assert not found.complete and "Time ran out" in next(found.caveats())


@pytest.mark.parametrize(
    ("grid", "top", "target", "words", "chance"),
    [
        ("." * 20, "turns = 1\n", (0.9, 1), "allow 2 turns in place of 1", 1),
        # It downs Ann on anything but a 1 as she leaves, wherever it stands.
        (
            "." * 20,
            'foe = [{ name = "Orc", at = "A1", speed = 0, reach = 60, bab = 0, attack = 99, damage = "50" }]\n',
            (0.9, 1),
            "take Orc away",
            1,
        ),
    ],
)
def test_other_changes(grid, top, target, words, chance, folder):
    text = SPIKES.replace('map = "maps/hall.toml"', f'{top}map.grid = "{grid}"').replace("E1", "T1")
    write(folder, text.replace("acrobatics = 0", "acrobatics = -30"), "long.toml")
    found = tune(sim.load("long.toml"), Target(*target), 60)
    assert (found.change.words, found.after.value) == (words, chance)


def test_a_party_is_confirmed_on_fresh_seeds_and_its_file_gives_that_figure(capsys):
    # Both have to save: 0.65² is 42%, and 0.7² is 49%.
    found = reported(capsys, "party.toml", "--target", "46..60", "--write", "tuned.toml", "--seconds", 600)
    before, after = found["before"], found["after"]
    assert found["change"]["words"].endswith("from 11 to 7") and after["low"] < 0.49 < after["high"]
    assert after["first_seed"] >= before["first_seed"] + before["trials"]
    seeds = range(after["first_seed"], after["first_seed"] + after["trials"])
    assert PartyCrossing(sim.load("tuned.toml")).sample(seeds).all_through.value == after["value"]


def test_the_file_keeps_comments_the_party_and_what_was_set(capsys, folder):
    write(folder, (folder / "party.toml").read_text() + "[[expect]]\nreachable = true\n", "party.toml")
    options = ["--mover", "Ann", "--set", "reflex=2", "--write", "elsewhere/tuned.toml"]
    assert reported(capsys, "party.toml", "--target", "70..80", *options)["change"]["size"] == 2
    tuned, text = sim.load("elsewhere/tuned.toml"), (folder / "elsewhere/tuned.toml").read_text()
    assert sim.plan(tuned, "Ann").played_out.arrived == pytest.approx(0.7)
    assert len(tuned.movers) == 2 and tuned.expectations and "# The spiked hall" in text and "# the scout" in text
    assert (folder / "maps/hall.toml").read_text() == HALL


def test_no_file_is_replaced_unasked_and_its_own_never(folder):
    write(folder, "# mine", "notes.toml")
    arguments = ["report", "spikes.toml", "--target", "60..80", "--write"]
    assert command(*arguments, "notes.toml") == 2 and (folder / "notes.toml").read_text() == "# mine"
    assert command(*arguments, "spikes.toml", "--force") == command(*arguments, "maps/hall.toml", "--force") == 2
    assert command("report", "spikes.toml", "--write", "new.toml") == 2
    assert command(*arguments, "notes.toml", "--force") == 0 and sim.load("notes.toml").movers


@pytest.mark.parametrize("target", [(0.05, 0.3), (0.8, 0.95)])
@pytest.mark.parametrize(
    ("game", "mover", "dc"),
    [
        *((game, "acrobatics = 0, ac = 10, hp = 5", 11) for game in ("d20", "srd35", "pf1", "pf2", "5e")),
        ("flip", "acrobatics = 2, defense = 10, hp = 5", 9),
        ("d100", "agility = 50, acrobatics = 0, wounds = 5", 0),
    ],
)
def test_under_every_game_the_file_has_the_chance_that_was_stated(game, mover, dc, target, folder):
    hazard = f'{{ save = "acrobatics", dc = {dc}, damage = "50", when = "crossing" }}'
    text = f'rules = "{game}"\nmover = [{{ name = "Ann", at = "A1", goal = "E1", {mover} }}]\n'
    write(folder, text + f'map = {{ grid = ".sss.", legend = {{ s = {hazard} }} }}', "game.toml")
    found = tune(sim.load("game.toml"), Target(*target), 60)
    save(found.scenario, "tuned.toml", "game.toml")
    assert found.change.kind == "dc" and target[0] - 1e-9 < found.after.value < target[1] + 1e-9
    assert sim.plan(sim.load("tuned.toml")).played_out.arrived == pytest.approx(found.after.value)


@pytest.mark.parametrize("harder", [False, True])
def test_each_kind_of_change_can_be_saved(harder):
    scenario = sim.load("ice_bridge")
    firsts = {each.kind: each for each in reversed(list(tweaks(scenario, [sim.plan(scenario)], harder)))}
    assert firsts.keys() == {"ground", "post", "move", *(("turns", "add") if harder else ("remove",))}
    for tweak in firsts.values():
        save(tweak.made(), "tuned.toml", "ice_bridge")
        assert same_scenario(sim.load("tuned.toml"), tweak.made()) and not same_scenario(scenario, tweak.made())
