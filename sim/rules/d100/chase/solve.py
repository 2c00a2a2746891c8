"""The answer to a chase: exact for up to three pursuers, sampled for more."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from sim.chance.estimate import Estimate, mean, share
from sim.rules.d100.chase.exact import exact_figures
from sim.rules.d100.chase.obstacles import Choices, CrowdChoices, choices_for
from sim.rules.d100.chase.rolled import play
from sim.rules.d100.chase.runners import Chase

TRIALS = 10_000


@dataclass(frozen=True)
class Sample:
    """How far sampled figures can be trusted: their 95% intervals."""

    trials: int
    escaped: Estimate
    expected_rounds: Estimate | None


@dataclass(frozen=True)
class Solution:
    chase: Chase
    choices: Choices | CrowdChoices
    escaped: float
    caught: float
    expected_rounds: float
    sample: Sample | None = None  # None if the figures are exact

    @property
    def expected_metres(self) -> float:
        """That the quarry runs."""
        return self.expected_rounds * self.chase.quarry.metres_a_round


def solve(chase: Chase, trials: int = TRIALS, seed: int = 0) -> Solution:
    """`trials` and `seed` matter only where there are too many pursuers for exact figures."""
    choices = choices_for(chase)
    if isinstance(choices, Choices):
        return Solution(chase, choices, *exact_figures(chase, choices))
    return sample(chase, choices, trials, seed)


def sample(chase: Chase, choices: Choices | CrowdChoices, trials: int, seed: int) -> Solution:
    """The figures of so many chases played with dice."""
    random = Random(seed)
    games = (play(chase, choices, random) for _ in range(trials))
    endings, rounds = zip(*((game.escaped, game.rounds) for game in games), strict=True)
    trust = Sample(trials, share(sum(endings), trials), mean(Counter(rounds)))
    return Solution(chase, choices, trust.escaped.value, 1 - trust.escaped.value, sum(rounds) / trials, trust)
