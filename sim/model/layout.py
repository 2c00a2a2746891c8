"""The board as one mover finds it: where it fits, who threatens it there, and where its goal is.

A big mover's *position* is its top-left square. Flat arrays are indexed by `Board.number`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.sight import NOBODY, Attacker, strikes
from sim.board.square import Square
from sim.board.walls import Door
from sim.model.creatures import Creature, Foe, Mover
from sim.model.scenario import Scenario


class FoeLists(NamedTuple):
    """For each position, a list of foes by their place in the scenario."""

    starts: NDArray[np.int32]  # position n has foes[starts[n]:starts[n + 1]]
    foes: NDArray[np.int32]
    positions: NDArray[np.int32]  # of each entry of `foes`

    @classmethod
    def of(cls, foes: NDArray[Any], positions: NDArray[Any], size: int) -> "FoeLists":
        """Lists that keep the order in which the foes come."""
        order = np.argsort(positions, kind="stable")
        starts = np.zeros(size + 1, np.int32)
        np.cumsum(np.bincount(positions, minlength=size), out=starts[1:])
        return cls(starts, foes[order].astype(np.int32), positions[order].astype(np.int32))

    def at(self, position: int) -> list[int]:
        return list(self.foes[self.starts[position] : self.starts[position + 1]].tolist())

    def only(self, order: Sequence[int]) -> "FoeLists":
        """The same lists with just these foes, in this order."""
        ranks = np.full(1 + max(self.foes.max(initial=0), max(order, default=0)), -1)
        ranks[list(order)] = range(len(order))
        kept = np.flatnonzero(ranks[self.foes] >= 0)
        kept = kept[np.argsort(ranks[self.foes[kept]], kind="stable")]
        return FoeLists.of(self.foes[kept], self.positions[kept], len(self.starts) - 1)

    @property
    def any(self) -> Mask:
        return np.asarray(self.starts[1:] > self.starts[:-1])

    @property
    def counts(self) -> NDArray[np.int32]:
        return np.diff(self.starts)

    @property
    def firsts(self) -> NDArray[np.int32]:
        """The first foe of each position, or NOBODY."""
        return np.where(self.any, np.append(self.foes, NOBODY)[self.starts[:-1]], NOBODY).astype(np.int32)


def threats(scenario: Scenario) -> dict[str, list[Square]]:
    """The squares that each foe threatens, of those that can be entered."""
    board = scenario.board
    squares: dict[str, list[Square]] = {foe.name: [] for foe in scenario.foes}
    for foe, number in _threatened(scenario, _occupants(scenario)).tolist():
        squares[scenario.foes[foe].name].append(board.square(number))
    return {name: [square for square in found if board.can_enter(square)] for name, found in squares.items()}


def _occupants(scenario: Scenario) -> NDArray[np.int32]:
    """Who holds each square: the foes are numbered first, then the allies."""
    occupants = np.full(scenario.board.shape, NOBODY, np.int32)
    for number, creature in enumerate((*scenario.foes, *scenario.allies)):
        (row, column), side = creature.at, creature.side
        occupants[row : row + side, column : column + side] = number
    return occupants


def _threatened(scenario: Scenario, occupants: NDArray[np.int32]) -> NDArray[np.int32]:
    pairs = strikes(scenario.board, _attackers(scenario.foes), occupants)
    return pairs[np.array([foe.threatens for foe in scenario.foes], np.bool_)[pairs[:, 0]]]


def _attackers(creatures: Iterable[Creature]) -> list[Attacker]:
    return [Attacker(creature.at, creature.side, creature.reach_band) for creature in creatures]


def all_under(values: Mask, rows: int, columns: int) -> Mask:
    """Whether a block of that size, placed by its top-left square, lies on the map and on true values only."""
    height, width = values.shape[:2]
    result = np.zeros_like(values)
    if rows <= height and columns <= width:
        windows = np.lib.stride_tricks.sliding_window_view(values, (rows, columns), axis=(0, 1))
        result[: height - rows + 1, : width - columns + 1] = windows.all(axis=(-2, -1))
    return result


class Layout:
    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        self.scenario, self.board, self.mover = scenario, scenario.board, mover
        self.occupants = _occupants(scenario)
        self.squeezed_side = (mover.side + 1) // 2

    @cached_property
    def sides(self) -> NDArray[np.intp]:
        """How many squares across the mover is at each position: half its size where squeezed, 0 where it cannot be."""
        if self.mover.side == 1:
            return (~self.board.solid).astype(np.intp)
        squeezed = np.where(self._fits(self.squeezed_side), self.squeezed_side, 0)
        return np.where(self._fits(self.mover.side), self.mover.side, squeezed)

    def _fits(self, side: int) -> Mask:
        board = self.board
        in_the_air = board.table(lambda ground: ground.is_chasm) & all_under(~board.solid, side, side)
        fits: Mask = all_under(board.enterable, side, side) | in_the_air
        if side > 1:
            east, south = board.steps[..., 0], board.steps[..., 2]
            fits &= all_under(east, side, side - 1) & all_under(south, side - 1, side)
        return fits

    def steps_within(self, steps: Mask) -> Mask:
        """Of the board's steps, as [row, column, direction], those that the whole of the mover can take."""
        fitting: Mask = steps & neighbours(self.sides > 0)
        if self.mover.side == 1:
            return fitting
        side, half = self.mover.side, self.squeezed_side
        roomy = (self.sides == side)[..., None] & neighbours(self.sides == side)
        fitting &= np.where(roomy, all_under(steps, side, side), all_under(steps, half, half))
        return fitting

    @cached_property
    def steps(self) -> Mask:
        return self.steps_within(self.board.steps)

    @cached_property
    def steps_with_doors(self) -> Mask:
        """`steps`, if every door that is not locked were open."""
        if all(door.open or door.locked for door in self.board.doors):
            return self.steps
        fixed = self.board.lines(lambda wall: wall.stops_movement and (not isinstance(wall, Door) or wall.locked))
        return self.steps_within(self.board.steps_past(fixed))

    def lists(self, foes: NDArray[Any], numbers: NDArray[Any]) -> FoeLists:
        """Turn pairs of foe and square into the foes of each position whose space holds such a square."""
        size, width = self.board.kinds.size, self.board.width
        if self.mover.side > 1:
            down, across = np.divmod(np.arange(self.mover.side**2), self.mover.side)
            rows, columns = numbers[:, None] // width - down, numbers[:, None] % width - across
            sides = self.sides[rows.clip(0), columns.clip(0)]
            covers = (rows >= 0) & (columns >= 0) & (np.maximum(down, across) < sides)
            pairs = foes[:, None].astype(np.int64) * size + rows * width + columns
            foes, numbers = np.divmod(np.unique(pairs[covers]), size)
        return FoeLists.of(foes, numbers, size)

    @cached_property
    def watchers(self) -> FoeLists:
        """The foes that threaten the mover at each position, in listed order."""
        return self.lists(*_threatened(self.scenario, self.occupants).T)

    @cached_property
    def _occupied(self) -> FoeLists:
        numbers = np.flatnonzero(self.occupants != NOBODY)
        return self.lists(self.occupants.ravel()[numbers], numbers)

    @cached_property
    def holders(self) -> FoeLists:
        """The foes whose space the mover is in at each position."""
        return self._occupied.only(range(len(self.scenario.foes))) if self.scenario.allies else self._occupied

    @cached_property
    def crowded(self) -> Mask:
        """The positions that overlap a foe or an ally."""
        return self._occupied.any.reshape(self.board.shape)

    @cached_property
    def standable(self) -> Mask:
        return self.board.enterable & (self.sides > 0)

    @cached_property
    def free(self) -> Mask:
        return self.standable & ~self.crowded

    @cached_property
    def threats(self) -> dict[str, list[Square]]:
        return threats(self.scenario)

    @cached_property
    def goal(self) -> Mask:
        goal = self.mover.goal
        if goal.flank:
            return self.free & self.in_reach & self._flanking(self.scenario.foe(goal.flank))
        if goal.attack:
            return self.free & self.in_reach
        squares = np.zeros(self.board.shape, np.bool_)
        for square in goal.squares:
            squares[square] = True
        return self.free & squares

    @cached_property
    def in_reach(self) -> Mask:
        """The positions, free or not, from which the mover would threaten the foe of its goal."""
        foe = self.scenario.foe(self.mover.goal.foe or "")
        band = self.mover.reach_band
        margin = band[1] + self.mover.side
        near = foe.at.shifted(-margin, -margin).space(2 * margin + foe.side)
        places = [square for square in near if square in self.board and self.standable[square]]
        in_reach = np.zeros(self.board.shape, np.bool_)
        for index in self._threatening([Attacker(square, int(self.sides[square]), band) for square in places], foe):
            in_reach[places[index]] = True
        return in_reach

    def _threatening(self, attackers: Sequence[Attacker], foe: Foe) -> set[int]:
        its_space = self.occupants == self.occupants[foe.at]
        return set(strikes(self.board, attackers, self.occupants, its_space)[:, 0].tolist())

    def _flanking(self, foe: Foe) -> Mask:
        """The positions whose line to a threatening ally's centre passes through opposite sides of the foe's space."""
        centres = np.indices(self.board.shape) + self.sides / 2
        flanking = np.zeros(self.board.shape, np.bool_)
        for index in self._threatening(_attackers(self.scenario.allies), foe):
            ally = self.scenario.allies[index]
            far = np.array(ally.at) + ally.side / 2
            for along, aside in ((0, 1), (1, 0)):
                crossings = []
                for edge in (foe.at[along], foe.at[along] + foe.side):
                    with np.errstate(divide="ignore", invalid="ignore"):
                        share = (edge - centres[along]) / (far[along] - centres[along])
                        offset = centres[aside] + share * (far[aside] - centres[aside]) - foe.at[aside]
                    crossings.append((abs(share - 0.5) <= 0.5) & (abs(offset - foe.side / 2) <= foe.side / 2 + 1e-9))
                flanking |= crossings[0] & crossings[1]
        return flanking
