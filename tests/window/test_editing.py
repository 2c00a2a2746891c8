from dataclasses import replace

import pytest

import sim
from sim import rules
from sim.board.ground import TERRAINS, WALL
from sim.board.square import Square
from sim.errors import BadInput
from sim.files import roster
from sim.files.map_table import LegendEntry
from sim.window.state import creature_edits, forms, map_edits, tools
from sim.window.state.bench import Bench
from sim.window.state.creature_edits import Who
from sim.window.state.editor import Editor
from tests.support.window import settle, stroke

TOOLS = {tool.name: tool for tool in tools.MAP_TOOLS}
ORC = Who("foe", 0)


def terrain(bench, *names):
    return [bench.scenario.board[Square.parse(name)].terrain for name in names]


def test_a_stroke_has_no_gaps_and_is_undone_whole(bench):
    before = bench.scenario
    bench.take(tools.BRUSH)
    bench.dip(TERRAINS["ice"])
    stroke(bench, "F1", "G1", "I1")
    assert terrain(bench, "F1", "G1", "H1", "I1", "F2") == [*["ice"] * 4, "floor"]
    bench.editor.undo()
    assert bench.scenario is before and not bench.editor.unsaved
    bench.editor.redo()
    assert terrain(bench, "H1") == ["ice"] and bench.editor.unsaved


def test_walls_are_painted_round_creatures(bench):
    bench.take(tools.BOX)
    bench.dip(WALL)
    stroke(bench, "G1", "G3")
    assert terrain(bench, "G1", "G2", "G3") == ["wall", "floor", "wall"]


def test_a_door_cuts_its_way_through_a_wall_and_turns_at_a_click(bench):
    bench.take(TOOLS["Wall"])
    stroke(bench, (2.1, 0.1), (1.9, 2.8))
    assert not settle(bench).reachable
    bench.take(TOOLS["Door"])
    stroke(bench, (2, 2), (2, 1))
    assert [wall.line for wall in bench.scenario.board.walls] == [(2, 0, 2, 1), (2, 2, 2, 3)]
    reachable = []
    for _ in range(3):
        stroke(bench, (2.1, 1.5))
        door = bench.scenario.board.doors[0]
        reachable.append((door.open, door.locked, settle(bench).reachable))
    assert reachable == [(True, False, True), (False, True, False), (False, False, True)]
    bench.take(TOOLS["Erase"])
    stroke(bench, (2, 1.5))
    assert not bench.scenario.board.doors


def test_creatures_and_the_goal_are_dragged(bench):
    stroke(bench, "G2", "G1", "H1")
    stroke(bench, "I2", "I3")
    assert (str(bench.scenario.foes[0].at), str(bench.mover.goal)) == ("H1", "I3")
    with pytest.raises(BadInput, match="D1 is a chasm"):
        stroke(bench, "H1", "D1")


def test_a_goal_follows_its_foe_through_a_new_name_and_removal(bench):
    bench.take(tools.GOAL)
    stroke(bench, "G2")
    bench.edit(creature_edits.with_keys(bench.scenario, ORC, name="鬼"))
    assert str(bench.mover.goal) == "attack 鬼"
    bench.edit(creature_edits.removed(bench.scenario, ORC))
    assert str(bench.mover.goal) == "G2"


def test_a_map_is_not_cut_from_under_a_creature(bench):
    with pytest.raises(BadInput, match="off the map"):
        bench.edit(replace(bench.scenario, board=map_edits.resized(bench.scenario.board, 4, 3)))
    assert map_edits.resized(bench.scenario.board, 12, 2).shape == (2, 12)


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_an_encounter_is_built_from_nothing_in_every_game(game, tmp_path):
    bench = Bench(Editor())
    bench.change_rules(game)
    for role, squares in (("foe", ("F5", "J5")), ("mover", ("A1", "P10"))):
        keys = next(iter(roster.listing(bench.scenario.ruleset, role).values()))
        for square in squares:
            if bench.tool is not tools.GOAL:
                bench.take(tools.placing(role, keys))
            stroke(bench, square)
    assert str(bench.mover.goal) == "P10" and bench.scenario.foes[1].name.endswith(" 2")
    bench.editor.save(tmp_path / "new.toml")
    assert sim.plan(sim.load(tmp_path / "new.toml")).route == settle(bench).route


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_rules_change_and_every_form_reads_back_what_it_shows(bench, game):
    bench.change_rules(game)
    scenario = bench.scenario
    assert [(each.name, str(each.at)) for each in (*scenario.movers, *scenario.foes)] == [
        ("Lidda", "A2"),
        ("Orc", "G2"),
    ]
    for record in (scenario.movers[0], scenario.foes[0], scenario.options, LegendEntry(slope=12.5, tight=True)):
        for blank in forms.blanks(record):
            assert dict(forms.filled(record, blank.key, blank.text)) == dict(record)
    bench.editor.save(bench.editor.path)
    assert sim.load(bench.editor.path).ruleset.name == game


def test_forms_take_what_people_type_and_name_what_is_wrong(bench):
    mover, orc = bench.mover, bench.scenario.foes[0]
    assert forms.filled(mover, "speed", "40 ft").speed == 40
    assert forms.filled(mover, "hp", "").hp is None
    assert str(forms.filled(mover, "goal", "i1, I3").goal) == "I1 or I3"
    archer = forms.filled(orc, "ranged", '{ attack = 5, damage = "1d8" }')
    shown = next(blank.text for blank in forms.blanks(archer) if blank.key == "ranged")
    assert dict(forms.filled(orc, "ranged", shown).ranged) == dict(archer.ranged)
    for key, text, cause in (("ac", "", "ac: this is missing"), ("speed", "fast", "'fast' is not a number")):
        with pytest.raises(BadInput, match=cause):
            forms.filled(mover, key, text)


def test_saving_keeps_comments_and_is_not_taken_for_a_change_on_disk(bench, crossing):
    stroke(bench, "G2", "G1")
    assert bench.editor.saves_in_place and not Editor("ice_bridge").saves_in_place
    bench.editor.save(crossing)
    assert "# at second level" in crossing.read_text() and 'at = "G1"' in crossing.read_text()
    assert not bench.editor.unsaved and not bench.reload_if_changed()


def test_a_change_on_disk_is_reloaded_without_losing_edits(bench, crossing):
    stroke(bench, "G2", "G1")
    text = crossing.read_text()
    crossing.write_text(text + "oops")
    with pytest.raises(BadInput, match="not TOML"):
        bench.reload_if_changed()
    assert not bench.reload_if_changed()
    crossing.write_text(text.replace("ac = 15", "ac = 9"))
    assert bench.reload_if_changed() and bench.mover.ac == 9 and not bench.editor.unsaved
    bench.editor.undo()
    assert str(bench.scenario.foes[0].at) == "G1" and bench.editor.unsaved
