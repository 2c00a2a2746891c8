"""The exact odds and length of a chase, with the quarry choosing well."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from sim.rules.d100.chase.obstacles import Choices
from sim.rules.d100.chase.runners import QUARRY, Chase
from sim.rules.d100.chase.scores import Chances, Scores, index, settle
from sim.rules.d100.chase.scoring import INITIATIVE_DIE, initiative_order, starting_points

Early = frozenset[int]  # the pursuers that act before the quarry


def orders(chase: Chase) -> dict[tuple[int, ...], float]:
    """The chance of each order of acting."""
    if chase.order:
        return {chase.order: 1.0}
    rolls = product(INITIATIVE_DIE.weights, repeat=len(chase.runners))
    counts = Counter(initiative_order(chase.runners, each) for each in rolls)
    return {order: count / counts.total() for order, count in counts.items()}


def exact_figures(chase: Chase, choices: Choices) -> tuple[float, float, float]:
    """The chances of escape and of capture, and the expected rounds."""
    scores, chances = choices.scores, orders(chase)
    earlies = list(dict.fromkeys(map(_early, chances)))
    escapes, captures, *more_rounds = _at_the_quarrys_turn(choices, earlies)
    figures: Chances = np.array([0.0, 0.0, 1.0])  # the first round is always begun
    for order, chance in chances.items():
        early = _early(order)
        values = np.stack([scores.escaped + escapes, scores.caught + captures, more_rounds[earlies.index(early)]])
        values = scores.expect(values, early, obstacle=False)
        figures += chance * np.array([each[index(starting_points(order))] for each in values])
    escaped, caught, rounds = figures.tolist()
    # Dividing keeps a certainty at exactly 1.
    return escaped / (escaped + caught), caught / (escaped + caught), rounds


def _early(order: tuple[int, ...]) -> Early:
    return frozenset(order[: order.index(QUARRY)])


def _at_the_quarrys_turn(choices: Choices, earlies: Sequence[Early]) -> list[Chances]:
    """With every obstacle in hand: each score's chances of escape and capture, then its further rounds by order."""
    scores = choices.scores
    gains = [partial(scores.this_lap, ended) for ended in (scores.escaped, scores.caught)]
    gains += [partial(_new_round, scores, early) for early in earlies]
    return [_total(choices, gain(False), gain(True)) for gain in gains]


def _new_round(scores: Scores, early: Early, throws: bool) -> Chances:
    """The chance that the chase outlasts the quarry's test and those that follow it in the round."""
    return scores.expect(scores.running, set(range(len(scores.shape))) - early, throws)


def _total(choices: Choices, keeping_gains: Chances, throwing_gains: Chances) -> Chances:
    """What laps gain until the chase ends, worked out with no obstacle left, then one, and so on."""
    scores = choices.scores

    def lap(known: Chances, keeps: Chances, later: Chances) -> Chances:
        return known + keeps * scores.next_lap(later, throws=False)

    values = np.zeros(scores.shape)
    for throws in choices.throws:
        keeps = scores.running * ~throws
        known = keeps * keeping_gains + throws * (throwing_gains + scores.next_lap(values, throws=True))
        values = settle(partial(lap, known, keeps), values)
    return values
