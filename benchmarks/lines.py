"""TrOCR beside our reader, on a sample of lines: it is too slow for whole pages."""

import json
import time
from dataclasses import dataclass
from itertools import groupby

from benchmarks.bench import SETS, Bench, Figures
from recognition.arrays import Grey
from recognition.engines import load_engine
from recognition.errors import InputError
from recognition.formats.xml_lines import read_xml_lines
from recognition.handwriting.engine import Engine
from recognition.images import open_page, to_grey, upright
from recognition.results import Box, Line
from recognition.scoring.pages import character_errors, iou
from recognition.scoring.rates import Rate

TROCR = "microsoft/trocr-base-handwritten"
LINES_A_PAGE = 4


@dataclass(frozen=True)
class Sample:
    page: Grey
    lines: list[Line]
    truths: list[str]


def trocr(bench: Bench) -> Figures:
    """Neither has been taught, and neither gets a lexicon. Loading the models is not timed."""
    from recognition.model import load_model

    engines = {"kinscribe": load_model().engine, "trocr": load_engine(TROCR)}
    samples = {name: _samples(bench, name) for name in SETS}
    first = samples[SETS[0]][0]
    for engine in engines.values():
        engine.read(first.page, first.lines[:1])
    return {
        name: {"lines": sum(len(sample.lines) for sample in samples[name])}
        | {label: _measure(engine, samples[name]) for label, engine in engines.items()}
        for name in SETS
    }


def _measure(engine: Engine, samples: list[Sample]) -> Figures:
    start = time.perf_counter()
    texts = [found.best_path() for s in samples for found in engine.read(s.page, s.lines)]
    seconds = time.perf_counter() - start
    truths = [truth for sample in samples for truth in sample.truths]
    return {
        "cer": sum(map(character_errors, texts, truths), Rate()).percent,
        "milliseconds_a_line": 1000 * seconds / len(texts),
    }


def _samples(bench: Bench, name: str) -> list[Sample]:
    """Evenly spaced among the lines that we find and that overlap a true line by half."""
    from recognition.model import load_model
    from recognition.pipeline import process_scans

    samples = []
    for scan, result in process_scans(bench.scans(name), load_model()):
        if isinstance(result, InputError):
            raise result
        matched = [
            (line, text)
            for box, text in _true_lines(bench, name, scan.name)
            for line in result.layout.lines
            if text and iou(line.box, box) >= 0.5
        ]
        if len(matched) < LINES_A_PAGE:
            raise InputError(f"only {len(matched)} lines of {scan.name} match the truth's")
        step = len(matched) // LINES_A_PAGE
        chosen = matched[step // 2 :: step][:LINES_A_PAGE]
        page = to_grey(upright(open_page(scan.path), result.layout))
        samples.append(Sample(page, [line for line, _ in chosen], [text for _, text in chosen]))
    return samples


def _true_lines(bench: Bench, name: str, page: str) -> list[tuple[Box, str]]:
    if name == "lyon":
        return [
            (Box.between(*line.outline.min(0), *line.outline.max(0)), line.text)
            for line in read_xml_lines(bench.truth(name, f"{page}.xml")).lines
        ]
    words = json.loads(bench.truth(name, f"{page}.json").read_bytes())
    lines = [list(line) for _, line in groupby(words, lambda word: word["line"])]
    return [
        (
            Box.around(Box(**word["bounding_box"]) for word in line),
            " ".join(word["text"] for word in line),
        )
        for line in lines
    ]
