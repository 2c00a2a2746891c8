"""A whole crossing by some strategy, in which the mover goes on after whatever does not stop it for good.

The exact figures and the rolled crossings play the same lines.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import count
from random import Random
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from sim.board.square import Square
from sim.model.events import Ended, Event, Stepped, TurnBegan
from sim.model.route import Route
from sim.model.state import State
from sim.play.chain import NEGLIGIBLE, Chain
from sim.play.exact import UNHURT, Attempts, Damage, Memories, moments_of
from sim.play.moments import DODGE
from sim.play.rolled import SeededDice
from sim.play.stage import NO_LIMIT
from sim.play.start import Start
from sim.play.timeline import Aftermath, aftermath

MOST_POSITIONS = 1500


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
    damage_on_arrival: float | None = None  # on average; None if it has no hit points, or never arrives

    @property
    def danger(self) -> float:
        return self.downed + self.fell

    def as_json(self) -> dict[str, Any]:
        told = (each for each in asdict(self).items() if each[0] not in ("unhurt", "damage_on_arrival"))
        return {key: value for key, value in told if value or key != "unknown"}


class _Round(NamedTuple):
    """The mover's turn and the foes', if all goes well."""

    planned: Aftermath
    arrives: bool
    memories: Memories
    used: int  # turns, before it
    onward: Position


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
        self._visits = count(1)
        self._first = self._lay_out(start, route)

    def _lay_out(self, start: Start, route: Route) -> _Round:
        """The first round of a route. The others are kept for their positions, until it joins one laid out before."""
        rounds: list[_Round] = []
        here = self._position(Aftermath([], start.state, start.turns)) if start.begun is None else None
        passed = {here}
        for number in range(max(len(route.turns), 1)):
            last = number + 1 >= len(route.turns)
            timeline = start.timeline(Route(route.turns[number : number + 1]), ends_route=last)
            planned = Aftermath(timeline.lines, timeline.state, timeline.turns)
            onward = position = self._position(planned)
            if position in passed:  # a route that waits, or goes round, does something else there the second time
                onward = planned.state, -next(self._visits)
            rounds.append(_Round(planned, last, start.memories, start.turns, onward))
            if here:
                self._rounds[here] = rounds[-1]
            if self._rounds.get(onward):
                break
            start, here = Start(self.encounter, *position), onward
            passed.add(position)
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
            dice.events[shown:] = [in_turn(event, turns - round_.used) for event in dice.events[shown:]]
            if after is None:
                last = dice.events[-1]
                if isinstance(last, Ended) and last.outcome == "fell" and dice.is_down and self._is_level(last.square):
                    dice.report(Ended("downed", last.square, dice.damage))
                return dice.events, turns + 1
            state, turns = after.state, turns + after.turns - round_.used
            if round_.arrives and after is round_.planned:
                return [*dice.events, Ended("arrived", state.mover.square, dice.damage)], turns
            round_ = self._round_from(round_.onward if after is round_.planned else self._position(after), must=True)
        outcome: Literal["stalled", "blocked"] = "stalled" if self.limit < NO_LIMIT else "blocked"
        return [*dice.events, Ended(outcome, state.mover.square, dice.damage)], turns

    def _is_level(self, square: Square) -> bool:
        return bool(self.encounter.layout.can_stop[square]) and not self.encounter.board[square].drop

    def _exits(self, round_: _Round, damage: Damage) -> list[_Exit]:
        def follow(attempts: Attempts, planned: Aftermath, has_fallen: bool) -> Iterator[_Exit]:
            keep = (round_.planned.turns, DODGE)
            for moment, ending, stopped in attempts.play(moments_of(planned.lines), keep):
                instead = None if stopped.are_down else aftermath(self.encounter, moment, ending, self.limit)
                if instead:
                    yield from follow(stopped, instead, has_fallen or not ending.stop)
                else:
                    yield _Exit("fell" if ending.is_a_fall(stopped.are_down) else "downed", stopped.damage, 0, True)
            as_planned: Position | End = "arrived" if round_.arrives else round_.onward
            to = as_planned if planned is round_.planned else self._position(planned)
            yield _Exit(to, attempts.damage, planned.turns - round_.used, has_fallen)

        attempts = Attempts(self.start.downed_at, round_.memories, damage)
        return [each for each in follow(attempts, round_.planned, False) if each.damage.any()]

    @cached_property
    def exact(self) -> PlayedOut:
        rounds, exits, numbers, unknown = self._explore(self._first)
        edges = [(at, numbers[each.to], each) for at, found in enumerate(exits) for each in found if each.to in numbers]
        arrivals = [(at, each) for at, found in enumerate(exits) for each in found if each.to == "arrived"]
        # With no hit points to run out of, damage changes nothing that follows.
        downed_at = self.start.downed_at
        steps = [(at, to, each.damage if downed_at else each.damage.sum(keepdims=True)) for at, to, each in edges]
        chain = Chain(len(rounds), steps, downed_at or 1)
        visits = chain.visits(chain.start)

        ends: dict[str, float] = defaultdict(float)
        damage = turns = brought = 0.0
        for round_, fresh, visited in zip(rounds, exits, visits, strict=True):
            before = np.trim_zeros(visited, "b")
            if len(before) > 1:
                found = self._exits(round_, before)
            else:
                found = [each._replace(damage=each.damage * before.sum()) for each in fresh]
            damage += sum(_mean(each.damage) for each in found) - _mean(before)
            for to, chances, rounds_taken, _ in found:
                if to not in numbers:
                    ends[to if isinstance(to, str) else "unknown" if to in unknown else "stuck"] += chances.sum()
                turns += rounds_taken * chances.sum() * (to == "arrived")
                brought += _mean(chances) * (to == "arrived")
        earlier_turns = chain.visits(chain.onward(visits, [each.rounds for *_, each in edges]))
        turns += sum(np.convolve(earlier_turns[at], each.damage)[:downed_at].sum() for at, each in arrivals)

        harmless = Chain(len(rounds), [(at, to, each.damage[:1] * (not each.has_fallen)) for at, to, each in edges], 1)
        unhurt_visits = harmless.visits(harmless.start)[:, 0]
        unhurt = sum(unhurt_visits[at] * each.damage[0] for at, each in arrivals)
        chance = {end: _chance(ends.get(end, 0), ends.keys() == {end}) for end in get_args(End)}
        can_hurt = any(each.damage[1:].any() or each.has_fallen for found in exits for each in found)
        is_certain = chance["arrived"] == 1 and not can_hurt
        return PlayedOut(
            **chance,
            expected_damage=0.0 if is_certain else max(float(damage), 0),
            expected_rounds=float(turns / chance["arrived"]) if chance["arrived"] else 0.0,
            unhurt=_chance(unhurt, is_certain),
            unknown=float(ends.get("unknown", 0)),
            damage_on_arrival=brought / chance["arrived"] if downed_at and chance["arrived"] else None,
        )

    def _explore(
        self, first: _Round
    ) -> tuple[list[_Round], list[list[_Exit]], dict[Position | End, int], set[Position]]:
        """Follow the likeliest positions first, in case there are too many."""
        rounds, exits = [first], list[list[_Exit]]()
        numbers: dict[Position | End, int] = {}
        unknown: set[Position] = set()
        waiting: list[tuple[float, int, Position]] = []
        chance, order = 1.0, count()
        while len(exits) < len(rounds):
            exits.append(self._exits(rounds[-1], UNHURT))
            for each in exits[-1]:
                if not isinstance(each.to, str):
                    heapq.heappush(waiting, (-chance * each.damage.sum(), next(order), each.to))
            while waiting and len(exits) == len(rounds):
                priority, _, position = heapq.heappop(waiting)
                if position in numbers or (-priority < NEGLIGIBLE and position not in self._rounds):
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


def _mean(damage: Damage) -> float:
    return float(damage @ np.arange(len(damage)))


def _chance(chance: float, certain: bool) -> float:
    """Exactly 1 only if it is certain."""
    return 1.0 if certain else min(float(chance), float(np.nextafter(1, 0)))


def in_turn(event: Event, later_by: int) -> Event:
    """A position's lines are laid out once, whenever it is reached."""
    return replace(event, turn=event.turn + later_by) if later_by and isinstance(event, TurnBegan | Stepped) else event
