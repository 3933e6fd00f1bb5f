"""A page's lines as they stand: the machine's, with people's corrections of whole lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from archive.models import Line as StoredLine
from archive.review.answers import standing_answer
from recognition.results import ABOVE_BASELINE, Box, Line, LineReading, PageResult, Word

SURE = 1.0  # the confidence of what a person wrote


@dataclass(eq=False)
class Written:
    line: Line
    words: list[Word]
    corrected: bool = False  # a person gave the whole of it
    source: int | None = None  # its place among the layout's lines

    @property
    def reading(self) -> LineReading:
        total = sum(word.confidence for word in self.words)
        return LineReading(tuple(self.words), total / len(self.words) if self.words else 0)


def standing_lines(page_id: int, read: PageResult) -> list[Written]:
    """A line that was imported, or outlived a new reading, has a box and no more."""
    pairs = zip(read.layout.lines, read.reading.lines, strict=False)
    sources = {line.box: (at, line, reading) for at, (line, reading) in enumerate(pairs)}
    lines = []
    for stored in StoredLine.objects.filter(page=page_id).prefetch_related("answers"):
        at, line, reading = sources.pop(stored.box, (None, line_in(stored.box), None))
        answer = standing_answer(stored)
        text, confidence = (answer.text, SURE) if answer else (stored.text, stored.confidence)
        old = reading.words if reading else ()
        if reading and reading.text == text and not answer:
            words = list(old)
        else:
            words = laid_over(text, confidence, old, stored.box)
        lines.append(Written(line, words, bool(answer), at))
    return lines


def line_in(box: Box) -> Line:
    y = box.y + ABOVE_BASELINE * box.h
    return Line(((box.x, y), (box.right, y)), box.h, box)


def laid_over(text: str, confidence: float, old: Sequence[Word], box: Box) -> list[Word]:
    """As many words as before take the same boxes. Otherwise they share `box` by their lengths."""
    texts = text.split()
    if len(texts) == len(old):
        return [Word(new, confidence, word.box) for new, word in zip(texts, old, strict=True)]
    unit = box.w / max(len(" ".join(texts)), 1)
    starts = accumulate((len(each) + 1 for each in texts), initial=0)
    edges = ((at * unit, (at + len(each)) * unit) for at, each in zip(starts, texts, strict=False))
    return [
        Word(each, confidence, Box.between(box.x + left, box.y, box.x + right, box.bottom))
        for each, (left, right) in zip(texts, edges, strict=True)
    ]
