"""Keeping doorways passable when walls are drawn off the grid.

A step is stopped by any wall within a twentieth of a square, so a doorway that is narrow, slanted or off the grid
may have no step through it. Every door and every gap between walls is checked, and a blocked one is widened a little.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, product
from typing import TypeVar

import numpy as np

from sim.board.board import Board, Mask, neighbours
from sim.board.square import DIRECTIONS
from sim.board.walls import CLEARANCE, Door, Line, Points, Wall, blocked_steps, come_close
from sim.files.importers.segments import Indices, ends_of, line_between, near, nearest_on, within_box

Barrier = TypeVar("Barrier", bound=Wall)
Step = frozenset[complex]  # the centres of two neighbouring squares
Crossing = tuple[complex, ...]  # the centres along one or two steps through a doorway

# Work is counted in walls tested. The limit keeps even a tangle of walls to a few seconds.
_MOST_WORK = 50_000
_WIDENING_COST = 10  # times the work of testing a doorway
# Under a tenth of a square, so that no square that was clear of a wall comes clear on its other side.
_SHIFTS = (0.07 + 0.07j, -0.07 - 0.07j, 0.07 - 0.07j, -0.07 + 0.07j)

_AROUND = 3  # how many squares are looked at on every side
_APPROACH = 1.7  # a mover goes through from a square whose centre is this near to the doorway's middle
_RECESS = 0.9  # a gap that leads less than this many squares deep is no doorway
_MARGIN = CLEARANCE + 0.01
_CROSSINGS_TRIED = 8

_NARROWEST, _WIDEST = 0.7, 1.6  # a wider gap always holds a step
_BLOCK = 4  # gaps are looked for in blocks this many squares wide
_MOST_WALLS = 400  # near one block; more are scenery, and slow to search
_SHARP = 0.5  # the length of the summed directions of two walls that bend by 30 degrees


@dataclass
class Widened:
    """A board with its doorways widened, and what was done to it."""

    board: Board
    shifted: bool = False
    widened: list[Line] = field(default_factory=list)
    blocked: list[Line] = field(default_factory=list)  # doorways that still have no step through them
    unchecked: int = 0
    work: int = 0


def widen_doorways(board: Board) -> Widened:
    """Widen blocked doorways. If some stay blocked, try again with all the walls shifted slightly."""
    best = _Widener(board).widen_all()
    # If a passage's walls run over the squares' centres, no square in it can be entered, so widening does not help.
    for shift in _SHIFTS if best.work * len(_SHIFTS) < _MOST_WORK and not board.solid.any() else ():
        if any(math.dist(line[:2], line[2:]) <= 1 + 2 * CLEARANCE for line in best.blocked):  # a wider one is a recess
            moved = replace(board, walls=_shifted(board.walls, shift), doors=_shifted(board.doors, shift))
            tried = replace(_Widener(moved).widen_all(), shifted=True)
            best = min(best, tried, key=lambda result: len(result.blocked) + result.unchecked)
    return best


def _shifted(walls: tuple[Barrier, ...], shift: complex) -> tuple[Barrier, ...]:
    starts, ends = (points + shift for points in ends_of(wall.line for wall in walls))
    return tuple(replace(wall, line=line) for wall, line in zip(walls, map(line_between, starts, ends), strict=True))


class _Widener:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._floor_steps = board.steps_past([]) & neighbours(board.enterable) & board.enterable[..., None]
        self._doors = list(board.doors)
        self._pieces = [[wall] for wall in board.walls]  # of each wall, as doorways are cut wider
        self._wall_ends = ends_of(wall.line for wall in board.walls)
        self._door_ends = ends_of(door.line for door in board.doors)
        self._result = Widened(board, work=(len(board.walls) + len(board.doors)) * 2)

    def widen_all(self) -> Widened:
        board = self._board
        barriers = [wall for wall in (*board.walls, *board.doors) if wall.stops_movement]
        gaps = [(None, Door(line)) for line in find_gaps([wall.line for wall in barriers])]
        shut = [wall.line for wall in barriers if not isinstance(wall, Door) or wall.locked]
        # The quick test needs every step of the map, which among very long walls costs more than it saves.
        worthwhile = sum(math.dist(line[:2], line[2:]) for line in shut) < 100 * (len(gaps) + len(board.doors))
        free = self._floor_steps & ~blocked_steps(shut, board.shape) if worthwhile else np.zeros_like(self._floor_steps)
        most_work = self._result.work + _MOST_WORK
        for number, door in [*enumerate(board.doors), *gaps]:
            if not door.stops_movement or _on_edge(door.line, board) or _crossed(door.line, free):
                continue
            if self._result.work > most_work:
                self._result.unchecked += 1
            else:
                self._widen(door, number)
        walls = tuple(wall for pieces in self._pieces for wall in pieces)
        return replace(self._result, board=replace(board, walls=walls, doors=tuple(self._doors)))

    def _widen(self, door: Door, number: int | None) -> None:
        """`number` is None for a plain gap."""
        middle, reach = complex(sum(door.line[::2]), sum(door.line[1::2])) / 2, 1.5 * (_AROUND + 1)
        nearby = [each for each in near(*self._wall_ends, middle, reach) if self._board.walls[each].stops_movement]
        others = [self._doors[each] for each in near(*self._door_ends, middle, reach) if each != number]
        walls = [wall for each in nearby for wall in self._pieces[each]]
        doorway = Doorway(door, walls, [other for other in others if other.stops_movement], self._floor_steps)
        self._result.work += (cost := 30 + len(walls) + len(others))
        if doorway.passable or (number is None and doorway.is_recess):
            return
        self._result.work += _WIDENING_COST * cost
        if (widening := doorway.widening()) is None:
            self._result.blocked.append(door.line)
            return
        self._result.widened.append(door.line)
        left = iter(widening.walls)
        for each in nearby:
            self._pieces[each] = [wall for _ in self._pieces[each] for wall in next(left)]
        if number is not None:
            self._doors[number] = widening.door


def _on_edge(line: Line, board: Board) -> bool:
    across, down = line[::2], line[1::2]
    return min(max(across), max(down), board.width - min(across), board.height - min(down)) <= 0.5 + CLEARANCE


def _crossed(line: Line, free: Mask) -> bool:
    """A quick test that passes most doorways: a free step crosses the line, or leads each way from a centre on it."""
    start, end = complex(*line[:2]), complex(*line[2:])
    middle, margin = (start + end) / 2, CLEARANCE / abs(end - start)
    top, left = max(int(middle.imag) - 1, 0), max(int(middle.real) - 1, 0)
    exits = set()
    for row, column, direction in np.argwhere(free[top : top + 3, left : left + 3]).tolist():
        # Seen from the line, which then runs from 0 to 1.
        first = (complex(left + column + 0.5, top + row + 0.5) - start) / (end - start)
        step = complex(*DIRECTIONS[direction]) / (end - start)
        if margin < first.imag < -step.imag - margin and 0 < (first - step * first.imag / step.imag).real < 1:
            return True
        if abs(first.imag) <= margin < abs((first + step).imag) and 0 < first.real < 1:
            exits.add((first, step.imag > 0))
    return any((centre, not side) in exits for centre, side in exits)


@dataclass(frozen=True)
class Widening:
    walls: list[list[Wall]]  # what is left of each wall
    door: Door


@dataclass(frozen=True)
class Doorway:
    """A door, or a gap that is treated as one, with the walls and squares around it."""

    door: Door
    walls: Sequence[Wall]  # those nearby that stop movement
    other_doors: Sequence[Door]
    floor_steps: Mask  # the steps that the whole map would allow without thin walls

    @cached_property
    def passable(self) -> bool:
        """Whether at most two steps lead from one side to the other."""
        steps = self._steps([*self.walls, *(door for door in self.other_doors if door.locked and not self.door.locked)])
        reached = set(self._approaches(1))
        for _ in range(2):
            reached = reached.union(*(step for step in steps if step & reached))
        return not reached.isdisjoint(self._approaches(-1))

    @property
    def is_recess(self) -> bool:
        """Whether one side ends in a wall before there is room for a square."""
        outward = 1j * self._half / abs(self._half)
        return any(
            not self._approaches(side) and self._hidden(np.array([self._middle + side * _RECESS * outward]))[0]
            for side in (1, -1)
        )

    def widening(self) -> Widening | None:
        """Cut the walls back just clear of the nearest crossing. None if every cut would open another room."""
        for crossing in sorted(self._crossings(), key=self._detour)[:_CROSSINGS_TRIED]:
            widening = self._clear(crossing)
            if self._opens_only_the_doorway(widening, crossing):
                return widening
        return None

    @cached_property
    def _middle(self) -> complex:
        x1, y1, x2, y2 = self.door.line
        return complex(x1 + x2, y1 + y2) / 2

    @cached_property
    def _half(self) -> complex:
        return complex(*self.door.line[2:]) - self._middle

    def _side(self, centre: complex) -> int:
        return 1 if ((centre - self._middle) / self._half).imag > 0 else -1

    @cached_property
    def _view(self) -> tuple[complex, Mask]:
        """The top-left corner of the squares that are looked at, and their steps."""
        column, row = int(self._middle.real), int(self._middle.imag)
        left, top = max(column - _AROUND, 0), max(row - _AROUND, 0)
        return complex(left, top), self.floor_steps[top : row + _AROUND + 1, left : column + _AROUND + 1]

    def _steps(self, walls: Sequence[Wall]) -> set[Step]:
        corner, steps = self._view
        starts, ends = (points - corner for points in ends_of(wall.line for wall in walls))
        enters, leaves = (
            fraction.clip(0, 1) for fraction in within_box(starts, ends, -1 - 1j, (2 * _AROUND + 2) * (1 + 1j))
        )
        lines = np.stack([starts + fraction * (ends - starts) for fraction in (enters, leaves)], axis=1)[
            enters < leaves
        ]
        free = steps & ~blocked_steps(lines.view(np.float64).tolist(), (steps.shape[0], steps.shape[1]))
        first = corner + 0.5 + 0.5j
        return {
            frozenset((first + complex(column, row), first + complex(column, row) + complex(*DIRECTIONS[direction])))
            for row, column, direction in np.argwhere(free[..., :4]).tolist()
        }

    @cached_property
    def _floor(self) -> set[Step]:
        return self._steps([])

    @cached_property
    def _in_sight(self) -> set[complex]:
        """The centres from which a straight line reaches the doorway's middle without meeting a wall."""
        centres = np.array(list(set[complex]().union(*self._floor)), np.complex128)
        return set(centres[~self._hidden(centres)].tolist())

    def _hidden(self, points: Points) -> Mask:
        obstacles = ends_of(wall.line for wall in (*self.walls, *self.other_doors))
        return np.asarray(come_close(points[:, None], np.array(self._middle), *obstacles).any(axis=1))

    def _approaches(self, side: int) -> list[complex]:
        """The centres on one side, 1 or -1, from which a mover could go through."""
        return [
            centre
            for centre in self._in_sight
            if abs(offset := centre - self._middle) <= _APPROACH
            and side * (offset / self._half).imag * abs(self._half) > CLEARANCE
        ]

    def _crossings(self) -> Iterator[Crossing]:
        """The ways from one side to the other, by one step or over a square in the doorway or on a wall."""
        lines = ends_of(wall.line for wall in self.walls)
        for first, last in product(self._approaches(1), self._approaches(-1)):
            if frozenset((first, last)) in self._floor:
                yield first, last
            for between in (first + complex(*direction) for direction in DIRECTIONS):
                if {frozenset((first, between)), frozenset((between, last))} <= self._floor and (
                    between in self._in_sight or len(near(*lines, between, CLEARANCE))
                ):
                    yield first, between, last

    def _detour(self, crossing: Crossing) -> tuple[float, ...]:
        """How far from the doorway's middle a crossing meets its line. The rest only settles ties."""
        places = [(centre - self._middle) / self._half for centre in crossing]
        before, after = next((a, b) for a, b in pairwise(places) if a.imag > 0 >= b.imag)
        along = before.real + (after.real - before.real) * before.imag / (before.imag - after.imag)
        length = sum(abs(b - a) for a, b in pairwise(crossing))
        return abs(along * self._half) + length / 20, *(part for at in crossing for part in (at.real, at.imag))

    def _clear(self, crossing: Crossing) -> Widening:
        """Take the walls out of a crossing, and stretch the door over what was taken."""
        walls, spread = [[wall] for wall in self.walls], [-1.0, 1.0]
        for first, last in pairwise(crossing):
            for pieces in walls:
                cuts = [_cut(wall.line, first, last) for wall in pieces]
                pieces[:] = [
                    replace(wall, line=line) for wall, (kept, _) in zip(pieces, cuts, strict=True) for line in kept
                ]
                spread += [((point - self._middle) / self._half).real for _, taken in cuts for point in taken]
        ends = (self._middle + fraction * self._half for fraction in (min(spread), max(spread)))
        return Widening(walls, replace(self.door, line=line_between(*ends)))

    def _opens_only_the_doorway(self, widening: Widening, crossing: Crossing) -> bool:
        """Whether the crossing is now free, and every new step is between squares in sight of the doorway."""
        walls = [wall for pieces in widening.walls for wall in pieces]
        if not {frozenset(step) for step in pairwise(crossing)} <= self._steps([*walls, *self.other_doors]):
            return False
        joined = self._in_sight | set(crossing)
        new_when_open = self._steps(walls) - self._steps(self.walls)
        new_when_shut = self._steps([*walls, widening.door]) - self._steps([*self.walls, self.door])
        return all(step <= joined for step in new_when_open | new_when_shut) and all(
            len(set(map(self._side, step))) == 1 for step in new_when_shut
        )


