"""The space that typed words and word images share, and the place of a typed word in it.

A pyramidal histogram of characters says which letters lie in each half, third, quarter and fifth
of a word. An image's vector has a meaning and a look as well, which a typed word leaves at zero.
"""

from collections.abc import Sequence

import numpy as np

from recognition.arrays import Floats
from recognition.handwriting.lattice import SPACE, SYMBOLS, codes_of, to_symbols

LEVELS = (2, 3, 4, 5)
FIRST_LETTER = SPACE + 1
LETTERS = len(SYMBOLS) - FIRST_LETTER
SPELLING = slice(0, sum(LEVELS) * LETTERS)
MEANING = slice(SPELLING.stop, SPELLING.stop + 64)
LOOK = slice(MEANING.stop, MEANING.stop + 4)
DIMENSIONS = LOOK.stop

_STARTS = np.concatenate([np.arange(level) / level for level in LEVELS])[:, None]
_STOPS = np.concatenate([np.arange(1, level + 1) / level for level in LEVELS])[:, None]


def phoc(text: str) -> Floats:
    """A unit vector, blind to case, accents and punctuation; all zeros if there is no letter."""
    vector = np.zeros(DIMENSIONS, np.float32)
    vector[SPELLING] = spelling(text)
    return vector


def spelling(text: str) -> Floats:
    return np.asarray(spellings_of([letters_of(text)])[0])


def spellings_of(words: Sequence[str]) -> Floats:
    """For folded words that are all of one length."""
    length = len(words[0])
    codes = codes_of("".join(words)).reshape(len(words), length) - FIRST_LETTER
    histograms = regions(np.ones(length)) @ np.eye(LETTERS, dtype=np.float32)[codes]
    return unit(histograms.reshape(len(words), -1))


def letters_of(text: str) -> str:
    return to_symbols(text).replace(" ", "")


def regions(widths: Floats) -> Floats:
    """Regions x steps: how much of each step along a word, given their widths, lies in each."""
    widths = np.maximum(widths, 1e-4, dtype=np.float64)
    widths /= widths.sum()
    stops = widths.cumsum()
    inside = np.minimum(stops, _STOPS) - np.maximum(stops - widths, _STARTS)
    return np.asarray(np.maximum(inside, 0) / widths, np.float32)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
