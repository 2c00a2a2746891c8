"""What must hold on boards too large for brute force."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

import sim
from benchmarks.games import under
from sim.board.square import Square
from sim.files import bundled
from sim.play.encounter import Encounter
from sim.play.start import Start
from sim.search import workspace
from sim.search.field import everywhere
from sim.search.objective import UNHURT
from tests.support import boards
from tests.support.safest import safest

SPEED = Path(__file__).parents[1] / "cases" / "speed"


def search_everywhere(scenario):
    encounter = Encounter(scenario.with_mover(goal=scenario.mover().at))
    return everywhere(Start(encounter, encounter.start), UNHURT)


def skirmish(seed):
    """A 9×7 fight under any of the d20 tables, with long turns."""
    random = Random(seed)
    keys = boards.d20_everything(random)
    grid, (start, *foes) = boards.scattered(random, 7, 9, "." * 12 + random.choice([":==jm#_~", "=jm=jm", "hHtl_*"]), 6)
    keys["map"] |= {"grid": grid}
    keys["mover"][0] |= {"at": start, "goal": start, "speed": random.choice([15, 20, 30])}
    foes = [boards.d20_foe(random, number, at) for number, at in enumerate(foes)]
    return boards.scenario(**keys | {"foe": foes, "ally": [], "turns": random.randint(1, 3)})


def turned(scenario, transpose):
    """Mirrored left to right, or along the diagonal. Together these make every rotation."""
    board = scenario.board

    def move(creature):
        row, column = creature.at
        at = Square(column, row) if transpose else Square(row, board.width - column - creature.side)
        return creature.model_copy(update={"at": at})

    def move_wall(wall):
        x1, y1, x2, y2 = wall.line
        return replace(wall, line=(y1, x1, y2, x2) if transpose else (board.width - x1, y1, board.width - x2, y2))

    kinds = np.ascontiguousarray(board.kinds.T if transpose else board.kinds[:, ::-1])
    walls, doors = tuple(map(move_wall, board.walls)), tuple(map(move_wall, board.doors))
    return replace(
        scenario,
        board=replace(board, kinds=kinds, walls=walls, doors=doors),
        movers=tuple(map(move, scenario.movers)),
        foes=tuple(map(move, scenario.foes)),
    )


@pytest.fixture(params=range(30))
def scenario(request):
    return skirmish(request.param)


def test_mirroring_and_rotating_change_no_odds(scenario):
    unhurt = sim.field(scenario).unhurt
    mirrored = turned(scenario, transpose=False)
    np.testing.assert_allclose(sim.field(mirrored).unhurt, unhurt[:, ::-1], atol=1e-11)
    np.testing.assert_allclose(sim.field(turned(mirrored, transpose=True)).unhurt, np.rot90(unhurt), atol=1e-11)


def test_more_acrobatics_or_more_turns_never_lower_the_odds(scenario):
    unhurt = sim.field(scenario).unhurt
    nimbler = scenario.with_mover(acrobatics=scenario.mover().acrobatics + 1)
    for better in (nimbler, replace(scenario, turns=scenario.turns + 1), replace(scenario, turns=None)):
        assert (sim.field(better).unhurt >= unhurt - 1e-11).all()


def test_a_square_of_the_field_has_the_figures_of_its_route_and_of_its_plan(scenario):
    field = sim.field(scenario)
    for number in range(0, field.unhurt.size, 4):
        square = scenario.board.square(number)
        plan = safest(scenario.with_mover(goal=square))
        assert plan.unhurt == pytest.approx(field.unhurt[square], abs=1e-11)
        if plan.unhurt:
            traced = sim.odds(scenario, field.route(square))
            assert traced.unhurt == pytest.approx(plan.unhurt, abs=1e-11)
            assert (traced.turns, traced.feet) == (plan.turns, plan.feet) == (field.turns[square], traced.feet)


def test_relaxing_and_tolls_lose_nothing(scenario, monkeypatch):
    quick = search_everywhere(scenario).arrivals
    search = workspace.Workspace.search

    def plainly(self, tables, scene, job):
        return search(self, tables, scene, job._replace(relaxed=False, tolled=False, tolls=np.ones_like(job.tolls)))

    monkeypatch.setattr(workspace.Workspace, "search", plainly)
    plain = search_everywhere(scenario).arrivals
    np.testing.assert_allclose(quick["odds"], plain["odds"], atol=1e-11)
    assert (quick[["turn", "length"]] == plain[["turn", "length"]]).all()


@pytest.mark.parametrize(("name", "labels"), [("pitch", 741), ("skirmish", 21_750), ("melee", 21_443)])
def test_the_search_expands_as_many_labels_as_it_did(name, labels):
    """A refactoring keeps these counts, and a new cut lowers them."""
    assert search_everywhere(sim.load(SPEED / f"{name}.toml")).search.workspace.labels_expanded == labels


@pytest.mark.parametrize(("game", "labels"), [("pf2", 21_293), ("5e", 12_052)])
def test_and_as_many_under_the_other_games(game, labels):
    assert search_everywhere(under(game, sim.load(SPEED / "skirmish.toml"))).search.workspace.labels_expanded == labels


@pytest.mark.parametrize("name", ["melee", "skirmish"])
def test_the_cut_between_actions_loses_nothing(name, monkeypatch):
    scenario = under("pf2", sim.load(SPEED / f"{name}.toml"))
    quick = search_everywhere(scenario).arrivals
    search = workspace.Workspace.search

    def plainly(self, tables, scene, job):
        tables.modes["leads"], tables.modes["goes_straight_on"], job.seeds["from_every_rest"] = False, False, False
        return search(self, tables, scene, job)

    monkeypatch.setattr(workspace.Workspace, "search", plainly)
    plain = search_everywhere(scenario).arrivals
    np.testing.assert_allclose(quick["odds"], plain["odds"], atol=1e-11)
    assert (quick[["turn", "length"]] == plain[["turn", "length"]]).all()


def test_out_of_budget_the_odds_are_exact_and_the_bound_holds(monkeypatch):
    scenario = replace(sim.load(SPEED / "melee.toml"), turns=1)
    best = sim.field(scenario).unhurt
    goal = Square.parse("N6")
    monkeypatch.setattr(workspace, "LABEL_BUDGET", 4096)
    field, plan = sim.field(scenario), safest(scenario.with_mover(goal=goal))
    assert not field.optimal
    assert (field.unhurt <= best + 1e-12).all()
    assert (best <= field.upper_bound + 1e-12).all()
    assert plan.unhurt == sim.odds(scenario, plan.route).unhurt <= best[goal] + 1e-12
    assert best[goal] <= plan.as_json()["upper_bound"]
    assert plan.as_json()["optimal"] is False


@pytest.mark.parametrize(
    "name", [SPEED / "cavern.toml", *bundled.listing("scenarios")], ids=lambda name: Path(name).stem
)
def test_the_budget_is_not_needed(name):
    assert search_everywhere(sim.load(name)).search.unproven == 0


def test_a_wide_front_is_searched_by_sectors_to_the_same_answers(monkeypatch):
    scenario = sim.load(SPEED / "skirmish.toml")
    whole = search_everywhere(scenario).arrivals
    monkeypatch.setattr(workspace, "_SEEDS_AT_ONCE", 50)
    by_sectors = search_everywhere(scenario).arrivals
    np.testing.assert_allclose(by_sectors["odds"], whole["odds"], atol=1e-11)
    assert (by_sectors[["turn", "length"]] == whole[["turn", "length"]]).all()


def test_a_horde_is_answered():
    plan = safest(sim.load(SPEED / "horde.toml"))
    assert (plan.unhurt, plan.optimal) == (1, True)
