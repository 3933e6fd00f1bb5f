"""How likely a spelling is: known words, with a character model behind them for all others."""

import functools
import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from recognition.arrays import Floats

ORDER = 4
KINDS = 28  # the word's edge, 26 letters, and any digit
_KIND = {" ": 0} | {chr(97 + n): n + 1 for n in range(26)} | dict.fromkeys("0123456789", 27)
FIGURE, FIGURE_IN_A_NAME = -2.5, -14.0  # log probabilities
USUAL_COST = 2.0  # nats for each character, given back so that short readings are not favoured


@dataclass(frozen=True)
class Trust:
    weight: float  # of the lexicon against the reader, in the exponent
    known: float  # share of words expected to be in the list
    pull: float  # the most, in nats, that being listed can add: what is clearly written wins
    names: bool = False  # they start with a capital and hold no figures


class Lexicon:
    def __init__(self, counts: Mapping[str, float], trust: Trust) -> None:
        """The words are in the folded symbols of `lattice`."""
        self.counts, self.trust = counts, trust
        self._words = sorted(counts)
        self._totals = [0, *accumulate(counts[word] for word in self._words)]
        self._grams = _character_model(self._words)
        self.spelling = functools.lru_cache(100_000)(self._spelling)
        self.score = functools.lru_cache(100_000)(self._score)
        self.step = functools.lru_cache(100_000)(self._step)

    def _spelling(self, start: str) -> float:
        """The character model's log probability that a word starts so. A space ends the word."""
        if not start:
            return 0.0
        index = 0
        for character in start[-ORDER:]:
            index = index * KINDS + _KIND[character]
        figure = FIGURE_IN_A_NAME if self.trust.names else FIGURE
        step = figure if start[-1].isdigit() else self._grams.item(index)
        return self.spelling(start[:-1]) + step

    def _score(self, start: str) -> float:
        """What the lexicon adds to the reader's log probability of a word that starts so."""
        if start.endswith(" "):
            count = self.counts.get(start[:-1], 0)
        else:
            first, last = (bisect_left(self._words, start + end) for end in ("", "~"))
            count = self._totals[last] - self._totals[first]
        trust = self.trust
        unlisted = math.log(1 - trust.known) + self.spelling(start)
        bonus = 0.0
        if count:
            listed = math.log(trust.known * count / self._totals[-1])
            bonus = math.log1p(math.exp(min(listed - unlisted, 50)))
        return trust.weight * (unlisted + USUAL_COST * len(start)) + min(
            trust.weight * bonus, trust.pull
        )

    def _step(self, start: str) -> float:
        """The factor that the last character of `start` brings."""
        return math.exp(self.score(start) - (self.score(start[:-1]) if len(start) > 1 else 0))

    def log_chance(self, word: str) -> float:
        listed = self.trust.known * self.counts.get(word, 0) / self._totals[-1]
        return math.log(
            listed + (1 - self.trust.known) * math.exp(max(self.spelling(word + " "), -200))
        )

    def score_words(self, text: str) -> float:
        return sum(self.score(word + " ") for word in text.split())


def _character_model(words: list[str]) -> Floats:
    """Log probabilities of n-grams, smoothed by Witten and Bell's rule."""
    edge = " " * (ORDER - 1)
    codes = np.frombuffer((edge + edge.join(words) + " ").encode("ascii"), np.uint8)
    kinds = np.array([_KIND.get(chr(code), 0) for code in range(128)], np.int32)[codes]
    grams = np.lib.stride_tricks.sliding_window_view(kinds, ORDER)
    grams = grams[grams[:, -1] + grams[:, -2] > 0]
    index = grams @ KINDS ** np.arange(ORDER - 1, -1, -1, dtype=np.int32)
    model = np.full((1, KINDS), 1 / KINDS, np.float32)
    for order in range(1, ORDER + 1):
        counts = np.bincount(index % KINDS**order, minlength=KINDS**order).astype(np.float32)
        counts = counts.reshape(-1, len(model), KINDS)
        spare = 2 * (counts > 0).sum(2, keepdims=True, dtype=np.float32) + 1
        model = ((counts + spare * model) / (counts.sum(2, keepdims=True) + spare)).reshape(
            -1, KINDS
        )
    return np.log(model).ravel()
