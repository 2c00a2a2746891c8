from dataclasses import replace
from itertools import permutations

import pytest

import sim
from sim import rules
from sim.board.ground import TERRAINS, WALL, Ground
from sim.board.square import Square
from sim.chance.dice import Dice
from sim.draw.tiles import describe
from sim.errors import BadInput
from sim.files import roster
from sim.files.map_table import LegendEntry
from sim.files.saving import same_scenario
from sim.window.state import creature_edits, forms, map_edits, tools
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.editor import Editor
from sim.window.state.window_state import WindowState
from sim.window.tabs import map_tab
from tests.support.window import settle, stroke

LIDDA, ORC = CreatureRef("mover", 0), CreatureRef("foe", 0)


def terrain(state, *names):
    return [state.scenario.board[Square.parse(name)].terrain for name in names]


def test_a_stroke_has_no_gaps_and_is_undone_whole(state):
    before = state.scenario
    state.set_tool(tools.BRUSH)
    state.set_brush(TERRAINS["ice"])
    stroke(state, "F1", "G1", "I1")
    assert terrain(state, "F1", "G1", "H1", "I1", "F2") == [*["ice"] * 4, "floor"]
    state.editor.undo()
    assert state.scenario is before and not state.editor.unsaved
    state.editor.redo()
    assert terrain(state, "H1") == ["ice"] and state.editor.unsaved


def test_walls_are_painted_round_creatures(state):
    state.set_tool(tools.BOX)
    state.set_brush(WALL)
    stroke(state, "G1", "G3")
    assert terrain(state, "G1", "G2", "G3") == ["wall", "floor", "wall"]


def test_a_door_cuts_its_way_through_a_wall_and_turns_at_a_click(state):
    state.set_tool(tools.WALL)
    stroke(state, (2.1, 0.1), (1.9, 2.8))
    assert not settle(state).reachable
    state.set_tool(tools.DOOR)
    stroke(state, (2, 2), (2, 1))
    assert [wall.line for wall in state.scenario.board.walls] == [(2, 0, 2, 1), (2, 2, 2, 3)]
    reachable = []
    for _ in range(3):
        stroke(state, (2.1, 1.5))
        door = state.scenario.board.doors[0]
        reachable.append((door.open, door.locked, settle(state).reachable))
    assert reachable == [(True, False, True), (False, True, False), (False, False, True)]
    state.set_tool(tools.ERASE)
    stroke(state, (2, 1.5))
    assert not state.scenario.board.doors


def test_creatures_and_the_goal_are_dragged(state):
    stroke(state, "G2", "G1", "H1")
    stroke(state, "I2", "I3")
    assert (str(state.scenario.foes[0].at), str(state.mover.goal)) == ("H1", "I3")
    with pytest.raises(BadInput, match="D1 is a chasm"):
        stroke(state, "H1", "D1")


def test_a_goal_follows_its_foe_through_a_new_name_and_removal(state):
    state.set_tool(tools.GOAL)
    stroke(state, "G2")
    state.edit(creature_edits.with_keys(state.scenario, ORC, name="鬼"))
    assert str(state.mover.goal) == "attack 鬼"
    state.edit(creature_edits.removed(state.scenario, ORC))
    assert str(state.mover.goal) == "G2"


def test_a_map_is_not_cut_from_under_a_creature(state):
    with pytest.raises(BadInput, match="off the map"):
        state.edit(replace(state.scenario, board=map_edits.resized(state.scenario.board, 4, 3)))
    assert map_edits.resized(state.scenario.board, 12, 2).shape == (2, 12)


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_an_encounter_is_built_from_nothing_in_every_game(game, tmp_path):
    state = WindowState(Editor())
    state.change_rules(game)
    for role, squares in (("foe", ("F5", "J5")), ("mover", ("A1", "P10"))):
        keys = next(iter(roster.listing(state.scenario.ruleset, role).values()))
        for square in squares:
            if state.tool is not tools.GOAL:
                state.set_tool(tools.placing(role, keys))
            stroke(state, square)
    assert str(state.mover.goal) == "P10" and state.scenario.foes[1].name.endswith(" 2")
    state.editor.save(tmp_path / "new.toml")
    assert sim.plan(sim.load(tmp_path / "new.toml")).route == settle(state).route


@pytest.mark.parametrize("game", rules.FOLDERS)
def test_rules_change_and_every_form_reads_back_what_it_shows(state, game):
    state.change_rules(game)
    scenario = state.scenario
    assert [(each.name, str(each.at)) for each in (*scenario.movers, *scenario.foes)] == [
        ("Lidda", "A2"),
        ("Orc", "G2"),
    ]
    for record in (scenario.movers[0], scenario.foes[0], scenario.options, LegendEntry(slope=12.5, tight=True)):
        for field in forms.fields_of(record):
            assert dict(forms.with_typed(record, field.key, field.text)) == dict(record)
    state.editor.save(state.editor.path)
    assert sim.load(state.editor.path).ruleset.name == game


