"""Washington's `test` pages, read by the model that was taught on `learn`."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.bench import Bench
from benchmarks.checks import Check
from benchmarks.entities.retrieval import by_example, by_string
from benchmarks.entities.word_pages import WordPage, washington_pages
from recognition.images import open_grey
from recognition.model import Model
from recognition.pipeline import extract_records, process_page
from recognition.record_templates import RecordTemplate
from recognition.results import Box, PageResult, Record
from recognition.scoring.pages import iou
from recognition.scoring.tags import macro_f1
from recognition.template_files import load_template
from recognition.text import fold

LABELS = Path(__file__).with_name("washington_tags.toml")
PATHS = {"text": "two-stage", "images": "recognition-free"}


def spotting(bench: Bench, model: Model) -> list[Check]:
    pages = washington_pages(bench, "test")
    vectors = np.vstack([page.vectors(model) for page in pages])
    texts = [word.text for page in pages for word in page.words]
    return [
        Check("Washington spotting mAP, by example", by_example(vectors, texts), 85, 96.4, True),
        Check("Washington spotting mAP, by string", by_string(vectors, texts), 85, 91.1, True),
    ]


def entities(bench: Bench, model: Model, split: str = "test") -> list[Check]:
    """Whole pages through `free-text`, so layout's mistakes count. The labels teach nothing."""
    pages, template = washington_pages(bench, split), load_template("free-text")
    results = [process_page(open_grey(page.image), model, template) for page in pages]
    return [
        Check(
            f"Washington macro-F1 (model-labelled), {name}",
            _score(pages, results, model, replace(template, tags_from=source)),
            None,
            85,
        )
        for source, name in PATHS.items()
    ]


def _score(
    pages: Sequence[WordPage], results: Sequence[PageResult], model: Model, template: RecordTemplate
) -> float:
    labels, pairs = tomllib.loads(LABELS.read_text()), []
    for page, result in zip(pages, results, strict=True):
        true = {n: kind for kind, numbers in labels[page.image.stem].items() for n in numbers}
        records = extract_records(result.layout, result.reading, model, template)
        found = _found(page, records, template)
        pairs += [
            (true.get(number, ""), found.get(number, ""))
            for number, word in enumerate(page.words)
            if fold(word.text)
        ]
    return macro_f1(pairs)


def _found(page: WordPage, records: Sequence[Record], template: RecordTemplate) -> dict[int, str]:
    """Each true word takes the kind of the word that was read where it most overlaps."""
    kinds = {category: kind.name for kind in template.kinds for category in kind.categories}
    read = [word for record in records for word in record.words]

    def kind_at(box: Box) -> str:
        best = max(read, key=lambda word: iou(word.box, box), default=None)
        return kinds.get(best.category, "") if best and iou(best.box, box) else ""

    return {number: kind_at(word.box) for number, word in enumerate(page.words)}
