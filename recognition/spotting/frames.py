"""What the reader made of a word's stretch of the line, before anything is decoded."""

from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats
from recognition.handwriting.lattice import FLOOR, SYMBOLS, Span
from recognition.spotting.phoc import FIRST_LETTER, regions

LEAST_ONSET = 0.02  # a frame on which no letter is this likely to start is passed over
FEATURES = 4 * len(SYMBOLS)
Look = tuple[float, float, float]  # an initial capital, the share of capitals, a closing mark


@dataclass(frozen=True)
class Frames:
    """Those frames of a word on which a letter may start."""

    onsets: Floats  # frames x letters: the chance that each starts there
    features: Floats  # frames x FEATURES
    regions: Floats  # regions x frames
    look: Look


def frames_of(span: Span) -> Frames:
    probs = span.folded
    onsets = probs * (1 - np.vstack([np.zeros(len(SYMBOLS)), probs])[:-1])
    kept = np.flatnonzero(onsets[:, FIRST_LETTER:].sum(1) > LEAST_ONSET)
    letters = onsets[kept, FIRST_LETTER:].astype(np.float32)
    # Logarithms show the head the reader's runners-up, which are too faint as probabilities.
    faint = 1 - np.log(probs[kept]) / FLOOR
    beside = np.vstack([np.zeros(len(SYMBOLS)), onsets[kept], np.zeros(len(SYMBOLS))])
    features = np.hstack([faint, np.sqrt(onsets[kept]), beside[:-2], beside[2:]])
    return Frames(
        letters, features.astype(np.float32), regions(letters.sum(1)), _look(span, onsets)
    )


def _look(span: Span, onsets: Floats) -> Look:
    widths = onsets[:, FIRST_LETTER:].sum(1)
    if widths.sum() < LEAST_ONSET:
        return 0, 0, 1
    capitals = (onsets * span.lattice.capitals[span.start : span.stop])[:, FIRST_LETTER:].sum(1)
    done = widths.cumsum()
    first, after = done - widths < 0.5, done > done[-1] - 0.5
    marks = span.lattice.marks(span.start + int(after.argmax()), span.stop).strip()
    return min(capitals[first].sum(), 1), capitals.sum() / done[-1], float(bool(marks))
