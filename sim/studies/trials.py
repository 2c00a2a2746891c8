"""Rolled attempts, and what a number of them add up to."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import cast

from sim.board.square import Square
from sim.briefing.summary import first_try
from sim.model.events import Ended, Event, Outcome
from sim.play.encounter import Encounter
from sim.play.rolled import SeededDice
from sim.play.timeline import Timeline
from sim.search.answers import Plan


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    unhurt: int = 0
    damage: Counter[int] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)  # of those that arrived
    went_down: Counter[Square] = field(default_factory=Counter)  # downed, or fell and did not get up
    seeds: dict[str, int] = field(default_factory=dict)  # of the first trial to end each way

    def add(self, seed: int, events: list[Event], rounds: int) -> None:
        ended = cast(Ended, events[-1])
        self.outcomes[ended.outcome] += 1
        self.damage[ended.damage] += 1
        if ended.outcome == "arrived":
            # A fall on level ground does no damage, but the mover is not unhurt.
            is_hurt = ended.damage or any(isinstance(each, Ended) and each.outcome == "fell" for each in events)
            self.unhurt += not is_hurt
            self.rounds[rounds] += 1
            self.seeds.setdefault("hurt" if is_hurt else "unhurt", seed)
        else:
            self.seeds.setdefault(ended.outcome, seed)
        if ended.outcome in ("downed", "fell"):
            self.went_down[ended.square] += 1


def as_rolled(plan: Plan) -> Plan:
    """The plan with the figures that its trials estimate: where the foes hold, those of the first try."""
    return plan if plan.scenario.foes_do == "chase" else first_try(plan)


def trial(plan: Plan) -> Callable[[int], tuple[list[Event], int]]:
    """From a seed to what happens, and the rounds that it takes. The last event says how it ended.

    Where the foes chase it is a whole crossing by the plan's strategy, and where they hold one attempt at its route.
    """
    encounter = Encounter(plan.scenario, plan.mover)
    if plan.route is None:
        return lambda _: ([Ended("blocked", encounter.mover.at, 0)], 0)
    if crossing := as_rolled(plan).crossing:
        return crossing().roll
    timeline = Timeline.of(encounter, plan.route)
    return lambda seed: (SeededDice(encounter.mover.downed_at, Random(seed)).attempt(timeline), plan.turns)


def roll_trials(plan: Plan, seeds: range) -> Tally:
    tally, roll = Tally(), trial(plan)
    for seed in seeds:
        tally.add(seed, *roll(seed))
    return tally
