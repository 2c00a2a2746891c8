"""Sampled figures, with their 95% confidence intervals."""

import math
from collections import Counter
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A sampled figure and its confidence interval. One sample gives a mean no interval."""

    value: float
    low: float | None
    high: float | None


def share(count: int, trials: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too.

    >>> [round(figure, 4) for figure in share(81, 263)]
    [0.308, 0.2553, 0.3662]
    """
    middle = (count + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * math.sqrt(count * (trials - count) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(count / trials, middle - margin if count else 0.0, middle + margin if count < trials else 1.0)


def mean(samples: Counter[int]) -> Estimate | None:
    """Of values that are never negative."""
    if not (count := samples.total()):
        return None
    value = sum(sample * times for sample, times in samples.items()) / count
    if count == 1:
        return Estimate(value, None, None)
    variance = sum((sample - value) ** 2 * times for sample, times in samples.items()) / (count - 1)
    margin = _Z * math.sqrt(variance / count)
    return Estimate(value, max(0.0, value - margin), value + margin)
