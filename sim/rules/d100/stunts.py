"""Leaving the ground within one turn: somersaults over foes, leaps over chasms, and jumps down ledges."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sim.board.square import Square
from sim.chance.die import Roll
from sim.errors import IllegalRoute
from sim.model.check import Check
from sim.model.events import Gait
from sim.model.footwork import HIGHEST_STEP
from sim.model.route import Step
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d100 import falls
from sim.rules.d100.attacks import MELEE, Blow, Melee

if TYPE_CHECKING:
    from sim.rules.d100.encounter import D100Encounter

MARKS: tuple[Gait, ...] = ("vault", "jump", "drop")


class Stunts:
    def __init__(self, encounter: "D100Encounter", somersaults: bool) -> None:
        self.encounter, self.somersaults = encounter, somersaults
        self.board, self.agile, self.mover = encounter.board, encounter.agile, encounter.mover
        self.foes_crossed = 0
        self.leaps = 0
        self.flight: list[Square] = []  # of the leap that is under way, from its take-off

    @property
    def leap_slot(self) -> tuple[str, int]:
        return "leap", self.leaps

    def step(self, origin: Square, step: Step) -> list[Beat]:
        return self._somersault(origin, step) + self._leap(origin, step) + self._jump_down(origin, step)

    def _somersault(self, origin: Square, step: Step) -> list[Beat]:
        foe = self.encounter.holder(step.square)
        if foe is None:
            return []
        if not (self.somersaults and "vault" in step.marks):
            remedy = "it needs acrobatics, and a turn that neither runs nor ends in an attack"
            remedy = f"write {step.square}:vault" if self.somersaults else remedy
            raise IllegalRoute(f"{foe.name} holds {step.square}, which takes a somersault to cross; {remedy}")
        if foe is self.encounter.holder(origin):
            return []
        check = self.encounter.somersault(foe, self.foes_crossed)
        self.foes_crossed += 1
        blows = [Blow(self.mover, foe, origin, free=True)] * foe.threatens
        check = replace(check, failure=check.failure + "".join(f" ({blow.stakes})" for blow in blows))
        # The block is a beat of its own, so that a dodge spent on this attack is still spent at the turn's end.
        return [
            Beat(partial(_flip_over, check), MELEE, check, foe=foe.name),
            *(blow.beat_after_a_slip for blow in blows),
            Beat(_block_after_a_slip, MELEE, foe=foe.name),
        ]

    def _leap(self, origin: Square, step: Step) -> list[Beat]:
        square, ground, flight = step.square, self.board[step.square], self.flight
        if flight and origin.direction_to(square) != flight[0].direction_to(flight[1]):
            raise IllegalRoute(f"a leap keeps one direction, and the step to {square} turns in the air")
        if not ground.is_chasm:
            if flight and abs(ground.elevation - self.board[flight[0]].elevation) > HIGHEST_STEP:
                raise IllegalRoute(f"a leap lands within {HIGHEST_STEP} ft of its own height, and {square} is not")
            self.flight = []
            return []
        if self.mover.strength is None:
            raise IllegalRoute(f"{square} is a chasm, and a mover without strength does not leap")
        if "jump" not in step.marks:
            raise IllegalRoute(f"{square} is a chasm; write {square}:jump")
        self.leaps += not flight
        self.flight = [*(flight or [origin]), square]
        check = self.agile.leap(len(self.flight) - 1, ground.drop)
        is_harder = not flight or check.dc < self.agile.leap(len(flight) - 1, ground.drop).dc
        return [Beat(partial(self._fly, check, square), self.leap_slot, check)] if is_harder else []

    def _fly(self, check: Check, square: Square, table: Table, held: Roll | None) -> Roll:
        if not check.passes(roll := table.test(check, held)):
            self.encounter.fall(table, square)
        return roll

    def _jump_down(self, origin: Square, step: Step) -> list[Beat]:
        square = step.square
        rise = self.encounter.rise(origin, square)
        if rise and "drop" not in step.marks:
            raise IllegalRoute(f"{square} is {-rise} ft down; write {square}:drop")
        jump = self.encounter.jump_down(-rise)
        if jump.metres < falls.LOWEST_FALL:
            return []
        return [Beat.once(partial(_land, jump, square), check=jump.check, warning=jump.warning)]


def _flip_over(check: Check, table: Table, melee: Melee | None) -> Melee:
    melee = melee or Melee()
    roll = table.test(check, melee.somersault)
    return melee._replace(slipped=not check.passes(roll), somersault=roll)


def _block_after_a_slip(table: Table, melee: Melee) -> Melee:
    if melee.slipped:
        raise RouteEnds("blocked")
    return melee


def _land(jump: falls.JumpDown, square: Square, table: Table) -> None:
    if jump.play(table) == "downed":
        raise RouteEnds("fell", square)