def test_forms_take_what_people_type_and_name_what_is_wrong(state):
    mover, orc = state.mover, state.scenario.foes[0]
    assert forms.with_typed(mover, "speed", "40 ft").speed == 40
    assert forms.with_typed(mover, "hp", "").hp is None
    assert str(forms.with_typed(mover, "goal", "i1, I3").goal) == "I1 or I3"
    archer = forms.with_typed(orc, "ranged", '{ attack = 5, damage = "1d8" }')
    shown = next(field.text for field in forms.fields_of(archer) if field.key == "ranged")
    assert dict(forms.with_typed(orc, "ranged", shown).ranged) == dict(archer.ranged)
    for key, text, cause in (("ac", "", "A[Cc]: this is missing"), ("speed", "fast", "'fast' is not a number")):
        with pytest.raises(BadInput, match=cause):
            forms.with_typed(mover, key, text)


def test_saving_keeps_comments_and_is_not_taken_for_a_change_on_disk(state, crossing):
    stroke(state, "G2", "G1")
    assert state.editor.saves_in_place and not Editor("ice_bridge").saves_in_place
    state.editor.save(crossing)
    assert "# at second level" in crossing.read_text() and 'at = "G1"' in crossing.read_text()
    assert not state.editor.unsaved and not state.editor.read_if_changed()


def type_number(state, who, **keys):
    state.edit(creature_edits.with_keys(state.scenario, who, **keys))


@pytest.mark.parametrize(("home", "away"), list(permutations(rules.FOLDERS, 2)))
def test_switching_game_and_back_changes_nothing(state, home, away):
    state.change_rules(home)
    type_number(state, LIDDA, acrobatics=20, reach=10)
    type_number(state, ORC, damage="3d10+1", reach_weapon=True)
    before = state.scenario
    state.change_rules(away)
    state.change_rules(home)
    assert same_scenario(state.scenario, before)


def test_typed_numbers_follow_their_creature_through_edits_in_another_game(state):
    for name, at, attack in (("Goblin", "H1", 7), ("Wolf", "H3", 9)):
        keys = {"name": name, "bab": 2, "attack": attack, "damage": "1d4"}
        state.edit(creature_edits.added(state.scenario, "foe", keys, Square.parse(at)))
    state.edit(replace(state.scenario, options=state.scenario.options.with_keys(tumble_past=22)))
    state.change_rules("flip")
    type_number(state, LIDDA, defense=13)
    type_number(state, CreatureRef("foe", 2), name="Warg", at="I3")
    state.edit(creature_edits.removed(state.scenario, CreatureRef("foe", 1)))
    state.editor.undo()
    state.edit(creature_edits.removed(state.scenario, ORC))
    state.change_rules("d20")
    assert [(foe.name, str(foe.at), foe.attack) for foe in state.scenario.foes] == [
        ("Goblin", "H1", 7),
        ("Warg", "I3", 9),
    ]
    assert (state.mover.ac, state.scenario.options.tumble_past) == (15, 22)
    state.change_rules("flip")
    assert state.mover.defense == 13


def test_editions_of_a_game_share_their_numbers(state):
    state.change_rules("flip")
    state.change_rules("pf1")
    assert (state.mover.acrobatics, state.scenario.foes[0].attack) == (6, 4)
    type_number(state, ORC, cmd=27, attack=11)
    state.change_rules("d20")
    assert (state.scenario.foes[0].attack, state.scenario.foes[0].bab) == (11, 1)
    state.change_rules("pf1")
    assert state.scenario.foes[0].cmd == 27


@pytest.mark.parametrize("ground", dict.fromkeys(map_tab.GROUNDS), ids=describe)
def test_every_swatch_is_painted_and_saved_whole(state, crossing, ground):
    state.set_tool(tools.BRUSH)
    state.set_brush(ground)
    stroke(state, "B1")
    state.editor.save(crossing)
    assert sim.load(crossing).board[Square.parse("B1")] == ground


def test_a_hazard_is_typed_a_key_at_a_time_and_painted_once_it_makes_sense(state, crossing):
    state.set_tool(tools.BRUSH)
    state.set_brush(TERRAINS["floor"])
    for key, text in (("save", "fort"), ("dc", "14"), ("half", "yes")):
        state.set_brush(forms.with_typed(state.brush, key, text))
    with pytest.raises(BadInput, match="add damage"):
        stroke(state, "B1")
    state.set_brush(forms.with_typed(state.brush, "damage", "2d6 + 1"))
    stroke(state, "B1")
    state.editor.save(crossing)
    assert sim.load(crossing).board[Square.parse("B1")] == Ground(save="fort", dc=14, damage=Dice((6, 6), 1), half=True)


def test_hiding_a_web_and_showing_it_again_leaves_it_as_it_was(state):
    state.set_brush(TERRAINS["web"])
    for hidden, cost in (("yes", 1), ("", 2)):
        state.set_brush(forms.with_typed(state.brush, "hidden", hidden))
        assert state.brush.ground.cost == cost
