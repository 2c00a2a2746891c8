"""Where planning starts: the mover's own square, or wherever the steps made and the dice rolled have left it."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from sim.engine.rolled import MissingRoll, Stop, TypedTable
from sim.engine.script import Script
from sim.engine.search import Underway
from sim.errors import BadInput, IllegalRoute
from sim.model.events import Ended, Event
from sim.model.route import Route, Turn
from sim.model.ruleset import Encounter, Stance


@dataclass(frozen=True)
class Start:
    encounter: Encounter
    stance: Stance  # at the beginning of the turn
    turns: int = 0  # used up before it
    begun: Turn | None = None  # what has been done of it
    reading: int = 0  # which of the encounter's readings of that
    memory: Mapping[Hashable, Any] = field(default_factory=dict)
    damage: int = 0
    events: tuple[Event, ...] = ()

    @property
    def ending(self) -> Ended | None:
        """The fall or the blow after which there is no way on."""
        last = self.events[-1] if self.events else None
        return last if isinstance(last, Ended) and last.outcome in ("fell", "downed") else None

    @property
    def downed_at(self) -> int | None:
        """The further damage that downs the mover."""
        limit = self.encounter.mover.downed_at
        return None if limit is None else limit - self.damage

    def readings(self, begun: Turn) -> list["Start"]:
        """This start with a turn begun, in each way that the encounter can read it."""
        count = len(self.encounter.readings(self.stance, begun))
        return [replace(self, begun=begun, reading=reading) for reading in range(count)]

    def so_far(self) -> Script:
        """The script of the turn that has begun."""
        script = Script(self.encounter, self.stance, self.turns)
        if self.begun is not None:
            script.open(self.begun, last=False, reading=self.reading)
            script.take(self.begun.steps)
        return script

    def for_search(self) -> tuple[Stance | Underway, int]:
        """The search's start, and the turns used up before its first."""
        if self.begun is None:
            return self.stance, self.turns
        script = self.so_far()
        memory = {
            slot[1]: value for slot, value in self.memory.items() if isinstance(slot, tuple) and slot[0] == script.turns
        }
        return Underway(script.move, memory), script.turns - 1

    def script(self, route: Route) -> Script:
        """The script of a way on. Mid-turn, its first turn is the rest of the one that has begun."""
        script = self.so_far()
        turns = route.turns
        if self.begun is not None:
            script.lines.clear()
            script.length -= self.encounter.diagonals.paid(script.move.spent)
            (words, steps), turns = turns[0] if turns else Turn(), turns[1:]
            if words not in ((), self.begun.words):
                raise IllegalRoute(f"route: turn {script.turns} has begun; write / before {words[0]!r} to end it")
            if self.encounter.mover.goal.foe and script.move.last == bool(turns):
                raise IllegalRoute(f"route: as it began, turn {script.turns} {'is' if turns else 'cannot be'} the last")
            script.take(steps)
            script.close(last=not turns)
        script.add(turns)
        return script


def starts_after(encounter: Encounter, made: Route, rolls: Sequence[int]) -> list[Start]:
    """Replay what has happened. A turn that has begun may yet become one of several kinds, and each is a start."""
    table = TypedTable(encounter.mover.downed_at, rolls)
    start = Start(encounter, encounter.start)
    for turn in made.turns[:-1]:
        script = Script(encounter, start.stance, start.turns)
        script.open(turn, last=False)
        script.take(turn.steps)
        if not (stop := table.play_on(script.lines)):
            script.lines.clear()
            script.close(last=False)
            stop = table.play(script.lines)
        start = _between_turns(script, table, stop)
        if start.ending:
            break
    if start.ending or not made.turns or made.turns[-1] == Turn():
        _require_all_used(table)
        return [start]
    return _starts_within(start, made.turns[-1], table)


def _starts_within(start: Start, begun: Turn, before: TypedTable) -> list[Start]:
    starts: list[Start] = []
    errors: list[BadInput] = []
    for reading in start.readings(begun):
        table = copy(before)
        table.events, table.memory = list(before.events), {}
        try:
            script = reading.so_far()
            stop = table.play_on(script.lines)
            _require_all_used(table)
        except BadInput as error:
            errors.append(error)
            continue
        within = replace(reading, memory=table.memory, damage=table.damage, events=tuple(table.events))
        starts.append(_between_turns(script, table, stop) if stop else within)
    if not starts:
        raise next((error for error in errors if isinstance(error, MissingRoll)), errors[0])
    # Readings that would spend the same dice on something else are not what the player meant.
    return [each for each in starts if (each.damage, each.begun) == (starts[0].damage, starts[0].begun)]


def _between_turns(script: Script, table: TypedTable, stop: Stop | None) -> Start:
    stance, turns = script.stance, script.turns
    if stop:
        stance, turns = stop.cue.stance_after(stop.ending), stop.cue.turns_after(stop.ending)
    table.memory = {}
    return Start(script.encounter, stance, turns, damage=table.damage, events=tuple(table.events))


def _require_all_used(table: TypedTable) -> None:
    if table.used < len(table.rolls):
        spare = ", ".join(map(str, table.rolls[table.used :]))
        raise BadInput(f"rolls: the steps made call for {table.used}, which leaves over {spare}; is a step missing?")
