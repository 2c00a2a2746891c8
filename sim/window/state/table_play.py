"""The fight at the Table: each entry so far, so that any can be undone, and the file that it is saved in."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from sim.briefing.turns import so_far
from sim.chance.die import read_roll
from sim.draw.animation import Animation
from sim.draw.party import Member, animated, conditions_of
from sim.errors import BadInput, MissingRoll
from sim.files import fight as fight_file
from sim.files.fight import LogLine
from sim.files.limits import MOST_LOG_LINES
from sim.model.events import Attacked, Ended, Stepped, TurnBegan
from sim.model.scenario import Scenario
from sim.model.state import DOWNED
from sim.play.fight import Fight
from sim.play.party import Party, Played
from sim.play.sprung import revealed, sprung_in
from sim.wording import sentence

_UNDO_STEPS = 2000


@dataclass(frozen=True, eq=False)
class TablePlay:
    """The fight at one point, and what has happened up to its last whole turn or attack."""

    fight: Fight
    log: tuple[LogLine, ...] = ()

    def then(self, fight: Fight, note: str = "") -> "TablePlay":
        if fight is self.fight:
            return self
        lines = [LogLine(round=self.fight.round, text=note)] if note else []
        lines += (line for played in fight.finished for line in self._lines(played, is_over=True))
        return TablePlay(_with_hazards_found(fight), (*self.log, *lines)[-MOST_LOG_LINES:])

    def _lines(self, played: Played, is_over: bool) -> Iterator[LogLine]:
        is_own_turn = any(isinstance(event, TurnBegan) for event in played.events)
        for event in played.events:
            for line in so_far([event]):
                whose = f"{played.mover}: " * (is_own_turn or line.tone == "bad" or isinstance(event, Attacked))
                text = (
                    f"{played.mover}: {event.outcome} at {event.square}"
                    if isinstance(event, Ended)
                    else whose + line.text
                )
                yield LogLine(round=self.fight.round, text=sentence(text), bad=line.tone == "bad")
        if is_own_turn and is_over and not any(isinstance(event, Ended) for event in played.events):
            steps = [event for event in played.events if isinstance(event, Stepped)]
            deed = f"moves to {steps[-1].square}" if steps else f"stays at {played.scenario.mover(played.mover).at}"
            yield LogLine(round=self.fight.round, text=f"{played.mover} {deed}")

    @property
    def lines(self) -> list[LogLine]:
        under_way = self.fight.under_way
        return [*self.log, *(self._lines(under_way.played, is_over=False) if under_way else ())]

    @property
    def party(self) -> list[Member]:
        fight, members = self.fight, []
        for mover in fight.scenario.movers:
            most, stance = mover.hit_points, fight.scenario.stance_of(mover)
            hp = None if most is None else most - fight.damage_to(mover.name)
            has_hp = mover.downed_at is None or fight.damage_to(mover.name) < mover.downed_at
            out = "out" if has_hp else "down"  # one that has fallen into a pit may be unhurt
            members.append(Member(mover.name, hp, most, out if stance == DOWNED else conditions_of(stance)))
        return members

    @property
    def missing(self) -> MissingRoll | None:
        return self.fight.missing

    @property
    def is_choosing(self) -> bool:
        """Whether a mover has to say what it does."""
        return not (self.missing or self.fight.is_foes_turn or self.fight.is_lost)

    @cached_property
    def animation(self) -> Animation | None:
        """Of the turn or attack that is under way."""
        under_way = self.fight.under_way
        return animated(under_way.played) if under_way and under_way.played.events else None

    @property
    def waiting_steps(self) -> list[Stepped]:
        """The steps of the turn that the missing die holds up."""
        if not (self.missing and self.fight.begun and self.animation):
            return []
        squares = [self.animation.mover.at, *(step.square for step in self.fight.begun.turn.entered)]
        return [Stepped(1, *pair) for pair in pairwise(squares)][len(self.animation.steps) :]

    def read_roll(self, typed: str) -> int:
        assert self.missing
        with suppress(BadInput):
            if (shown := read_roll(typed)) in self.missing.chances:
                return shown
        low, high = self.missing.low, self.missing.high
        raise BadInput(f"Type a number from {low} to {high}: {self.missing.dice}, as it lies on the table.")

    def after_throwing(self, rest: bool) -> "TablePlay":
        """The missing die, and with `rest` every one up to the next choice."""
        table, finished = self, list[Played]()
        while table.missing and (rest or table is self):
            chances = table.missing.chances
            table = table.then(table.fight.with_roll(random.choices(list(chances), list(chances.values()))[0]))
            finished += table.fight.finished
        return TablePlay(replace(table.fight, finished=tuple(finished)), table.log)

    def since(self, before: "TablePlay | None") -> list[tuple[Played, int]]:
        """What is new after that entry, each with how many of its clips are not."""
        parts = [*self.fight.finished, *([self.fight.under_way.played] if self.fight.under_way else [])]
        seen = [len(before.animation.clips) if before and before.animation else 0] + [0] * len(parts)
        return [
            (each, old)
            for each, old in zip(parts, seen, strict=False)
            if each.events and len(animated(each).clips) > old
        ]


def _with_hazards_found(fight: Fight) -> Fight:
    """A hazard that has been sprung is hidden no longer."""
    board = fight.scenario.board
    for played in fight.finished:
        board = revealed(board, sprung_in(played.events, played.scenario.mover(played.mover), board))
    return fight if board is fight.scenario.board else replace(fight, party=Party(replace(fight.scenario, board=board)))


class FightHistory:
    """`now` is None while there is no fight: before it begins, and after it has been ended."""

    def __init__(self, resumed: TablePlay | None = None, path: Path | None = None) -> None:
        self.now, self.path = resumed, path
        self.scenario: Scenario | None = None  # as the editor had it at the latest entry
        self._saved = resumed if path else None
        self.past: list[TablePlay | None] = []
        self.future: list[TablePlay | None] = []
        self._gesture: object = None

    def push(self, table: TablePlay | None, gesture: object = None) -> None:
        """The entries of one gesture are undone together."""
        if gesture is None or gesture is not self._gesture:
            self.past = [*self.past[1 - _UNDO_STEPS :], self.now]
        if self.now is None:
            self.path = None  # a new fight is not saved over the last
        self.now, self.future, self._gesture = table, [], gesture

    def before(self, gesture: object) -> TablePlay | None:
        """The fight as it was when that gesture began."""
        return self.past[-1] if gesture is not None and gesture is self._gesture else self.now

    @property
    def can_undo(self) -> bool:
        return bool(self.past)

    @property
    def can_redo(self) -> bool:
        return bool(self.future)

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[TablePlay | None], target: list[TablePlay | None]) -> None:
        if source:
            target.append(self.now)
            self.now, self._gesture = source.pop(), None
            if self.now is None:
                self.path = None  # the next entry either way may be of another fight

    @property
    def unsaved(self) -> bool:
        return self.now is not None and self.now is not self._saved

    def save(self, path: Path) -> None:
        assert self.now
        fight_file.save(self.now.fight, self.now.log, path)
        self.path, self._saved, self._gesture = path, self.now, None
