"""Following a plan at the table: go on to the next die, type in what it showed, and get the best way on."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import sim
from sim.chance.die import read_roll
from sim.draw.animation import Animation
from sim.errors import BadInput, MissingRoll
from sim.model.events import Attacked, Checked, Damaged, Event, Rolled, Stepped
from sim.model.route import Route, Turn
from sim.play.encounter import Encounter
from sim.play.start import Start, starts_after
from sim.search.answers import Plan
from sim.window.state.answers import Answers
from sim.window.state.worker import Job


@dataclass(frozen=True, eq=False)
class TablePlay:
    """The steps made and the dice typed so far. The last step may still be waiting for a die."""

    encounter: Encounter
    made: Route
    rolls: tuple[int, ...] = ()
    earlier: "TablePlay | None" = None

    def _replayed(self, rolls: Sequence[int]) -> Start | MissingRoll:
        try:
            return starts_after(self.encounter, self.made, rolls)[0]
        except MissingRoll as missing:
            return missing

    @cached_property
    def _state(self) -> Start | MissingRoll:
        return self._replayed(self.rolls)

    @property
    def missing(self) -> MissingRoll | None:
        return self._state if isinstance(self._state, MissingRoll) else None

    @cached_property
    def _history(self) -> tuple[tuple[Event, ...], Event | None]:
        """To learn what leads up to a missing die, play on with made-up ones and cut the events where those begin."""
        state, rolls = self._state, list(self.rolls)
        while isinstance(state, MissingRoll):
            rolls.append(state.low)
            state = self._replayed(rolls)
        made_up = [place for place, event in enumerate(state.events) if _took_a_die(event)][len(self.rolls) :]
        return (state.events[: made_up[0]], state.events[made_up[0]]) if made_up else (state.events, None)

    @property
    def events(self) -> tuple[Event, ...]:
        return self._history[0]

    @property
    def asked(self) -> str:
        """What the missing die is for."""
        event = self._history[1]
        return (
            str(event.check) if isinstance(event, Checked | Attacked) else self.missing.purpose if self.missing else ""
        )

    @property
    def waiting_steps(self) -> list[Stepped]:
        """The step that the missing die decides, if it decides one."""
        turn = self.made.turns[-1] if self.missing else Turn()
        here = self.animation.end if self.animation else None
        if here and turn.steps and here.square.direction_to(turn.steps[-1].square) is not None:
            return [Stepped(here.turn, here.square, turn.steps[-1].square)]
        return []

    @cached_property
    def animation(self) -> Animation | None:
        return Animation(self.encounter.scenario, self.events, self.encounter.mover.name) if self.events else None

    def onward(self, answers: Answers, prefer: Any) -> Job[Plan] | None:
        search = partial(sim.plan, answers.scenario, answers.mover, prefer, after=self.made, rolls=self.rolls)
        return None if self.missing else answers.played((self.made, self.rolls, prefer), "odds", search)

    def with_roll(self, typed: str) -> "TablePlay":
        assert self.missing
        low, high, shown = self.missing.low, self.missing.high, -1
        with suppress(BadInput):
            shown = read_roll(typed)
        if not low <= shown <= high:
            raise BadInput(f"Type a number from {low} to {high}: {self.missing.dice}, as it lies on the table.")
        rolls = (*self.rolls, shown)
        self._replayed(rolls)  # refuses a card that the deck lacks
        return TablePlay(self.encounter, self.made, rolls, self)

    def following(self, onward: Route) -> "TablePlay":
        """Further along `onward`: as far as its next die, or to its end."""
        stops = [TablePlay(self.encounter, made, self.rolls, self) for made in self._prefixes(onward)]
        return (
            stops[min(len(stops) - 1, bisect_left(stops, True, key=lambda stop: bool(stop.missing)))] if stops else self
        )

    def _prefixes(self, onward: Route) -> Iterator[Route]:
        """The route so far, then each prefix of `onward`. An empty last turn means that the one before is over."""
        assert isinstance(self._state, Start)
        done, begun = [turn for turn in self.made.turns if turn != Turn()], self._state.begun
        for number, turn in enumerate(onward.turns):
            words, steps = done.pop() if begun and not number else (turn.words, ())
            if number:
                yield Route((*done, Turn()))
            for count in range(1 if turn.steps or steps or not words else 0, len(turn.steps) + 1):
                yield Route((*done, Turn(words, steps + turn.steps[:count])))
            done.append(Turn(words, steps + turn.steps))


def _took_a_die(event: Event) -> bool:
    if isinstance(event, Checked):
        return not event.held
    return bool(event.dice.sides) if isinstance(event, Damaged) else isinstance(event, Attacked | Rolled)
