"""An endless supply of augmented lines, batched by width so that little is padding."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from recognition.handwriting.alphabet import encode
from recognition.handwriting.crops import HEIGHT, STRIDE
from recognition.training.augment import NATURAL_STRETCH, Augmenter
from recognition.training.drawing import shuffled
from recognition.training.shards import Sample

WIDTHS = (64, 96, 128, 160, 192, 256, 320, 384, 448, 512, 608, 704, 832, 1024, 1280)


@dataclass(frozen=True)
class Pool:
    samples: list[Sample]
    share: float  # of the lines drawn, against the other pools
    clean: bool = False


@dataclass(frozen=True)
class LineBatch:
    ink: Tensor
    labels: Tensor
    lengths: Tensor


class LineBatches(torch.utils.data.IterableDataset[LineBatch]):
    def __init__(self, pools: list[Pool], columns: int, seed: int, strength: float = 1.0) -> None:
        """`columns` is a batch's total width in pixels."""
        self.pools = [pool for pool in pools if pool.samples and pool.share]
        self.columns, self.seed, self.strength = columns, seed, strength

    def __iter__(self) -> Iterator[LineBatch]:
        worker = torch.utils.data.get_worker_info()
        rng = random.Random(self.seed * 1000 + (worker.id if worker else 0))
        augment = Augmenter(np.random.default_rng(rng.getrandbits(32)), self.strength)
        shares = list(accumulate(pool.share for pool in self.pools))
        decks = [(shuffled(pool.samples, rng), pool.clean) for pool in self.pools]
        waiting: defaultdict[int, list[tuple[Sample, int, bool]]] = defaultdict(list)
        while True:
            deck, clean = rng.choices(decks, cum_weights=shares)[0]
            sample = next(deck)
            width = (
                (sample.width + 6) * NATURAL_STRETCH * rng.lognormvariate(0, 0.13 * self.strength)
            )
            width = max(width, 12, 1.5 * STRIDE * len(sample.text))
            bucket = next((size for size in WIDTHS if size >= 0.93 * width), None)
            if bucket is None:
                continue
            waiting[bucket].append((sample, min(bucket, round(width)), clean))
            if len(waiting[bucket]) >= self.columns // bucket:
                yield _batch(waiting.pop(bucket), bucket, augment)


def _batch(lines: list[tuple[Sample, int, bool]], bucket: int, augment: Augmenter) -> LineBatch:
    ink = np.zeros((len(lines), 1, HEIGHT, bucket), np.float32)
    stored = [sample.ink() for sample, _, _ in lines]
    for row, (_, width, clean) in enumerate(lines):
        ink[row, 0, :, :width] = augment(stored[row], width, stored[row - 1], clean)
    texts = [sample.text for sample, _, _ in lines]
    return LineBatch(
        torch.from_numpy(ink),
        torch.tensor(encode("".join(texts))),
        torch.tensor([len(t) for t in texts]),
    )
