"""A whole crossing by some strategy, in which the mover goes on after whatever does not stop it for good.

The exact figures and the rolled crossings play the same lines.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.model.events import Ended, Event, Stepped, TurnBegan
from sim.model.route import Route
from sim.model.state import State
from sim.play.encounter import NO_LIMIT
from sim.play.exact import UNHURT, Attempts, Damage, Memories, moments_of
from sim.play.moments import DODGE
from sim.play.rolled import SeededDice
from sim.play.start import Start
from sim.play.timeline import Aftermath, aftermath

MOST_POSITIONS = 1500
_NEGLIGIBLE = 1e-18  # a share of the crossings this small cannot change a float's digits


class OutOfBudget(Exception):
    """A strategy has no time left to choose for a new position."""


# From a state, the turns used, and whether it must answer at any cost, to a route; None if there is no way on.
Strategy = Callable[[State, int, bool], Route | None]
Position = tuple[State, int]
End = Literal["arrived", "downed", "fell", "stuck"]


@dataclass(frozen=True)
class PlayedOut:
    arrived: float
    downed: float
    fell: float  # off a square with a drop, or into liquid
    stuck: float  # out of turns, or no way on
    expected_damage: float
    expected_rounds: float  # of the crossings that arrive
    unhurt: float  # arrived with no damage and no fall
    unknown: float = 0  # the share that leads to positions which there was no time to follow

    @property
    def danger(self) -> float:
        return self.downed + self.fell

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "unhurt" and (value or key != "unknown")}


class _Round(NamedTuple):
    """The mover's turn and the foes', if all goes well."""

    planned: Aftermath
    arrives: bool
    memories: Memories
    used: int  # turns, before it


class _Exit(NamedTuple):
    to: Position | End
    damage: Damage
    rounds: int
    has_fallen: bool


class Crossing:
    """The mover keeps to `route` while all goes well, and then to the routes that the strategy gives."""

    def __init__(self, start: Start, route: Route, strategy: Strategy) -> None:
        self.start, self.encounter, self.strategy = start, start.encounter, strategy
        self.limit = self.encounter.limit
        self._rounds: dict[Position, _Round | None] = {}
        self._first = self._lay_out(start, route)

    def _lay_out(self, start: Start, route: Route) -> _Round:
        """The first round of a route. The others are kept for their positions, until it joins one laid out before."""
        rounds: list[_Round] = []
        for number in range(max(len(route.turns), 1)):
            last = number + 1 >= len(route.turns)
            timeline = start.timeline(Route(route.turns[number : number + 1]), ends_route=last)
            planned = Aftermath(timeline.lines, timeline.state, timeline.turns)
            rounds.append(_Round(planned, last, start.memories, start.turns))
            if start.begun is None:
                self._rounds[self._position(Aftermath([], start.state, start.turns))] = rounds[-1]
            if self._rounds.get(self._position(planned)):
                break
            start = Start(self.encounter, *self._position(planned))
        return rounds[0]

    def _position(self, after: Aftermath) -> Position:
        """With no limit the turns used make no difference, so positions recur."""
        return after.state, after.turns * (self.limit < NO_LIMIT)

    def _round_from(self, position: Position, must: bool = False) -> _Round | None:
        if position not in self._rounds:
            route = self.strategy(*position, must) if position[1] < self.limit else None
            self._rounds[position] = None if route is None else self._lay_out(Start(self.encounter, *position), route)
        return self._rounds[position]

    def roll(self, seed: int | None) -> tuple[list[Event], int]:
        """One crossing, and the rounds that it took. Being stuck is `stalled` if time ran out, or else `blocked`."""
        self.exact  # noqa: B018 (settles the strategy's choices in one order, whatever the seed)
        encounter, dice = self.encounter, SeededDice(self.start.downed_at, Random(seed))
        round_: _Round | None = self._first
        state, turns = self.start.state, self.start.turns
        while round_:
            dice.memories, shown = dict(round_.memories), len(dice.events)
            after = dice.play_on(encounter, round_.planned, self.limit)
            dice.events[shown:] = [_in_turn(event, turns - round_.used) for event in dice.events[shown:]]
            if after is None:
                last = dice.events[-1]
                if (
                    isinstance(last, Ended)
                    and last.outcome == "fell"
                    and dice.is_down
                    and encounter.layout.can_stop[last.square]
                    and not encounter.board[last.square].drop
                ):
                    dice.report(Ended("downed", last.square, dice.damage))
                return dice.events, turns + 1
            state, turns = after.state, turns + after.turns - round_.used
            if round_.arrives and after is round_.planned:
                return [*dice.events, Ended("arrived", state.mover.square, dice.damage)], turns
            round_ = self._round_from(self._position(after), must=True)
        outcome: Literal["stalled", "blocked"] = "stalled" if self.limit < NO_LIMIT else "blocked"
        return [*dice.events, Ended(outcome, state.mover.square, dice.damage)], turns

    def _exits(self, round_: _Round, damage: Damage) -> list[_Exit]:
        def follow(attempts: Attempts, planned: Aftermath, has_fallen: bool) -> Iterator[_Exit]:
            keep = (round_.planned.turns, DODGE)
            for moment, ending, stopped in attempts.play(moments_of(planned.lines), keep):
                instead = None if stopped.are_down else aftermath(self.encounter, moment, ending, self.limit)
                if instead:
                    yield from follow(stopped, instead, has_fallen or not ending.stop)
                else:
                    is_fall = ending.outcome == "fell" and (ending.feet or not stopped.are_down)
                    yield _Exit("fell" if is_fall else "downed", stopped.damage, 0, True)
            to: Position | End = "arrived" if round_.arrives and planned is round_.planned else self._position(planned)
            yield _Exit(to, attempts.damage, planned.turns - round_.used, has_fallen)

        attempts = Attempts(self.start.downed_at, round_.memories, damage)
        return [each for each in follow(attempts, round_.planned, False) if each.damage.any()]

    @cached_property
    def exact(self) -> PlayedOut:
        """A Markov chain over positions, with the damage taken as an axis. With no limit on turns it has cycles."""
        rounds, exits, numbers, unknown = self._explore(self._first)
        edges = [
            (source, numbers[each.to], each)
            for source, found in enumerate(exits)
            for each in found
            if each.to in numbers
        ]
        counts_damage = self.start.downed_at is not None
        chain = _Chain(
            len(rounds),
            [
                (source, to, each.damage if counts_damage else each.damage.sum(keepdims=True))
                for source, to, each in edges
            ],
            self.start.downed_at or 1,
        )
        visits = chain.visits(chain.start)
        waited = chain.visits(chain.onward(visits, [each.rounds for *_, each in edges]))
        unhurt_chain = _Chain(
            len(rounds), [(source, to, each.damage[:1] * (not each.has_fallen)) for source, to, each in edges], 1
        )
        unhurt_visits = unhurt_chain.visits(unhurt_chain.start)[:, 0]

        ends: dict[str, float] = defaultdict(float)
        damage = turns = unhurt = 0.0
        for number, round_ in enumerate(rounds):
            before = np.trim_zeros(visits[number], "b")
            fresh = len(before) <= 1
            found = (
                [each._replace(damage=each.damage * before.sum()) for each in exits[number]]
                if fresh
                else self._exits(round_, before)
            )
            damage += sum(_mean(each.damage) for each in found) - _mean(before)
            for each in found:
                if each.to not in numbers:
                    ends[each.to if isinstance(each.to, str) else "unknown" if each.to in unknown else "stuck"] += (
                        each.damage.sum()
                    )
                turns += each.rounds * each.damage.sum() * (each.to == "arrived")
            for each in exits[number]:
                if each.to == "arrived":
                    unhurt += unhurt_visits[number] * each.damage[0]
                    turns += np.convolve(waited[number], each.damage)[: self.start.downed_at].sum()
        arrived, downed, fell, stuck = (
            _chance(ends[end], len(ends) == 1 and end in ends) if end in ends else 0.0
            for end in ("arrived", "downed", "fell", "stuck")
        )
        is_harmless = arrived == 1 and not any(
            each.damage[1:].any() or each.has_fallen for found in exits for each in found
        )
        rounds_taken = float(turns / ends["arrived"]) if arrived else 0.0
        return PlayedOut(
            arrived,
            downed,
            fell,
            stuck,
            max(float(damage), 0) * (not is_harmless),
            rounds_taken,
            _chance(unhurt, is_harmless),
            float(ends.get("unknown", 0)),
        )

    def _explore(
        self, first: _Round
    ) -> tuple[list[_Round], list[list[_Exit]], dict[Position | End, int], set[Position]]:
        """Follow the likeliest positions first, in case there are too many."""
        rounds, exits = [first], list[list[_Exit]]()
        numbers: dict[Position | End, int] = {}
        unknown: set[Position] = set()
        waiting: list[tuple[float, int, Position]] = []
        chance, count = 1.0, 0
        while len(exits) < len(rounds):
            exits.append(self._exits(rounds[-1], UNHURT))
            for each in exits[-1]:
                if not isinstance(each.to, str):
                    heapq.heappush(waiting, (-chance * each.damage.sum(), count := count + 1, each.to))
            while waiting and len(exits) == len(rounds):
                priority, _, position = heapq.heappop(waiting)
                if position in numbers or (-priority < _NEGLIGIBLE and position not in self._rounds):
                    unknown |= {position} - numbers.keys()
                    continue
                try:
                    if len(rounds) >= MOST_POSITIONS:
                        raise OutOfBudget
                    round_ = self._round_from(position)
                except OutOfBudget:
                    unknown.add(position)
                    continue
                if round_:
                    numbers[position], chance = len(rounds), -priority
                    rounds.append(round_)
        return rounds, exits, numbers, unknown


class _Chain:
    """Edges between positions, each with the chance of every total of further damage. Arrays are [position, damage]."""

    def __init__(self, size: int, edges: list[tuple[int, int, Damage]], levels: int) -> None:
        self.sources, self.targets = (np.array([edge[end] for edge in edges], np.intp) for end in (0, 1))
        self.chances = np.zeros((len(edges), max((len(edge[2]) for edge in edges), default=1)))
        for row, (*_, damage) in zip(self.chances, edges, strict=True):
            row[: len(damage)] = damage
        harmless = np.eye(size)
        np.subtract.at(harmless, (self.targets, self.sources), self.chances[:, 0])
        self.inverse = np.linalg.inv(harmless)
        self.start = np.zeros((size, levels))
        self.start[0, 0] = 1

    def visits(self, entering: NDArray[np.float64]) -> NDArray[np.float64]:
        """How often each position is reached with each total of damage. Damage only rises, so it is solved in order."""
        visits, longest = np.zeros_like(entering), self.chances.shape[1]
        last_entered = int(np.flatnonzero(entering.any(axis=0)).max(initial=0))
        for level in range(visits.shape[1]):
            back = min(level, longest - 1)
            earlier = visits[:, level - back : level]
            if level > last_entered and earlier.sum() < _NEGLIGIBLE:
                break
            wounded = (earlier[self.sources] * self.chances[:, back:0:-1]).sum(axis=1)
            visits[:, level] = self.inverse @ (entering[:, level] + np.bincount(self.targets, wounded, len(visits)))
        return np.maximum(visits, 0)

    def onward(self, visits: NDArray[np.float64], weights: list[int]) -> NDArray[np.float64]:
        """What enters each position along the edges, each counted by its weight."""
        entering = np.zeros_like(visits)
        for source, target, chances, weight in zip(self.sources, self.targets, self.chances, weights, strict=True):
            entering[target] += weight * np.convolve(visits[source], chances)[: visits.shape[1]]
        return entering


def _mean(damage: Damage) -> float:
    return float(damage @ np.arange(len(damage)))


def _chance(chance: float, certain: bool) -> float:
    """Exactly 1 only if it is certain."""
    return 1.0 if certain else min(float(chance), float(np.nextafter(1, 0)))


def _in_turn(event: Event, later_by: int) -> Event:
    """A position's lines are laid out once, whenever it is reached."""
    return replace(event, turn=event.turn + later_by) if later_by and isinstance(event, TurnBegan | Stepped) else event
