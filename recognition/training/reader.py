"""Training the line reader from shards."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn

from recognition.arrays import thinned
from recognition.device import choose_device, mixed_precision
from recognition.handwriting.alphabet import ALPHABET
from recognition.text import fold
from recognition.training.augment import plain
from recognition.training.batches import LineBatch, LineBatches, Pool
from recognition.training.loop import Job
from recognition.training.shards import Sample, by_set, read_shards
from recognition.training.sources import listed_sources

RATE = 3e-3
STRENGTH = 0.8  # of augmentation, for a short run that has no time to overfit
SYNTHETIC_SHARE = 0.38
LISTLIKE_EXTRA = 0.5  # against the real lines
CENSUS_EXTRA = 0.85
RESPELT_EXTRA = 0.25
CELLS_EXTRA = 0.75  # against the other synthetic lines
VALIDATION_LINES = 120  # from each set


def reader_job(network: nn.Module, packed: Path, synthetic: float, rate: float) -> Job[LineBatch]:
    """`synthetic` is the share of lines that come from fonts."""
    lines = packed / "lines"
    weights = {source.name: source.weight for source in listed_sources()}
    real = by_set(lines / "train")
    masses = {name: len(samples) * weights.get(name, 1) for name, samples in real.items()}
    pools = [
        Pool(real[name], (1 - synthetic) * mass / sum(masses.values()))
        for name, mass in masses.items()
    ]
    listlike = [sample for samples in real.values() for sample in samples if _listlike(sample.text)]
    pools.append(Pool(listlike, (1 - synthetic) * LISTLIKE_EXTRA))
    pools.append(Pool(read_shards(lines / "synthetic"), synthetic, clean=True))
    pools.append(Pool(read_shards(lines / "cells"), CELLS_EXTRA * synthetic))
    pools.append(Pool(_evened(by_set(lines / "census")), CENSUS_EXTRA * (1 - synthetic)))
    pools.append(Pool(read_shards(lines / "respelt"), RESPELT_EXTRA * (1 - synthetic)))
    unseen = {
        name: thinned(samples, VALIDATION_LINES)
        for name, samples in by_set(lines / "validation").items()
    }

    def batches(seed: int) -> Iterable[LineBatch]:
        if choose_device() == "cpu":
            return LineBatches(pools, 12_000, seed, STRENGTH)
        workers = max(1, torch.get_num_threads() - 1)
        return torch.utils.data.DataLoader(
            LineBatches(pools, 48_000, seed), None, num_workers=workers
        )

    def validate(network: nn.Module) -> dict[str, float]:
        rates = {name: error_rate(network, samples) for name, samples in unseen.items()}
        return {"cer": sum(rates.values()) / max(len(rates), 1)} | rates

    return Job(network, batches, ctc_loss, validate, rate)


def ctc_loss(network: nn.Module, batch: LineBatch) -> Tensor:
    lattices = network(batch.ink.to(choose_device())).transpose(0, 1)
    if lattices.is_mps:  # which has no CTC loss
        lattices = lattices.cpu()
    frames = torch.full_like(batch.lengths, len(lattices))
    total = nn.functional.ctc_loss(
        lattices,
        batch.labels.to(lattices.device),
        frames,
        batch.lengths,
        reduction="sum",
        zero_infinity=True,
    )
    return total / batch.lengths.sum()


@torch.no_grad()
def error_rate(network: nn.Module, samples: list[Sample]) -> float:
    """Folded character error in percent, by best path."""
    errors = 0
    for sample in samples:
        ink = torch.from_numpy(plain(sample.ink()))[None, None] / 255
        ink = nn.functional.pad(ink, (0, -ink.shape[3] % 64))
        with mixed_precision(choose_device()):
            labels = network(ink.to(choose_device()))[0].argmax(1).cpu().unique_consecutive()
        read = "".join(ALPHABET[label] for label in labels.tolist() if label)
        errors += Levenshtein.distance(fold(read), fold(sample.text))
    return 100 * errors / max(1, sum(len(fold(sample.text)) for sample in samples))


def _listlike(text: str) -> bool:
    """Rich in capitals and figures, which registers are full of and running text lacks."""
    found = len(re.findall(r"[A-ZÉ][a-zé]{2}", text)) + len(re.findall(r"\d", text)) / 2
    return len(text) > 3 and found > 0.085 * len(text) and not text.isupper()


def _evened(sheets: dict[str, list[Sample]]) -> list[Sample]:
    """A name teaches more than a sheet's fiftieth `Ohio`, so it is drawn more often."""
    evened = []
    for samples in sheets.values():
        counts = Counter(sample.text for sample in samples)
        evened += [s for s in samples for _ in range(max(1, round(4 / counts[s.text] ** 0.5)))]
    return evened
