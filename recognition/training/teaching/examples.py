"""A piece of a page with the text that it is believed to hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.arrays import Grey
from recognition.entities.spans import Span
from recognition.handwriting.alignment import align
from recognition.handwriting.alphabet import can_write, spell
from recognition.handwriting.crops import cut_line, line_ends
from recognition.handwriting.lattice import SPACE, SYMBOLS, symbol_of, to_symbols
from recognition.results import Line
from recognition.training.shards import STORED_HEIGHT, STORED_MARGIN, Sample

MOST_WRONG = 0.5  # of a text's characters, for it still to be what is written
MOST_UNMATCHED = 3  # characters in a row, or one in eight, that only one side has
QUALITY = 95


@dataclass(frozen=True)
class Label:
    line: Line
    span: Span
    text: str


@dataclass(frozen=True)
class Example:
    sample: Sample
    edges: tuple[int, ...]  # the column where each character starts, and where the last ends


def matches(reading: str, text: str) -> bool:
    """Whether a reading and a text can be of the same writing, with nothing added or left out."""
    first, second = (to_symbols(each).replace(" ", "") for each in (reading, text))
    allowed = max(MOST_UNMATCHED, len(second) // 8)
    edits = Levenshtein.opcodes(first, second)
    unmatched = (abs((op.src_end - op.src_start) - (op.dest_end - op.dest_start)) for op in edits)
    return (
        bool(second)
        and Levenshtein.normalized_distance(first, second) <= MOST_WRONG
        and abs(len(first) - len(second)) <= allowed + 1
        and max(unmatched) <= allowed
    )


def examples_of(page: Grey, labels: Iterable[Label]) -> Iterator[Example]:
    for label in labels:
        text, span = spell(label.text), label.span
        if not can_write(text):
            text = "".join(c if can_write(c) else SYMBOLS[symbol_of(c)] for c in text)
        if not text.strip() or len(text) > 0.7 * len(span.folded):
            continue
        baseline = np.array(label.line.baseline)
        ink = cut_line(page, baseline, label.line.size, STORED_HEIGHT, STORED_MARGIN, squeeze=1)
        left, right = line_ends(baseline, label.line.size)
        frames = np.array([span.start - 0.5, *(span.start + _frames(span, text)), span.stop + 0.5])
        xs = np.clip(
            (span.lattice.x_at(0) - left + frames * _frame_width(span)) / (right - left), 0, 1
        )
        xs *= ink.shape[1]
        start, stop = round(xs[0]), round(xs[-1])
        if stop - start > 12:
            reach = 0.25 * STORED_HEIGHT
            middles = np.maximum((xs[1:-2] + xs[2:-1]) / 2 + 2, xs[2:-1] - 2 * reach)
            edges = (
                np.r_[xs[1] - 1.5 * reach, middles, xs[-2] + 1.5 * reach].clip(start, stop) - start
            )
            yield Example(
                Sample.of(text, ink[:, start:stop], QUALITY), tuple(edges.astype(int).tolist())
            )


def _frame_width(span: Span) -> float:
    return span.lattice.x_at(1) - span.lattice.x_at(0)


def _frames(span: Span, text: str) -> np.ndarray:
    """Where each character is. Marks and spaces, which the reader may not see, lie in between."""
    symbols = to_symbols(text)
    frames = [
        frame
        for frame, symbol in zip(align(span.folded, symbols), symbols, strict=True)
        if symbol != " "
    ]
    letters = [place for place, character in enumerate(text) if symbol_of(character) != SPACE]
    return np.interp(
        np.arange(len(text)), [-1, *letters, len(text)], [frames[0] - 3, *frames, frames[-1] + 3]
    )
