"""A page's words as vectors, a byte for each number."""

import zlib
from dataclasses import astuple, dataclass

import numpy as np

from archive.models import Page, WordVectors
from recognition.arrays import Floats
from recognition.results import Box, PageReading
from recognition.spotting.phoc import DIMENSIONS, unit

STEPS = 127
BOX_BYTES = 16


@dataclass(frozen=True)
class Words:
    boxes: Floats  # words x (x, y, w, h)
    vectors: Floats

    def box(self, word: int) -> Box:
        return Box(*map(int, self.boxes[word]))

    def within(self, box: Box) -> list[int]:
        """Those whose middles it holds, in reading order."""
        middles = self.boxes[:, :2] + self.boxes[:, 2:] / 2
        inside = (middles >= (box.x, box.y)) & (middles <= (box.right, box.bottom))
        return np.flatnonzero(inside.all(1)).tolist()

    def look_of(self, box: Box) -> Floats:
        """All zeros if it holds no word."""
        return unit(self.vectors[self.within(box)].sum(0))


def store_vectors(page: Page, reading: PageReading, vectors: Floats, weights: str) -> None:
    boxes = [astuple(word.box) for line in reading.lines for word in line.words]
    packed = {
        "weights": weights,
        "boxes": np.array(boxes, "<i4").tobytes(),
        "data": zlib.compress(np.round(vectors * STEPS).astype(np.int8).tobytes()),
    }
    WordVectors.objects.update_or_create(page=page, defaults=packed)


def unpacked(stored: WordVectors) -> Words:
    boxes = np.frombuffer(stored.boxes, "<i4").reshape(-1, 4).astype(np.float32)
    steps = np.frombuffer(zlib.decompress(stored.data), np.int8)
    if len(steps) != len(boxes) * DIMENSIONS:  # another release made them
        boxes, steps = boxes[:0], steps[:0]
    return Words(boxes, unit(steps.reshape(-1, DIMENSIONS).astype(np.float32)))
