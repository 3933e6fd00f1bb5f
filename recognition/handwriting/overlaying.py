"""Read a value that is written several times as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.handwriting.lattice import SPACE, SYMBOLS, Lattice, symbol_of

LETTERS = slice(SPACE + 1, None)
FAINTEST_LETTER = 0.15
OTHER_LETTER = 0.1  # the chance that the two writings differ at a letter, or are wrongly paired
LEAST_SHARED = 0.55  # of the shorter writing's letters; below it, they are not the same value


def combined(first: Lattice, others: Sequence[Lattice]) -> Lattice:
    """`first` gives the wording. Each of its letters is weighed by the others' view of that letter.

    So a signature with initials confirms the surname, and does not shorten the given names.
    """
    for other in others:
        first = _weighed(first, other)
    return first


def _weighed(first: Lattice, other: Lattice) -> Lattice:
    (frames, own), (_, theirs) = _letters(first), _letters(other)
    choices = len(SYMBOLS[LETTERS])
    ratios = (1 - OTHER_LETTER) * choices * theirs + OTHER_LETTER  # against knowing nothing
    gains = np.log(own @ ratios.T)
    pairs = _paired(gains)
    if sum(gains[pair] > 1 for pair in pairs) < max(2, LEAST_SHARED * min(gains.shape)):
        return first
    log_probs = first.log_probs.copy()
    symbols = [symbol_of(character) for character in first.alphabet[1:]]
    for mine, yours in pairs:
        # Scaled so that which letter it is changes, but not whether there is one.
        weights = np.r_[np.ones(SPACE + 1), ratios[yours] / np.exp(gains[mine, yours])]
        log_probs[frames[mine], 1:] += np.log(weights[symbols])
    return replace(first, log_probs=log_probs - np.logaddexp.reduce(log_probs, 1, keepdims=True))


def _letters(lattice: Lattice) -> tuple[list[Integers], Floats]:
    """The frames of each letter that may be there, and the chances of what it is."""
    probs = lattice.folded[:, LETTERS]
    frames = np.flatnonzero(probs.sum(1) > FAINTEST_LETTER)
    changes = (np.diff(frames) > 1) | (np.diff(probs[frames].argmax(1)) != 0)
    runs = [run for run in np.split(frames, np.flatnonzero(changes) + 1) if len(run)]
    masses = np.array([probs[run].sum(0) for run in runs]).reshape(-1, probs.shape[1])
    return runs, masses / masses.sum(1, keepdims=True)


def _paired(gains: Floats) -> list[tuple[int, int]]:
    """In order, for the greatest gain. Letters that differ pair up when their neighbours agree."""
    rewards = np.maximum(gains, 0.1)
    best = np.zeros(np.add(gains.shape, 1))
    for row, reward in enumerate(rewards):
        best[row + 1, 1:] = np.maximum.accumulate(
            np.maximum(best[row, 1:], best[row, :-1] + reward)
        )
    pairs, (row, column) = [], gains.shape
    while row and column:
        if best[row, column] == best[row - 1, column]:
            row -= 1
        elif best[row, column] == best[row, column - 1]:
            column -= 1
        else:
            row, column = row - 1, column - 1
            pairs.append((row, column))
    sure = {(-1, -1), gains.shape, *(pair for pair in pairs if gains[pair] > 0)}
    return [(a, b) for a, b in pairs if (a, b) in sure or {(a - 1, b - 1), (a + 1, b + 1)} <= sure]
