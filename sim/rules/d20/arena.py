"""What the d20 rules make of a map and its foes, for one mover. The steps of a route and the search both read this."""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.sight import Attacker, sees
from sim.board.square import DIRECTIONS, Square
from sim.board.straight import grid_distance
from sim.board.walls import Door, under_lines
from sim.model.footwork import ledge_heights
from sim.model.layout import FoeLists, Layout
from sim.rules.d20.acrobat import Acrobat, Blow, Guard
from sim.rules.d20.checks import tumble_base
from sim.rules.d20.creatures import Attack, Foe
from sim.rules.d20.underfoot import Underfoot, survey, total

SIZES_APART_TO_PASS = 3


class Arena:
    def __init__(self, layout: Layout, acrobat: Acrobat) -> None:
        self.layout, self.board, self.acrobat, self.house = layout, layout.board, acrobat, acrobat.house
        self.foes = cast(tuple[Foe, ...], layout.scenario.foes)
        self.kinds, self.kind_at = survey(layout, acrobat.house)

    def underfoot(self, square: Square) -> Underfoot:
        return self.kinds[int(self.kind_at[square])]

    def table(self, feature: str) -> NDArray[np.int64]:
        """A feature of `Underfoot` at each position, as [row, column]."""
        return np.array([getattr(kind, feature) for kind in self.kinds])[self.kind_at]

    @cached_property
    def passed(self) -> FoeLists:
        """The foes that a step from each position meets, in the order in which it meets them."""
        alert = [number for number, foe in enumerate(self.foes) if foe.takes_opportunities]
        hardness = {
            number: (total(tumble_base(self.house, self.foes[number], False)), self.foes[number].bab)
            for number in alert
        }
        return self.layout.watchers.only(sorted(alert, key=hardness.__getitem__, reverse=True))

    @cached_property
    def blockers(self) -> FoeLists:
        """The foes that have to be tumbled through to enter each position."""
        size = self.acrobat.mover.size_class
        near_in_size = [
            number for number, foe in enumerate(self.foes) if abs(foe.size_class - size) < SIZES_APART_TO_PASS
        ]
        holders = self.layout.holders
        return holders if len(near_in_size) == len(self.foes) else holders.only(near_in_size)

    @cached_property
    def shooters(self) -> FoeLists | None:
        """The foes that shoot at a mover that ends a turn at each position."""
        archers = {number: foe for number, foe in enumerate(self.foes) if foe.ranged and foe.threatens}
        if not archers:
            return None
        eyes = [Attacker(foe.at, foe.side, (1, foe.ranged.range // 5)) for foe in archers.values() if foe.ranged]
        archer, square = sees(self.board, eyes).T
        seeing, close, size = (
            self.layout.lists(np.array(list(archers))[archer], square),
            self.layout.watchers,
            self.kind_at.size,
        )
        far = ~np.isin(seeing.foes * np.int64(size) + seeing.positions, close.foes * np.int64(size) + close.positions)
        return FoeLists.of(seeing.foes[far], seeing.positions[far], size)

    @cached_property
    def opposed(self) -> Mask:
        """The flat positions where a foe attacks at the end of a turn."""
        return self.layout.watchers.any | (self.shooters.any if self.shooters else False)

    def blow(self, foe: Foe, attack: Attack, square: Square, guard: Guard, opportunity: bool) -> Blow:
        return Blow(self.acrobat, foe.name, attack, square, self.underfoot(square), guard, opportunity)

    def closing_blows(self, square: Square, guard: Guard) -> list[Blow]:
        """The attacks on a mover that ends a turn here."""
        position = self.board.number(square)
        attacks = {number: self.foes[number].full_attack for number in self.layout.watchers.at(position)}
        for number in self.shooters.at(position) if self.shooters else ():
            attacks[number] = (cast(Attack, self.foes[number].ranged),)
        return [
            self.blow(self.foes[number], attack, square, guard, opportunity=False)
            for number in sorted(attacks)
            for attack in attacks[number]
        ]

    @cached_property
    def doors(self) -> Mask | None:
        """The steps that have to open a door, as [row, column, direction]; None if none do.

        A door across the middle of a square is opened on the way in, and not again on the way out.
        """
        if self.layout.steps_with_doors is self.layout.steps:
            return None
        in_doorway = under_lines(self.board.lines(lambda wall: isinstance(wall, Door)), self.board.shape)
        return self.layout.steps_with_doors & ~self.layout.steps & ~in_doorway[..., None]

    @cached_property
    def rises(self) -> NDArray[np.int64] | None:
        """The height of each ledge, as [row, column, direction], negative going down; None on a level map."""
        if len({kind.elevation for kind in self.kinds}) == 1:
            return None
        return ledge_heights(self.table("elevation"), self.table("can_enter").astype(np.bool_))

    @cached_property
    def bounces(self) -> Mask:
        """The ledges that can be bounced up, as [row, column, direction]: low enough, with a second surface at hand."""
        assert self.rises is not None
        on_map = neighbours(np.ones(self.board.shape, np.bool_))
        surfaces = on_map & (~self.layout.steps | (self.rises > 0))
        possible: Mask = np.zeros_like(surfaces)
        for direction in range(0, len(DIRECTIONS), 2):
            behind = surfaces[..., direction - 4]
            for _ in range(self.house.bounce_gap // 5 - 1):
                behind = behind | neighbours(behind)[..., direction - 4]
            possible[..., direction] = behind | surfaces[..., direction - 2] | surfaces[..., direction - 6]
        allowed = self.house.wall_bounce is not None and not self.acrobat.cannot_tumble
        possible &= (self.rises > 0) & (self.rises <= self.house.bounce_height) & allowed
        return possible

    @cached_property
    def _in_reach(self) -> list[Square]:
        return [self.board.square(number) for number in np.flatnonzero(self.layout.in_reach)]

    def charge_ends(self, start: Square) -> list[Square]:
        """The squares of the goal where a charge from `start` may end: none from which to strike is nearer."""
        distances = [grid_distance(end.column - start.column, end.row - start.row) for end in self._in_reach]
        nearest = min(distances, default=0)
        return [
            end
            for end, distance in zip(self._in_reach, distances, strict=True)
            if distance == nearest > 1 and self.layout.goal[end]
        ]
