"""Pages whose true words have boxes, and what a reader makes of each of those words."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench
from recognition.arrays import Floats
from recognition.handwriting.lattice import Lattice, Span
from recognition.images import open_grey
from recognition.model import Model, load_model
from recognition.pipeline import find_layout, read_lines
from recognition.results import Box, Layout, Line, PageReading, Stored, pack, unpack
from recognition.spotting.head import embed_spans

NO_WRITING = Span(Lattice.of_text("", [], 0, 1), 0, 1)


@dataclass(frozen=True)
class TrueWord:
    text: str
    box: Box
    tag: str = ""


@dataclass(frozen=True)
class WordPage:
    image: Path
    words: Sequence[TrueWord]
    cache: Path

    def layout(self) -> Layout:
        """Teaching leaves the page network as it is, so every reader shares one layout."""
        model = load_model()
        return self._kept(Layout, model, lambda: find_layout(open_grey(self.image), model))

    def reading(self, model: Model) -> PageReading:
        return self._kept(
            PageReading, model, lambda: read_lines(open_grey(self.image), self.layout(), model)
        )

    def by_line(self) -> dict[int, list[int]]:
        """The true words of each line that was found, from left to right."""
        lines, found = self.layout().lines, defaultdict(list)
        for number, word in sorted(enumerate(self.words), key=lambda own: own[1].box.middle):
            gaps = [_gap(line, word.box) for line in lines]
            if gaps and min(gaps) < 1:
                found[int(np.argmin(gaps))].append(number)
        return found

    def spans(self, model: Model) -> list[Span]:
        """The frames under each true box. A word on no line that was found has none."""
        spans, lines = [NO_WRITING] * len(self.words), self.reading(model).lines
        for line, numbers in self.by_line().items():
            boxes = [self.words[number].box for number in numbers]
            own = _shared(Lattice.unpack(lines[line].lattice), boxes)
            for number, span in zip(numbers, own, strict=True):
                spans[number] = span
        return spans

    def vectors(self, model: Model) -> Floats:
        return embed_spans(self.spans(model))

    def _kept(self, kind: type[Stored], model: Model, make: Callable[[], Stored]) -> Stored:
        path = self.cache / model.version / f"{self.image.stem}.{kind.__name__.lower()}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_bytes(pack(make()))
            path.with_suffix(".partial").replace(path)
        return unpack(kind, path.read_bytes())


def washington_pages(bench: Bench, split: str) -> list[WordPage]:
    pages = []
    for scan in bench.scans("washington", split):
        truth = json.loads(bench.truth("washington", f"{scan.name}.json").read_bytes())
        words = [TrueWord(word["text"], Box(**word["bounding_box"])) for word in truth]
        pages.append(WordPage(scan.path, words, bench.output / "words" / "washington"))
    return pages


def _shared(lattice: Lattice, boxes: Sequence[Box]) -> list[Span]:
    """True boxes overlap, so neighbours are parted half way. Each gets a frame at least."""
    count = len(lattice.log_probs)
    xs = [(before.right + after.x) / 2 for before, after in pairwise(boxes)]
    cuts = np.interp(xs, [lattice.left, lattice.right], [0, count]).round().clip(0, count - 1)
    edges = pairwise([0, *cuts.astype(int).tolist(), count])
    return [Span(lattice, start, max(start + 1, stop)) for start, stop in edges]


def _gap(line: Line, box: Box) -> float:
    """From a word's middle to the middle of the line's small letters, in line sizes."""
    x, y = box.middle
    xs, ys = np.transpose(line.baseline)
    across = max(xs[0] - x, x - xs[-1], 0)
    return float(np.hypot(across, np.interp(x, xs, ys) - 0.18 * line.size - y) / line.size)
