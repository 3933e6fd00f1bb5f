"""Word spotting's mean average precision, by the usual protocol for Washington's letters."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from recognition.arrays import Floats
from recognition.spotting.phoc import letters_of, phoc


def by_example(vectors: Floats, texts: Sequence[str]) -> float:
    """Every word that is written more than once is a query, and is left out of its own ranking."""
    keys = np.array([letters_of(text) for text in texts])
    counts, likeness = Counter(keys), vectors @ vectors.T
    queries = [number for number, key in enumerate(keys) if key and counts[key] > 1]
    return _mean([(np.delete(likeness[n], n), np.delete(keys, n) == keys[n]) for n in queries])


def by_string(vectors: Floats, texts: Sequence[str]) -> float:
    """Every distinct word is a query once."""
    keys = np.array([letters_of(text) for text in texts])
    return _mean([(vectors @ phoc(key), keys == key) for key in set(keys) if key])


def _mean(queries: Sequence[tuple[Floats, Floats]]) -> float:
    return 100 * float(np.mean([_average_precision(*query) for query in queries]))


def _average_precision(scores: Floats, relevant: Floats) -> float:
    ranks = 1 + np.flatnonzero(relevant[np.argsort(-scores, kind="stable")])
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))
