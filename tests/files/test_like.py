from dataclasses import replace

import pytest

from sim import rules
from sim.errors import BadInput
from sim.files import fight, library, saving
from sim.files.document import Document
from sim.files.scenario import load, open_scenario
from sim.play.fight import Fight
from tests.support.scenario_files import GRID, MOVER, refusal, write
from tests.support.stat_blocks import BRUTE, KEPT_BRUTE, UNSURE, named

pytestmark = pytest.mark.usefixtures("kept_folder")


def scene(folder, foe, game="d20"):
    return write(folder, f'rules = "{game}"\n[map]\n{GRID}{MOVER}\n[[foe]]\nat = "C3"\n{foe}\n')


@pytest.fixture
def brute(tmp_path):
    return write(tmp_path, KEPT_BRUTE, "party/brute.toml")


def test_each_role_takes_its_own_keys_and_any_key_overrides(tmp_path, brute):
    roles = ('[[mover]]\nat = "A1"\ngoal = "E3"\nHP = 5', '[[foe]]\nat = "C3"\nattack = 9', '[[ally]]\nat = "E1"')
    path = write(tmp_path, f"[map]\n{GRID}" + "".join(f'{each}\nlike = "party/brute.toml"\n' for each in roles))
    opened = open_scenario(path)
    mover, foe, ally = opened.scenario.creatures
    assert (mover.ac, mover.hp, foe.attack, foe.speed, ally.name) == (16, 5, 9, 40, "Brute")
    assert opened.files == (path, brute)
    assert opened.notes == ("Brute: not understood, so not played: pounce.",)


def test_what_is_asked_for_has_to_be_given_but_only_in_its_role(tmp_path, reads_as):
    reads_as(replace(UNSURE, asks=UNSURE.asks | {"ac": "two are given"}))
    write(tmp_path, "text", "brute.txt")
    assert "leaves open attack (+6 or +8); give it beside like" in refusal(scene(tmp_path, 'like = "brute.txt"'))
    assert load(scene(tmp_path, 'like = "brute.txt"\nattack = 8')).foes[0].attack == 8


def test_one_of_several_is_picked_by_name(tmp_path, reads_as):
    reads_as(BRUTE, named("Chief", attack=11))
    write(tmp_path, "text", "band.txt")
    assert 'name = "Brute" or "Chief"' in refusal(scene(tmp_path, 'like = "band.txt"'))
    assert load(scene(tmp_path, 'like = "band.txt"\nname = "chief 2"')).foes[0].attack == 11


@pytest.mark.parametrize("game", ["pf1", "flip"])
def test_a_block_of_another_game_is_refused(tmp_path, brute, game):
    message = refusal(scene(tmp_path, 'like = "party/brute.toml"', game))
    assert f"Brute is a srd35 creature, and its numbers do not carry over to {game}" in message


def test_a_file_that_is_gone_is_named_and_no_kept_creature_stands_in(tmp_path):
    library.keep(named("brute txt"))
    assert f"there is no file {tmp_path / 'brute.txt'}" in refusal(scene(tmp_path, 'like = "brute.txt"'))


def test_a_file_from_elsewhere_is_never_quoted(tmp_path):
    write(tmp_path, "hunter2 = 1\n[creature]", "private.toml")
    message = refusal(scene(tmp_path / "download", 'like = "../private.toml"'))
    assert "cannot be read as a creature" in message
    assert "hunter2" not in message


def test_saving_keeps_like_and_save_as_keeps_it_working(tmp_path, brute):
    path = scene(tmp_path, 'like = "party/brute.toml"  # the big one')
    scenario = load(path)
    scenario = replace(scenario, foes=(scenario.foes[0].with_keys(attack=7),))
    saving.save(scenario, path, path)
    assert 'like = "party/brute.toml"  # the big one\nattack = 7\n' in path.read_text()
    (tmp_path / "next week").mkdir()
    saving.save(scenario, copy := tmp_path / "next week" / "scene.toml", path)
    assert 'like = "../party/brute.toml"  # the big one' in copy.read_text()
    assert load(copy).foes == scenario.foes


def test_under_another_game_a_saved_creature_holds_its_own_numbers(tmp_path, brute):
    path = write(tmp_path, f'[map]\n{GRID}[[mover]]\nlike = "party/brute.toml"\nat = "A1"\ngoal = "E3"\n')
    pf1 = rules.ruleset("pf1")
    saving.save(replace(load(path), ruleset=pf1, options=pf1.options()), path, path)
    brute.unlink()
    assert load(path).movers[0].ac == 16


def test_a_saved_fight_holds_its_own_numbers(tmp_path, brute):
    saved = tmp_path / "scene.fight.toml"
    fight.save(Fight.begin(load(scene(tmp_path, 'like = "party/brute.toml"')), "Lidda"), [], saved)
    brute.unlink()
    assert fight.read(Document.read(saved)).fight.scenario.foes[0].attack == 6


def test_a_kept_creature_is_named_anywhere_and_hides_none_of_the_roster(tmp_path):
    ready = load(scene(tmp_path, 'like = "orc"')).foes
    library.keep(named("Orc", attack=17))
    library.keep(named("Devil, Bearded", attack=9))
    assert load(scene(tmp_path, 'like = "orc"')).foes == ready
    assert load(scene(tmp_path, 'like = "my orc"')).foes[0].attack == 17
    assert load(scene(tmp_path, 'like = "Devil, bearded"')).foes[0].attack == 9
    assert "did you mean 'devil bearded'?" in refusal(scene(tmp_path, 'like = "devil beard"'))
    assert "kept as a srd35 creature" in refusal(scene(tmp_path, 'like = "devil bearded"', "pf1"))


@pytest.mark.parametrize("name", ["Brute", '../../a "b"\\c', "???", "龍" * 80])
def test_what_is_kept_reads_back_from_within_the_folder(kept_folder, name):
    block = replace(named(name, attacks=[{"attack": 6, "damage": "1d4"}] * 2), asks={"cmd": "not given"})
    path = library.keep(block)
    assert (path.parent, library.read_file(path)) == (kept_folder / "srd35", [block])


def test_keeping_replaces_no_other_creature_unasked():
    path = library.keep(BRUTE)
    assert library.keep(BRUTE) == path
    with pytest.raises(BadInput, match="another Brute is kept already"):
        library.keep(UNSURE)
    assert path.read_text() == KEPT_BRUTE


@pytest.mark.parametrize(
    ("beside", "bonuses"),
    [("speed = 20", [9, 9, 4]), ("attack = 11", [11]), ("attack = 9", [9, 9, 4]), ('damage = "2d6"', [9])],
)
def test_another_attack_replaces_an_inherited_full_attack(tmp_path, beside, bonuses):
    (troll,) = load(scene(tmp_path, f'like = "troll"\nsize = "medium"\n{beside}')).foes
    assert [each.attack for each in troll.full_attack] == bonuses


def test_an_attack_edited_apart_from_the_full_attack_is_saved_beside_like(tmp_path):
    path = scene(tmp_path, 'like = "troll"\nsize = "medium"')
    scenario = load(path)
    saving.save(replace(scenario, foes=(scenario.foes[0].with_keys(attack=11),)), path, path)
    assert 'like = "troll"' in path.read_text()
    assert [each.attack for each in load(path).foes[0].full_attack] == [9, 9, 4]
