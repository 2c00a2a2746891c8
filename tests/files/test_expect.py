"""`[[expect]]` on the played-out figures."""

from dataclasses import replace

import pytest

import sim
from sim.errors import BadInput
from sim.files.saving import save
from sim.model.expect import PlayedOutBounds
from tests.support.studies import command

# A 12-inch beam is DC 10. At +0 a try passes on 10 or more (55%) and falls on 5 or less (25%), and the rest try
# again: 55 in 80 arrive, and 25 in 80 fall.
BEAM = """\
mover = [{{ name = "Ann", at = "A1", goal = "C1", acrobatics = 0, ac = 10 }}]
map = {{ grid = ".b.", legend = {{ b = {{ width = 12, drop = 20 }} }} }}

[[expect]]
unhurt = 0.55
played_out = {{ {} }}  # with second tries
"""


def written(folder, bounds):
    (folder / "beam.toml").write_text(BEAM.format(bounds))
    return folder / "beam.toml"


@pytest.mark.parametrize("arguments", [["plan"], ["plan", "--prefer", "fastest"], ["batch"]])
def test_the_whole_crossing_is_bounded_apart_from_the_first_try(arguments, tmp_path, capsys):
    assert command(*arguments, written(tmp_path, "arrived = 0.6875, fell = { max = 0.32 }, stuck = 0")) == 0
    assert command(*arguments, written(tmp_path, "fell = { max = 0.3 }")) == 1
    assert "Ann: played_out.fell is 0.3125, expected at most 0.3" in capsys.readouterr().err


def test_the_report_lists_a_miss(tmp_path, capsys):
    assert command("report", written(tmp_path, "arrived = { min = 0.7 }")) == 0
    assert "played_out.arrived is 0.6875, expected at least 0.7" in capsys.readouterr().out


@pytest.mark.parametrize(("bounds", "complaint"), [("stuck = 40", "0.4 for 40%"), ("arived = 1", "arived")])
def test_mistakes_are_named(bounds, complaint, tmp_path):
    with pytest.raises(BadInput, match=complaint):
        sim.load(written(tmp_path, bounds))


def test_crossings_that_were_not_followed_may_end_any_way():
    bounds = PlayedOutBounds(downed={"max": 0.15})
    assert not bounds.misses({"downed": 0.1, "unknown": 0.04})
    assert "could not be followed" in bounds.misses({"downed": 0.1, "unknown": 0.06})[0]


def test_saving_keeps_it(tmp_path):
    path = written(tmp_path, "arrived = { min = 0.6 }")
    scenario = sim.load(path)
    renamed = replace(scenario, expectations=(scenario.expectations[0].with_keys(mover="Ann"),))
    save(renamed, path, path)
    assert "played_out = { arrived = { min = 0.6 } }  # with second tries" in path.read_text()
    save(renamed, tmp_path / "new.toml")
    assert sim.load(tmp_path / "new.toml").expectations == renamed.expectations
