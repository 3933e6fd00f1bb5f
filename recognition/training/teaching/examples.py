"""Pieces of pages, each with the text that it is believed to hold."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.arrays import Grey
from recognition.handwriting.alphabet import can_write, spell
from recognition.handwriting.crops import line_ends
from recognition.handwriting.lattice import SYMBOLS, symbol_of, to_symbols
from recognition.images import open_grey
from recognition.layout.scaling import put_right
from recognition.results import Layout, Line
from recognition.scans import Scan
from recognition.tagging.tags import Example
from recognition.training.shards import Sample, cut_stored

MOST_WRONG = 0.5  # of a text's characters, for it still to be what is written
MOST_UNMATCHED = 3  # characters in a row, or one in eight, that only one side has
NARROWEST_CHARACTER = 5  # pixels of a stored line
QUALITY = 95


@dataclass(frozen=True)
class Label:
    line: Line
    text: str
    between: tuple[float, float] | None = None  # two x, if it is for a part of the line


@dataclass
class Lesson:
    pages: list[list[Sample]] = field(default_factory=list)
    words: dict[str, Counter[str]] = field(default_factory=dict)  # by kind of lexicon
    scans: Counter[str] = field(default_factory=Counter)  # by a digest of their pixels
    places: Counter[str] = field(default_factory=Counter)  # as they were keyed
    tagged: list[Example] = field(default_factory=list)

    def add_page(self, scan: Scan, layout: Layout, labels: Iterable[Label]) -> int:
        grey = open_grey(scan.file, scan.frame)
        self.scans[hashlib.sha256(grey.tobytes()).hexdigest()[:16]] = 1
        if samples := list(samples_of(put_right(grey, layout.turns, layout.negative), labels)):
            self.pages.append(samples)
        return len(samples)

    def add_words(self, kind: str, text: str, count: int = 1) -> None:
        for word in filter(str.isalpha, to_symbols(text).split()):
            self.words.setdefault(kind, Counter())[word] += count

    def add(self, other: "Lesson") -> None:
        self.pages += other.pages
        self.scans |= other.scans
        self.places += other.places
        self.tagged += other.tagged
        for kind, counts in other.words.items():
            self.words.setdefault(kind, Counter()).update(counts)

    @property
    def initials(self) -> Counter[str]:
        """For each capital, how many different words it starts."""
        words = {to_symbols(w) for s in self.samples for w in s.text.split() if w[0].isupper()}
        return Counter(word[0] for word in words if word)

    @property
    def samples(self) -> list[Sample]:
        return [sample for page in self.pages for sample in page]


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


def samples_of(page: Grey, labels: Iterable[Label]) -> Iterator[Sample]:
    for label in labels:
        text = spell("".join(map(_writable, spell(label.text))))
        line, baseline = label.line, np.array(label.line.baseline)
        ink = cut_stored(page, baseline, line.size)
        if label.between:
            start, stop = np.interp(label.between, line_ends(baseline, line.size), [0, len(ink.T)])
            ink = ink[:, round(start) : round(stop)]
        if text and ink.shape[1] > NARROWEST_CHARACTER * (len(text) + 2):
            yield Sample.of(text, ink, QUALITY)


def _writable(character: str) -> str:
    return character if can_write(character) else SYMBOLS[symbol_of(character)]
