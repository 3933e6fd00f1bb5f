"""The shipped tagger: count the reader's mistakes, then learn from generated acts."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np

from recognition.handwriting.alphabet import ALPHABET
from recognition.handwriting.lattice import Lattice
from recognition.model import SHIPPED
from recognition.runtime import load_runner
from recognition.scoring.tags import tag_scores
from recognition.tagging.shape import TaggerShape
from recognition.tagging.tagger import Tagger
from recognition.training.augment import Augmenter, plain
from recognition.training.loop import extend_curve, resume, save_checkpoint
from recognition.training.optimiser import Optimiser
from recognition.training.shards import by_set
from recognition.training.tagging.acts import LABELS, generated
from recognition.training.tagging.channel import COUNTED, count_confusions
from recognition.training.tagging.trainer import Settings, as_tagger, losses, new_network

STEPS = 3500
CHECKPOINT_STEPS = 500
VALIDATION_TEXTS = 150
LINES_A_SET = 220
WEAR = 2.0  # the reader has learnt these lines, so they are distorted until it misreads them


def count_channel(packed: Path) -> None:
    confusions = count_confusions(_readings(packed))
    COUNTED.write_bytes(msgspec.json.encode(confusions, order="sorted") + b"\n")


def train(folder: Path, steps: int, base: Tagger | None) -> dict[str, float]:
    """Go on from the folder's checkpoint. The tagger so far is written beside it."""
    settings = Settings.for_endless_text(steps)
    network = new_network(
        base.shape if base else TaggerShape(tuple(sorted(LABELS))), settings, base
    )
    optimiser = Optimiser(network, settings.rate)
    for first in range(resume(optimiser, folder).get("steps", 0), steps, CHECKPOINT_STEPS):
        stint = range(first, min(first + CHECKPOINT_STEPS, steps))
        loss = fmean(losses(optimiser, generated(steps + first), settings, stint))
        as_tagger(network).save(folder)
        save_checkpoint(optimiser, folder, steps=stint.stop)
        extend_curve(folder, {"steps": stint.stop, "loss": loss} | validate(as_tagger(network)))
    return validate(as_tagger(network))


def validate(tagger: Tagger) -> dict[str, float]:
    """Macro-F1 on other texts from the same generator."""
    texts = list(islice(generated(0), VALIDATION_TEXTS))
    scores = tag_scores([text.tags for text in texts], tagger.tag([text.words for text in texts]))
    return {side: round(score, 1) for side, score in scores.items()}


def _readings(packed: Path) -> Iterator[tuple[str, str]]:
    run, rng = load_runner(SHIPPED, "reader"), random.Random(0)
    distort = Augmenter(np.random.default_rng(0), WEAR)
    for samples in by_set(packed / "lines" / "train").values():
        for sample in rng.sample(samples, min(LINES_A_SET, len(samples))):
            width = -(-plain(sample.ink()).shape[1] // 32) * 32
            ink = distort(sample.ink(), width, rng.choice(samples).ink(), clean=True)
            yield sample.text, Lattice(run([ink])[0], ALPHABET, 0, width).best_path()
