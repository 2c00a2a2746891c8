"""The flip rules, as the engine asks for them."""

from functools import cached_property
from typing import cast

from sim.board.board import Mask
from sim.model.check import Check
from sim.model.footwork import Footwork
from sim.model.route import Turn
from sim.model.ruleset import Move, Stance
from sim.model.scenario import Scenario
from sim.model.table import Beat
from sim.model.tactics import Tactics, Taste
from sim.rules.flip import checks
from sim.rules.flip.acrobat import Acrobat, Blow
from sim.rules.flip.creatures import Foe, Mover, Options
from sim.rules.flip.entries import why_closed
from sim.rules.flip.move import MARKS, FlipMove
from sim.rules.flip.search.tactics import FlipTactics
from sim.rules.flip.turns import WORDS


class FlipEncounter(Footwork[Foe]):
    words = WORDS
    marks = MARKS
    tallies = ("stun", *Footwork.tallies)

    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        super().__init__(scenario, mover)
        self.acrobat = Acrobat(mover, cast(Options, scenario.options))

    @cached_property
    def stops(self) -> Mask:
        return self.stops_on(lambda ground: not why_closed(ground, self.mover.size_class))

    def begin(self, stance: Stance, turn: Turn, last: bool) -> Move:
        return FlipMove(self, stance, turn.words, last)

    def attacks(self, move: FlipMove, stance: Stance) -> list[Beat]:
        square = stance.square
        return [
            Blow(self.acrobat, foe, square, self.board[square], move.guarded_in_refuge, opportunity=False).beat
            for foe in self.watchers(square)
        ]

    def tactics(self, taste: Taste) -> Tactics:
        return FlipTactics(self, taste)

    def checks_set_by(self, foe: Foe) -> list[Check]:
        past = [checks.tumble_past(self.acrobat.skill, [foe.name])] if foe.threatens else []
        return [*past, self.acrobat.tumble_through(foe, other_foes=0)]