def _cut(line: Line, first: complex, last: complex) -> tuple[list[Line], list[complex]]:
    """The parts of a line that keep clear of a step, and the ends of the part that does not."""
    start, end = complex(*line[:2]), complex(*line[2:])
    heading, margin = (last - first) / abs(last - first), _MARGIN * (1 + 1j)
    starts, ends = ((points - first) / heading for points in ends_of([line]))
    (enters,), (leaves,) = within_box(starts, ends, -margin, abs(last - first) + margin)
    if enters >= leaves:
        return [line], []
    taken = [start + fraction * (end - start) for fraction in (enters, leaves)]
    return [line_between(a, b) for a, b in ((start, taken[0]), (taken[1], end)) if abs(b - a) > 1e-3], taken


def find_gaps(lines: Sequence[Line]) -> list[Line]:
    """The doorways that have no door: lines of about a square from a wall's end or corner to the nearest wall.

    >>> find_gaps([(0, 0, 2, 0), (3, 0, 5, 0)])
    [(2.0, 0.0, 3.0, 0.0)]
    """
    starts, ends = ends_of(lines)
    jambs, backs = _jambs(starts, ends)
    by_middle: dict[complex, Line] = {}
    for here, around in _blocks(jambs, starts, ends):
        if len(around) <= _MOST_WALLS:
            for jamb, across in _gaps_from(jambs[here], backs[here], starts[around], ends[around]):
                by_middle.setdefault(complex(np.round(2 * (jamb + across))), line_between(jamb, across))
    return list(by_middle.values())


