"""One doorway and the squares round it: whether a mover can pass, and the least widening that lets one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from sim.board.board import Mask
from sim.board.square import DIRECTIONS
from sim.board.walls import CLEARANCE, Door, Line, Points, Wall, blocked_steps, come_close
from sim.files.importers.fitting.segments import ends_of, line_between, near, within_box

Step = frozenset[complex]  # the centres of two neighbouring squares
Lane = tuple[complex, ...]  # the centres along one or two steps

AROUND = 3  # how many squares are looked at on every side
_APPROACH = 1.7  # a mover goes through from a square whose centre is this near to the doorway's middle
_NICHE = 0.9  # squares deep
_HALF_LANE = CLEARANCE + 0.01
_LANES_TRIED = 8


@dataclass(frozen=True)
class Widening:
    walls: list[list[Wall]]  # what is left of each wall
    door: Door


@dataclass(frozen=True)
class Doorway:
    """A plain gap is taken as a door that is never shut."""

    door: Door
    walls: Sequence[Wall]  # those nearby that stop movement
    other_doors: Sequence[Door]
    floor_steps: Mask  # the whole map's steps if it had no thin walls

    @cached_property
    def passable(self) -> bool:
        """Whether at most two steps lead from one side to the other."""
        steps = self._steps([*self.walls, *(door for door in self.other_doors if door.locked and not self.door.locked)])
        reached = set(self._approaches(1))
        for _ in range(2):
            reached = reached.union(*(step for step in steps if step & reached))
        return not reached.isdisjoint(self._approaches(-1))

    @property
    def is_niche(self) -> bool:
        """Whether one side has no square, and ends before it would have room for one."""
        outward = 1j * self._half / abs(self._half)
        return any(
            not self._approaches(side) and self._hidden(np.array([self._middle + side * _NICHE * outward]))[0]
            for side in (1, -1)
        )

    def widening(self) -> Widening | None:
        """Move a jamb just clear of the nearest steps. None if that cannot be done without a leak."""
        for lane in sorted(self._lanes(), key=self._detour)[:_LANES_TRIED]:
            widening = self._clear(lane)
            if self._opens_only_the_doorway(widening, lane):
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
        left, top = max(column - AROUND, 0), max(row - AROUND, 0)
        return complex(left, top), self.floor_steps[top : row + AROUND + 1, left : column + AROUND + 1]

    def _steps(self, walls: Sequence[Wall]) -> set[Step]:
        corner, steps = self._view
        starts, ends = (points - corner for points in ends_of(wall.line for wall in walls))
        enters, leaves = (share.clip(0, 1) for share in within_box(starts, ends, -1 - 1j, (2 * AROUND + 2) * (1 + 1j)))
        lines = np.stack([starts + share * (ends - starts) for share in (enters, leaves)], axis=1)[enters < leaves]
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
        """The centres from which a straight walk reaches the doorway's middle: those that it truly joins."""
        centres = np.array(list(set[complex]().union(*self._floor)), np.complex128)
        return set(centres[~self._hidden(centres)].tolist())

    def _hidden(self, points: Points) -> Mask:
        obstacles = ends_of(wall.line for wall in (*self.walls, *self.other_doors))
        return np.asarray(come_close(points[:, None], np.array(self._middle), *obstacles).any(axis=1))

    def _approaches(self, side: int) -> list[complex]:
        return [
            centre
            for centre in self._in_sight
            if abs(offset := centre - self._middle) <= _APPROACH
            and side * (offset / self._half).imag * abs(self._half) > CLEARANCE
        ]

    def _lanes(self) -> Iterator[Lane]:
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

    def _detour(self, lane: Lane) -> tuple[float, ...]:
        """How far from the doorway's middle a lane crosses its line. The rest only settles ties."""
        places = [(centre - self._middle) / self._half for centre in lane]
        before, after = next((a, b) for a, b in pairwise(places) if a.imag > 0 >= b.imag)
        crossing = before.real + (after.real - before.real) * before.imag / (before.imag - after.imag)
        length = sum(abs(b - a) for a, b in pairwise(lane))
        return abs(crossing * self._half) + length / 20, *(part for at in lane for part in (at.real, at.imag))

    def _clear(self, lane: Lane) -> Widening:
        """Take the walls out of a lane, and stretch the door over what was taken."""
        walls, spread = [[wall] for wall in self.walls], [-1.0, 1.0]
        for first, last in pairwise(lane):
            for remains in walls:
                cuts = [_cut(wall.line, first, last) for wall in remains]
                remains[:] = [
                    replace(wall, line=line) for wall, (kept, _) in zip(remains, cuts, strict=True) for line in kept
                ]
                spread += [((point - self._middle) / self._half).real for _, taken in cuts for point in taken]
        ends = (self._middle + share * self._half for share in (min(spread), max(spread)))
        return Widening(walls, replace(self.door, line=line_between(*ends)))

    def _opens_only_the_doorway(self, widening: Widening, lane: Lane) -> bool:
        """Try a widening by the board's own rule: every new step joins squares that the doorway joins anyway."""
        walls = [wall for remains in widening.walls for wall in remains]
        if not {frozenset(step) for step in pairwise(lane)} <= self._steps([*walls, *self.other_doors]):
            return False
        joined = self._in_sight | set(lane)
        new_when_open = self._steps(walls) - self._steps(self.walls)
        new_when_shut = self._steps([*walls, widening.door]) - self._steps([*self.walls, self.door])
        return all(step <= joined for step in new_when_open | new_when_shut) and all(
            len(set(map(self._side, step))) == 1 for step in new_when_shut
        )


def _cut(line: Line, first: complex, last: complex) -> tuple[list[Line], list[complex]]:
    """The parts of a line that keep clear of a step, and the ends of the part that does not."""
    start, end = complex(*line[:2]), complex(*line[2:])
    heading, margin = (last - first) / abs(last - first), _HALF_LANE * (1 + 1j)
    starts, ends = ((points - first) / heading for points in ends_of([line]))
    (enters,), (leaves,) = within_box(starts, ends, -margin, abs(last - first) + margin)
    if enters >= leaves:
        return [line], []
    taken = [start + share * (end - start) for share in (enters, leaves)]
    return [line_between(a, b) for a, b in ((start, taken[0]), (taken[1], end)) if abs(b - a) > 1e-3], taken
