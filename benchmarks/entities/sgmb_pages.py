"""The synthetic Groningen Meaning Bank (Carbonell et al., 2020), and a reader taught its fonts."""

import math
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lxml import etree

from benchmarks.bench import Bench
from benchmarks.entities.word_pages import TrueWord, WordPage
from recognition.errors import InputError
from recognition.handwriting.lattice import cut_out
from recognition.handwriting.words import read_words
from recognition.images import open_grey
from recognition.model import MANIFEST, Model, load_model, new_model_folder
from recognition.results import Box
from recognition.training.teaching.examples import Label, Lesson, samples_of
from recognition.training.teaching.lessons import write_model
from recognition.training.teaching.tuning import Course, pupil, tune

REPOSITORY = "https://github.com/omni-us/research-dataset-sGMB"
COURSE = Course(steps=1200, seconds=math.inf, rate=1e-3, spliced=0, replayed=0.05, strength=0.5)


def sgmb_pages(bench: Bench, split: str) -> list[WordPage]:
    """`train`, `valid` or `test`, in the official split."""
    folder, cache = _folder(bench), bench.output / "words" / "sgmb"
    names = (folder / "lists" / f"{split}.lst").read_text().split()[: bench.most_pages]
    images = [folder / "data" / f"{name}.jpg" for name in names]
    return [WordPage(image, _true_words(image.with_suffix(".xml")), cache) for image in images]


def sgmb_model(bench: Bench) -> Model:
    """Taught on `train`, as the papers' readers are. It is kept, like the readings."""
    folder = bench.model("sgmb")
    if not (folder / MANIFEST).is_file():
        base, lesson = load_model(), _lesson(sgmb_pages(bench, "train"))
        tune(network := pupil(base), lesson.samples, COURSE, lambda done: None)
        with new_model_folder(folder) as built:
            write_model(network, base, lesson, built)
    return load_model(folder)


def transcript(page: WordPage, model: Model) -> list[str]:
    """One string for each true box."""
    lattices = [cut_out(span) for span in page.spans(model)]
    lines = page.layout().lines[:1] * len(lattices)  # they give only boxes, which are not wanted
    if not lines:
        return [""] * len(lattices)
    read = read_words(lattices, lines, model.vocabulary.lexicon("en", "words"))
    return ["".join(filter(str.isalnum, word.text)) for word in read]


def _folder(bench: Bench) -> Path:
    folder = Path(os.environ.get("KINSCRIBE_SGMB") or bench.output / "sgmb")
    if not folder.exists():
        subprocess.run(["git", "clone", "--quiet", "--depth", "1", REPOSITORY, folder], check=False)
    if not (folder / "lists" / "test.lst").is_file():
        raise InputError(f"sGMB is not in {folder}: set KINSCRIBE_SGMB to a clone of {REPOSITORY}")
    return folder


def _true_words(path: Path) -> list[TrueWord]:
    words = []
    for word in etree.parse(path).iterfind(".//{*}Word"):
        corners = [point.split(",") for point in word.find("{*}Coords").get("points").split()]
        xs, ys = ([float(number) for number in own] for own in zip(*corners, strict=True))
        entity = word.find("{*}Property[@key='entity']")
        tag = "" if entity is None else entity.get("value").removeprefix("B-")
        box = Box.between(min(xs), min(ys), max(xs), max(ys))
        words.append(TrueWord(word.findtext(".//{*}Unicode") or "", box, tag))
    return words


def _lesson(pages: Sequence[WordPage]) -> Lesson:
    lesson = Lesson()
    for page in pages:
        lines = page.layout().lines
        labels = [
            Label(lines[line], " ".join(page.words[number].text for number in numbers))
            for line, numbers in page.by_line().items()
        ]
        lesson.pages.append(list(samples_of(open_grey(page.image), labels)))
        lesson.add_words("words", " ".join(word.text for word in page.words))
    return lesson
