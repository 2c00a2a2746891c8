"""A party's crossing, rolled: the movers take their turns in the order of the scenario, and then the foes.

Damage changes nobody's choices, so all that follows from where everyone stands is laid out once, for every trial.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from random import Random
from typing import NamedTuple

from sim.board.square import Square
from sim.errors import IllegalRoute
from sim.model.events import Ended, Event
from sim.model.route import Route, Turn
from sim.model.rules import WAIT
from sim.model.scenario import Progress, Scenario
from sim.model.state import DOWNED, State
from sim.play.crossing import End, in_turn
from sim.play.moments import DODGE, Ending, Fallback, Line, Moment
from sim.play.move import Move
from sim.play.party import DODGED, FoesRound, Party, Played, Strike, has_dodged, settled, take_follow_up
from sim.play.rolled import SeededDice
from sim.play.sprung import revealed, sprung_in, still_hidden
from sim.play.timeline import is_on_goal

# For a mover that has used so many turns, the routes to try in order: the first whose opening turn is legal is taken.
Routes = Callable[[Party, str, int], Iterator[Route]]

_SQUARES_KEPT = 3_000_000  # of all the positions that are remembered


class Fate(NamedTuple):
    end: End
    square: Square
    damage: int
    rounds: int


class Trip(NamedTuple):
    """One crossing."""

    fates: dict[str, Fate]
    played: list[Played]  # if it was asked to keep them


class _Choice(NamedTuple):
    move: Move
    arrives: bool
    waits: bool  # for want of any way on


class Together:
    """A mover that has arrived or gone down leaves the map. Whoever is left after `most_rounds` is stuck."""

    def __init__(self, scenario: Scenario, routes: Routes, most_rounds: int) -> None:
        progress = scenario.progress or Progress(posts={foe.name: foe.at for foe in scenario.foes})
        self.scenario = replace(scenario, expectations=(), progress=progress)
        self.routes, self.limit = routes, scenario.turns or most_rounds
        self.laid_out = 0  # positions
        self._positions: dict[Hashable, _Position] = {}

    def position(self, scenario: Scenario) -> "_Position":
        assert scenario.progress
        key = (
            tuple((each.name, each.at, scenario.stance_of(each)) for each in scenario.movers),
            tuple((each.at, each.alert, each.stance) for each in scenario.foes),
            tuple(each.at for each in scenario.allies),
            tuple(each.open for each in scenario.board.doors),
            still_hidden(scenario.board),
            frozenset(scenario.progress.climbs.items()),
        )
        if key not in self._positions:
            self._positions[key] = _Position(self, scenario)
            self.laid_out += 1
        return self._positions[key]

    def roll(self, seed: int | None, keep: bool = False) -> Trip:
        if len(self._positions) * max(self.scenario.board.kinds.size, 1000) > _SQUARES_KEPT:
            self._positions.clear()
        return _Trial(self, Random(seed), keep).play()


class _Position:
    """Where everyone stands, and what follows from that."""

    def __init__(self, together: Together, scenario: Scenario) -> None:
        self.together, self.scenario, self.party = together, scenario, Party(scenario)
        self.choice, self.after, self.without = cache(self._choice), cache(self._after), cache(self._without)
        self.next_blow, self.knowing = cache(self.party.next_blow), cache(self._knowing)

    def _choice(self, name: str, used: int) -> _Choice | None:
        """None if the mover is where it wants to be."""
        encounter = self.party.encounter(name)
        for route in self.together.routes(self.party, name, used):
            if not route.turns:
                return None
            with suppress(IllegalRoute):
                last = len(route.turns) == 1
                move = Move.whole(encounter, encounter.start, 0, route.turns[0], last)
                if not last or encounter.mover.goal.away or is_on_goal(encounter, move.state, move.has_struck):
                    return _Choice(move, last, False)
        return _Choice(Move.whole(encounter, encounter.start, 0, Turn((WAIT,)), False), False, True)

    @cached_property
    def foes_round(self) -> tuple[FoesRound, "_Position"]:
        done, name = self.party.foes_round({}), self.party.standing[0]
        return done, self.after(name, done.state._replace(mover=self.party.encounter(name).start.mover))

    @cached_property
    def between_turns(self) -> "_Position":
        return self.together.position(self.party.between_turns.scenario)

    def _after(self, name: str, state: State) -> "_Position":
        return self.together.position(self.party.after(name, state))

    def _knowing(self, sprung: frozenset[Square]) -> "_Position":
        return self.together.position(replace(self.scenario, board=revealed(self.scenario.board, sprung)))

    def _without(self, name: str, has_arrived: bool) -> "_Position":
        """One that has come up to a creature, or that another is making for, stays as an ally."""
        scenario, mover = self.scenario, self.scenario.mover(name)
        others = tuple(each for each in scenario.movers if each is not mover)
        stays = any((each.goal.reach or "").casefold() == name.casefold() for each in others)
        stays |= has_arrived and bool(mover.goal.verb)
        return self.together.position(
            replace(scenario, movers=others, allies=scenario.allies + (mover.as_ally,) * stays)
        )


class _Trial:
    def __init__(self, together: Together, random: Random, keep: bool) -> None:
        self.together, self.keep, self.at = together, keep, together.position(together.scenario)
        self.dice = {each.name: SeededDice(each.downed_at, random) for each in together.scenario.movers}
        self.used, self.guards = dict.fromkeys(self.dice, 0), dict[str, Hashable]()
        self.round, self.trip = 0, Trip({}, [])

    @property
    def crossing(self) -> list[str]:
        return [name for name in self.dice if name not in self.trip.fates]

    def play(self) -> Trip:
        while self.crossing:
            self.round += 1
            anyone_tried = any([self._turn(name) for name in self.crossing])  # noqa: C419 (each has its turn)
            for name in self.crossing:
                if self.used[name] >= self.together.limit or not anyone_tried:
                    self._leave(name, "stuck")
            if self.crossing:
                self._foes_turns()
        return self.trip._replace(fates={name: self.trip.fates[name] for name in self.dice})

    def _turn(self, name: str) -> bool:
        """False if the mover has no way on."""
        while True:
            self.dice[name].memories = {}
            # With no limit the turns used make no difference, so positions recur.
            choice = self.at.choice(name, self.used[name] if self.together.scenario.turns else 0)
            if choice is None:
                self._leave(name, "arrived")
                return True
            move = choice.move
            stop, turns = self._play(name, move.lines, Fallback(move.state, move.guard, move.turn))
            self.used[name] += turns
            if choice.arrives and not stop:
                self._leave(name, "arrived")
            if turns or name in self.trip.fates:
                self.at = self.at.between_turns
                return not choice.waits

    def _foes_turns(self) -> None:
        done, after = self.at.foes_round
        self._record(self.crossing[0], done.events)
        self.at = after
        for name in self.crossing:
            self.dice[name].memories = {DODGE: DODGED} if has_dodged(self.dice[name]) else {}
        for strike in done.strikes:
            self._strike(strike)

    def _strike(self, strike: Strike) -> None:
        while (aimed := self.at.party.aimed(strike)) and (
            blow := self.at.next_blow(aimed, self.guards[aimed.target], 1)
        ):
            self._play(aimed.target, [blow], blow.fallback)
            strike = aimed.after_blow(take_follow_up(self.dice[aimed.target]))

    def _play(self, name: str, lines: list[Line], planned: Fallback) -> tuple[tuple[Moment, Ending] | None, int]:
        """What cut the lines short, if anything, and the turns that they took."""
        dice, encounter = self.dice[name], self.at.party.encounter(name)
        dice.events, before = [], dice.damage
        stop = dice.play(lines)
        state, self.guards[name], turns, *_ = settled(encounter, dice, stop) if stop else planned
        self._record(name, dice.events, dice.damage - before)
        self.at = self.at if state == encounter.start else self.at.after(name, state)
        if sprung := sprung_in(dice.events, encounter.mover, self.at.scenario.board):
            self.at = self.at.knowing(sprung)
        if stop and state.mover.stance == DOWNED:
            self._leave(name, "fell" if stop[1].is_a_fall(dice.is_down) else "downed")
        return stop, turns

    def _leave(self, name: str, end: End) -> None:
        square, damage = self.at.scenario.mover(name).at, self.dice[name].damage
        if end in ("arrived", "stuck"):
            self._record(name, [Ended("arrived" if end == "arrived" else "stalled", square, damage)])
        self.trip.fates[name] = Fate(end, square, damage, self.used[name])
        self.at = self.at.without(name, end == "arrived")

    def _record(self, name: str, events: Sequence[Event], taken: int = 0) -> None:
        """With the scenario as it stood before them, and before the damage `taken` in them."""
        if self.keep and events:
            scenario = self.at.scenario
            damage = {each: dice.damage - taken * (each == name) for each, dice in self.dice.items()}
            scenario = replace(scenario, progress=replace(scenario.progress or Progress(), damage=damage))
            shown = tuple(in_turn(event, self.round - 1) for event in events)
            self.trip.played.append(Played(scenario, name, shown, self.round))
