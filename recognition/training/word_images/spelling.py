"""Train the head's letters on the frames that the frozen reader gives for distorted lines."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from recognition.arrays import Floats
from recognition.handwriting.alignment import align
from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.lattice import Lattice, Span, to_symbols
from recognition.handwriting.reader import reader_input
from recognition.runtime import Runner
from recognition.spotting.frames import FEATURES, Frames, frames_of
from recognition.spotting.head import letters
from recognition.spotting.phoc import LETTERS, spelling
from recognition.training.augment import NATURAL_STRETCH, Augmenter
from recognition.training.optimiser import pace_at
from recognition.training.shards import Sample

HIDDEN = 192
BATCH = 256
RATE = 3e-3
STRENGTH = 0.6
SHARPNESS = 20.0
Example = tuple[Frames, str]


def read_examples(run: Runner, samples: Sequence[Sample]) -> Iterator[Example]:
    """The reader has learnt these lines, so they are distorted until it errs as on a new hand."""
    augment = Augmenter(np.random.default_rng(0), STRENGTH)
    for sample, other in pairwise(samples):
        width = max(16, round(sample.width * NATURAL_STRETCH))
        ink = augment(sample.ink(), width, other.ink(), clean=False)
        lattice = Lattice(run([reader_input(ink * 255)])[0], ALPHABET, 0, width)
        for span, word in _words(lattice, to_symbols(sample.text)):
            if len((frames := frames_of(span)).onsets):
                yield frames, word


def _words(lattice: Lattice, symbols: str) -> list[tuple[Span, str]]:
    if not 0 < 2 * len(symbols) < len(lattice.folded):
        return []
    starts = align(lattice.folded, symbols)
    spaces = [frame for frame, symbol in zip(starts, symbols, strict=True) if symbol == " "]
    spans = [Span(lattice, *ends) for ends in pairwise([0, *spaces, len(lattice.folded)])]
    return list(zip(spans, symbols.split(), strict=True))


def train_letters(examples: Sequence[Example], steps: int) -> dict[str, Floats]:
    torch.manual_seed(0)
    rng = random.Random(0)
    weights = {
        "inner": torch.randn(FEATURES, HIDDEN) / FEATURES**0.5,
        "bias": torch.zeros(HIDDEN),
        "outer": torch.zeros(HIDDEN, LETTERS),
    }
    optimiser = torch.optim.AdamW([weight.requires_grad_() for weight in weights.values()], RATE)
    targets = {word: spelling(word) for word in {word for _, word in examples}}
    for step in range(steps):
        batch = {word: frames for frames, word in rng.sample(examples, min(BATCH, len(examples)))}
        loss = _loss(weights, list(batch.values()), np.array([targets[word] for word in batch]))
        optimiser.param_groups[0]["lr"] = RATE * pace_at(step / steps)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


def _loss(weights: dict[str, Tensor], words: Sequence[Frames], targets: Floats) -> Tensor:
    """Each word should lie near its own spelling, and nearer than the batch's other words do."""
    onsets = torch.from_numpy(np.concatenate([word.onsets for word in words]))
    features = torch.from_numpy(np.concatenate([word.features for word in words]))
    lengths = torch.tensor([len(word.onsets) for word in words])
    regions = pad_sequence([torch.from_numpy(word.regions.T) for word in words], batch_first=True)
    padded = torch.zeros(*regions.shape[:2], LETTERS)
    padded[torch.arange(regions.shape[1]) < lengths[:, None]] = letters(weights, onsets, features)
    likeness = torch.from_numpy(targets) @ functional.normalize((regions.mT @ padded).flatten(1)).T
    ranking = functional.cross_entropy(SHARPNESS * likeness, torch.arange(len(words)))
    return ranking / SHARPNESS + 1 - likeness.diagonal().mean()
