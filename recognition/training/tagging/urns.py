"""Names, places and plain words, drawn from the vocabulary that ships with the reader."""

import functools
import heapq
import random
from dataclasses import dataclass
from itertools import accumulate

from recognition.model import SHIPPED
from recognition.vocabulary import Counts, Vocabulary

KEPT = 20_000
NAMELIKE = 4  # times likelier as a name or place than as a word


@dataclass(frozen=True)
class Urn:
    words: list[str]
    totals: list[float]

    @classmethod
    def of(cls, counts: Counts, flatness: float) -> "Urn":
        """The lower the flatness, the more often rare words come."""
        words = heapq.nlargest(KEPT, counts, key=counts.__getitem__)
        return cls(words, list(accumulate(counts[word] ** flatness for word in words)))

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self.words, cum_weights=self.totals)[0]


@functools.cache
def urns(language: str) -> dict[str, Urn]:
    """By the rule that draws from each."""
    vocabulary = Vocabulary(SHIPPED)
    words, common = vocabulary.counts(f"{language}.words"), vocabulary.common_words[language]
    found = {}
    for kind, flatness in (("surname", 0.5), ("given_names", 0.7), ("place", 0.6)):
        names = {
            name.capitalize(): count
            for name, count in vocabulary.counts(f"{language}.{kind}").items()
            if len(name) > 2 and name not in common and count > NAMELIKE * words.get(name, 0)
        }
        found[f"any_{kind}"] = Urn.of(names, flatness)
    named = {name.lower() for urn in found.values() for name in urn.words}
    plain = {word: count for word, count in words.items() if word not in named}
    return found | {"any_word": Urn.of(plain, 0.85)}
