"""Our own engine."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Grey, Ink
from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.crops import STRIDE, cut_line, cut_views, line_ends
from recognition.handwriting.lattice import BLANK, Lattice
from recognition.results import Line
from recognition.runtime import Runner

PADDED_MULTIPLE = 32


@dataclass(frozen=True)
class Reader:
    run: Runner
    version: str

    def read(self, page: Grey, lines: Sequence[Line]) -> list[Lattice]:
        crops = [_crops(page, line) for line in lines]
        outputs = iter(self.run([reader_input(crop) for own in crops for crop in own]))
        lattices = []
        for line, own in zip(lines, crops, strict=True):
            log_probs = _mean([next(outputs) for _ in own])
            left, right = line_ends(np.array(line.baseline), line.size)
            padded_right = left + (right - left) * STRIDE * len(log_probs) / own[0].shape[1]
            lattices.append(Lattice(log_probs, ALPHABET, left, padded_right))
        return lattices


def _crops(page: Grey, line: Line) -> list[Ink]:
    place = (page, np.array(line.baseline), line.size)
    return cut_views(*place) if line.careful else [cut_line(*place)]


def _mean(views: list[Floats]) -> Floats:
    """Views put one letter on different frames, where a plain mean would lose it to the blank."""
    if len(views) == 1:
        return views[0]
    probs = np.exp(np.maximum(views, -30))
    mean, blanks = np.sqrt(np.square(probs).mean(0)), probs[..., BLANK]
    mean[:, BLANK] = 0.6 * blanks.mean(0) + 0.4 * blanks.min(0)
    return np.asarray(np.log(mean / mean.sum(1, keepdims=True)))


def reader_input(ink: Ink) -> Floats:
    """Some bare paper follows each line, as in training."""
    padding = 8 + -(ink.shape[1] + 8) % PADDED_MULTIPLE
    padded = np.zeros((len(ink), ink.shape[1] + padding), np.float32)
    padded[:, :-padding] = ink / np.float32(255)
    return padded
