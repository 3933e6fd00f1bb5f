"""Examples to padded tensors."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from recognition.arrays import Floats, Integers
from recognition.tagging.shape import TaggerShape
from recognition.tagging.spelling import spelling_codes
from recognition.tagging.tags import UNTAGGED, Example, Tag

POOL = 256  # examples that are sorted by length together


@dataclass(frozen=True)
class TagBatch:
    """Each array is words x texts x the rest."""

    codes: Tensor | None
    vectors: Tensor | None
    barred: Floats  # for each label: minus infinity if the example rules it out, else zero
    lengths: Integers


def grouped(stream: Iterator[Example], words: int, rng: random.Random) -> Iterator[list[Example]]:
    """Examples of like length, about `words` words at a time."""
    while pool := sorted(islice(stream, POOL), key=lambda example: len(example.tags)):
        groups: list[list[Example]] = [[]]
        for example in pool:
            if len(groups[-1]) * len(example.tags) >= words:
                groups.append([])
            groups[-1].append(example)
        yield from rng.sample(groups, len(groups))


class Batcher:
    def __init__(self, shape: TaggerShape) -> None:
        self.shape = shape
        self._barred: dict[tuple[str, str], Floats] = {}

    def __call__(self, examples: Sequence[Example]) -> TagBatch:
        lengths = np.array([len(example.tags) for example in examples])
        barred = np.zeros((lengths.max(), len(examples), len(self.shape.labels)), np.float32)
        for number, example in enumerate(examples):
            barred[: lengths[number], number] = [self._bars(t or UNTAGGED) for t in example.tags]
        codes = vectors = None
        if self.shape.spelling:
            spelt = spelling_codes([word for example in examples for word in example.words])
            codes = pad_sequence(list(torch.from_numpy(spelt).split(lengths.tolist())))  # type: ignore[no-untyped-call]
        if self.shape.vectors and any(example.vectors is not None for example in examples):
            vectors = pad_sequence([_vectors(example, self.shape.vectors) for example in examples])
        return TagBatch(codes, vectors, barred, lengths)

    def _bars(self, tag: Tag) -> Floats:
        key = tag.category, tag.person
        if key not in self._barred:
            fits = [tag.allows(*label) for label in self.shape.labels]
            if not any(fits):
                raise ValueError(f"no label fits {tag}")
            self._barred[key] = np.where(fits, 0, -np.inf).astype(np.float32)
        return self._barred[key]


def _vectors(example: Example, shape: tuple[int, int]) -> Tensor:
    if example.vectors is None:
        return torch.zeros(len(example.tags), *shape)
    return torch.from_numpy(example.vectors).float().reshape(-1, *shape)
