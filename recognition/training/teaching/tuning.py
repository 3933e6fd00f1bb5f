"""Fine-tune the reader on a collection's lines, among synthetic ones so that it forgets nothing."""

import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import nn

from recognition.handwriting.reader import reader_input
from recognition.model import SHIPPED, Model
from recognition.training.augment import plain
from recognition.training.batches import LineBatches, Pool
from recognition.training.export import export
from recognition.training.loop import learn, on_device
from recognition.training.optimiser import Optimiser
from recognition.training.reader import ctc_loss
from recognition.training.shards import read_shards
from recognition.training.teaching.examples import Example
from recognition.training.teaching.splicing import spliced

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is done
COLUMNS = 4800
CALIBRATION_LINES = 40


@dataclass(frozen=True)
class Course:
    steps: int
    seconds: float  # a slower machine gets through the same schedule in fewer steps
    rate: float = 5e-4
    spliced: float = 0.35  # shares of the lines drawn
    replayed: float = 0.2
    strength: float = 0.8


def tune(
    network: nn.Module,
    examples: Sequence[Example],
    course: Course,
    progress: Callable[[float], None],
) -> None:
    pools = [
        Pool([example.sample for example in examples], 1 - course.spliced - course.replayed),
        Pool(spliced(examples, min(6 * course.steps, 4000), random.Random(0)), course.spliced),
        Pool(read_shards(SHIPPED, "replay"), course.replayed, clean=True),
    ]
    optimiser = Optimiser(on_device(network), course.rate, decay=0)
    network.train()
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.eval()  # statistics of one hand would replace those of all the others
    started = time.monotonic()
    for step, batch in enumerate(LineBatches(pools, COLUMNS, len(examples), course.strength)):
        done = max(step / course.steps, (time.monotonic() - started) / course.seconds)
        progress(min(done, 1))
        if done >= 1:
            break
        learn(optimiser, ctc_loss, batch, done)
    network.eval()


def write_reader(
    network: nn.Module, base: Model, examples: Sequence[Example], folder: Path
) -> None:
    """Fill `folder` with the base model's parts and this reader. It still has to be sealed."""
    shutil.copytree(
        base.vocabulary.folder,
        folder / "vocabulary",
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    for part in base.folder.glob("page.*"):
        shutil.copyfile(part, folder / part.name)
    typical = examples[:: len(examples) // CALIBRATION_LINES + 1]
    export(network, folder, "reader", [reader_input(plain(each.sample.ink())) for each in typical])
