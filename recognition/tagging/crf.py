"""A linear-chain CRF's marginals, by the forward-backward algorithm."""

from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Integers

FLOOR = -30.0  # scores further than this below the best would underflow


@dataclass(frozen=True)
class Posterior:
    marginals: Floats  # words x texts x labels; zero past a text's end
    moves: Floats  # labels x labels: how often each is expected to follow each, in all the texts
    log_total: float  # of the scores of every allowed path, summed over the texts


def posterior(scores: Floats, transitions: Floats, lengths: Integers) -> Posterior:
    """`scores` are words x texts x labels, with minus infinity for a label that is ruled out."""
    best = scores.max(2, keepdims=True)
    odds = np.exp(np.maximum(scores - best, FLOOR)) * np.isfinite(scores)
    steps = np.exp(transitions)
    inside = (np.arange(len(scores))[:, None] < lengths)[..., None]
    forward, totals = _forward(odds, steps)
    odds *= inside / totals
    backward = np.ones_like(odds)
    for word in range(len(odds) - 1, 0, -1):
        backward[word - 1] = (odds[word] * backward[word]) @ steps.T + ~inside[word]
    moves = np.tensordot(forward[:-1], (odds * backward)[1:], ((0, 1), (0, 1))) * steps
    log_total = ((np.log(totals) + best) * inside).sum(dtype=np.float64)
    return Posterior(forward * backward * inside, moves, float(log_total))


def _forward(odds: Floats, steps: Floats) -> tuple[Floats, Floats]:
    forward, totals = odds.copy(), np.empty_like(odds[..., :1])
    for word, here in enumerate(forward):
        if word:
            here *= forward[word - 1] @ steps
        totals[word] = here.sum(1, keepdims=True)
        here /= totals[word]
    return forward, totals
