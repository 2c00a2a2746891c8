"""Where the mover is threatened, may stop, and has arrived, with everyone else standing as they do."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.heights import risen
from sim.board.shapes import columns_of, rows_of
from sim.board.sight import NOBODY, View, are_opposite, space_at
from sim.board.square import Square
from sim.board.straight import grid_distance
from sim.model.rules import Occupant, Spring
from sim.model.scenario import Scenario
from sim.play import threats
from sim.play.doors import DoorSet
from sim.play.layout import OCCUPANTS
from sim.play.stage import Stage, unpacked
from sim.play.threats import CAN_SHOOT, POSITION, SIDE, Places, Threats


class Surroundings:
    """The board as the mover finds it, with the others in their `places`. Masks are flat, by position."""

    def __init__(
        self, stage: Stage, places: bytes, open_doors: DoorSet, others: Callable[[bytes, DoorSet], "Surroundings"]
    ) -> None:
        """`others` gives those for other places and doors."""
        self._others = others
        self.open_doors, self.view = open_doors, stage.doors.view(open_doors)
        self.within_reach = cache(self._within_reach)
        self.stage, self.places, layout = stage, unpacked(places), stage.layout
        self.threats: Threats = stage.threats(places, open_doors)
        self.stops: Mask = layout.can_stop.ravel() & ~self.threats.crowded
        start = stage.board.number(stage.mover.at)
        self.stops[start] = not self.threats.crowded[start]  # it may stay wherever it was put
        if stage.mover.goal.foe and stage.mover.attacks_from_within:
            self.stops |= layout.can_stop.ravel() & self.in_reach

    @cached_property
    def goal(self) -> Mask:
        stage, goal = self.stage, self.stage.mover.goal
        if goal.foe:
            return self.stops & (self._flanking() if goal.flank else self.in_reach)
        if goal.reach or goal.away:
            return self.stops & (self.beside_friend if goal.reach else True)
        squares = np.zeros_like(self.stops)
        squares[[stage.board.number(stage.layout.position_for(square)) for square in goal.squares]] = True
        return self.stops & squares

    @cached_property
    def beside_friend(self) -> Mask:
        """The positions, free or not, within arm's length of the ally that the goal names."""
        scenario = self.stage.scenario
        friend = scenario.friend(self.stage.mover.goal.reach or "")
        if friend not in scenario.allies:
            return np.zeros_like(self.stops)
        return self._within_reach(len(scenario.foes) + scenario.allies.index(friend), (1, 1))

    def occupant(self, origin: int, position: int) -> Occupant:
        stage = self.stage
        if not (stage.rules.minds_occupants and self.threats.crowded[position]):
            return ""
        about = len(stage.foes), stage.board.width, stage.mover.side
        return OCCUPANTS[threats.occupant_of(self.threats, self.places, *about, origin, position)]

    def opening(self, doors: DoorSet) -> "Surroundings":
        return self._others(self.places.tobytes(), self.open_doors | doors)

    @cached_property
    def doors_in_reach(self) -> DoorSet:
        """The closed doors that a foe might strike through, or be struck through."""
        stage, found = self.stage, set[int]()
        for foe, (position, side, _) in zip(stage.foes, self.places.tolist(), strict=False):
            far = max(foe.reach_band[1], foe.darts, stage.mover.reach_band[1] * bool(stage.mover.goal.foe))
            found |= stage.doors.near(stage.board.square(position), side, far + stage.mover.side - 1)
        return frozenset(found - self.open_doors)

    @cached_property
    def doors_that_shield(self) -> DoorSet:
        """The closed doors whose opening might change an attack."""
        if self.open_doors == self.stage.doors.all_open:
            return frozenset()
        doors = self.stage.doors
        opened = self.opening(doors.all_open)
        if all(map(np.array_equal, self.threats, opened.threats)) and np.array_equal(self.goal, opened.goal):
            return frozenset()
        seen = opened.threats.any(CAN_SHOOT).reshape(self.stage.board.shape)
        return (self.doors_in_reach | doors.beside(seen)) - self.open_doors

    def spring_squares(self, spring: Spring, last: bool) -> Mask:
        """Where its attack can be made from. As the `last` turn to a foe, that has to be the goal."""
        if last and self.stage.mover.goal.foe:
            return self.goal & (spring.foe == self.quarry)
        return self.within_reach(spring.foe) & self.stops

    @property
    def in_reach(self) -> Mask:
        return self.within_reach(self.quarry)

    def _within_reach(self, foe: int, band: tuple[int, int] | None = None) -> Mask:
        """The positions, free or not, from which the mover would threaten that creature."""
        stage, (near, far) = self.stage, band or self.stage.mover.reach_band
        board, shapes = stage.board, stage.shapes
        (top, left), side = board.square(self.places[foe, POSITION]), self.places[foe, SIDE]
        close, margin = np.zeros(board.shape, np.bool_), far + stage.mover.side
        close[max(top - margin, 0) : top + side + margin, max(left - margin, 0) : left + side + margin] = True
        positions = np.flatnonzero(close & board.enterable & (shapes > 0) & ~stage.layout.squeezing.needless)
        at, across = self.places[:, POSITION, None], self.places[:, SIDE, None]
        down, right = positions // board.width - at // board.width, positions % board.width - at % board.width
        stands = (np.minimum(down, right) >= 0) & (np.maximum(down, right) < across)  # there, so it breaks no line
        who = np.where(stands, np.arange(len(at))[:, None], NOBODY).max(axis=0)
        strikers = np.column_stack(np.broadcast_arrays(positions, shapes.ravel()[positions], who, near, far))
        in_reach = np.zeros_like(self.stops)
        in_reach[positions] = self._can_strike(strikers, foe)
        return in_reach

    @cached_property
    def quarry(self) -> int:
        """The number of the foe that the goal names."""
        scenario = self.stage.scenario
        return [foe.name for foe in scenario.foes].index(scenario.foe(self.stage.mover.goal.foe or "").name)

    def _can_strike(self, strikers: NDArray[np.int64], foe: int) -> Mask:
        found = np.empty(len(strikers), np.bool_)
        rows = np.ascontiguousarray(strikers, np.int64)
        flies = foe < len(self.stage.foes) and self.stage.foes[foe].flies
        threats.can_strike(self.view, self.places, rows, foe, flies, found)
        return found

    def _flanking(self) -> Mask:
        """The positions whose line to a threatening ally's centre passes through opposite sides of the foe's space."""
        stage, flanking = self.stage, np.zeros_like(self.stops)
        board, allies = stage.board, stage.scenario.allies
        rows = [
            (board.number(ally.at), ally.side, who, *ally.reach_band)
            for who, ally in enumerate(allies, len(stage.foes))
        ]
        (top, left), side = board.square(self.places[self.quarry, POSITION]), int(self.places[self.quarry, SIDE])
        for ally in compress(allies, self._can_strike(np.array(rows).reshape(-1, 5), self.quarry)):
            for position in np.flatnonzero(self.in_reach).tolist():
                square = board.square(position)
                across = int(stage.shapes[square])
                ends = (2 * square.column + columns_of(across), 2 * square.row + rows_of(across))
                ends_at_ally = (2 * ally.at.column + ally.side, 2 * ally.at.row + ally.side)
                if are_opposite(*ends, *ends_at_ally, left, top, side):
                    own = space_at(self.view, position, across)
                    allys = space_at(self.view, board.number(ally.at), ally.side)
                    foes = space_at(self.view, self.places[self.quarry, POSITION], side)
                    flanking[position] |= threats.heights_flank(
                        own, allys, risen(foes, own, stage.foes[self.quarry].flies)
                    )
        return flanking

    def charge_ends(self, start: int) -> NDArray[np.intp]:
        """Where a charge at a foe in sight may end: on the goal, two steps away or more, with none in reach nearer."""
        width, ends = self.stage.board.width, np.flatnonzero(self.in_reach)
        (quarry, across, _), side = self.places[self.quarry].tolist(), int(self.stage.shapes.flat[start])
        if not threats.can_see(self.view, start, side, quarry, across):
            return ends[:0]
        distances = np.array(
            [grid_distance(end % width - start % width, end // width - start // width) for end in ends.tolist()]
        )
        allowed: NDArray[np.intp] = ends[
            (distances == distances.min(initial=1 << 30)) & (distances > 1) & self.goal[ends]
        ]
        return allowed


def threatened_squares(scenario: Scenario, places: Places | None = None) -> dict[str, list[Square]]:
    """The squares that each foe threatens from its place, or from where it starts, of those that can be entered."""
    board, everyone = scenario.board, (*scenario.foes, *scenario.allies)
    creatures = np.zeros(len(everyone), threats.CREATURE)
    for row, foe in zip(creatures, scenario.foes, strict=False):
        (row["near"], row["far"]), row["threatens"], row["flies"] = foe.reach_band, foe.threatens, foe.flies
    if places is None:
        places = np.array([(board.number(each.at), each.side, 0) for each in everyone], np.int32).reshape(-1, 3)
    order, melee = np.arange(len(everyone), dtype=np.int32), scenario.ruleset.rules.melee
    found = threats.survey(
        View.of(board, melee.creatures_cover, melee.even_diagonals),
        creatures,
        places,
        order,
        board.enterable.astype(np.int64),
    )
    squares: dict[str, list[Square]] = {foe.name: [] for foe in scenario.foes}
    for number, position in zip(found.foes.tolist(), found.positions().tolist(), strict=True):
        squares[scenario.foes[number].name].append(board.square(position))
    return squares
