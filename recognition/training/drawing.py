"""Drawing at random, from a seeded generator."""

import heapq
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

Item = TypeVar("Item")
COMMONEST = 20_000


class Urn:
    """The lower the flatness, the more often rare words come."""

    def __init__(self, counts: Mapping[str, float], flatness: float) -> None:
        self.words = list(counts)
        self.totals = list(accumulate(count**flatness for count in counts.values()))

    @classmethod
    def of_commonest(cls, counts: Mapping[str, float], flatness: float) -> "Urn":
        """Its `words` go from the commonest down."""
        words = heapq.nlargest(COMMONEST, counts, key=counts.__getitem__)
        return cls({word: counts[word] for word in words}, flatness)

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self.words, cum_weights=self.totals)[0]


def shuffled(items: Sequence[Item], rng: random.Random) -> Iterator[Item]:
    """Without end, in a new order each time round."""
    while items:
        yield from rng.sample(items, len(items))
