"""A first draft of a template, from one page's ruling and writing. A person corrects it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from recognition.handwriting.lattice import Lattice
from recognition.handwriting.words import likeliest_language
from recognition.layout.headings import heading_of, heading_rows, likely_types
from recognition.layout.heights import lines_to_a_row, rows_to_a_record
from recognition.layout.placing import middle_of
from recognition.layout.scaling import View
from recognition.layout.tracing import level_rules
from recognition.record_templates import TALLEST_ROW, Area, FieldType
from recognition.results import Layout, PageReading, Rule, Word

# In line sizes.
DOUBLE_RULE = 0.4
NARROWEST_GAP = 0.8  # between unruled columns
WIDEST_MARGIN = 3  # writing beyond the last rule that is wider than this is a column
LEAST_PITCH, MOST_PITCH = 0.5, 9  # of ruled rows

FEWEST_ROWS = 3
PRINTED_SHEET = 6  # columns
ROW_TOLERANCE = 0.27  # of a row's height


@dataclass(frozen=True)
class ProposedColumn:
    width: int
    heading: str
    types: tuple[FieldType, ...]  # none where nothing is written


@dataclass(frozen=True)
class Proposal:
    language: str
    body: Area
    lines: int = 0  # the rows that are ruled
    ruled: bool = False  # whether to go by them, or by the writing
    columns: tuple[ProposedColumn, ...] = ()  # none for a form
    rules: tuple[int, ...] = ()  # where a dragged edge may come to rest
    row_height: int = 1


class _Body(NamedTuple):
    top: float
    bottom: float
    lines: int = 0
    row_height: int = 1


@dataclass(frozen=True)
class _Frame:
    """A table with its heading. Places across are taken half-way down."""

    edges: list[float]
    top: float
    bottom: float
    lean: float = 0

    @property
    def span(self) -> tuple[float, float]:
        return self.edges[0], self.edges[-1]

    def across(self, word: Word) -> float:
        return word.box.middle[0] - self.lean * (word.box.middle[1] - (self.top + self.bottom) / 2)

    def cells(self, words: Sequence[Word], top: float, bottom: float) -> list[list[Word]]:
        between = [word for word in words if top <= word.box.middle[1] < bottom]
        return [[w for w in between if a <= self.across(w) < b] for a, b in pairwise(self.edges)]

    def rows(self, words: Sequence[Word], rules: Sequence[float]) -> list[list[list[Word]]]:
        return [self.cells(words, top, bottom) for top, bottom in pairwise(rules)]


def propose(
    view: View, layout: Layout, reading: PageReading, common_words: Mapping[str, set[str]]
) -> Proposal:
    """`layout` and `reading` were made with no template."""
    words = [word for line in reading.lines for word in line.words]
    lattices = [Lattice.unpack(line.lattice) for line in reading.lines]
    shared = Counter(word for known in common_words.values() for word in known)
    own = {key: {w for w in known if shared[w] == 1} for key, known in common_words.items()}
    language = likeliest_language(lattices, own)
    if not words:
        return Proposal(language, middle_of(layout))
    size = float(np.median([line.size for line in layout.lines]))
    frame = _ruled_frame(layout, words, size) or _unruled_frame(words, size)
    if frame is None:
        return Proposal(language, middle_of(layout))
    top, bottom, lines, height = _body(view, frame, words, size)
    headings = [heading_of(cell) for cell in frame.cells(words, frame.top, top)]
    bodies = frame.cells(words, top, bottom)
    edges = [round(edge) for edge in frame.edges]
    columns = [
        ProposedColumn(right - left, heading, likely_types(heading, body))
        for (left, right), heading, body in zip(pairwise(edges), headings, bodies, strict=True)
    ]
    start, stop = _first_of_two(columns)
    body = (edges[start], round(top), edges[stop], round(bottom))
    # Clerks squeeze entries in between a plain register's lines, and a scan may cut a table short.
    whole = lines and bottom + (bottom - top) / lines < layout.height
    ruled = bool(whole) and (stop - start >= PRINTED_SHEET or height > 1)
    rules = tuple(round(rule.x_at((frame.top + frame.bottom) / 2)) for rule in layout.rules)
    return Proposal(language, body, lines, ruled, tuple(columns[start:stop]), rules, height)


def _ruled_frame(layout: Layout, words: Sequence[Word], size: float) -> _Frame | None:
    lengths = [rule.bottom[1] - rule.top[1] for rule in layout.rules]
    if not lengths:
        return None
    usual = np.median(np.repeat(lengths, np.round(lengths).astype(int)))
    rules = [r for r, length in zip(layout.rules, lengths, strict=True) if length > 0.45 * usual]
    amid = _amid(rules, words) or rules  # the leaves of a book are taller than its table
    top = float(np.percentile([rule.top[1] for rule in amid], 30))
    bottom = float(np.median([rule.bottom[1] for rule in amid]))
    xs = np.sort([rule.x_at((top + bottom) / 2) for rule in rules])
    doubles = np.split(xs, np.flatnonzero(np.diff(xs) > DOUBLE_RULE * size) + 1)
    lean = float(np.median([rule.x_at(1) - rule.x_at(0) for rule in rules]))
    inside = [word for word in words if top < word.box.middle[1] < bottom]
    edges = [-np.inf, *(float(each.mean()) for each in doubles), np.inf]
    cells = _Frame(edges, top, bottom, lean).cells(inside, top, bottom)
    used = [n for n, cell in enumerate(cells) if _is_a_column(cell, n in (0, len(cells) - 1), size)]
    if len(used) < 2:
        return None
    edges[0] = min((word.box.x for word in cells[0]), default=0)
    edges[-1] = max((word.box.right for word in cells[-1]), default=0)
    return _Frame(edges[used[0] : used[-1] + 2], top, bottom, lean)


def _amid(rules: Sequence[Rule], words: Sequence[Word]) -> list[Rule]:
    left, right = np.percentile([word.box.middle[0] for word in words], [2, 98])
    return [rule for rule in rules if left < rule.top[0] < right]


def _is_a_column(words: Sequence[Word], in_margin: bool, size: float) -> bool:
    """As against the edge of a book or a film, or a clerk's marks beside the table."""
    if not in_margin:
        return any(len(word.text) > 3 and word.confidence > 0.15 for word in words)
    long = [word for word in words if len(word.text) > 3 and word.confidence > 0.5]
    return len(long) > 2 and np.ptp([word.box.middle[0] for word in long]) > WIDEST_MARGIN * size


