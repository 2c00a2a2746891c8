"""The d100 rules, as the engine asks for them."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NoReturn, cast

from sim.board.board import Mask
from sim.board.square import Square
from sim.model.check import Check
from sim.model.events import Gait
from sim.model.footwork import Footwork
from sim.model.route import Turn
from sim.model.ruleset import Move, Stance
from sim.model.scenario import Scenario
from sim.model.table import Beat, RouteEnds, Table
from sim.model.tactics import Tactics, Taste
from sim.rules.d100 import falls
from sim.rules.d100.agile import Agile, metres_of
from sim.rules.d100.attacks import Blow
from sim.rules.d100.creatures import Foe, Mover, Options
from sim.rules.d100.ground import sure_treachery, why_closed
from sim.rules.d100.move import D100Move
from sim.rules.d100.search.tactics import D100Tactics
from sim.rules.d100.stunts import MARKS
from sim.rules.d100.turns import WORDS


class D100Encounter(Footwork[Foe]):
    words = WORDS
    marks = MARKS
    mover: Mover

    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        super().__init__(scenario, mover)
        self.agile = Agile(mover.agility, mover.acrobatics, mover.strength)
        self.options = cast(Options, scenario.options)

    @cached_property
    def stops(self) -> Mask:
        return self.stops_on(lambda ground: not why_closed(ground))

    def stunts_of(self, origin: Square, square: Square) -> tuple[Gait, ...]:
        """The marks that a step needs."""
        needs = (self.holder(square), self.board[square].is_chasm, self.rise(origin, square))
        return tuple(mark for mark, needed in zip(MARKS, needs, strict=True) if needed)

    def somersault(self, foe: Foe, earlier_foes: int) -> Check:
        return self.agile.somersault(foe.name, self.options.somersault, earlier_foes, foe.threatens)

    def jump_down(self, feet: int) -> falls.JumpDown:
        return falls.JumpDown(self.agile, self.mover.toughness, metres_of(feet))

    def fall(self, table: Table, square: Square) -> NoReturn:
        falls.fall(table, metres_of(self.board[square].drop), self.mover.toughness)
        raise RouteEnds("fell", square)

    def begin(self, stance: Stance, turn: Turn, last: bool, has_rolled: bool = False) -> Move:
        return D100Move(self, stance, turn, last, has_rolled)

    def readings(self, stance: Stance, turn: Turn) -> list[Callable[[], Move]]:
        # The test of `sure` comes before the first step, so it may have been rolled for ground still to come.
        grounds = [self.board[step.square] for step in turn.steps if step.square in self.board]
        may_have_rolled = "sure" in turn.words and not any(map(sure_treachery, grounds))
        ahead = [partial(self.begin, stance, turn, last, has_rolled=True) for last in self.lasts if may_have_rolled]
        return [*super().readings(stance, turn), *ahead]

    def attacks(self, move: Move, stance: Stance) -> list[Beat]:
        return [Blow(self.mover, foe, stance.square, free=False).beat for foe in self.watchers(stance.square)]

    def tactics(self, taste: Taste) -> Tactics:
        return D100Tactics(self, taste)

    def checks_set_by(self, foe: Foe) -> list[Check]:
        if self.mover.acrobatics is None:
            return []
        return [*[self.agile.evade()] * foe.threatens, self.somersault(foe, earlier_foes=0)]

    def hindrance(self) -> str:
        lack = "acrobatics" if self.mover.acrobatics is None else "" if self.mover.somersaults else "somersaults = true"
        grounded = f"no somersault is planned without {lack}" if lack and self.foes else ""
        return ", and ".join(filter(None, (grounded, super().hindrance())))
