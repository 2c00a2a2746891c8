"""The reason for "no route" is the true one, and names what is in the way."""

import json

import pytest
import tomlkit

import sim
from sim.board.square import Square
from sim.studies.report.findings import study
from tests.support import d20_scenes, games
from tests.support.boards import scenario
from tests.support.studies import command, rows_of

MOVERS = games.MOVERS | dict.fromkeys(("d20", "pf1"), d20_scenes.MOVER)
FOES = games.FOES | dict.fromkeys(("d20", "pf1"), d20_scenes.orc("A1", cmd=40))
ALL = ("d20", "flip", "d100")


def keys(game, grid, x="floor", foe=None, doors=(), top=None, **mover):
    """From A1 to the end of the first row."""
    rows = grid.split()
    return {
        "rules": game,
        "foes": "hold",
        "map": {"grid": "\n".join(rows), "legend": {"x": x}, "doors": list(doors)},
        "mover": [MOVERS[game] | {"name": "Wren", "at": "A1", "goal": str(Square(0, len(rows[0]) - 1))} | mover],
        "foe": [FOES[game] | {"name": "Orc", "at": foe}] * bool(foe),
    } | (top or {})


def door(column, rows=1, locked=True):
    return [{"line": [column, 0, column, rows], "locked": locked}]


CHECK, LONG = "takes a check that cannot be passed", "takes more than the"
REASONS = [
    *((keys(game, "..xx", {"elevation": 30}), "the ledge at C1 is 30 ft up") for game in ALL),
    (keys("d20", "..xx ##xx", {"elevation": 15}), f"the ledge at C1 {CHECK}: bounce up the walls: DC 50"),
    (keys("d20", "xx..", {"elevation": 200}, hp=3), "the ledge at C1 is sure to end the route: drop 200 ft"),
    (keys("pf1", "xx..", {"elevation": 30}), "the ledge at C1 is sure to end the route: drop 30 ft"),
    (keys("flip", "xx..", {"elevation": 10}), "the ledge at C1 is 10 ft down"),
    (keys("d100", "xx..", {"elevation": 200}, wounds=2), "the ledge at C1 is sure to end the route"),
    *((keys(game, "..x..", "liquid"), "C1 is liquid") for game in ("flip", "d100")),
    (keys("pf1", "..xxxxxx..", "liquid"), "liquid"),
    (keys("d20", "..x..", "liquid"), f"the liquid at C1 {CHECK}"),
    (keys("d20", f".{'x' * 12}.", "liquid", acrobatics=90), f"the liquid at B1 {LONG} 60 ft"),
    *((keys(game, ".._.."), "C1 is a chasm") for game in ALL),
    (keys("d20", "....._____.", jump=0), f"the chasm at J1 {CHECK}: jump: DC 25"),  # with its run-up
    (keys("d20", "..___.", jump=0), f"the chasm at E1 {CHECK}: jump: DC 30"),  # with no room for one
    (keys("d100", "._______.", strength=30), f"the chasm at H1 {CHECK}: leap: target 0"),
    (keys("d20", f".{'_' * 12}.", jump=120), f"the chasm at B1 {LONG} 60 ft"),
    (keys("d20", "..x..", {"tight": True}), f"the tight space at C1 {CHECK}: squeeze through: DC 30"),
    (keys("flip", "..x..", {"tight": True}, size="huge"), f"the tight space at C1 {CHECK}"),
    (keys("d100", "..x..", {"tight": True}), "C1 is tight"),
    (keys("d20", "...#... ....... ...#...", size="huge", goal="E1"), "too tight for Wren, who is huge"),
    (keys("d20", "...#... ...#... ...#...", size="huge", goal="E1"), "walled off: walls part E1 from Wren"),
    *((keys(game, "....", doors=door(2)), 'locked door; to open it, add "B1|C1" = "open"') for game in ALL),
    *((keys(game, "....", doors=door(2, locked=False)), "closed door") for game in ("flip", "d100")),
    (keys("d20", ".....", foe="C1", armor="heavy"), "Orc holds C1, which takes a tumble to enter, and Wren cannot"),
    (keys("pf1", ".....", foe="C1"), f"Orc at C1 {CHECK}: tumble through Orc: DC 45"),
    (keys("flip", ".....", foe="C1", acrobatics=1), f"Orc at C1 {CHECK}: tumble through Orc: target 15"),
    (keys("flip", ".....", foe="C1", speed=5), f"Orc at C1 {LONG} 5 ft"),
    (keys("d100", ".....", foe="C1"), "Orc holds C1, which takes a somersault"),
    *((keys(game, "...", foe="C1"), "C1 is taken by Orc") for game in ALL),
    *((keys(game, ".._"), "no turn can end on the chasm at C1") for game in ALL),
    *((keys(game, "..x.", {"slope": 60}), "C1 is too steep") for game in ALL),
    *((keys(game, "." * 20, top={"turns": 1}), "too far for 1 turn") for game in ALL),
    (keys("d20", "..@.", speed=15, top={"pace": "move"}), f"the deep bog at C1 {LONG} 15 ft"),
    (keys("d20", "...", bound="manacles"), f"setting out {CHECK}: escape the manacles: DC 30"),
    (keys("d20", "....", foe="D1", goal={"flank": "Orc"}), "flank Orc: that takes an ally"),
    (keys("d20", "....", foe="D1", goal={"attack": "Orc"}, reach=0), "Wren has no reach"),
    # What can be passed is not blamed, and nor is the longer way round.
    (keys("d20", ".=.x.", "liquid", doors=door(1, locked=False)), "the liquid at D1"),
    (keys("flip", ".x. .#. .#. ._.", "liquid"), "B1 is liquid"),
]


@pytest.mark.parametrize(("keys", "reason"), REASONS, ids=[f"{keys['rules']}: {reason}" for keys, reason in REASONS])
def test_the_reason_names_what_is_in_the_way(keys, reason):
    for foes in ("hold", "chase") if not keys["foe"] else ("hold",):
        for prefer in ("best", "safest", "survive", "fastest", "no-rolls"):
            plan = sim.plan(scenario(**keys | {"foes": foes}), prefer=prefer)
            assert not plan.reachable
            assert reason in plan.why_not


@pytest.mark.parametrize("game", ALL)
def test_every_command_gives_the_reason(game, tmp_path, capsys):
    path, ledge = tmp_path / "ledge.toml", keys(game, "..xx", {"elevation": 30})
    path.write_text(tomlkit.dumps(ledge), "utf-8")
    assert command("plan", path, "--json") == 0
    printed = json.loads(capsys.readouterr().out)["plans"][0]
    assert command("batch", path, "-o", tmp_path / "rows.jsonl") == 0
    reported = study(scenario(**ledge), seconds=0).as_json()["plans"][0]
    for answer in (printed, reported, rows_of(tmp_path / "rows.jsonl")[0]):
        assert "the ledge at C1 is 30 ft up" in answer["why_not"]
    assert sim.field(scenario(**ledge)).as_json()["turns"] == [[0, 1, None, None]]


@pytest.mark.parametrize("size", ["medium", "large", "huge"])
@pytest.mark.parametrize("column", [4, 4.5])
def test_opening_the_door_that_is_named_gives_a_route(size, column):
    locked = keys("d20", "......... ......... .........", doors=door(column, 3), size=size, goal="G1")
    name = sim.plan(scenario(**locked)).why_not.split('"')[1]
    assert sim.plan(scenario(**locked | {"doors": {name: "open"}})).unhurt == 1
