"""The ways of entering each kind of ground that the search tries."""

import numpy as np

from sim.board.ground import Ground
from sim.engine.kernel.records import Records
from sim.model.footwork import step_costs
from sim.model.movement import Diagonals
from sim.model.tactics import Taste
from sim.rules.flip import checks
from sim.rules.flip.acrobat import Acrobat
from sim.rules.flip.entries import DIFFICULT, Entry, entry, why_closed
from sim.rules.flip.search.step import NO_BALANCE, OPTION_MARKS, WAY

_OPTIONS = range(1 << len(OPTION_MARKS))
_MARK_FUSS = 2


def marks_of(option: int) -> tuple[str, ...]:
    return tuple(mark for bit, mark in enumerate(OPTION_MARKS) if option >> bit & 1)


class Ways:
    def __init__(self, acrobat: Acrobat, grounds: tuple[Ground, ...], diagonals: Diagonals, taste: Taste) -> None:
        self.acrobat, self.taste = acrobat, taste
        self.balances: dict[object, int] = {None: NO_BALANCE}  # a number for each check that spares its like
        self.table: Records = np.zeros((len(grounds), len(_OPTIONS)), WAY)
        self.options = np.zeros(len(grounds), np.uint8)  # a bit for each that is worth trying
        self.least_factors = np.zeros(len(grounds), np.int64)
        costs = step_costs(diagonals, DIFFICULT)
        for kind, ground in enumerate(grounds):
            for option, way in self._worth_trying(ground).items():
                odds, balance_odds = self._odds(way)
                if odds * balance_odds:
                    balance = self.balances.setdefault(way.spared_by, len(self.balances))
                    fuss = _MARK_FUSS * option.bit_count()
                    self.table[kind, option] = (odds, balance_odds, costs[way.factor], balance, fuss, way.guarded)
                    self.options[kind] |= 1 << option
                    self.least_factors[kind] = min(self.least_factors[kind] or DIFFICULT, way.factor)

    def _worth_trying(self, ground: Ground) -> dict[int, Entry]:
        """A vault or a fast step only saves movement, so one that saves none is left out, as is a slower twin."""
        size_class = self.acrobat.mover.size_class
        if why_closed(ground, size_class):
            return {}
        usable = int(ground.furniture) | 0b110 * checks.is_precarious(ground)
        ways = {
            option: entry(self.acrobat.skill, size_class, ground, marks_of(option))
            for option in _OPTIONS
            if option & usable == option
        }
        return {
            option: way
            for option, way in ways.items()
            if way.factor == 1 or (not option & 0b011 and not any(_same_checks(way, each) for each in ways.values()))
        }

    def _odds(self, way: Entry) -> tuple[float, float]:
        odds = 1.0
        for check in filter(None, (way.vault, way.squeeze)):
            odds *= self.taste.past_check(float(check.odds), float(1 - check.odds))
        if way.balance is None:
            return odds, 1.0
        return odds, self.taste.past_check(float(way.balance.odds), checks.stalling_odds(way.balance))


def _same_checks(slow: Entry, other: Entry) -> bool:
    return other == slow._replace(factor=1)
