"""A clerk's ornate capital is misread in the same way down a sorted page: find what it stands for.

Forty rows that start `He` are one misreading, not forty, so the reader's word is taken once and
the lexicon's for each different name.
"""

import string
from collections.abc import Sequence
from itertools import groupby, product
from os.path import commonprefix

import numpy as np

from recognition.arrays import Floats, thinned
from recognition.entities.chains import marginals
from recognition.handwriting.alignment import log_fits
from recognition.handwriting.lexicon import Lexicon

LETTERS = string.ascii_lowercase
LONGEST_MISREADING = 3  # letters
ROWS_WEIGHED = 3
# In nats.
MISREADING = 1.0
FOR_EACH_LETTER_DROPPED = 0.7  # from each name, since shorter spellings are likelier anyway
NEW_LETTER, EARLIER_LETTER = 4.5, 12.0  # for an initial, after the row above's


def misread_initials(
    probs: Sequence[Floats], names: Sequence[str], lexicon: Lexicon
) -> list[tuple[str, str]]:
    """For each row's reading, the start that stands for its capital, and the letter that it is."""
    words = [name.split()[0] for name in names]
    gains = np.full((len(words), LONGEST_MISREADING, len(LETTERS)), -30.0)
    for length in range(1, LONGEST_MISREADING + 1):
        groups: dict[str, list[int]] = {}
        for row, word in enumerate(words):
            if word[length:]:
                groups.setdefault(word[: max(length, 2)], []).append(row)
        for rows in groups.values():
            seen = [_seen(probs[n], names[n], length) for n in thinned(rows, ROWS_WEIGHED)]
            gain = _gains(sorted({words[row] for row in rows}), length, lexicon) + np.mean(seen, 0)
            gains[rows, length - 1] = (gain - MISREADING) / len(rows)
    for row, word in enumerate(words):
        gains[row, 0, LETTERS.find(word[0])] = 0
    steps = -np.subtract.outer(*[np.arange(len(LETTERS))] * 2)
    costs = np.where(steps < 0, EARLIER_LETTER, NEW_LETTER * np.abs(steps) ** 0.4)
    evidence = np.exp(gains.max(1) - gains.max((1, 2))[:, None])
    letters = np.argmax(marginals(list(evidence), [np.exp(-costs)] * (len(words) - 1)), 1)
    return [
        (word[: 1 + gain[:, letter].argmax()], LETTERS[letter])
        for word, gain, letter in zip(words, gains, letters, strict=True)
    ]


def _seen(probs: Floats, name: str, length: int) -> Floats:
    """How much worse each letter fits the writing than the name's own first letters."""
    fits = log_fits(probs, [name, *(letter + name[length:] for letter in LETTERS)])
    return np.asarray(fits[1:] - fits[0])


def _gains(names: list[str], length: int, lexicon: Lexicon) -> Floats:
    """For each letter, how much likelier the names are if it replaces their first letters."""
    runs = [list(run) for _, run in groupby(names, lambda name: name[: length + 1])]
    starts = [names[0][:length], *LETTERS]

    def chances(texts: list[str], whole: bool) -> Floats:
        mended = [start + text[length:] for start, text in product(starts, texts)]
        return lexicon.log_chances(mended, whole).reshape(len(starts), -1)

    # Neighbours in a sorted list share their start, which is paid for once.
    shared = chances([commonprefix(run) for run in runs], False) @ [len(run) - 1 for run in runs]
    shared += chances([names[0][:length]], False)[:, 0] * (len(runs) - 1)
    totals = chances(names, True).sum(1) - shared
    return np.asarray(totals[1:] - totals[0] - FOR_EACH_LETTER_DROPPED * (length - 1) * len(names))
