"""Lattices made lenient, for trying spellings against a hand that the reader does not know."""

import numpy as np

from recognition.arrays import Floats
from recognition.handwriting.alignment import unspaced
from recognition.handwriting.lattice import BLANK, Span

BARE = 0.999


def forgiving(span: Span, softness: float, slack: float) -> Floats:
    """Each frame's best is 1, and any misreading is worth `slack`. Long gaps are shortened."""
    probs = unspaced(span.folded)
    bare = probs[:, BLANK] > BARE
    probs = probs[~(bare & np.roll(bare, 1) & np.roll(bare, -1)) | bare.all()] ** softness
    return np.asarray(np.maximum(probs / probs.max(1, keepdims=True), slack))
