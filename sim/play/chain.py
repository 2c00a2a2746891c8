"""A Markov chain with the damage taken as an axis. It may have cycles."""

import numpy as np
from numpy.typing import NDArray

from sim.play.exact import Damage

NEGLIGIBLE = 1e-18  # a share this small cannot change a float's digits


class Chain:
    """Edges between positions, each with the chance of every total of further damage. Arrays are [position, damage]."""

    def __init__(self, size: int, edges: list[tuple[int, int, Damage]], levels: int) -> None:
        self.sources, self.targets = (np.array([edge[end] for edge in edges], np.intp) for end in (0, 1))
        self.chances = np.zeros((len(edges), max((len(edge[2]) for edge in edges), default=1)))
        for row, (*_, damage) in zip(self.chances, edges, strict=True):
            row[: len(damage)] = damage
        harmless = np.eye(size)
        np.subtract.at(harmless, (self.targets, self.sources), self.chances[:, 0])
        self.inverse = np.linalg.inv(harmless)
        self.start = np.zeros((size, levels))
        self.start[0, 0] = 1

    def visits(self, entering: NDArray[np.float64]) -> NDArray[np.float64]:
        """How often each position is reached with each total of damage. Damage only rises, so it is solved in order."""
        visits, longest = np.zeros_like(entering), self.chances.shape[1]
        last_entered = int(np.flatnonzero(entering.any(axis=0)).max(initial=0))
        for level in range(visits.shape[1]):
            back = min(level, longest - 1)
            earlier = visits[:, level - back : level]
            if level > last_entered and earlier.sum() < NEGLIGIBLE:
                break
            wounded = (earlier[self.sources] * self.chances[:, back:0:-1]).sum(axis=1)
            visits[:, level] = self.inverse @ (entering[:, level] + np.bincount(self.targets, wounded, len(visits)))
        return np.maximum(visits, 0)

    def onward(self, visits: NDArray[np.float64], weights: list[int]) -> NDArray[np.float64]:
        """What enters each position along the edges, each counted by its weight."""
        entering = np.zeros_like(visits)
        for source, target, chances, weight in zip(self.sources, self.targets, self.chances, weights, strict=True):
            entering[target] += weight * np.convolve(visits[source], chances)[: visits.shape[1]]
        return entering