def _blocks(jambs: Points, starts: Points, ends: Points) -> Iterator[tuple[Indices, Indices]]:
    """The jambs of each block, and the walls that a gap from them could end on."""
    blocks, reach = np.round(jambs / _BLOCK) * _BLOCK, _BLOCK * 0.71 + _WIDEST
    tops, bottoms = np.minimum(starts.imag, ends.imag), np.maximum(starts.imag, ends.imag)
    for level in np.unique(blocks.imag):
        row = np.flatnonzero(blocks.imag == level)
        band = np.flatnonzero((tops <= level + reach) & (bottoms >= level - reach))
        for block in np.unique(blocks[row]):
            yield row[blocks[row] == block], band[near(starts[band], ends[band], block, reach)]


def _jambs(starts: Points, ends: Points) -> tuple[Points, Points]:
    """The ends and sharp corners of walls, and the direction in which the walls run back from each."""
    directions = (ends - starts) / np.maximum(abs(ends - starts), 1e-12)
    points, which = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    backs = np.zeros(len(points), np.complex128)
    np.add.at(backs, which, np.concatenate([directions, -directions]))
    sharp = abs(backs) > _SHARP
    return points[sharp], backs[sharp]


def _gaps_from(jambs: Points, backs: Points, starts: Points, ends: Points) -> Iterator[tuple[complex, complex]]:
    spans = nearest_on(starts, ends, jambs[:, None]) - jambs[:, None]
    ahead = (backs[:, None].conj() * spans).real < 0.1
    which, wall = np.nonzero(ahead & (abs(spans) >= _NARROWEST) & (abs(spans) <= _WIDEST))
    jambs, spans = jambs[which[: 4 * _MOST_WALLS]], spans[which, wall][: 4 * _MOST_WALLS]
    middles = (jambs + spans / 2)[:, None]
    # A gap is the narrowest place: no wall is nearer to its middle than its own ends are.
    clear = abs(nearest_on(starts, ends, middles) - middles).min(axis=1) >= 0.48 * abs(spans)
    return zip(jambs[clear], (jambs + spans)[clear], strict=True)
