from collections import Counter
from itertools import combinations
from random import Random

import pytest

from sim.chance.cards import flip_of

DECK = (7, 1, 2, 2, 4, 4, 4, 11)


@pytest.mark.parametrize("flip", [-20, -7, -2, -1, 0, 1, 2, 7, 20])
def test_the_weights_count_every_hand(flip):
    hands = combinations(DECK, min(abs(flip) + 1, len(DECK)))
    kept = Counter(max(hand) if flip > 0 else min(hand) for hand in hands)
    assert list(flip_of(DECK, flip).weights.items()) == sorted(kept.items())


@pytest.mark.parametrize(("flip", "keep"), [(2, max), (-2, min)])
def test_a_draw_shows_each_card_and_never_one_twice(flip, keep):
    random = Random(0)
    for _ in range(200):
        roll = flip_of(DECK, flip).draw(random)
        assert roll.low == roll.high == keep(roll.shown)
        assert len(roll.shown) == 3
        assert Counter(roll.shown) <= Counter(DECK)
