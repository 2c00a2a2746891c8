"""What each foe and each patch of terrain does to the crossing, found by taking it away."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, Literal

import numpy as np

from sim.board.ground import FLOOR, Ground
from sim.board.square import Square
from sim.draw.tiles import describe
from sim.model.creatures import Foe
from sim.model.scenario import Scenario
from sim.studies.report.patches import extent, patches
from sim.studies.report.time_budget import SAME_ODDS, SafestRoute, TimeBudget


@dataclass(frozen=True)
class Obstacle:
    kind: Literal["foe", "terrain"]
    name: str
    squares: list[Square]
    removed: Callable[[str], Scenario]  # the scenario without it, for a mover

    def __str__(self) -> str:
        return f"the {self.name}" if self.kind == "terrain" else self.name


@dataclass(frozen=True)
class Contribution:
    obstacle: Obstacle
    before: dict[str, SafestRoute]  # by mover
    after: dict[str, SafestRoute]

    def gain(self, mover: str) -> float:
        gain = self.after[mover].unhurt - self.before[mover].unhurt
        return gain if abs(gain) > SAME_ODDS else 0

    @property
    def most_affected(self) -> str:
        return max(self.before, key=lambda mover: (abs(self.gain(mover)), self.delays(mover)))

    def delays(self, mover: str) -> bool:
        """Whether it costs turns or distance, or bars the way."""
        before, after = self.before[mover], self.after[mover]
        return (before.route is None, *before[2:]) != (after.route is None, *after[2:])

    @property
    def is_idle(self) -> bool:
        return not any(self.gain(mover) or self.delays(mover) for mover in self.before)

    def as_json(self, unit: str) -> dict[str, Any]:
        without = [
            {"mover": mover, "unhurt": best.unhurt, "gain": self.gain(mover)}
            | ({"turns": best.turns, unit: best.distance} if best.route else {"turns": None, unit: None})
            for mover, best in self.after.items()
        ]
        obstacle = self.obstacle
        head = {"kind": obstacle.kind, "name": obstacle.name, "squares": list(map(str, obstacle.squares))}
        return {**head, "idle": self.is_idle, "without": without}


def without(scenario: Scenario, foes: Collection[Foe], mover: str) -> Scenario:
    """The scenario without these foes. One that is the mover's goal has to stay, so it is made harmless."""
    target = scenario.mover(mover).goal.foe
    names, needed = {foe.name for foe in foes}, scenario.foe(target).name if target else None
    kept = (foe for foe in scenario.foes if foe.name == needed or foe.name not in names)
    harmless = (foe.model_copy(update={"threatens": False}) if foe.name in names else foe for foe in kept)
    return replace(scenario, foes=tuple(harmless))


def find_contributions(scenario: Scenario, safest: dict[str, SafestRoute], budget: TimeBudget) -> list[Contribution]:
    """The greatest first. Those nearest the routes are tried first, in case time runs out."""
    on_routes = route_squares(scenario, safest)
    kinds = [
        sorted(obstacles, key=lambda each: squares_apart(each.squares[:: len(each.squares) // 50 + 1], on_routes))
        for obstacles in (_foes(scenario), _terrain(scenario))
    ]
    found = []
    with budget.while_there_is_time():
        for obstacle in (each for pair in zip_longest(*kinds) for each in pair if each):
            after = {mover: budget.safest_route(obstacle.removed(mover), mover) for mover in safest}
            found.append(Contribution(obstacle, safest, after))
    return sorted(found, key=lambda each: (-abs(each.gain(each.most_affected)), each.is_idle))


def route_squares(scenario: Scenario, safest: dict[str, SafestRoute]) -> np.ndarray:
    """Rows of (row, column): where the movers start, and what their routes enter."""
    steps = {step.square for best in safest.values() if best.route for step in best.route.steps}
    return np.array(sorted(steps | {mover.at for mover in scenario.movers}))


def squares_apart(squares: list[Square], others: np.ndarray) -> int:
    return int(abs(np.array(squares)[:, None] - others).max(axis=2).min())


def _foes(scenario: Scenario) -> Iterator[Obstacle]:
    for foe in scenario.foes:
        yield Obstacle("foe", foe.name, foe.space, partial(without, scenario, [foe]))


def _terrain(scenario: Scenario) -> Iterator[Obstacle]:
    board = scenario.board
    for squares in patches(board.table(lambda ground: ground != FLOOR and not ground.is_wall), board.kinds):
        name = _name(board[squares[0]], extent(squares))
        yield Obstacle("terrain", name, squares, partial(_with_floor, scenario, squares))


def _with_floor(scenario: Scenario, squares: list[Square], _: str) -> Scenario:
    """With plain floor there, at the same height unless height is all that there is to it."""
    ground = scenario.board[squares[0]]
    level = replace(FLOOR, elevation=ground.elevation)
    return replace(scenario, board=scenario.board.with_ground(squares, FLOOR if ground == level else level))


def _name(ground: Ground, where: str) -> str:
    """
    >>> _name(Ground(width=6, drop=20), "G5:I5"), _name(FLOOR, "C1")
    ('floor at G5:I5 (beam 6 in, 20 ft drop)', 'floor at C1')
    """
    details = describe(ground).removeprefix(ground.terrain).removeprefix(", ")
    return f"{ground.terrain} at {where}" + f" ({details})" * bool(details)
