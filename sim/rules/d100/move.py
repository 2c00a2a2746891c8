"""One turn of d100, step by step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sim.board.square import Square
from sim.board.straight import leads_straight
from sim.chance.die import D100, Roll
from sim.errors import IllegalRoute
from sim.model.check import Check, Part
from sim.model.events import Gait, Rolled
from sim.model.footwork import pay
from sim.model.route import Step, Turn
from sim.model.ruleset import Move, Stance
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d100 import ground
from sim.rules.d100.agile import EVADED_BADLY, topples_from
from sim.rules.d100.attacks import MELEE, Blow, Melee
from sim.rules.d100.stunts import Stunts
from sim.rules.d100.turns import LAST_STRAIGHT, turn_kind

if TYPE_CHECKING:
    from sim.rules.d100.encounter import D100Encounter

FOOTING, BALANCE = "footing", "balance"  # slots: each is one roll a turn


class D100Move(Move):
    def __init__(self, encounter: "D100Encounter", stance: Stance, turn: Turn, last: bool, has_rolled: bool) -> None:
        """`has_rolled` is for a `sure` turn under way, whose roll was made for ground that it has yet to enter."""
        super().__init__(stance, turn.words, last)
        self.encounter, self.board, self.mover = encounter, encounter.board, encounter.mover
        attacks_next = last and bool(self.mover.goal.foe)
        self.engaged = encounter.watchers(self.square)
        self.kind = turn_kind(self.mover, encounter.scenario.pace, turn.words, bool(self.engaged), attacks_next)
        self.stands_still = attacks_next and turn == Turn()
        self.stunts = Stunts(encounter, self.kind.somersaults)
        self.path: tuple[Square, ...] = (self.square,)
        # Of a turn under way only the first steps are known. Its roll is then held against any worse ground.
        known = (self._treachery(step.square) for step in turn.steps if step.square in self.board)
        self._worst = min(filter(None, known), default=None)
        self._has_rolled = has_rolled
        self._lowest_targets: dict[str, int] = {}

    def open(self) -> list[Beat]:
        beats = self._break_off() + (self._footing(self._worst, self.square) if self.kind.sure else [])
        return [*beats, Beat(_roll_ahead, FOOTING)] if self._has_rolled else beats

    def step(self, step: Step) -> list[Beat]:
        origin, square = self.square, step.square
        if reason := ground.why_closed(self.board[square]):
            raise IllegalRoute(f"{square} {reason}")
        self.encounter.require_open(origin, square)
        beats = self.stunts.step(origin, step)
        factor = ground.factor(self.board[square], self.kind.sure)
        pay(self.encounter.scenario, self, square, factor, self.kind.budget)
        beats += self._footing(self._treachery(square), square) + self._balance(square)
        self.square, self.path = square, (*self.path, square)
        balances: tuple[Gait, ...] = ("balance",) if ground.narrowness(self.board[square].width) else ()
        runs: tuple[Gait, ...] = ("run",) if self.kind.hurries else ()
        self.gaits = (*runs, *balances, *self.encounter.stunts_of(origin, square))
        return beats

    def stop(self) -> None:
        if len(self.path) == 1 and not self.stands_still:
            raise IllegalRoute("it has no step; only the last turn on the way to a foe may have none, and no word")
        if self.kind.manner != "charge":
            return
        start, *steps = self.path[-LAST_STRAIGHT - 1 :]
        if len(steps) < LAST_STRAIGHT or not leads_straight(start, steps, self.square):
            raise IllegalRoute(f"a charge ends with {LAST_STRAIGHT} steps in a straight line")
        if not self.encounter.layout.goal[self.square]:
            raise IllegalRoute(f"a charge ends where it can {self.mover.goal}, which {self.square} is not")

    def _break_off(self) -> list[Beat]:
        if self.kind.flees and not self.stands_still:
            return [Blow(self.mover, foe, self.square, free=True).beat for foe in self.engaged]
        if self.kind.manner != "evade":
            return []
        blows = [Blow(self.mover, foe, self.square, free=True, opening=EVADED_BADLY) for foe in self.engaged]
        check = self.encounter.agile.evade()
        check = replace(check, failure=f"{check.failure} ({'; '.join(f'{blow.foe} {blow.stakes}' for blow in blows)})")
        return [Beat(partial(_evade, check), MELEE, check), *(blow.beat_after_a_slip for blow in blows)]

    def _treachery(self, square: Square) -> Part | None:
        """The difficulty of a square, if this turn's test counts it."""
        if self.kind.sure:
            return ground.sure_treachery(self.board[square])
        return ground.treachery(self.board[square]) if self.kind.hurries else None

    def _footing(self, difficulty: Part | None, square: Square) -> list[Beat]:
        if difficulty is None:
            return []
        agile, worst = self.encounter.agile, min(difficulty, self._worst or difficulty)
        check = agile.sure(worst) if self.kind.sure else agile.hurry(worst)
        ending = partial(RouteEnds, "stalled") if self.kind.sure else partial(RouteEnds, "fell", square)
        return self._held(FOOTING, check, partial(_keep_footing, check, ending))

    def _balance(self, square: Square) -> list[Beat]:
        if not (difficulty := ground.narrowness(self.board[square].width)):
            return []
        check = self.encounter.agile.balance(difficulty, self.board[square].drop)
        return self._held(BALANCE, check, partial(self._keep_balance, check, square))

    def _held(self, slot: str, check: Check, play: Callable[[Table, Roll | None], Roll]) -> list[Beat]:
        """The beat of a test whose roll is held; none if it has passed one as hard."""
        if slot in self._lowest_targets and self._lowest_targets[slot] <= check.dc:
            return []
        self._lowest_targets[slot] = check.dc
        return [Beat(play, slot, check)]

    def _keep_balance(self, check: Check, square: Square, table: Table, held: Roll | None) -> Roll:
        roll = table.test(check, held, (topples_from(check),))
        if roll.low >= topples_from(check):
            self.encounter.fall(table, square)
        if not check.passes(roll):
            raise RouteEnds("stalled")
        return roll


def _evade(check: Check, table: Table, _: None) -> Melee:
    return Melee(slipped=not check.passes(table.test(check)))


def _roll_ahead(table: Table, _: None) -> Roll:
    roll = table.draw(D100, "sure footing", ())
    table.report(Rolled("sure footing", D100, roll, "held for the ground ahead"))
    return roll


def _keep_footing(check: Check, ending: Callable[[], RouteEnds], table: Table, held: Roll | None) -> Roll:
    if not check.passes(roll := table.test(check, held)):
        raise ending()
    return roll
