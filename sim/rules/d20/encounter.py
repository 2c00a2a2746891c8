"""The d20 rules, as the engine asks for them."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import cast

import numpy as np

from sim.board.board import Mask
from sim.model.check import Check
from sim.model.route import Turn
from sim.model.ruleset import Encounter, Move, Stance
from sim.model.scenario import Scenario
from sim.model.table import Beat
from sim.model.tactics import Tactics, Taste
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.arena import Arena
from sim.rules.d20.creatures import Foe, Mover
from sim.rules.d20.house import House
from sim.rules.d20.move import MARKS, D20Move, is_tumbled, step_factor
from sim.rules.d20.openings import closing_attacks
from sim.rules.d20.search.tactics import D20Tactics
from sim.rules.d20.turns import GUARDS, HALVED, WORDS, TurnKind, one_step_form, turn_kind


class D20Encounter(Encounter):
    words = WORDS
    marks = MARKS

    def __init__(self, scenario: Scenario, mover: Mover) -> None:
        super().__init__(scenario, mover)
        self.acrobat = Acrobat(mover, cast(House, scenario.options))

    @cached_property
    def arena(self) -> Arena:
        return Arena(self.layout, self.acrobat)

    @cached_property
    def stops(self) -> Mask:
        return self.layout.free & ~self.arena.table("liquid").astype(np.bool_)

    def begin(self, stance: Stance, turn: Turn, last: bool, whole: bool = True) -> Move:
        words = turn.words
        attacks_next = last and bool(self.mover.goal.foe)
        kind = turn_kind(self.acrobat, self.scenario.pace, stance.posture, words, attacks_next)
        tumbles_slowly = any("tumble" in step.marks for step in turn.steps)
        if self.acrobat.house.tumbling_halves == "move" and kind.is_nimble and tumbles_slowly:
            kind = turn_kind(self.acrobat, self.scenario.pace, stance.posture, (*words, HALVED), attacks_next)
        if whole and len(turn.steps) == 1:
            kind = self._with_one_step(kind, stance, turn)
        return D20Move(self.arena, stance, words, last, kind)

    def _with_one_step(self, kind: TurnKind, stance: Stance, turn: Turn) -> TurnKind:
        step, form = turn.steps[0], one_step_form(kind)
        direction = stance.square.direction_to(step.square)
        if form is None or direction is None or step.square not in self.board or is_tumbled(step):
            return kind
        ground, rises = self.arena.underfoot(step.square), self.arena.rises
        if rises is not None and rises[stance.square][direction]:
            return kind
        if form.only_plain:
            return form if ground.is_plain else kind
        cost = self.diagonals.cost(step_factor(kind, step, ground), diagonal=bool(direction % 2))
        return form if self.diagonals.paid(cost) > kind.budget else kind

    def readings(self, stance: Stance, turn: Turn) -> list[Callable[[], Move]]:
        # One step may be all of a 5-foot step, or the first of many.
        wholes = (False, True) if len(turn.steps) == 1 else (False,)
        return [partial(self.begin, stance, turn, last, whole) for whole in wholes for last in self.lasts]

    def attacks(self, move: D20Move, stance: Stance) -> list[Beat]:
        guard = move.kind.guard if move.kind.is_straight and stance.posture == "standing" else GUARDS[stance.posture]
        return closing_attacks(self.arena, stance.square, guard)

    def tactics(self, taste: Taste) -> Tactics:
        return D20Tactics(self.arena, self.diagonals, taste)

    def checks_set_by(self, foe: Foe) -> list[Check]:
        ways = (False, True) if foe.takes_opportunities else (True,)
        return [checks.tumble(self.acrobat.house, self.acrobat.mover.bonus, foe, through=through) for through in ways]

    def hindrance(self) -> str:
        return self.acrobat.cannot_tumble
