"""Where planning starts: the mover's own square, or wherever the steps made and the dice rolled have left it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from sim.board.square import Square
from sim.errors import BadInput, IllegalRoute, MissingRoll
from sim.model.events import Ended, Event
from sim.model.route import Route, Turn
from sim.model.rules import TurnKind
from sim.model.state import State
from sim.play.encounter import Encounter
from sim.play.exact import Memories
from sim.play.move import Move, naming_turn
from sim.play.rolled import TypedDice
from sim.play.timeline import Aftermath, Timeline


@dataclass(frozen=True)
class Start:
    encounter: Encounter
    state: State  # at the beginning of the turn
    turns: int = 0  # used up before it
    begun: Turn | None = None  # what has been done of it...
    kind: TurnKind | None = None  # ...as which kind of turn...
    last: bool = False  # ...and whether as the last on the way to a foe
    memories: Memories = field(default_factory=dict)
    damage: int = 0
    events: tuple[Event, ...] = ()
    ending: Ended | None = None  # the fall or the blow after which there is no way on

    @property
    def downed_at(self) -> int | None:
        """The further damage that downs the mover."""
        limit = self.encounter.mover.downed_at
        return None if limit is None else limit - self.damage

    @property
    def square(self) -> Square:
        """Where the mover is now."""
        return self.begun.entered[-1].square if self.begun and self.begun.entered else self.state.mover.square

    def readings(self, begun: Turn) -> list["Start"]:
        """This start with a turn begun, as each kind that it may yet become, the likeliest first."""
        found, errors = [], []
        for last in (False, True) if self.encounter.mover.goal.keeps_action else (False,):
            try:
                with naming_turn(self.turns + 1):
                    kinds = Move.kinds(self.encounter, self.state, begun, last)
            except IllegalRoute as error:
                errors.append(error)
                continue
            found += [replace(self, begun=begun, kind=kind, last=last) for kind in kinds]
        if not found:
            raise errors[0]
        return sorted(found, key=lambda start: start.kind is not None and start.kind.most_steps is not None)

    def move(self) -> Move:
        """The turn that has begun."""
        assert self.begun is not None and self.kind
        with naming_turn(self.turns + 1):
            move = Move(self.encounter, self.state, self.turns, self.begun.words, self.kind, self.last)
            move.take(self.begun.steps)
        return move

    def timeline(self, route: Route, ends_route: bool = True) -> Timeline:
        """Of a way on. Mid-turn, its first turn is the rest of the one that has begun."""
        timeline, turns = Timeline(self.encounter, self.state, self.turns), route.turns
        if self.begun is not None:
            move, (words, steps), turns = self.move(), turns[0] if turns else Turn(), turns[1:]
            if words not in ((), self.begun.words):
                raise IllegalRoute(f"route: turn {move.turn} has begun; write / before {words[0]!r} to end it")
            last = ends_route and not turns
            if self.encounter.mover.goal.keeps_action and self.last != last:
                raise IllegalRoute(f"route: as it began, turn {move.turn} {'cannot be' if last else 'is'} the last")
            move.lines.clear()
            timeline.length -= move.length
            with naming_turn(move.turn):
                move.take(steps)
                move.close()
            timeline.add_move(move, last)
            timeline.played[0] = Turn(words, tuple(move.steps[len(self.begun.steps) :]))
        timeline.add(turns, ends_route)
        return timeline


def starts_after(encounter: Encounter, made: Route, rolls: Sequence[int]) -> list[Start]:
    """Replay what has happened. A turn that has begun may yet become one of several kinds, and each is a start."""
    dice = TypedDice(encounter.mover.downed_at, rolls)
    start = Start(encounter, encounter.start)
    for turn in made.turns[:-1]:
        start = _after_whole_turn(start, turn, dice)
        if start.ending:
            break
    if start.ending or not made.turns or made.turns[-1] == Turn():
        _require_all_used(dice)
        return [start]
    return _starts_within(start, made.turns[-1], dice)


def _after_whole_turn(start: Start, turn: Turn, dice: TypedDice) -> Start:
    encounter, timeline = start.encounter, Timeline(start.encounter, start.state, start.turns)
    try:
        timeline.add([turn], ends_route=False)
    except IllegalRoute:
        # A turn that was cut short may be typed as far as the step that failed, where no turn could end.
        for reading in start.readings(turn):
            try:
                move = reading.move()
            except IllegalRoute:
                continue
            planned = Aftermath(move.lines, move.state, move.turn)
            if (after := dice.play_on(encounter, planned)) is not planned:
                return _between_turns(start, after, dice)
            break
        raise
    return _between_turns(
        start, dice.play_on(encounter, Aftermath(timeline.lines, timeline.state, timeline.turns)), dice
    )


def _starts_within(start: Start, begun: Turn, before: TypedDice) -> list[Start]:
    starts: list[Start] = []
    errors: list[BadInput] = []
    for reading in start.readings(begun):
        dice = copy(before)
        dice.events, dice.memories = list(before.events), {}
        try:
            move = reading.move()
            planned = Aftermath(move.lines, move.state, move.turn)
            after = dice.play_on(start.encounter, planned)
            _require_all_used(dice)
        except BadInput as error:
            errors.append(error)
            continue
        within = replace(reading, memories=dice.memories, damage=dice.damage, events=tuple(dice.events))
        starts.append(within if after is planned else _between_turns(start, after, dice))
    if not starts:
        raise next((error for error in errors if isinstance(error, MissingRoll)), errors[0])
    # Readings that would spend the same dice on something else are not what the player meant.
    return [each for each in starts if (each.damage, each.begun) == (starts[0].damage, starts[0].begun)]


def _between_turns(start: Start, after: Aftermath | None, dice: TypedDice) -> Start:
    dice.memories = {}
    last = dice.events[-1]
    if after is None and isinstance(last, Ended):
        state = start.state.with_mover(last.square, start.state.mover.stance)
        return Start(start.encounter, state, start.turns, damage=dice.damage, events=tuple(dice.events), ending=last)
    assert after
    return Start(start.encounter, after.state, after.turns, damage=dice.damage, events=tuple(dice.events))


def _require_all_used(dice: TypedDice) -> None:
    if dice.used < len(dice.rolls):
        spare = ", ".join(map(str, dice.rolls[dice.used :]))
        raise BadInput(f"rolls: the steps made call for {dice.used}, which leaves over {spare}; is a step missing?")
