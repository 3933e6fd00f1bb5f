"""Turn a set's pages into line shards for the reader and small pages for the page network."""

import json
import re
from pathlib import Path

import cv2
import numpy as np

from recognition.arrays import Floats, Grey
from recognition.errors import InputError
from recognition.formats.xml_lines import TruthLine, read_xml_lines
from recognition.handwriting.alphabet import can_write, spell
from recognition.training.shards import Sample, cut_stored, write_shards
from recognition.training.sources import Source

CHARACTERS_PER_SIZE = 3.9
STORED_PAGE_LINE_SIZE = 32
EDITORS_MARK = re.compile(r"xxx|\?\?|\([^)]*\?\)", re.IGNORECASE)


def extract(source: Source, sets: Path, out: Path) -> int:
    samples: dict[str, list[Sample]] = {"train": [], "validation": []}
    for number, (image, transcript) in enumerate(source.pages(sets)):
        try:
            page, lines = load_labelled_page(image, transcript)
        except InputError:
            continue
        if sizes := line_sizes(lines):
            split = source.split_of(transcript)
            samples[split] += cut_samples(page, lines, sizes)
            _store_page(page, lines, sizes, out / "pages" / split / f"{source.name}.{number}")
    for split, found in samples.items():
        write_shards(found, out / "lines" / split, source.name)
    return sum(map(len, samples.values()))


def load_labelled_page(image: Path, transcript: Path) -> tuple[Grey, list[TruthLine]]:
    truth = read_xml_lines(transcript)
    page = cv2.imdecode(np.fromfile(image, np.uint8), cv2.IMREAD_GRAYSCALE)
    if page is None or abs(page.shape[1] - truth.width) > 2:
        raise InputError("the image is not the one that was transcribed")
    return page, [line for line in truth.lines if len(line.outline) > 2 and _level(line.baseline)]


def line_sizes(lines: list[TruthLine]) -> list[float]:
    """How tall each line's crop is, in page pixels.

    Outlines follow the line spacing and transcribers' habits, so the width of a character has the
    larger say. A short line says little by itself, and is pulled towards the page's median.
    """
    letters = np.array([len(line.text) for line in lines])
    if not (letters >= 5).any():
        return []
    lengths = np.array([np.ptp(line.baseline[:, 0]) for line in lines])
    areas = np.array([cv2.contourArea(line.outline.astype(np.float32)) for line in lines])
    own = 0.6 * np.log(CHARACTERS_PER_SIZE * lengths / np.maximum(letters, 1)) + 0.4 * np.log(
        1.35 * areas / lengths + 1
    )
    usual = np.median(own[letters >= 5])
    trust = 0.8 * letters / (letters + 8)
    return list(np.exp(usual + trust * np.clip(own - usual, -0.7, 0.9)))


def cut_samples(page: Grey, lines: list[TruthLine], sizes: list[float]) -> list[Sample]:
    samples = []
    for line, size in zip(lines, sizes, strict=True):
        text = spell(line.text)
        if text and can_write(text) and not EDITORS_MARK.search(text):
            ink = cut_stored(page, line.baseline, size)
            if 6 * len(text) < ink.shape[1] < 40 * len(text) + 60:
                samples.append(Sample.of(text, ink))
    return samples


def _level(baseline: Floats) -> bool:
    if len(baseline) < 2:
        return False
    run, rise = baseline[-1] - baseline[0]
    return bool(run > 2 * abs(rise) and (np.diff(baseline[:, 0]) >= 0).all())


def _store_page(page: Grey, lines: list[TruthLine], sizes: list[float], stem: Path) -> None:
    scale = STORED_PAGE_LINE_SIZE / float(np.median(sizes))
    stem.parent.mkdir(parents=True, exist_ok=True)
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    cv2.imencode(".jpg", small)[1].tofile(f"{stem}.jpg")
    labels = [
        {"baseline": (line.baseline * scale).round(1).tolist(), "size": round(size * scale, 1)}
        for line, size in zip(lines, sizes, strict=True)
    ]
    Path(f"{stem}.json").write_text(json.dumps(labels))
