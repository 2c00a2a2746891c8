"""Recognising the straight end of a charge, a step at a time.

A *line* is the longest run of a charge's latest directions that could begin its last four steps.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.square import DIRECTIONS, Square
from sim.board.straight import leads_straight
from sim.rules.d100.turns import LAST_STRAIGHT


class Lines(NamedTuple):
    following: NDArray[np.int64]  # [line, direction]; line 0 is empty
    first_whole: int  # this line and those after it are four steps long


def _is_straight(directions: Sequence[int]) -> bool:
    start, *squares = accumulate(directions, lambda square, way: square.shifted(*DIRECTIONS[way]), initial=Square(0, 0))
    return leads_straight(start, squares, squares[-1])


@cache
def charge_lines() -> Lines:
    ways = range(len(DIRECTIONS))
    # A straight move mixes two neighbouring directions at most.
    mixes = {mix for way in ways for mix in product((way, (way + 1) % len(ways)), repeat=LAST_STRAIGHT)}
    whole = list(filter(_is_straight, mixes))
    lines = sorted({line[:steps] for line in whole for steps in range(LAST_STRAIGHT + 1)}, key=lambda x: (len(x), x))
    numbers = {line: number for number, line in enumerate(lines)}

    def number_of(latest: tuple[int, ...]) -> int:
        return numbers[latest] if latest in numbers else number_of(latest[1:])

    return Lines(np.array([[number_of((*line, way)) for way in ways] for line in lines]), len(lines) - len(whole))
