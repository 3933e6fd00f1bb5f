"""Our own engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.crops import STRIDE, cut_line, line_ends
from recognition.handwriting.lattice import Lattice
from recognition.results import Line
from recognition.runtime import Runner

PADDED_MULTIPLE = 32


@dataclass(frozen=True)
class Reader:
    run: Runner
    version: str

    def read(self, page: Grey, lines: Sequence[Line]) -> list[Lattice]:
        crops = [cut_line(page, np.array(line.baseline), line.size) for line in lines]
        outputs = self.run([reader_input(crop) for crop in crops])
        lattices = []
        for line, crop, log_probs in zip(lines, crops, outputs, strict=True):
            left, right = line_ends(np.array(line.baseline), line.size)
            padded_right = left + (right - left) * STRIDE * len(log_probs) / crop.shape[1]
            lattices.append(Lattice(log_probs, ALPHABET, left, padded_right))
        return lattices


def reader_input(ink: Ink) -> Floats:
    """Some bare paper follows each line, as in training."""
    padding = 8 + -(ink.shape[1] + 8) % PADDED_MULTIPLE
    return np.pad(ink, ((0, 0), (0, padding))) / np.float32(255)
