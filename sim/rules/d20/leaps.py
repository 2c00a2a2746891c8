"""Leaving the ground within one turn: jumps over chasms, and bounces and drops at ledges."""

from functools import partial

from sim.board.square import Square
from sim.chance.die import Roll
from sim.errors import IllegalRoute
from sim.model.check import Check
from sim.model.footwork import HIGHEST_STEP
from sim.model.route import Step
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d20 import checks
from sim.rules.d20.arena import Arena
from sim.rules.d20.falls import Landing


class Leaps:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.heading = -1
        self.run_up = 0  # steps in a row along the heading, on the ground
        self.in_the_air = 0  # squares of the current jump
        self.take_off = Square(0, 0)
        self.jumps = 0

    def step(self, origin: Square, step: Step, direction: int) -> tuple[str | None, list[Beat]]:
        """The mark that the step needs, if it leaves the ground, and what that risks."""
        if self.in_the_air and direction != self.heading:
            raise IllegalRoute(f"a jump goes in a straight line, and the step to {step.square} turns in the air")
        if direction != self.heading:
            self.heading, self.run_up = direction, 0
        if self.arena.underfoot(step.square).chasm:
            return "jump", [self._jump(origin, step)]
        if self.in_the_air:
            self._land(step.square)
        self.run_up += 1
        rise = 0 if self.arena.rises is None else int(self.arena.rises[origin][direction])
        if rise > 0:
            return "bounce", [self._bounce(origin, step, direction, rise)]
        return ("drop", [self._drop(step, -rise)]) if rise else (None, [])

    def _jump(self, origin: Square, step: Step) -> Beat:
        acrobat, ground = self.arena.acrobat, self.arena.underfoot(step.square)
        if acrobat.jump_bonus is None or "jump" not in step.marks:
            remedy = "the mover has no jump bonus" if acrobat.jump_bonus is None else f"write {step.square}:jump"
            raise IllegalRoute(f"{step.square} is a chasm, which can only be jumped; {remedy}")
        if not self.in_the_air:
            self.take_off, self.jumps = origin, self.jumps + 1
        self.in_the_air += 1
        check = checks.jump(
            acrobat.house, acrobat.jump_bonus, self.in_the_air, self.run_up >= acrobat.house.run_up_squares, ground
        )
        return Beat(partial(self._clear, check, step.square), ("jump", self.jumps), check)

    def _clear(self, check: Check, square: Square, table: Table, held: Roll | None) -> Roll:
        if not check.passes(roll := table.test(check, held)):
            self.arena.acrobat.fall(table, square, self.arena.underfoot(square))
        return roll

    def _land(self, square: Square) -> None:
        if abs(self.arena.underfoot(square).elevation - self.arena.underfoot(self.take_off).elevation) > HIGHEST_STEP:
            raise IllegalRoute(f"a jump lands within {HIGHEST_STEP} ft of its own height, and {square} is not")
        self.in_the_air = self.run_up = 0

    def _bounce(self, origin: Square, step: Step, direction: int, rise: int) -> Beat:
        acrobat = self.arena.acrobat
        if not self.arena.bounces[origin][direction]:
            raise IllegalRoute(
                f"{step.square} is {rise} ft up, and cannot be bounced to: that takes rules that allow it, a mover"
                f" that can tumble, a straight step, a second wall at hand and at most {acrobat.house.bounce_height} ft"
            )
        if "bounce" not in step.marks:
            raise IllegalRoute(f"{step.square} is {rise} ft up; write {step.square}:bounce")
        check = checks.bounce(acrobat.house, acrobat.mover.bonus)
        return Beat.once(lambda table: table.pass_or_stall(check), check=check)

    def _drop(self, step: Step, feet: int) -> Beat:
        if "drop" not in step.marks:
            raise IllegalRoute(f"{step.square} is {feet} ft down; write {step.square}:drop")
        landing = self.arena.acrobat.landing(feet, on_purpose=True)
        return Beat.once(partial(_touch_down, landing, step.square), warning=f"drop {feet} ft: {landing}")


def _touch_down(landing: Landing, square: Square, table: Table) -> None:
    result = landing.play(table)
    if result == "downed" or (result == "hurt" and landing.house.hard_landing_knocks_prone):
        raise RouteEnds("fell", square)
