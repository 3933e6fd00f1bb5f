"""The steps from folders of PAGE and ALTO to the shipped weights, all inside one work folder."""

import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import nn

from recognition.arrays import thinned
from recognition.handwriting.network import ReaderNetwork, ReaderShape
from recognition.layout.network import PageNetwork
from recognition.model import SHIPPED, Model, load_model, seal
from recognition.networks import load_network
from recognition.runtime import load_runner
from recognition.scans import find_scans
from recognition.tagging.tagger import TAGGER, TAGGER_FILE, load_tagger
from recognition.training import page, reader
from recognition.training.augment import plain
from recognition.training.census import cut_cells, labelled_sheets, self_labelled
from recognition.training.corpus import Corpus, gather
from recognition.training.export import export
from recognition.training.extract import extract
from recognition.training.loop import averaged, run
from recognition.training.respelling import respelt
from recognition.training.shards import Sample, by_set, read_shards, write_shards
from recognition.training.sources import sources_in
from recognition.training.synthetic.cells import CellTexts, synthetic_cells
from recognition.training.synthetic.lines import load_hands, synthetic_lines
from recognition.training.synthetic.phrases import Phrases
from recognition.training.teaching.splicing import stored_lattice
from recognition.training.word_lists import write_vocabulary
from recognition.vocabulary import Vocabulary

SYNTHETIC_PARTS = 4
LINES_A_PART = 30_000
CELLS_A_PART = 12_000
RESPELT_NAMES = 30_000
REPLAY_LINES = 2700
TYPICAL_LINES = 120  # of each kind, which set the range of the exported reader's integers
RESUMED_PACE = 0.7  # of the learning rate, for a network that has learnt already


def pack(work: Path, dictionaries: Path) -> None:
    """From `sets` and `fonts` to `packed`, which is all that training reads."""
    packed = work / "packed"
    packed.mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        tasks = [pool.submit(extract, s, work / "sets", packed) for s in sources_in(work / "sets")]
        gather(work / "sets", work / "births", dictionaries).save(packed / "corpus.json")
        drawings = [
            pool.submit(draw, work, part)
            for draw in (_draw_lines, _draw_cells)
            for part in range(SYNTHETIC_PARTS)
        ]
        for task in [*tasks, *drawings]:
            task.result()  # type: ignore[attr-defined]


def pack_census(work: Path, folders: Sequence[Path]) -> dict[str, int]:
    """Cut the sheets in `folders` into cells, and give each one's count of them."""
    model, sheets = load_model(), {sheet.image: sheet for sheet in labelled_sheets().values()}
    counts = {}
    for image in (scan.path for scan in find_scans(folders)[0]):
        sheet = sheets.get(image.name)
        samples = cut_cells(sheet, image, model) if sheet else self_labelled(image, model)
        split = "validation" if sheet and sheet.held_out else "census"
        write_shards(samples, work / "packed" / "lines" / split, image.stem)
        counts[image.stem] = len(samples)
    _respell(work, model)
    return counts


def train(work: Path, name: str, minutes: float, scratch: bool) -> dict[str, float]:
    """Go on from the run's checkpoint, else from the shipped weights, or from `scratch`."""
    packed, pace = work / "packed", 1 if scratch else RESUMED_PACE
    if name == "page":
        network = PageNetwork() if scratch else load_network(SHIPPED, name)
        return run(page.page_job(network, packed, pace * page.RATE), work / name, minutes)
    network = ReaderNetwork(ReaderShape()) if scratch else load_network(SHIPPED, name)
    job = reader.reader_job(network, packed, reader.SYNTHETIC_SHARE, pace * reader.RATE)
    return run(job, work / name, minutes)


def ship(work: Path, folder: Path, halfway: bool = False) -> None:
    """Write what has been packed or trained into a model's folder, and leave the rest."""
    packed = work / "packed"
    if packed.exists():
        write_vocabulary(Corpus.load(packed / "corpus.json"), Vocabulary(folder))
    if (work / TAGGER / TAGGER_FILE).exists():
        load_tagger(work / TAGGER).save(folder)
    if network := trained(work, "reader"):
        if halfway:
            network = averaged([network, load_network(SHIPPED, "reader")])
        pools = [read_shards(packed / "lines" / kind) for kind in ("train", "census")]
        samples = [sample for pool in pools for sample in thinned(pool, TYPICAL_LINES)]
        export(
            network, folder, "reader", [plain(s.ink()).astype(np.float32) / 255 for s in samples]
        )
    if network := trained(work, "page"):
        batches = islice(page.page_job(network, packed).batches(0), 8)
        export(network, folder, "page", [ink[0].numpy() for batch in batches for ink in batch[0]])
    seal(folder)


def write_replay(work: Path, folder: Path) -> None:
    """Synthetic lines that are mixed into a collection's lessons, so that nothing is forgotten."""
    lines, rng = work / "packed" / "lines", random.Random(0)
    samples = rng.sample(read_shards(lines / "synthetic"), REPLAY_LINES)
    samples += rng.sample(read_shards(lines / "cells"), REPLAY_LINES // 6)
    write_shards((Sample.of(s.text, s.ink(), quality=55) for s in samples), folder, "replay")


def _phrases(work: Path, seed: int) -> Phrases:
    return Phrases(Corpus.load(work / "packed" / "corpus.json"), random.Random(seed))


def _draw_lines(work: Path, part: int) -> None:
    lines = synthetic_lines(load_hands(work / "fonts"), _phrases(work, part), LINES_A_PART)
    write_shards(lines, work / "packed" / "lines" / "synthetic", f"fonts{part}")


def _draw_cells(work: Path, part: int) -> None:
    cells = synthetic_cells(load_hands(work / "fonts"), _phrases(work, -1 - part), CELLS_A_PART)
    write_shards(cells, work / "packed" / "lines" / "cells", f"fonts{part}")


def _respell(work: Path, model: Model) -> None:
    lines, run = work / "packed" / "lines", load_runner(model.folder, "reader")
    texts = CellTexts(_phrases(work, 0))
    sheets = list(by_set(lines / "census").values())
    names = respelt(
        sheets, partial(stored_lattice, run), texts.name, RESPELT_NAMES if sheets else 0
    )
    write_shards(names, lines / "respelt", "names")


def trained(work: Path, name: str) -> nn.Module | None:
    checkpoint = work / name / "checkpoint.pt"
    if not checkpoint.exists():
        return None
    network = load_network(SHIPPED, name)
    network.load_state_dict(torch.load(checkpoint, "cpu", weights_only=True)["network"])
    return network
