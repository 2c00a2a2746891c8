"""A flip of cards from a shuffled deck."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from math import comb
from random import Random

from sim.chance.die import Die, Roll


@dataclass(frozen=True)
class Cards(Die):
    """At a `flip` of +n, the highest of n + 1 cards drawn together; at −n, the lowest.

    >>> cards = flip_of((1, 2, 2, 5), +1)
    >>> print(cards, cards.chance(5, 5))
    the highest of 2 cards 1/2
    """

    deck: tuple[int, ...]  # lowest first
    flip: int
    look = "cards"
    verb = "flip"

    @property
    def hand(self) -> int:
        return min(abs(self.flip) + 1, len(self.deck))

    def __str__(self) -> str:
        return "one card" if self.hand == 1 else f"the {'highest' if self.flip > 0 else 'lowest'} of {self.hand} cards"

    @cached_property
    def weights(self) -> dict[int, int]:
        # A hand keeps a value if it lies among the cards up to that one, but not among those before it.
        counts = {value: len(list(same)) for value, same in groupby(self.deck[:: 1 if self.flip > 0 else -1])}
        hands = [comb(cards, self.hand) for cards in accumulate(counts.values(), initial=0)]
        ways = zip(counts, pairwise(hands), strict=True)
        return dict(sorted((value, after - before) for value, (before, after) in ways if after > before))

    def draw(self, random: Random) -> Roll:
        shown = tuple(random.sample(self.deck, self.hand))
        kept = max(shown) if self.flip > 0 else min(shown)
        return Roll(kept, kept, shown)


@lru_cache(maxsize=64)
def flip_of(deck: tuple[int, ...], flip: int = 0) -> Cards:
    return Cards(len(deck), tuple(sorted(deck)), flip)
