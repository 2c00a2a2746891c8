"""Doors stay as they were left. An orc hits half the time."""

from pathlib import Path

import sim
from sim.model.events import DoorOpened
from tests.support.d20_scenes import best, orc, refusal, scene, unhurt

CASES = Path(__file__).parents[1] / "cases/faults/rules"
DOOR = {"line": [2, 0, 2, 1]}
BOW = {"attack": 4, "damage": "1d6"}


def test_an_archer_shoots_through_the_door_that_the_mover_left_open():
    scenario = sim.load(CASES / "opened_door_stays_open.toml").with_foes("hold")
    assert unhurt(scenario, "open D1 C1 B1 / A1") == 0.55  # +4 against AC 16 needs a 12
    assert unhurt(scenario, "open D1 C1 B1 / C1") == 0.55


def test_the_way_back_takes_no_action_but_may_still_be_written_with_one():
    scenario = scene(".....", doors=[DOOR])
    assert unhurt(scenario, "open B1 C1 B1 C1 / B1") == unhurt(scenario, "open B1 C1 / open B1") == 1
    assert "passes no closed door" in refusal(scenario, "open B1 C1 / open D1")


def test_a_long_arm_strikes_through_a_door_as_soon_as_it_opens():
    scenario = scene(".....", orc("D1", reach=10), doors=[DOOR], at="B1")
    assert unhurt(scenario, "wait / A1") == 1
    assert unhurt(scenario, "open C1") == 0.5


def test_the_planner_counts_the_shots_through_a_door_that_it_opens():
    # Turn 1 ends on C1 or D1, in the archer's sight either way. Only waiting behind the door on B1 is safe.
    hall = {"doors": [DOOR], "speed": 15, "goal": "E1"}
    assert best(scene("........", orc("H1", ranged=BOW), **hall)) == ("B1 / open C1 D1 E1", 1)
    assert best(scene("........", orc("H1", ranged=BOW), **hall | {"goal": "F1"}))[1] == 0.5


def test_the_opening_is_an_event_before_the_step_through():
    events = sim.roll(scene("....", doors=[DOOR]), "open B1 C1")
    assert events[2] == DoorOpened(0)
    assert str(events[3]) == "walk from B1 to C1"
