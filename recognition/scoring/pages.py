"""Score a page's text and word boxes."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from recognition.results import Box
from recognition.scoring.rates import Rate
from recognition.text import fold


def character_errors(text: str, truth: str) -> Rate:
    """CER. On a whole page's text, in reading order, layout errors count too."""
    text, truth = fold(text), fold(truth)
    return Rate(Levenshtein.distance(text, truth), len(truth))


def word_detection(found: Sequence[Box], truth: Sequence[Box], least_iou: float = 0.5) -> Rate:
    """The F-measure. Boxes pair off one to one, the closest first."""
    overlaps = [
        (overlap, i, j)
        for i, box in enumerate(found)
        for j, true_box in enumerate(truth)
        if (overlap := iou(box, true_box)) >= least_iou
    ]
    pairs: dict[int, int] = {}
    for _, i, j in sorted(overlaps, reverse=True):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return Rate(2 * len(pairs), len(found) + len(truth))


def iou(a: Box, b: Box) -> float:
    shared = a.shared_area(b)
    return shared / (a.area + b.area - shared) if shared else 0
