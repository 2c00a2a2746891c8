"""A game that the engine has never seen needs nothing but its rules."""

import sys
from random import Random

import pytest
import tomlkit

import sim
from sim import rules
from tests.support import boards, dash
from tests.support.brute_force import BruteForce
from tests.support.by_hand import priced, safest
from tests.support.studies import command


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(rules.FOLDERS, "dash", "dash")
    monkeypatch.setitem(sys.modules, "sim.rules.dash.ruleset", dash)


def keys(grid, at, goal, *foes, grace=0, **top):
    return {
        "rules": "dash",
        "foes": "hold",
        "map": {"grid": "\n".join(grid.split())},
        "mover": [{"name": "Wren", "at": at, "goal": goal, "grace": grace}],
        "foe": [{"name": f"Foe at {foe}", "at": foe, "wits": 4, "damage": "1d4", "speed": 5} for foe in foes],
    } | top


def random_board(seed, **top):
    random = Random(seed)
    grid, (start, goal, *foes) = boards.scattered(random, 2, 4, "....===#", 2 + random.randint(1, 2))
    return boards.scenario(**keys(grid, start, goal, *foes, grace=random.randint(-1, 2), turns=2, **top))


def test_its_odds_by_hand():
    board = boards.scenario(**keys(".=... ##.##", "A1", "E1", "C2"))
    priced(board, "B1 C1 D1 / E1", unhurt=1 / 2 * 4 / 6)
    priced(board, "dash B1 C1 D1:sneak / E1", unhurt=1 / 2 * (1 - 1 / 2 * 1 / 2))
    safest(board, "B1 / C1 D1:sneak / E1", unhurt=1 / 2 * (1 - 1 / 2 * 2 / 6))


@pytest.mark.parametrize("foes", ["hold", "chase"])
@pytest.mark.parametrize("seed", range(6))
def test_the_search_agrees_with_brute_force(seed, foes):
    board = random_board(seed, foes=foes)
    brute_force, field = BruteForce(board), sim.field(board)
    arrivals = brute_force.arrivals()
    for square in map(board.board.square, range(board.board.kinds.size)):
        assert field.unhurt[square] == pytest.approx(arrivals.get(square, [0])[0], abs=1e-10), square
    assert sim.plan(board, prefer="safest").unhurt == pytest.approx(arrivals.get("goal", [0])[0], abs=1e-10)
    best = sim.plan(board)
    best = best.better_with_retries or best
    assert best.unhurt_with_retries == pytest.approx(brute_force.best_play(brute_force.encounter.start, 2), abs=1e-10)


def test_the_commands_work_with_it(tmp_path, capsys):
    path = tmp_path / "dash.toml"
    path.write_text(tomlkit.dumps(keys(".=... ##.##", "A1", "E1", "C2")), "utf-8")
    assert command("plan", path) == 0
    assert "sneak past Foe at C2: DC 4, roll 4+, 50%" in capsys.readouterr().out
    assert command("render", path, "-o", tmp_path / "plan.png") == 0
    assert command("report", path, "-o", tmp_path / "report.html") == 0
    assert sim.plan(boards.scenario(**keys("._.", "A1", "C1"))).why_not == "there is no footing at B1"
