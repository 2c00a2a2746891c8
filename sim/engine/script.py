"""A route checked against the rules, and laid out as the beats that chance will decide."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from sim.board.square import Square
from sim.errors import IllegalRoute, UnreadableRoute, suggest
from sim.model.events import Event, PostureChanged, Stepped, TurnBegan
from sim.model.movement import SQUARE
from sim.model.route import Route, Step, Turn
from sim.model.ruleset import Encounter, Move, Stance
from sim.model.table import Beat, RouteEnds


@dataclass(eq=False)
class Cue:
    """A beat in its place."""

    beat: Beat
    turn: int
    square: Square  # the one being entered, if any
    standing: Square
    refuge: Stance  # where a stall or a block leaves the mover: the last square in which a turn could end
    encounter: Encounter
    move: Move  # as it was before this step
    branches: dict[Any, Any] = field(default_factory=dict)  # a cache for `sim.engine.branches`

    @classmethod
    def at_rest(cls, beat: Beat, turn: int, stance: Stance, encounter: Encounter, move: Move) -> "Cue":
        """For a beat that comes once the mover has stopped."""
        return cls(beat, turn, stance.square, stance.square, stance, encounter, move)

    @property
    def slot(self) -> Hashable:
        return None if self.beat.slot is None else (self.turn, self.beat.slot)

    def stance_after(self, ending: RouteEnds) -> Stance:
        return Stance(self.refuge.square, ending.posture or self.refuge.posture)

    def turns_after(self, ending: RouteEnds) -> int:
        """How many are used up."""
        return self.turn - (not ending.ends_turn)

    def aftermath(self, ending: RouteEnds) -> list["Cue"]:
        """The attacks that end the turn, if this beat stalls or blocks the mover."""
        stance = self.stance_after(ending)
        beats = self.encounter.attacks(self.move, stance) if ending.ends_turn else []
        return [Cue.at_rest(beat, self.turn, stance, self.encounter, self.move) for beat in beats]


class Script:
    """Built a turn at a time: `open`, then `take` steps, then `close`."""

    def __init__(self, encounter: Encounter, stance: Stance, turns: int = 0) -> None:
        self.encounter = encounter
        self.stance = stance  # the latest in which a turn could end
        self.turns = turns  # rounds begun
        self.length = 0  # of the closed turns
        self.lines: list[Cue | Event] = []
        self.move: Move

    @classmethod
    def of(cls, encounter: Encounter, route: Route, stance: Stance | None = None, turns: int = 0) -> "Script":
        script = cls(encounter, stance or encounter.start, turns)
        script.add(route.turns)
        return script

    def add(self, turns: tuple[Turn, ...], ends_route: bool = True) -> None:
        """Add whole turns."""
        for number, turn in enumerate(turns, 1):
            last = ends_route and number == len(turns)
            self.open(turn, last)
            self.take(turn.steps)
            self.close(last)

    def open(self, turn: Turn, last: bool, reading: int | None = None) -> None:
        """Begin a turn, or if only its first steps are known, one of the encounter's readings of it."""
        encounter = self.encounter
        with self._naming_turn(self.turns + 1):
            _require_known(turn.words, encounter.words, "is not a word that opens a turn")
            for step in turn.steps:
                _require_known(step.marks, encounter.marks, f"in '{step}' is not a mark")
            if reading is None:
                self.move = encounter.begin(self.stance, turn, last)
            else:
                self.move = encounter.readings(self.stance, turn)[reading]()
            self.lines.append(TurnBegan(self.turns + 1, turn.words))
            self.turns += self.move.rounds
            before = copy(self.move)
            self._cue(self.move.open(), before, self.move.square)
        if self.move.posture != self.stance.posture:
            self.stance = Stance(self.stance.square, self.move.posture)
            self.lines.append(PostureChanged(self.move.posture))

    def take(self, steps: Iterable[Step]) -> None:
        board, move = self.encounter.board, self.move
        with self._naming_turn(self.turns):
            for step in steps:
                if step.square not in board:
                    raise IllegalRoute(f"{step.square} is off the map, which ends at {board.last_square}")
                if step.square == move.square:
                    raise IllegalRoute(f"the mover is on {step.square} already; list only the squares entered")
                if move.square.direction_to(step.square) is None:
                    raise IllegalRoute(f"{step.square} is not next to {move.square}; list every square entered")
                before = copy(move)
                self._cue(move.step(step), before, step.square)
                self.lines.append(Stepped(self.turns, before.square, step.square, move.gaits))
                if self.encounter.stops[step.square]:
                    self.stance = Stance(step.square, move.posture)

    def close(self, last: bool) -> None:
        move = self.move
        with self._naming_turn(self.turns):
            if self.encounter.layout.crowded[move.square]:
                raise IllegalRoute(f"it ends at {move.square}, in another creature's space")
            if not self.encounter.stops[move.square]:
                raise IllegalRoute(f"it cannot end at {move.square}, on {self.encounter.board[move.square].terrain}")
            move.stop()
        self.length += self.encounter.diagonals.paid(move.spent)
        if not last:
            self._cue(self.closing_attacks, move, move.square)

    @property
    def closing_attacks(self) -> list[Beat]:
        return self.encounter.attacks(self.move, self.stance)

    def _cue(self, beats: list[Beat], before: Move, square: Square) -> None:
        place = (self.turns, square, before.square, self.stance, self.encounter, before)
        self.lines += [Cue(beat, *place) for beat in beats]

    @staticmethod
    @contextmanager
    def _naming_turn(turn: int) -> Iterator[None]:
        try:
            yield
        except (IllegalRoute, UnreadableRoute) as error:
            raise type(error)(f"route, turn {turn}: {error}") from None

    @property
    def cues(self) -> list[Cue]:
        return [line for line in self.lines if isinstance(line, Cue)]

    @property
    def distance(self) -> float:
        squares, part = divmod(self.length, SQUARE)
        return (self.length / SQUARE if part else squares) * self.encounter.scenario.ruleset.unit.per_square


def _require_known(typed: Iterable[str], known: tuple[str, ...], complaint: str) -> None:
    for word in typed:
        if word not in known:
            raise UnreadableRoute(f"{word!r} {complaint}; {suggest(word, known)}")