def _unruled_frame(words: Sequence[Word], size: float) -> _Frame | None:
    """Columns are parted by strips that the writing leaves bare."""
    left, right = min(w.box.x for w in words), max(w.box.right for w in words)
    cover = np.zeros(right - left)
    for word in words:
        cover[word.box.x - left : word.box.right - left] += 1
    bare = cover <= 0.15 * cover.max()
    runs = np.split(np.arange(len(bare)), np.flatnonzero(np.diff(bare)) + 1)[1:-1]
    gaps = [run for run in runs if bare[run[0]] and len(run) > NARROWEST_GAP * size]
    if not gaps or cover.max() < FEWEST_ROWS:
        return None
    edges = [max(0, left - size / 3), *(left + run[-1] - size / 2 for run in gaps), right]
    return _Frame(edges, min(w.box.y for w in words), max(w.box.bottom for w in words))


def _body(view: View, frame: _Frame, words: Sequence[Word], size: float) -> _Body:
    rules = level_rules(view, *frame.span, size)
    rules = [y for y in rules if frame.top - size < y < frame.bottom + 0.4 * size]
    runs = [
        _even_run(rules[first:], pitch)
        for first, (above, below) in enumerate(pairwise(rules))
        if LEAST_PITCH * size < (pitch := below - above) < MOST_PITCH * size
    ]
    runs = [run for run in runs if len(run) > FEWEST_ROWS]
    run = max(runs, key=lambda run: (run[-1] - run[0], len(run)), default=[])
    if run and frame.bottom - run[-1] < 3.5 * (run[1] - run[0]):
        return _ruled_body(run, rules, frame, words, size)
    high = [y for y in rules if y < frame.top + 0.4 * (frame.bottom - frame.top)]
    top = min((y for y in high if any(frame.cells(words, frame.top, y))), default=frame.top)
    uneven = [top, *(y for y in rules if y > top)]
    uneven = uneven[heading_rows(frame.rows(words, [*uneven, frame.bottom])) :]
    if len(uneven) <= FEWEST_ROWS:
        return _Body(uneven[0], frame.bottom)
    height = lines_to_a_row(frame.rows(words, uneven), float(np.diff(uneven).mean()), size)
    return _Body(uneven[0], frame.bottom, row_height=height)


def _ruled_body(
    run: list[float], rules: list[float], frame: _Frame, words: Sequence[Word], size: float
) -> _Body:
    pitch = float(np.median(np.diff(run)))
    taller = run[1] - run[0] > (1 + ROW_TOLERANCE) * pitch
    run = run[max(int(taller), heading_rows(frame.rows(words, run))) :]
    foot = [
        y for y in rules if run[-1] + pitch < y < min(run[-1] + 1.7 * pitch, frame.bottom + size)
    ]
    run += foot[:1]  # the last row is often a little taller
    rows = frame.rows(words, run)
    parts = rows_to_a_record(rows)
    height = min(parts * lines_to_a_row(rows, pitch, size), TALLEST_ROW)
    return _Body(run[0], run[-1], len(rows) // parts, height)


def _even_run(rules: Sequence[float], pitch: float) -> list[float]:
    """Evenly spaced rules from the first on. One here and there may be too faint to see."""
    run, guessed = [rules[0]], 0
    for y in rules[1:]:
        pitch = (run[-1] - run[0] + pitch) / len(run)
        steps = (y - run[-1]) / pitch
        if abs(steps - 1) < ROW_TOLERANCE:
            run.append(y)
        elif abs(steps - 2) < ROW_TOLERANCE and guessed < len(run) // 4:
            run, guessed = [*run, (run[-1] + y) / 2, y], guessed + 1
        else:
            break
    return run


def _first_of_two(columns: Sequence[ProposedColumn]) -> tuple[int, int]:
    """The columns to keep: a spread may have the same table on both its pages."""
    for count in range(len(columns) // 2, 1, -1):
        for first, second in product((0, 1), range(count, len(columns) - count + 1)):
            pairs = list(zip(columns[first : first + count], columns[second:], strict=False))
            alike = all(abs(np.log(a.width / b.width)) < 0.15 for a, b in pairs)
            named = any(a.heading and fuzz.ratio(a.heading, b.heading) > 85 for a, b in pairs)
            half = sum(a.width for a, _ in pairs) > 0.38 * sum(each.width for each in columns)
            if alike and named and half and second >= first + count:
                return first, first + count
    return 0, len(columns)
