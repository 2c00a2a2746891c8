"""Other people's files, against facts that were worked out apart from this program."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import sim
from sim.board.square import Square
from sim.board.walls import blocked_steps
from sim.errors import BadInput
from sim.files.importers.formats import import_map
from sim.files.map_writer import save_map
from tests.support.foreign_maps import REAL_MAPS, needs_real_maps, reopened, step_graph

pytestmark = needs_real_maps

FACTS = {  # width, height, walls, doors, floor
    "uvtt/sample_map.dd2vtt": (10, 10, 7, 2, 100),
    "uvtt/red_tower_base.dd2vtt": (10, 12, 89, 4, 120),
    "uvtt/headmasters_quarters.dd2vtt": (10, 10, 14, 6, 100),
    "uvtt/oganm_test.dd2vtt": (20, 20, 197, 3, 400),
    "foundry/first_steps_inn.json": (15, 15, 27, 2, 225),
    "foundry/butchers_shop.json": (30, 25, 97, 23, 750),
    "foundry/animal_lot.json": (36, 25, 197, 8, 900),
    "foundry/olegs_trading_post.json": (32, 25, 86, 13, 800),
    "tiled/perspective_walls.tmx": (32, 32, 0, 0, 946),  # 77 walls on the first layer, and one on those above
    "tiled/mapbig1.tmx": (100, 50, 0, 0, 5000),
    "tiled/office.tmj": (31, 21, 0, 0, 366),
    "donjon/catacombs_of_dark_wyrms.json": (71, 71, 0, 143, 1980),
    "donjon/prison_of_the_gargoyle_princess.json": (51, 65, 0, 127, 1942),
    "donjon/forsaken_sanctum_cave.json": (51, 51, 0, 0, 1117),
    "donjon/sample1_tsv.txt": (31, 37, 0, 0, 317),
    "watabou/chapel_of_the_storm_dragon.json": (14, 13, 0, 5, 110),
    "watabou/fortress_of_darketh.json": (24, 37, 0, 34, 311),
    "watabou/swamp_shrine_of_the_storm_lord.json": (35, 32, 0, 29, 422),
    "movingai/arena.map": (49, 49, 0, 0, 2054),
    "movingai/den312d.map": (65, 81, 0, 0, 2445),
}


@pytest.mark.parametrize("name", FACTS)
def test_sizes_and_counts(name):
    found = import_map(REAL_MAPS / name)
    assert (*found.counts.values(), found.board.enterable.sum()) == FACTS[name]


@pytest.mark.parametrize("name", FACTS)
def test_the_written_map_opens_as_the_same_board(name, tmp_path):
    board = import_map(REAL_MAPS / name).board
    save_map(board, tmp_path / "map.toml")
    again = reopened(tmp_path / "map.toml")
    assert (again.walls, again.doors, again.artwork) == (board.walls, board.doors, board.artwork)
    assert np.array_equal(again.table(repr), board.table(repr))


@pytest.mark.parametrize("name", [name for name, facts in FACTS.items() if facts[3]])
def test_every_door_inside_the_map_stops_a_step_that_is_free_once_it_opens(name):
    board = import_map(REAL_MAPS / name).board
    free = replace(board, doors=()).steps & board.enterable[..., None]
    for door in board.doors:
        x, y = np.reshape(door.line, (2, 2)).mean(axis=0)
        if min(x, y, board.width - x, board.height - y) > 0.5:
            assert (free & blocked_steps([door.line], board.shape)).any(), door


@pytest.mark.parametrize("name", [name for name in FACTS if name.startswith(("watabou", "donjon/p", "donjon/c"))])
def test_a_generated_dungeon_is_one_piece_with_its_doors_open_and_several_with_them_shut(name):
    board = import_map(REAL_MAPS / name).board
    floor = [Square(*at) for at in np.argwhere(board.enterable).tolist()]
    pieces = 2 if "catacombs" in name else 1  # its generator left three squares with rock all round
    assert nx.number_connected_components(step_graph(replace(board, doors=())).subgraph(floor)) == pieces
    assert nx.number_connected_components(step_graph(board).subgraph(floor)) > pieces


def test_tokens_stand_where_foundry_has_them():
    tokens = import_map(REAL_MAPS / "foundry/first_steps_inn.json").tokens
    assert [token.square[::-1] for token in tokens] == [(7, 5), (10, 14), (5, 8)]


def test_a_hex_map_is_refused():
    with pytest.raises(BadInput, match=r"hexagonal-mini.tmx: this map is hexagonal"):
        import_map(REAL_MAPS / "tiled/hexagonal-mini.tmx")


@pytest.mark.parametrize("name", ["arena.map", "den312d.map"])
def test_routes_are_as_long_as_the_published_optimal_ones(name, tmp_path):
    (tmp_path / name).write_bytes((REAL_MAPS / "movingai" / name).read_bytes())
    problems = [line.split()[4:] for line in (REAL_MAPS / "movingai" / f"{name}.scen").read_text().splitlines()[1:]]
    assert len(problems) == 40
    for *places, length in problems:
        x1, y1, x2, y2 = map(int, places)
        (tmp_path / "walk.toml").write_text(
            f'map = "{name}"\ndiagonals = "exact"\npace = "move"\n[[mover]]\nname = "Walker"\n'
            f'at = "{Square(y1, x1)}"\ngoal = "{Square(y2, x2)}"\nspeed = 2000\nacrobatics = 0\nac = 10\n'
        )
        assert sim.plan(sim.load(tmp_path / "walk.toml")).feet / 5 == pytest.approx(float(length), abs=0.001)
