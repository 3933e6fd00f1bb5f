"""From a spelling to a meaning, by attention over the spellings of common words.

A dense layer of the same size remembers far fewer words. No word is ever chosen: a doubtful image
gets a blend of meanings, and one that is like no known word gets a guess from its letters.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.spotting.phoc import spellings_of

SHARPNESS = 60.0
LEAST_LIKENESS = 0.8  # the cosine at which a rare word counts for as much as the guess
PRIOR_WEIGHT = 0.5


@dataclass(frozen=True)
class Memory:
    """Words are in order of length, since only those of about an image's length are looked at."""

    lengths: Integers
    keys: Floats  # words x spelling
    meanings: Floats
    priors: Floats  # log frequencies, from 0 for the rarest
    guess: Floats  # spelling x meaning

    @classmethod
    def of(cls, words: Sequence[str], meanings: Floats, priors: Floats, guess: Floats) -> "Memory":
        lengths = np.array([len(word) for word in words])
        order = lengths.argsort(kind="stable")
        alike = groupby(sorted(words, key=len), len)
        keys = np.concatenate([spellings_of(list(group)) for _, group in alike])
        return cls(lengths[order], keys, meanings[order], priors[order], guess)

    def recall(self, spellings: Floats, lengths: Integers) -> tuple[Floats, Floats]:
        """Each one's meaning, and the share of it that is guessed."""
        meanings, totals = spellings @ self.guess, np.ones(len(spellings), np.float32)
        for length in np.unique(self.lengths):
            known = slice(*self.lengths.searchsorted([length, length + 1]))
            near = np.abs(lengths - length) <= 1
            scores = SHARPNESS * (self.keys[known] @ spellings[near].T - LEAST_LIKENESS)
            attention = np.exp(scores + PRIOR_WEIGHT * self.priors[known, None])
            meanings[near] += attention.T @ self.meanings[known]
            totals[near] += attention.sum(0)
        return meanings / totals[:, None], 1 / totals
