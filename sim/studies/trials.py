"""Rolled attempts, and what a number of them add up to."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Literal, cast

from sim.board.square import Square
from sim.engine.rolled import SeededTable
from sim.engine.script import Script
from sim.model.answers import Plan
from sim.model.events import Ended, Event, Outcome
from sim.model.scenario import Scenario
from sim.studies.chasing.crossing import Crossing
from sim.studies.chasing.moves import Moves

Foes = Literal["hold", "chase"]


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    unhurt: int = 0
    damage: Counter[int] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)  # of those that arrived
    went_down: Counter[Square] = field(default_factory=Counter)  # downed, or fell and did not get up
    seeds: dict[str, int] = field(default_factory=dict)  # of the first trial to end each way
    proven: bool = True  # false if a search on the way had to stop

    def add(self, seed: int, events: list[Event], rounds: int) -> None:
        ended = cast(Ended, events[-1])
        self.outcomes[ended.outcome] += 1
        self.damage[ended.damage] += 1
        if ended.outcome == "arrived":
            self.unhurt += not ended.damage
            self.rounds[rounds] += 1
            self.seeds.setdefault("hurt" if ended.damage else "unhurt", seed)
        else:
            self.seeds.setdefault(ended.outcome, seed)
        if ended.outcome in ("downed", "fell"):
            self.went_down[ended.square] += 1


def roll_route(plan: Plan, seeds: range) -> Tally:
    """An attempt at the plan's route for each seed: the one that `sim.roll` gives."""
    tally, attempt = Tally(), _attempt(plan)
    for seed in seeds:
        tally.add(seed, attempt(seed), plan.turns)
    return tally


def _attempt(plan: Plan) -> Callable[[int], list[Event]]:
    encounter = plan.scenario.encounter(plan.mover)
    if plan.route is None:
        return lambda _: [Ended("blocked", encounter.start.square, 0)]
    script = Script.of(encounter, plan.route)
    return lambda seed: SeededTable(encounter.mover.downed_at, Random(seed)).attempt(script)


def roll_crossings(scenario: Scenario, mover: str | None, seeds: range) -> Tally:
    """A crossing with chasing foes for each seed: the one that `chase_events` gives."""
    tally, moves = Tally(), Moves(scenario, mover)
    for seed in seeds:
        crossing = Crossing(moves, seed)
        tally.add(seed, crossing.play(), crossing.rounds)
    tally.proven = moves.proven
    return tally


def chase_events(scenario: Scenario, mover: str | None, seed: int) -> list[Event]:
    """What happens in the trial of `batch --foes chase` that has this seed. The last event says how it ended."""
    return Crossing(Moves(scenario, mover), seed).play()
