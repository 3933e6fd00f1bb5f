"""Short runs of equal length, to compare readers and ways of mixing their data."""

from dataclasses import dataclass
from pathlib import Path

import torch

from recognition.handwriting.network import ReaderNetwork, ReaderShape
from recognition.training.loop import run
from recognition.training.reader import RATE, SYNTHETIC_SHARE, reader_job


@dataclass(frozen=True)
class Trial:
    shape: ReaderShape
    phases: tuple[tuple[float, float], ...] = ((1, SYNTHETIC_SHARE),)  # share of time, of synthetic


TRIALS = {
    "medium": Trial(ReaderShape(rectify=False)),
    "small": Trial(ReaderShape((24, 48, 64), 160, (1, 2, 4, 1), rectify=False)),
    "large": Trial(ReaderShape((48, 96, 128), 320, (1, 2, 4, 1, 2, 4, 1, 2), rectify=False)),
    "rectified": Trial(ReaderShape()),
    "pre-trained": Trial(ReaderShape(rectify=False), ((0.3, 1), (0.7, 0))),
}


def run_trial(name: str, packed: Path, folder: Path, minutes: float) -> dict[str, float]:
    torch.manual_seed(0)
    network = ReaderNetwork(TRIALS[name].shape)
    for phase, (share, synthetic) in enumerate(TRIALS[name].phases):
        job = reader_job(network, packed, synthetic, RATE)
        result = run(job, folder / f"{name}-{phase}", minutes * share)
    return result
