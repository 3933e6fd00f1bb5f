"""Fine-tune the reader on a collection's lines, among synthetic ones so that it forgets nothing."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import loky
import torch
from torch import nn

from recognition.arrays import thinned
from recognition.device import choose_device
from recognition.handwriting.reader import reader_input
from recognition.model import SHIPPED, Model, network_files
from recognition.networks import load_network
from recognition.torch_runner import TorchRunner
from recognition.training.augment import plain
from recognition.training.batches import LineBatches, Pool
from recognition.training.export import export
from recognition.training.loop import hold_statistics, learn, on_device
from recognition.training.optimiser import Optimiser
from recognition.training.reader import ctc_loss
from recognition.training.shards import Sample, read_shards
from recognition.training.teaching.splicing import spliced, stored_lattice

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is done
COLUMNS = 4800
MEETING = 0.25  # of the first part of a course
MOST_SPLICED = 6000
CALIBRATION_LINES = 40


@dataclass(frozen=True)
class Course:
    steps: int
    seconds: float  # a slower machine gets through the same schedule in fewer steps
    rate: float = 5e-4
    spliced: float = 0.4  # shares of the lines drawn
    replayed: float = 0.2
    strength: float = 0.8

    def part(self, share: float) -> "Course":
        return replace(self, steps=max(1, round(share * self.steps)), seconds=share * self.seconds)


def pupil(base: Model) -> nn.Module:
    """It learns on half the cores: threads in step crawl as soon as one shares its core."""
    torch.set_num_threads(max(1, loky.cpu_count() // 2))
    return on_device(load_network(base.folder, "reader"))


def begin(
    network: nn.Module, samples: Sequence[Sample], course: Course, progress: Progress
) -> None:
    """Lines can be cut into letters for splicing only by a reader that knows the hand a little."""
    meeting = replace(course.part(MEETING), spliced=0)
    tune(network, samples, meeting, partial(progress, "Meeting the hand"))
    rest = course.part(1 - MEETING)
    tune(network, samples, rest, partial(progress, "Learning, with some lines held back"))


def tune(
    network: nn.Module,
    samples: Sequence[Sample],
    course: Course,
    progress: Callable[[float], None],
) -> None:
    optimiser = Optimiser(on_device(network), course.rate, decay=0)
    batches = LineBatches(_pools(network, samples, course), COLUMNS, len(samples), course.strength)
    hold_statistics(network.train())  # those of one hand would replace those of all the others
    started = time.thread_time()  # not the clock, or a lesson that gives way would be cut short
    for step, batch in enumerate(batches):
        done = max(step / course.steps, (time.thread_time() - started) / course.seconds)
        progress(min(done, 1))
        if done >= 1:
            break
        learn(optimiser, ctc_loss, batch, done)
    network.eval()


def _pools(network: nn.Module, samples: Sequence[Sample], course: Course) -> list[Pool]:
    replay = read_shards(SHIPPED, "replay")
    pools = [
        Pool(list(samples), 1 - course.spliced - course.replayed),
        Pool(replay, course.replayed, clean=True),
    ]
    if course.spliced:
        count = min(8 * course.steps, MOST_SPLICED)
        run = TorchRunner(network, choose_device())
        lines = spliced(samples, replay, partial(stored_lattice, run), count)
        pools.append(Pool(lines, course.spliced))
    return pools


def write_reader(
    network: nn.Module | None, base: Model, samples: Sequence[Sample], folder: Path
) -> None:
    """Fill `folder` with the base model's parts and this reader, if any. It is not yet sealed."""
    shutil.copytree(
        base.vocabulary.folder,
        folder / "vocabulary",
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    for part in network_files(base.folder):
        shutil.copyfile(part, folder / part.name)
    if network:
        typical = thinned(samples, CALIBRATION_LINES)
        export(network, folder, "reader", [reader_input(plain(each.ink())) for each in typical])
