"""The flip rules, as the engine asks for them."""

from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from sim.board.board import Mask
from sim.board.square import Square
from sim.model import footwork
from sim.model.check import Check
from sim.model.route import Turn
from sim.model.ruleset import Encounter, Move, Stance
from sim.model.scenario import Scenario
from sim.model.tactics import Tactics, Taste
from sim.rules.flip import checks
from sim.rules.flip.acrobat import Acrobat
from sim.rules.flip.creatures import Foe, Mover, Options
from sim.rules.flip.entries import why_closed
from sim.rules.flip.move import MARKS, FlipMove
from sim.rules.flip.search.tactics import FlipTactics
from sim.rules.flip.turns import WORDS


class FlipEncounter(Encounter):
    words = WORDS
    marks = MARKS
    tallies = ("stun", *Encounter.tallies)

    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        super().__init__(scenario, mover)
        self.acrobat = Acrobat(mover, cast(Options, scenario.options))
        self.foes = cast(tuple[Foe, ...], scenario.foes)

    @cached_property
    def stops(self) -> Mask:
        stops = self.layout.free & self.board.table(lambda ground: not why_closed(ground, self.mover.size_class))
        stops[self.mover.at] = True  # wherever it was put, it can stand up there
        return stops

    @cached_property
    def ledges(self) -> NDArray[np.int64]:
        return footwork.ledges(self.board)

    def watchers(self, square: Square) -> list[Foe]:
        return [self.foes[number] for number in self.layout.watchers.at(self.board.number(square))]

    def holder(self, square: Square) -> Foe | None:
        return next((self.foes[number] for number in self.layout.holders.at(self.board.number(square))), None)

    def begin(self, stance: Stance, turn: Turn, last: bool) -> Move:
        return FlipMove(self, stance, turn.words, last)

    def tactics(self, taste: Taste) -> Tactics:
        return FlipTactics(self, taste)

    def checks_set_by(self, foe: Foe) -> list[Check]:
        past = [checks.tumble_past(self.acrobat.skill, [foe.name])] if foe.threatens else []
        return [*past, self.acrobat.tumble_through(foe, other_foes=0)]

    def hindrance(self) -> str:
        return footwork.closed_doors(self.layout)
