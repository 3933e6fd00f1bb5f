"""`python -m recognition.training.word_images`: the recipe behind the weights for word images."""

import random
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file

from recognition.model import SHIPPED
from recognition.prose.witness import image_tagger
from recognition.runtime import load_runner
from recognition.spotting.head import SHIPPED_HEAD
from recognition.training.corpus import Corpus
from recognition.training.shards import read_shards
from recognition.training.word_images.meanings import remembered
from recognition.training.word_images.spelling import read_examples, train_letters
from recognition.training.word_images.tagger import train_image_tagger

LINES = {"train": 7000, "synthetic": 3000, "census": 2000}
PATH = click.Path(path_type=Path)


@click.group()
def main() -> None:
    """Train the shipped weights for word images."""


@main.command()
@click.option("--work", type=PATH, default="build/recipe", show_default=True)
@click.option("--steps", default=2500, show_default=True)
@click.option("--to", "file", type=PATH, default=SHIPPED_HEAD, help="Default: the package.")
def head(work: Path, steps: int, file: Path) -> None:
    """Train the head on the lines that `python -m recognition.training pack` left in --work."""
    packed, rng = work / "packed", random.Random(0)
    samples = []
    for kind, count in LINES.items():
        pool = read_shards(packed / "lines" / kind)
        samples += rng.sample(pool, min(count, len(pool)))
    examples = list(read_examples(load_runner(SHIPPED, "reader"), samples))
    click.echo(f"Read {len(examples)} words.")
    tensors = train_letters(examples, steps) | remembered(Corpus.load(packed / "corpus.json"))
    halved = {name: t if name == "words" else t.astype(np.float16) for name, t in tensors.items()}
    save_file({name: np.ascontiguousarray(tensor) for name, tensor in halved.items()}, file)


@main.command()
@click.option("--steps", default=2500, show_default=True)
@click.option("--resume", is_flag=True, help="Start from the shipped tagger, not from nothing.")
@click.option("--to", "folder", type=PATH, default=SHIPPED_HEAD.parent, help="Default: shipped.")
def tagger(steps: int, resume: bool, folder: Path) -> None:
    """Train the tagger on the shipped head's vectors. Run it again after `head`."""
    train_image_tagger(steps, image_tagger() if resume else None).save(folder)


if __name__ == "__main__":
    main()
