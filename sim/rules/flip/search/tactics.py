"""The search's tables, and the kinds of turn that it tries."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from sim.board.square import Square
from sim.engine.kernel.distances import UNREACHABLE, halves_to
from sim.model.footwork import least_halves
from sim.model.movement import HALF, units_of_feet
from sim.model.ruleset import Memory, Move
from sim.model.tactics import Tactics, Taste, Wave
from sim.rules.flip import checks, turns
from sim.rules.flip.move import FlipMove
from sim.rules.flip.search import step
from sim.rules.flip.search.dangers import Dangers
from sim.rules.flip.search.ways import Ways, marks_of

if TYPE_CHECKING:
    from sim.rules.flip.encounter import FlipEncounter


class FlipTactics(Tactics):
    def __init__(self, encounter: "FlipEncounter", taste: Taste) -> None:
        self.encounter, self.taste = encounter, taste
        self.acrobat, self.board = encounter.acrobat, encounter.board
        self.kernel, self.stride = step.search, units_of_feet(self.acrobat.mover.speed)
        self.ways = Ways(self.acrobat, self.board.grounds, encounter.diagonals, taste)
        dangers = Dangers(encounter, taste)
        attacked = np.column_stack([dangers.attacked(guarded) for guarded in (False, True)])
        self.stay = attacked.max(axis=1)
        self.tumbles = dangers.tumbles_past()

        spots = np.zeros(self.board.kinds.size, step.SPOT)
        spots["kind"] = self.board.kinds.ravel()
        spots["options"] = self.ways.options[spots["kind"]]
        spots["holder"], spots["watched"] = encounter.layout.holders.firsts, encounter.layout.watchers.any
        spots["leaving"] = self.tumbles[:, None] + (1 - self.tumbles[:, None]) * attacked
        spots["through"] = dangers.through()
        spots["resting"] = attacked / self.stay[:, None]
        steps = encounter.steps_but_into((spots["through"] == 0).reshape(self.board.shape)) & (encounter.ledges == 0)
        self.halves = least_halves(encounter.diagonals, self.ways.least_factors[self.board.kinds], steps)
        spots["to_balance"] = self._halves_to_balance()
        self.tables = step.Tables(spots, self.ways.table)

    def _halves_to_balance(self) -> NDArray[np.int32]:
        balances = (self.ways.table["balance"] != step.NO_BALANCE).any(axis=1)[self.board.kinds]
        return halves_to(balances, self.halves, min(self.stride // HALF + 2, UNREACHABLE - 1))

    def waves(self, starts: NDArray[np.intp], posture: str) -> Iterator[Wave]:
        for words in [(word,) for word in turns.WORDS] if posture == "prone" else [()]:
            left = self.encounter.diagonals.allowance(turns.budget(self.acrobat.mover, posture, words))
            passes = 1.0
            for word in checks.STANDS.keys() & words:
                passes = float(checks.stand(self.acrobat.skill, word).odds)
            odds = self.taste.past_check(passes, 1 - passes)
            yield Wave(np.arange(len(starts)), left, [step.NO_BALANCE], self.stay, True, words, odds=odds)

    def resume(self, move: Move, memory: Memory) -> Iterator[Wave]:
        move = cast(FlipMove, move)
        left = self.encounter.diagonals.allowance(move.budget) - move.spent
        word = 2 * self.ways.balances.get(move.last_balance, step.NO_BALANCE) + move.guarded
        wave = Wave(np.zeros(1, np.intp), left, [word], self.stay, arrives=True)
        if self.acrobat.mover.goal.foe:
            wave = replace(wave, stay=None) if move.last else replace(wave, arrives=False)
        yield wave

    def marks(self, origin: Square, square: Square, option: int) -> tuple[str, ...]:
        tumbles = self.tumbles[self.board.number(origin)] or self.encounter.holder(square)
        return ("tumble",) * bool(tumbles) + marks_of(option)
