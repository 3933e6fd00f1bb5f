"""The chances of each row's readings, given how rows follow one another."""

from collections.abc import Sequence

import numpy as np

from recognition.arrays import Floats


def marginals(evidence: Sequence[Floats], links: Sequence[Floats]) -> list[Floats]:
    """`links[n]` weighs each reading of row n against each of the next row's."""
    down, up = [np.ones(len(evidence[0]))], [np.ones(len(evidence[-1]))]
    for row, link in enumerate(links):
        down.append(unit((down[-1] * evidence[row]) @ link))
        up.append(unit(links[-1 - row] @ (up[-1] * evidence[-1 - row])))
    return [unit(a * own * b) for a, own, b in zip(down, evidence, reversed(up), strict=True)]


def unit(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum())
