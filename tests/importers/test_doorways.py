"""A room drawn with thin walls neither leaks nor loses its doorway, wherever it lies against the grid."""

import cmath
import math
import random
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import pytest

from sim.board.square import Square
from sim.board.walls import Door, Wall
from sim.files.importers.thin_walls import open_floor, with_thin_walls
from tests.support.foreign_maps import step_graph

OUTSIDE = Square(0, 0)


class Placing:
    """A turn and an offset, often one that puts walls on or beside the centres."""

    def __init__(self, seed):
        self.luck = luck = random.Random(seed)
        angle = luck.choice([0, 0, math.pi / 4, luck.uniform(0, 7), luck.uniform(0, 7), luck.uniform(-0.1, 0.1)])
        self.turn = cmath.rect(1, angle + luck.randrange(4) * math.pi / 2)
        x, y = (6 + luck.choice([0, 0.5, luck.random(), luck.random(), luck.uniform(0.44, 0.56)]) for _ in "xy")
        self.offset, self.inside = complex(x, y), Square(6, 6)

    def lines(self, *points):
        placed = [self.offset + point * self.turn for point in points]
        return [(a.real, a.imag, b.real, b.imag) for a, b in pairwise(placed)]


def room(seed, width, has_door, thickness=0.0, corridor=0.0):
    placing = Placing(seed)
    start = placing.luck.choice([-1, 0, -0.5, -2, placing.luck.uniform(-2, 2 - width)])
    top, bottom = start * 1j, (start + width) * 1j

    def ring(half):
        return [half + bottom, *(half * corner for corner in (1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j)), half + top]

    outline = [*ring(2), *ring(2 + thickness)[::-1], 2 + bottom] if thickness else ring(2)
    outline = [2 + corridor + bottom, *outline, 2 + corridor + top] if corridor else outline
    doors = placing.lines(2 + thickness / 2 + top, 2 + thickness / 2 + bottom) if has_door else []
    walls = placing.lines(*outline)
    found = with_thin_walls("test", open_floor(13, 13), list(map(Wall, walls)), list(map(Door, doors)))
    assert (found.walls, found.doors) == (len(walls), len(doors))
    return found, placing.inside


def leads_out(board, square):
    return nx.has_path(step_graph(board), square, OUTSIDE)


@pytest.mark.parametrize(
    "shape", [{"width": 1}, {"width": 0.4}, {"width": 1, "thickness": 0.3}, {"width": 1, "corridor": 2}], ids=str
)
def test_a_door_seals_its_room_when_shut_and_leads_out_when_open(shape):
    for seed in range(70):
        found, inside = room(seed, has_door=True, **shape)
        assert not leads_out(found.board, inside), seed
        assert leads_out(replace(found.board, doors=()), inside), seed


@pytest.mark.parametrize(
    "shape", [{"width": 1}, {"width": 0.8}, {"width": 1, "thickness": 1}, {"width": 1, "corridor": 2}], ids=str
)
def test_a_plain_gap_leads_out(shape):
    for seed in range(70):
        found, inside = room(seed, has_door=False, **shape)
        assert leads_out(found.board, inside), seed


def test_widening_a_doorway_never_opens_the_sealed_room_beside_it():
    widened = 0
    for seed in range(100):
        placing = Placing(seed)
        sealed = placing.lines(0j, -3 + 0j, -3 - 3j, 3 - 3j, 3 + 0j, 0j)
        walls = [*sealed, *placing.lines(-3 + 0j, -3 + 3j, 3 + 3j, 3 + 0j), *placing.lines(0.5j, 3j)]
        found = with_thin_walls("test", open_floor(13, 13), list(map(Wall, walls)), [Door(*placing.lines(0j, 0.5j))])
        widened += any("widened" in note for note in found.notes)
        graph = step_graph(replace(found.board, doors=()))
        points = (placing.offset + point * placing.turn for point in (-1.5j, -1.5 + 1.5j))
        shut_in, next_door = (Square(int(point.imag), int(point.real)) for point in points)
        assert not nx.has_path(graph, shut_in, next_door), seed
        assert not nx.has_path(graph, next_door, OUTSIDE), seed
    assert widened > 10


def test_walls_that_lose_no_doorway_are_not_touched():
    walls, doors = (Wall((2.5, 0, 2.5, 2)), Wall((2.5, 3, 2.5, 5)), Wall((4, 0, 4, 1))), (Door((4, 1, 4, 2)),)
    found = with_thin_walls("test", open_floor(6, 5), walls, doors)
    assert (found.board.walls, found.board.doors, found.notes) == (walls, doors, ())


def test_a_narrow_door_is_stretched_only_to_the_nearest_step():
    walls = [Wall((2, 0, 2, 1.55)), Wall((2, 1.9, 2, 4))]
    found = with_thin_walls("test", open_floor(4, 4), walls, [Door((2, 1.55, 2, 1.9))])
    assert found.board.walls == (Wall((2, 0, 2, 1.44)), walls[1])
    assert found.board.doors == (Door((2, 1.44, 2, 1.9)),)
    assert "C2" in found.notes[0]


def test_a_door_drawn_over_an_unbroken_wall_stays_blocked_and_is_reported():
    found = with_thin_walls("test", open_floor(4, 4), [Wall((2, 0, 2, 4))], [Door((2, 1, 2, 2), open=True)])
    assert not leads_out(found.board, Square(1, 3))
    assert "No step fits the doorway at C2" in found.notes[0]
