"""What foes leave of a route's odds at each position, to one taste."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sim.model.tactics import CERTAIN_HARM, Taste
from sim.rules.flip import checks

if TYPE_CHECKING:
    from sim.rules.flip.encounter import FlipEncounter

Odds = NDArray[np.float64]


class Dangers:
    def __init__(self, encounter: "FlipEncounter", taste: Taste) -> None:
        self.encounter, self.acrobat, self.taste = encounter, encounter.acrobat, taste
        self.watchers = encounter.layout.watchers
        # A foe's chance to hit, as [foe, is the mover vulnerable].
        by_bonus = {foe.attack: foe for foe in encounter.foes}
        hits = {
            bonus: [float(self.acrobat.to_hit(foe, vulnerable).odds) for vulnerable in (False, True)]
            for bonus, foe in by_bonus.items()
        }
        self._hits = np.array([hits[foe.attack] for foe in encounter.foes]).reshape(-1, 2)
        damages = [foe.damage - self.acrobat.mover.resilience for foe in encounter.foes]
        self._wounds = np.array([taste.wound(damage) for damage in damages])
        self._hurts = np.array([Taste().wound(damage) for damage in damages])

    def attacked(self, guarded: bool) -> Odds:
        """What an attack from each foe that threatens a position leaves."""
        board, foes = self.encounter.board, self.watchers.foes
        precarious = np.array([checks.is_precarious(ground) for ground in board.grounds])
        topples = [
            float(1 - checks.balance(self.acrobat.skill, ground, guarded, after_hit=True).odds) if teeters else 0
            for ground, teeters in zip(board.grounds, precarious, strict=True)
        ]
        kinds = board.kinds.ravel()[self.watchers.positions]
        hits = self._hits[foes, precarious[kinds] * int(not guarded)]
        each = self.taste.past_attack(hits, self._wounds[foes], self._hurts[foes] * np.take(topples, kinds))
        odds = np.ones(board.kinds.size)
        np.multiply.at(odds, self.watchers.positions, each)
        return np.maximum(odds, CERTAIN_HARM)

    def tumbles_past(self) -> Odds:
        """The chance of passing the tumble out of each position; 0 where none is made."""
        counts = self.watchers.counts
        by_count = np.zeros(counts.max() + 1)
        for count in np.flatnonzero(np.bincount(counts)[1:]) + 1:
            by_count[count] = checks.tumble_past(self.acrobat.skill, [""] * count).odds
        return by_count[counts]

    def through(self) -> Odds:
        """What tumbling into each position that a foe holds leaves; 1 elsewhere."""
        holders, counts = self.encounter.layout.holders, self.watchers.counts
        known: dict[tuple[int, int], float] = {}
        odds = np.ones(len(counts))
        for number, position in zip(holders.foes.tolist(), holders.positions.tolist(), strict=True):
            foe = self.encounter.foes[number]
            key = (foe.size_class, int(counts[position]) - foe.threatens)
            if key not in known:
                known[key] = float(self.acrobat.tumble_through(foe, key[1]).odds)
            harmless = 1 - foe.threatens * self._hits[number, 0] * self._wounds[number]
            odds[position] = self.taste.past_check(known[key], (1 - known[key]) * harmless)
        return odds
