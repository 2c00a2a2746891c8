"""What a ruleset hands to the search."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.model.ruleset import Memory, Move

# Harm that cannot be avoided keeps this much of a route's odds, so that a route which arrives hurt is still found.
CERTAIN_HARM = 1e-40
ANYWHERE = -1


@dataclass(frozen=True)
class Taste:
    """What the search counts as failure. By default it is any damage and any failed check, which gives `unhurt`."""

    forgiveness: float = 0  # the share of harmless stalls that count as if they had not been tried
    scratch: float | None = None  # if set, a hit counts by its chance to down, and this much per point of damage
    downed_at: int | None = None
    no_rolls: bool = False  # only odds of 1 will do, and any attack is a failure

    def wound(self, damage: Dice, at_least: int = 0) -> float:
        """The share of hits for this damage that count as failure."""
        chances = damage.distribution(at_least)
        if self.scratch is None:
            return float(1 - chances[0])
        downs = chances[self.downed_at :].sum() if self.downed_at else 0
        return float(min(1, downs + self.scratch * (chances @ np.arange(len(chances)))))

    def past_attack(self, hits: ArrayLike, wound: ArrayLike, topples: ArrayLike = 0) -> NDArray[np.float64]:
        """The odds left by an attack. `topples` is the chance that a hit leads to a fall."""
        counts = np.asarray(wound) if self.scratch is None else 1 - np.subtract(1, wound) * np.subtract(1, topples)
        lost = np.multiply(hits, counts)
        return np.asarray(np.maximum(1 - (np.ones_like(lost) if self.no_rolls else lost), CERTAIN_HARM))

    def past_check(self, passes: float, stalls: float) -> float:
        """The odds left by a check."""
        return passes and min(1, passes / (1 - self.forgiveness * stalls))


@dataclass(frozen=True)
class Wave:
    """One kind of turn, from many starts at once. Each array has a row per seed; a single value stands for all."""

    starts: NDArray[np.intp]  # which of the given starts each seed is from
    left: ArrayLike  # the movement that it has, as a running total (`Diagonals.allowance`)
    memory: ArrayLike  # rows of integers for the ruleset's step. The first has all that decides which steps are legal.
    # For each position, the most odds that the attacks at this turn's end can leave; None if no turn may follow.
    stay: NDArray[np.float64] | None
    arrives: bool  # whether it may be a route's last turn
    words: tuple[str, ...] = ()
    posture: str = "standing"  # at its end
    odds: ArrayLike = 1.0  # of what comes before the first step
    target: ArrayLike = ANYWHERE  # the only position where it may end
    rank: ArrayLike = 0
    rounds: int = 1
    # Whether the step can remember less by overlooking a rule that seldom applies and never helps. It marks a label
    # `doubtful` where the rule did apply, and the squares that such labels win are searched again without haste.
    hasty: bool = False
    # For each position, the most that entering it leaves of a label's odds divided by its `held`; 1 if not given.
    tolls: NDArray[np.float64] | None = None


class Tactics(ABC):
    """A ruleset's second reading of its rules, for speed. It must agree with the `Move`s on `unhurt`."""

    kernel: Callable[..., Any]  # from `sim.engine.kernel.wave.wave_search`
    tables: Any  # a NamedTuple of arrays and numbers, passed to the kernel's step
    # The least that each step can cost, in half squares rounded down, as [position, direction]; 0 if it is never legal.
    halves: NDArray[np.int16]
    stride: int  # the most movement that a turn can have
    longest_memory = 1

    @abstractmethod
    def waves(self, starts: NDArray[np.intp], posture: str) -> Iterator[Wave]:
        """Every kind of turn that can begin at these positions."""

    @abstractmethod
    def resume(self, move: Move, memory: Memory) -> Iterator[Wave]:
        """The rest of a turn that is under way, from its one start."""

    @abstractmethod
    def marks(self, origin: Square, square: Square, option: int) -> tuple[str, ...]:
        """How a step that the kernel took is written."""
