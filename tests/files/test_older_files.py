"""Files that release 0.1.0 wrote: its template, a bundled scenario, and some saved from its window."""

import tomllib
from pathlib import Path

import pytest

from sim.board.square import Square
from sim.files.saving import same_scenario, save
from sim.files.scenario import load, open_scenario

FOLDER = Path(__file__).parents[1] / "cases" / "0.1.0"
FILES = sorted(FOLDER.glob("*.toml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_creature_has_the_numbers_that_were_written(path):
    written, opened = tomllib.loads(path.read_text("utf-8")), open_scenario(path)
    assert not opened.notes
    for role, creatures in (("mover", opened.scenario.movers), ("foe", opened.scenario.foes)):
        for table, creature in zip(written[role], creatures, strict=True):
            plain = {key: value for key, value in table.items() if key != "like" and not isinstance(value, dict)}
            assert {key: str(getattr(creature, key)) for key in plain} == {key: str(plain[key]) for key in plain}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_can_be_saved_again(path, tmp_path):
    save(load(path), tmp_path / path.name)
    assert same_scenario(load(tmp_path / path.name), load(path))


def test_a_saved_map_keeps_its_ground_walls_and_doors():
    board = load(FOLDER / "saved_manor_heist.toml").board
    assert (board.width, board.height, len(board.walls)) == (16, 8, 12)
    assert [(door.open, door.locked) for door in board.doors] == [(False, True), (False, False), *[(True, False)] * 2]
    gantry = load(FOLDER / "saved_d100_gantry.toml").board
    ledge, oil, beam = (gantry[Square.parse(name)] for name in ("B2", "L3", "H7"))
    assert (ledge.elevation, oil.terrain, beam.width, beam.drop) == (20, "oil", 4, 20)
