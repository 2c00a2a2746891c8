"""One turn of flip, step by step."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sim.board.square import Square
from sim.errors import IllegalRoute
from sim.model.check import Check
from sim.model.events import Gait
from sim.model.footwork import pay
from sim.model.route import Step
from sim.model.ruleset import Move, Stance
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.flip import checks, turns
from sim.rules.flip.acrobat import Blow
from sim.rules.flip.entries import Entry, entry, why_closed

if TYPE_CHECKING:
    from sim.rules.flip.encounter import FlipEncounter

MARKS = ("tumble", "vault", "fast-balance", "guarded")


class FlipMove(Move):
    def __init__(self, encounter: "FlipEncounter", stance: Stance, words: tuple[str, ...], last: bool) -> None:
        super().__init__(stance, words, last)
        self.encounter, self.acrobat, self.board = encounter, encounter.acrobat, encounter.board
        self.budget = turns.budget(self.acrobat.mover, self.posture, words)
        self.needs_a_step = self.posture == "standing" and not (last and self.acrobat.mover.goal.foe)
        self.guarded = False  # where it is
        self.guarded_in_refuge = False  # in the last square in which the turn could end
        self.last_balance: object = None

    def open(self) -> list[Beat]:
        self.posture = "standing"
        tests = [checks.stand(self.acrobat.skill, word) for word in self.words if word in checks.STANDS]
        return [Beat.once(partial(turns.stand_up, check), check=check) for check in tests]

    def step(self, step: Step) -> list[Beat]:
        square, mover = step.square, self.acrobat.mover
        self._require_way(square)
        way_in = entry(self.acrobat.skill, mover.size_class, self.board[square], step.marks)
        pay(self.encounter.scenario, self, square, way_in.factor, self.budget)
        beats = self._meet_foes(step) + self._enter(square, way_in)
        self.square, self.guarded, self.needs_a_step = square, way_in.guarded, False
        if self.encounter.stops[square]:
            self.guarded_in_refuge = self.guarded
        gaits: dict[Gait, object] = {
            "tumble": "tumble" in step.marks,
            "vault": way_in.vault,
            "squeeze": way_in.squeeze,
            "balance": checks.is_precarious(self.board[square]),
        }
        self.gaits = tuple(filter(gaits.get, gaits))
        return beats

    def stop(self) -> None:
        if self.needs_a_step:
            raise IllegalRoute("it has no step; only standing up, or the last turn on the way to a foe, needs none")

    def _require_way(self, square: Square) -> None:
        if reason := why_closed(self.board[square], self.acrobat.mover.size_class):
            raise IllegalRoute(f"{square} {reason}")
        self.encounter.require_open(self.square, square)
        if rise := self.encounter.rise(self.square, square):
            raise IllegalRoute(f"{square} is {-rise} ft down, and this game has no jumping down")

    def _meet_foes(self, step: Step) -> list[Beat]:
        encounter, tumbles = self.encounter, "tumble" in step.marks
        holder = encounter.holder(step.square)
        if holder and not tumbles:
            raise IllegalRoute(f"{holder.name} holds {step.square}, which takes a tumble to enter")
        ground = self.board[self.square]
        provoke = partial(Blow, self.acrobat, square=self.square, ground=ground, guarded=self.guarded, opportunity=True)
        if holder and holder is not encounter.holder(self.square):
            check = self.acrobat.tumble_through(
                holder, sum(foe is not holder for foe in encounter.watchers(step.square))
            )
            blows = [provoke(holder)] if holder.threatens else []
            return [Beat.once(partial(_tumble_through, check, blows), check=_priced(check, blows), foe=holder.name)]
        blows = [provoke(foe) for foe in encounter.watchers(self.square)]
        if not (tumbles and blows):
            return [blow.beat for blow in blows]
        check = checks.tumble_past(self.acrobat.skill, [blow.foe.name for blow in blows])
        # A beat for each foe keeps the branches few; the step's slot tells them whether the tumble passed.
        return [
            Beat(partial(_tumble_past, check), self.spent, _priced(check, blows)),
            *(Beat(partial(_strike_unless_passed, blow), self.spent, foe=blow.foe.name) for blow in blows),
        ]

    def _enter(self, square: Square, way_in: Entry) -> list[Beat]:
        tests = filter(None, (way_in.vault, way_in.squeeze))
        beats = [Beat.once(partial(Table.pass_or_stall, check=check), check=check) for check in tests]
        if way_in.balance and way_in.spared_by != self.last_balance:
            self.last_balance = way_in.spared_by
            beats.append(Beat.once(partial(self._balance, way_in.balance, square), check=way_in.balance))
        return beats

    def _balance(self, check: Check, square: Square, table: Table) -> None:
        stays_up = checks.stays_up_on(check)
        roll = table.test(check, cuts=(stays_up,))
        if roll.low < stays_up:
            self.acrobat.fall(table, square, self.board[square])
        if not check.passes(roll):
            raise RouteEnds("stalled")


def _priced(check: Check, blows: list[Blow]) -> Check:
    return replace(check, failure=f"{check.failure} ({'; '.join(blow.stakes for blow in blows)})") if blows else check


def _tumble_through(check: Check, blows: list[Blow], table: Table) -> None:
    if not check.passes(table.test(check)):
        for blow in blows:
            blow.play(table)
        raise RouteEnds("blocked")


def _tumble_past(check: Check, table: Table, _: None) -> bool:
    return check.passes(table.test(check))


def _strike_unless_passed(blow: Blow, table: Table, passed: bool) -> bool:
    if not passed:
        blow.play(table)
    return passed
