"""How a foe closes in on the mover. It rolls nothing, so it keeps to ground that any game lets it walk."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask, neighbours
from sim.board.ground import Ground
from sim.board.square import DIRECTIONS, Square
from sim.engine.kernel.distances import UNREACHABLE, halves_to
from sim.model.creatures import SIZES, Creature, Foe, Goal, Mover
from sim.model.footwork import HIGHEST_STEP, step_costs
from sim.model.layout import Layout, all_under
from sim.model.movement import DIAGONALS, SQUARE, Diagonals, units_of_feet
from sim.model.scenario import Scenario

_PARTS = 70  # to a square, in the distances: 99/70 is close enough to √2 to choose a way by
_STRAIGHT_FIRST = (0, 2, 4, 6, 1, 3, 5, 7)
_PREY = "the mover"


class Approach(NamedTuple):
    path: tuple[Square, ...]  # from where the foe stood, which is all of it if it stays
    strikes: bool = False


class _Figure(Mover, Foe):
    """A creature in whichever role a layout needs it, with the space and reach that its own game gave it."""

    across: int
    band: tuple[int, int]

    @classmethod
    def of(cls, creature: Creature, name: str, **changes: object) -> "_Figure":
        keys = {"at": creature.at, "size": creature.size, "across": creature.side, "band": creature.reach_band}
        return cls.model_validate({"name": name, "goal": Goal(attack=_PREY), **keys, **changes})

    @property
    def side(self) -> int:
        return self.across

    @property
    def reach_band(self) -> tuple[int, int]:
        return self.band


def approach(scenario: Scenario, foe: Foe, mover: Mover, square: Square, side: int) -> Approach:
    """The foe's move toward a mover that stands on `square` and is `side` squares across there."""
    stays = Approach((foe.at,))
    if foe.holds or not foe.threatens or not foe.speed:
        return stays
    layout = _from_its_side(scenario, foe, _Figure.of(mover, _PREY, at=square, across=side))
    rule, factors = DIAGONALS[scenario.diagonals], _factors(layout)
    stops = layout.free & (layout.sides == foe.side)
    # If others hold every square from which it would strike, it comes up behind them.
    way = _cheapest_way(foe.at, stops & layout.in_reach, factors, rule)
    way = way or _cheapest_way(foe.at, layout.in_reach, factors, rule)
    move = units_of_feet(foe.speed)
    ends = [place for place, (step, paid) in enumerate(way) if stops[step] and paid <= 2 * move]
    if not ends or not ends[-1]:
        return stays
    end, paid = way[ends[-1]]
    return Approach(tuple(step for step, _ in way[: ends[-1] + 1]), paid <= move and bool(layout.in_reach[end]))


def _from_its_side(scenario: Scenario, foe: Foe, prey: _Figure) -> Layout:
    """The board with the roles swapped: other foes can be crossed, and the mover and its allies cannot."""
    enemies = (prey, *(_Figure.of(ally, "an ally") for ally in scenario.allies))
    friends = tuple(other for other in scenario.foes if other.name != foe.name)
    swapped = replace(scenario, foes=enemies, allies=friends)  # type: ignore[arg-type]
    return Layout(swapped, _Figure.of(foe, "the foe"))


def _factors(layout: Layout) -> NDArray[np.int64]:
    """What each step costs, in squares if it were straight, as [row, column, direction]; 0 if it cannot be taken."""
    board, walker = layout.board, layout.mover
    costs = board.table(lambda ground: _cost(ground, walker))
    roomy = layout.sides == walker.side
    dearest = sum(~all_under(costs <= cost, walker.side, walker.side) for cost in range(int(costs.max())))
    passable = np.where(roomy, *(all_under(costs > 0, side, side) for side in (walker.side, layout.squeezed_side)))
    entering = np.where(roomy, dearest, 2 * costs) * (passable & ~layout.holders.any.reshape(board.shape))
    elevation = board.table(lambda ground: ground.elevation)
    level = abs(neighbours(elevation) - elevation[..., None]) <= HIGHEST_STEP
    return np.asarray(neighbours(entering) * (layout.steps & level), np.int64)


def _cost(ground: Ground, walker: Creature) -> int:
    too_small = ground.tight or (ground.passage is not None and SIZES.index(ground.passage) < walker.size_class)
    if too_small or not ground.can_enter or ground.terrain == "liquid":
        return 0
    return ground.cost * (1 if ground.width is None else 2)


def _cheapest_way(start: Square, ends: Mask, factors: NDArray[np.int64], rule: Diagonals) -> list[tuple[Square, int]]:
    """Each square of the way from `start` on, with the movement paid to get there. Empty if there is no way."""
    costs = step_costs(rule, int(factors.max()))
    parts = np.rint(costs * _PARTS / SQUARE).astype(np.int16)[factors, np.arange(8) % 2]
    left = halves_to(ends, parts.reshape(-1, 8)).reshape(ends.shape)
    if left[start] == UNREACHABLE:
        return []
    way, square, spent = [(start, 0)], start, 0
    while left[square]:
        for direction in _STRAIGHT_FIRST:
            step, price = square.shifted(*DIRECTIONS[direction]), int(parts[square][direction])
            if price and left[step] + price == left[square]:
                break
        square, spent = step, spent + int(costs[factors[square][direction], direction % 2])
        way.append((square, rule.paid(spent)))
    return way
