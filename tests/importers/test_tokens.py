import json
from dataclasses import replace

import pytest

from sim.cli.importing import import_map
from sim.files import library
from sim.files.importers import formats
from sim.files.scenario import open_file
from tests.support.stat_blocks import BRUTE, UNSURE, named

pytestmark = pytest.mark.usefixtures("kept_folder")


@pytest.fixture
def scene(tmp_path):
    def write(*tokens, **keys):
        placed = [{"x": 200 * number} | token for number, token in enumerate(tokens)]
        path = tmp_path / "scene.json"
        path.write_text(json.dumps({"width": 1600, "height": 200, "grid": 100, "padding": 0, "tokens": placed} | keys))
        return path

    return write


def test_numbers_come_from_an_actor_a_kept_creature_or_the_roster_and_never_from_nowhere(scene, monkeypatch):
    monkeypatch.setattr("sim.files.tokens.read_actor", {"sure": BRUTE, "unsure": UNSURE}.get)
    monkeypatch.setattr("sim.files.importers.foundry._actor", lambda actor, _: actor)
    library.keep(named("Orc", attack=17))
    hostile = [{"name": "Grok", "actor": "sure"}, {"name": "Orc (2)"}, {"name": "Ogre", "width": 2}]
    unknown = [{"name": "Wolf", "actor": "unsure"}, {"name": "Mimic"}]
    others = [{"name": "Lidda", "disposition": 1, "actor": "sure"}, {"name": "Guard", "disposition": 0}]
    opened = open_file(scene(*hostile, *unknown, *others))
    foes = [(foe.name, str(foe.at), foe.attack) for foe in opened.scenario.foes]
    assert foes == [("Grok", "A1", 6), ("Orc (2)", "C1", 17), ("Ogre", "E1", 8)]
    assert [(each.name, each.ac) for each in opened.scenario.movers] == [("Lidda", 16)]
    allies = [(each.name, each.reach) for each in opened.scenario.allies]
    assert allies == [("Wolf (no numbers)", 0), ("Mimic (no numbers)", 0), ("Guard", 0)]
    assert "(it leaves open attack): Wolf." in " ".join(opened.notes)


def test_the_scenario_takes_the_game_of_its_creatures(scene):
    library.keep(replace(named("Brute", cmd=18), rules="pf1"))
    scenario = open_file(scene({"name": "Brute"})).scenario
    assert (scenario.ruleset.name, scenario.foes[0].cmd) == ("pf1", 18)


def test_the_scenario_counts_diagonals_as_its_game_does(scene, tmp_path):
    import_map(scene({"name": "Guard"}), output=tmp_path / "inn.toml", rules="5e")
    assert open_file(tmp_path / "inn-scenario.toml").scenario.diagonals == "5"


def test_a_token_s_own_changes_lie_over_its_actor_and_are_no_actor_alone(scene):
    actor = {"_id": "a", "system": {"hp": 9, "ac": 15}, "items": [{"_id": "axe"}, {"_id": "bow"}]}
    delta = {"system": {"hp": 4}, "items": [{"_id": "bow", "_tombstone": True}], "type": None}
    whole, part = formats.import_map(scene({"actorId": "a", "delta": delta}, {"delta": delta}, actors=[actor])).tokens
    assert (whole.actor["system"], whole.actor["items"], part.actor) == ({"hp": 4, "ac": 15}, [{"_id": "axe"}], {})


def test_namesakes_are_numbered_and_a_token_on_another_is_told_of(scene):
    opened = open_file(scene({"name": "Orc"}, {"name": "orc 1"}, {"name": "Orc"}, {"name": "Rug", "x": 0}))
    assert [each.name for each in opened.scenario.creatures] == ["Orc 2", "orc 1", "Orc 3"]
    assert "Tokens with no room to stand, left out: Rug (no numbers)." in opened.notes


def test_import_writes_a_scenario_beside_the_map_and_over_no_other(scene, tmp_path):
    path = scene({"name": "Orc"}, {"name": 'Red "Cap"\ngrid = 1'})
    import_map(path, output=tmp_path / "inn.toml")
    written = open_file(tmp_path / "inn-scenario.toml")
    assert written.scenario.creatures == open_file(path).scenario.creatures
    assert written.files[1] == tmp_path / "inn.toml"
    assert 'Red "Cap" grid = 1' in written.notes[0]
    import_map(path, output=tmp_path / "inn.toml", force=True, rules="pf1")
    games = [open_file(tmp_path / f"inn-scenario{end}.toml").scenario.ruleset.name for end in ("", "-2")]
    assert games == ["d20", "pf1"]
