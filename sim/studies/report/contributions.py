"""What each foe and each patch of terrain does to the crossing, found by taking it away."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from sim.board.ground import FLOOR, Ground
from sim.board.square import Square
from sim.draw.tiles import describe
from sim.model.creatures import Foe
from sim.model.scenario import Scenario
from sim.studies.report.budget import SAME_ODDS, Budget, Results
from sim.studies.report.patches import extent, patches


@dataclass(frozen=True)
class Obstacle:
    kind: Literal["foe", "terrain"]
    name: str
    squares: list[Square]
    removed: Callable[[str], Scenario]  # the scenario without it, for a mover
    is_goal: bool = False
    keeps_height: bool = False

    def __str__(self) -> str:
        return f"the {self.name}" if self.kind == "terrain" else self.name

    def without(self, name: str) -> str:
        """How it is taken away, in words that call it by that name."""
        if self.keeps_height:
            return f"were {name} bare floor at that height"
        return f"were {name} harmless" if self.is_goal else f"without {name}"


@dataclass(frozen=True)
class Contribution:
    obstacle: Obstacle
    before: Results
    after: Results

    def eases(self, mover: str) -> float:
        """How much less difficult the crossing is without it."""
        eases = self.before[mover].difficulty - self.after[mover].difficulty
        return eases if abs(eases) > SAME_ODDS else 0

    @property
    def weight(self) -> float:
        return sum(abs(self.eases(mover)) for mover in self.before)

    @property
    def affected(self) -> list[str]:
        """The movers whose figures it changes, the most affected first."""
        movers = [mover for mover, before in self.before.items() if not before.is_like(self.after[mover])]
        return sorted(movers, key=lambda mover: -abs(self.eases(mover)))

    @property
    def is_idle(self) -> bool:
        return not (self.affected or self.obstacle.is_goal)

    def as_json(self) -> dict[str, Any]:
        without = [
            after.as_json() | {"gain": after.unhurt - self.before[mover].unhurt} for mover, after in self.after.items()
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


def find_contributions(scenario: Scenario, results: Results, budget: Budget) -> list[Contribution]:
    """The greatest first. Foes are tried first, and those nearest the routes, in case the budget runs out."""
    on_routes = route_squares(scenario, results)
    found = []
    with budget.while_it_lasts():
        for obstacles in (_foes(scenario), _terrain(scenario)):
            for obstacle in sorted(
                obstacles, key=lambda each: squares_apart(each.squares[:: len(each.squares) // 50 + 1], on_routes)
            ):
                after = {mover: budget.play_out(obstacle.removed(mover), mover) for mover in results}
                found.append(Contribution(obstacle, results, after))
    return sorted(found, key=lambda each: (-each.weight, not each.affected))


def route_squares(scenario: Scenario, results: Results) -> np.ndarray:
    """Rows of (row, column): where the movers start, and what their routes enter."""
    steps = {step.square for result in results.values() for step in result.plan.steps}
    return np.array(sorted(steps | {mover.at for mover in scenario.movers}))


def goal_foes(scenario: Scenario) -> set[str]:
    return {scenario.foe(mover.goal.foe).name for mover in scenario.movers if mover.goal.foe}


def squares_apart(squares: list[Square], others: np.ndarray) -> int:
    return int(abs(np.array(squares)[:, None] - others).max(axis=2).min())


def _foes(scenario: Scenario) -> Iterator[Obstacle]:
    for foe in scenario.foes:
        yield Obstacle("foe", foe.name, foe.space, partial(without, scenario, [foe]), foe.name in goal_foes(scenario))


def _terrain(scenario: Scenario) -> Iterator[Obstacle]:
    board = scenario.board
    for squares in patches(board.table(lambda ground: ground != FLOOR and not ground.is_wall), board.kinds):
        name = _name(board[squares[0]], extent(squares))
        floor = _floor_for(board[squares[0]])
        removed = partial(_with_floor, scenario, squares, floor)
        yield Obstacle("terrain", name, squares, removed, keeps_height=floor != FLOOR)


def _floor_for(ground: Ground) -> Ground:
    """Plain floor, at the same height unless height is all that there is to it."""
    level = replace(FLOOR, elevation=ground.elevation)
    return FLOOR if ground == level else level


def _with_floor(scenario: Scenario, squares: list[Square], floor: Ground, _: str) -> Scenario:
    return replace(scenario, board=scenario.board.with_ground(squares, floor))


def _name(ground: Ground, where: str) -> str:
    """
    >>> _name(Ground(width=6, drop=20), "G5:I5"), _name(FLOOR, "C1")
    ('floor at G5:I5 (beam 6 in, 20 ft drop)', 'floor at C1')
    """
    details = describe(ground).removeprefix(ground.terrain).lstrip(", ")
    return f"{ground.terrain} at {where}" + f" ({details})" * bool(details)
