"""Part a page's words into the rows of its text and the notes in its margins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognition.prose.tokens import Token, box_of, tokens_of
from recognition.results import Box, Layout, PageReading

# In line sizes.
RAGGED = 0.8  # how far from their edge the rows may start
OUTDENT = 1.0  # a line that starts further left than this begins in the margin
INDENT = 2.0
SAME_ROW = 0.6
FULL_LINE = 5  # words
FEWEST_FULL_LINES = 3
FACING = 0.75  # of the widest text, for a second block to be a facing page and no margin
Words = list[Token]


@dataclass(frozen=True)
class Leaf:
    """One page of a scan, which may show two."""

    rows: list[Words]  # the pieces of a printed line that is filled in by hand are one row
    notes: list[Words]  # the lines in its margins, from the top
    left: float
    right: float
    size: float


def leaves_of(layout: Layout, reading: PageReading) -> list[Leaf]:
    lines = [
        own for pair in zip(layout.lines, reading.lines, strict=True) if (own := tokens_of(*pair))
    ]
    if not lines:
        return []
    rights = _right_edges(lines)
    shared: dict[int, list[Words]] = {}
    for line in lines:
        place = int(np.searchsorted(rights[:-1], box_of(line).middle[0]))
        shared.setdefault(place, []).append(line)
    return [_leaf(shared[place]) for place in sorted(shared)]


def _right_edges(lines: Sequence[Words]) -> list[int]:
    boxes = sorted((box_of(line) for line in lines if len(line) >= FULL_LINE), key=lambda b: -b.w)
    # A line may run on across the gutter, so the very widest are no measure.
    widest = boxes[len(boxes) // 5].w if boxes else 0
    blocks: list[list[Box]] = []
    for box in sorted((b for b in boxes if b.w > FACING * widest), key=lambda b: b.middle[0]):
        if not blocks or box.x > blocks[-1][0].right - 0.1 * widest:
            blocks.append([])
        blocks[-1].append(box)
    full = [block for block in blocks if len(block) >= FEWEST_FULL_LINES]
    return [int(np.median([box.right for box in block])) for block in full]


def _leaf(lines: Sequence[Words]) -> Leaf:
    size = float(np.median([token.line.size for line in lines for token in line]))
    slope = _slope(lines)
    left, right = _edges(lines, slope, size)
    pieces, notes = [], []
    for line in lines:
        shift = slope * line[0].box.y
        outdented = line[0].box.x + shift < left - OUTDENT * size
        cut = sum(token.box.middle[0] + shift < left for token in line) if outdented else 0
        cut = len(line) if line[0].box.x + shift > right else cut
        notes.append(line[:cut])
        pieces.append(line[cut:])
    notes = sorted(filter(None, notes), key=lambda note: note[0].box.y)
    return Leaf(_rows(list(filter(None, pieces)), size), notes, left, right, size)


def _slope(lines: Sequence[Words]) -> float:
    ends = [(line[0].line.baseline[0], line[0].line.baseline[-1]) for line in lines if line[2:]]
    return float(np.median([(b[1] - a[1]) / max(b[0] - a[0], 1) for a, b in ends] or [0]))


def _edges(lines: Sequence[Words], slope: float, size: float) -> tuple[float, float]:
    """Where the text starts and stops, with the page's skew taken out."""
    boxes = [box_of(line) for line in lines]
    long = [box for box in boxes if box.w > 0.35 * max(other.w for other in boxes)]
    starts = np.array([box.x + slope * box.y for box in long])
    near = np.abs(starts[:, None] - starts) < RAGGED * size
    counts = near.sum(1)
    # Where many rows are indented, the edge is that of the others.
    usual = (counts >= counts.max() / 2) & (starts > starts[counts.argmax()] - INDENT * size)
    left = float(np.quantile(starts[near[np.where(usual, starts, np.inf).argmin()]], 0.4))
    return left, float(np.quantile([box.right + slope * box.y for box in long], 0.95))


def _rows(pieces: Sequence[Words], size: float) -> list[Words]:
    rows: list[Words] = []
    for piece in pieces:
        if rows and _carries_on(rows[-1][-1].box, piece[0].box, size):
            rows[-1] = rows[-1] + piece
        else:
            rows.append(piece)
    return rows


def _carries_on(last: Box, first: Box, size: float) -> bool:
    return first.x > last.x and abs(first.middle[1] - last.middle[1]) < SAME_ROW * size
