"""A route laid out in the order of play: each turn of the mover's, and the foes' round after it."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sim.model.events import Ended, PostureChanged
from sim.model.movement import SQUARE
from sim.model.route import Route, Step, Turn
from sim.model.state import CLIMBING, REACTED, Stance, State, Token
from sim.play.encounter import Encounter
from sim.play.exact import moments_of
from sim.play.moments import Ending, Line, Moment
from sim.play.move import Move


class Timeline:
    """What happens if all goes well. It ends in `state`, with `turns` used up."""

    def __init__(self, encounter: Encounter, state: State | None = None, turns: int = 0) -> None:
        self.encounter, self.state, self.turns = encounter, state or encounter.start, turns
        self.guard: Hashable = encounter.rules.guard(self.state.mover.stance)
        self.length, self.has_sprung = 0, False
        self.last_move: Move | None = None
        self.lines: list[Line] = []
        self.played: list[Turn] = []  # without the marks that did nothing
        self.idle_marks: list[Step] = []
        self.states: list[State] = []  # after each of the foes' rounds

    @classmethod
    def of(cls, encounter: Encounter, route: Route, state: State | None = None, turns: int = 0) -> "Timeline":
        timeline = cls(encounter, state, turns)
        timeline.add(route.turns)
        return timeline

    def add(self, turns: Sequence[Turn], ends_route: bool = True) -> None:
        for number, turn in enumerate(turns, 1):
            last = ends_route and number == len(turns)
            self.add_move(self.encounter.cached(Move.whole, self.state, self.turns, turn, last), last)

    def add_move(self, move: Move, last: bool) -> None:
        self.lines += move.lines + [PostureChanged(str(move.kind.stance))] * bool(move.kind.on_the_way)
        self.last_move = move
        self.idle_marks += move.idle_marks
        self.played.append(Turn(move.words, tuple(move.steps)))
        self.state, self.guard, self.turns, self.length = move.state, move.guard, move.turn, self.length + move.length
        self.has_sprung = last and move.has_struck and bool(self.encounter.mover.goal.foe)
        if not last:
            self.state, lines = self.encounter.foes_round(self.state, self.guard, self.turns)
            self.lines += lines
            self.states.append(self.state)

    @property
    def moments(self) -> list[Moment]:
        return moments_of(self.lines)

    @property
    def on_goal(self) -> bool:
        return is_on_goal(self.encounter, self.state, self.has_sprung)

    @property
    def distance(self) -> float:
        squares, part = divmod(self.length, SQUARE)
        return (self.length / SQUARE if part else squares) * self.encounter.scenario.ruleset.unit.per_square


def is_on_goal(encounter: Encounter, state: State, has_struck: bool) -> bool:
    """`has_struck` in the middle of its last turn's movement."""
    if CLIMBING in state.mover.stance.conditions:  # it has still to pull itself up
        return False
    return (has_struck and bool(encounter.mover.goal.foe)) or bool(
        encounter.around(state).goal[encounter.board.number(state.mover.square)]
    )


class Aftermath(NamedTuple):
    """The rest of a round that was cut short, and how it leaves things if nothing more goes wrong."""

    lines: list[Line]
    state: State
    turns: int  # used up


def ended(moment: Moment, ending: Ending, damage: int) -> Ended:
    square = (
        moment.fallback.state.mover.square if ending.stop else moment.square if ending.on_entry else moment.standing
    )
    return Ended(ending.outcome, square, damage)


def aftermath(encounter: Encounter, moment: Moment, ending: Ending, limit: int) -> Aftermath | None:
    """A mover goes on after a stall, a block, or a fall on level ground. The foes do not act after turn `limit`."""
    state, guard, turn, done, reacted, squares_left = moment.fallback
    risk = moment.trial.risk
    stop = ending.stop or (risk.resumes if ending.on_entry or not risk.check else None)
    square, stance = state.mover
    if ending.stop:
        changed = ending.stop.after(stance, squares_left)
    else:
        lies_on = ended(moment, ending, 0).square
        if ending.outcome == "downed" or ending.feet or not encounter.layout.can_stop[lies_on]:
            return None
        square = lies_on if encounter.around(state).stops[encounter.board.number(lies_on)] else square
        changed = Stance("prone", stance.conditions)
        changed = (stop and stop.after(changed, squares_left)) or changed
    lines: list[Line] = []
    if changed:
        state, guard = state.with_mover(square, changed), encounter.rules.guard(changed)
        # One that fails to stand has never been seen to, and what a turn has left is no posture.
        shows = not ending.stop or (not ending.stop.is_mid_turn and (ending.stop.gains or str(changed) == "standing"))
        if shows:
            lines.append(PostureChanged(str(changed)))
    if stop and stop.is_mid_turn:
        foes = (Token(at, its.gaining(REACTED) if foe in reacted else its) for foe, (at, its) in enumerate(state.foes))
        state = state._replace(foes=tuple(foes))
    if stop and not stop.ends_turn:
        return Aftermath(lines, state, turn - 1)
    if turn >= limit:
        return Aftermath(lines, state, turn)
    state, attacks = encounter.foes_round(state, guard, turn)
    return Aftermath(lines + attacks[done:], state, turn)
