"""Use a list's alphabetical order: a name starts as its neighbours do, or repeats them."""

from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix

import numpy as np

from recognition.arrays import Floats
from recognition.entities.chains import marginals
from recognition.entities.initials import misread_initials
from recognition.entities.spans import FURTHER_SURNAME
from recognition.handwriting.alignment import log_fits, unspaced
from recognition.handwriting.lattice import Span
from recognition.handwriting.lexicon import Lexicon

REACH = 3  # rows on each side whose names are tried
DEPTH = 5  # letters of a shared start that count
SLACK = 2e-3
WEIGHT = 0.55  # of the order against the reader, in the exponent
REPEAT = 2.0  # nats that a repeated name gets over one that only starts alike
OUT_OF_PLACE = 0.03
KEPT = 10
Ranked = list[tuple[str, float]]


def in_order(spans: Sequence[Span], found: Sequence[list[str]], lexicon: Lexicon) -> list[Ranked]:
    """For each row, its likely names with their chances. `found` holds each row's own readings."""
    probs = [unspaced(span.folded, SLACK) for span in spans]
    misread = misread_initials(probs, [names[0] for names in found], lexicon)
    found = list(map(_mended, found, misread))
    ranked = [[(name, 1.0) for name in names] for names in found]
    for _ in range(2):
        bests = [row[0][0] for row in ranked]
        names, evidence = [], []
        near = [bests[max(0, row - REACH) : row + REACH + 1] for row in range(len(found))]
        tries = list(map(_tried, found, near))
        everyone = list({name for tried in tries for name in tried})
        priors = dict(zip(everyone, lexicon.score_texts(everyone).tolist(), strict=True))
        for row, (tried, neighbours) in enumerate(zip(tries, near, strict=True)):
            scores = _fits(probs[row], tried, misread[row])
            scores += [priors[name] + FURTHER_SURNAME * name.count(" ") for name in tried]
            keep = np.argsort(-scores - [_support(name, neighbours, lexicon) for name in tried])[
                :KEPT
            ]
            names.append([tried[place] for place in keep])
            evidence.append(np.exp(scores[keep] - scores[keep].max()))
        habits = _habits(bests)
        links = [
            np.array([[_link(above, name, habits, lexicon) for name in second] for above in first])
            for first, second in pairwise(names)
        ]
        ranked = [
            sorted(zip(row, chances.tolist(), strict=True), key=lambda pair: -pair[1])
            for row, chances in zip(names, marginals(evidence, links), strict=True)
        ]
    return ranked


def _mended(names: list[str], misread: tuple[str, str]) -> list[str]:
    start, letter = misread
    mended = [letter + name.removeprefix(start) for name in names if name.startswith(start)]
    return list(dict.fromkeys(mended + names))


def _fits(probs: Floats, names: list[str], misread: tuple[str, str]) -> Floats:
    """A name fits as well as it does with its capital misread."""
    start, letter = misread
    places = [place for place, name in enumerate(names) if start != letter == name[0]]
    fits = log_fits(probs, [*names, *(start + names[place][1:] for place in places)])
    fits[places] = np.maximum(fits[places], fits[len(names) :])
    return fits[: len(names)]


def _tried(own: list[str], neighbours: list[str]) -> list[str]:
    """A row's own readings, its neighbours', and its own with a neighbour's first letters."""
    starts = {name[:length] for name in neighbours for length in (1, 2, 3)}
    grafts = [
        start + name[cut:]
        for start in sorted(starts)
        for name in own[:2]
        for cut in range(len(start) - 1, len(start) + 3)
    ]
    return list(dict.fromkeys(" ".join(name.split()) for name in [*own, *neighbours, *grafts]))


def _shared(first: str, second: str) -> int:
    return min(len(commonprefix([first + "$", second + "$"])), DEPTH)


def _support(name: str, neighbours: list[str], lexicon: Lexicon) -> float:
    shared = sorted(_shared(name, other) for other in neighbours)[-2:][0]
    return -2 * WEIGHT * lexicon.spelling(name[:shared])


def _habits(names: list[str]) -> tuple[Floats, float]:
    """How many letters this page's neighbours share, and how often they are out of order.

    Some tables are sorted by the initial alone, and these two let the page say so.
    """
    pairs = list(pairwise(names))
    counts = np.bincount([_shared(*pair) for pair in pairs], minlength=DEPTH + 1) + 2.0
    backwards = sum(first > second for first, second in pairs)
    return counts / counts.sum(), min(1, 2 * (backwards + 1) / (len(pairs) + 8)) ** 2


def _link(above: str, name: str, habits: tuple[Floats, float], lexicon: Lexicon) -> float:
    """How much likelier `name` is for standing under `above`."""
    shared = _shared(above, name)
    ratio = habits[0][shared] / np.exp(lexicon.spelling(name[:shared]))
    order = np.exp(REPEAT) if name == above else 1 if name > above else habits[1]
    return float(OUT_OF_PLACE + order * ratio**WEIGHT)
