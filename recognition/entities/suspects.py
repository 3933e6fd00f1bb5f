"""Whether writing that no row holds may be a record, and not print, a tally or a remark."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz import fuzz, process

from recognition.arrays import Floats
from recognition.entities.body import LEAST_WRITING, hand_in, key_columns, names_in, written_cells
from recognition.handwriting.lattice import Lattice, to_symbols
from recognition.handwriting.lettering import SHORTEST_WORD, Hand, lettered
from recognition.record_templates import RecordTemplate
from recognition.results import Layout, LineReading, PageReading, Row
from recognition.vocabulary import Vocabulary

ECHO_LIKENESS = 75
SQUEEZED, CRAMPED = 0.7, 0.88  # of a hand's usual width: between two rows, and in a margin
LIKELY_NAME, SURE_NAME = 2.0, 3.0  # log odds against an ordinary word


@dataclass
class Suspicion:
    """What a page's own rows say that another would look like."""

    rows: Sequence[Row]
    layout: Layout
    reading: PageReading
    template: RecordTemplate
    vocabulary: Vocabulary

    @functools.cached_property
    def hand(self) -> Hand:
        return hand_in(self.rows, self.reading, self.template)

    @functools.cached_property
    def _columns(self) -> list[tuple[str, ...]]:
        texts = [written_cells(row, self.reading, self.template) for row in self.rows]
        return list(zip(*texts, strict=True))

    def echoes(self, row: Row, own: PageReading) -> int:
        """How many of its other cells repeat a word of their column, as `Son` or `Ohio` does."""
        texts, keys = written_cells(row, own, self.template), key_columns(self.template)
        return sum(
            bool(process.extractOne(text, column, scorer=fuzz.ratio, score_cutoff=ECHO_LIKENESS))
            for number, (text, column) in enumerate(zip(texts, self._columns, strict=False))
            if number not in keys and sum(map(str.isalpha, text)) >= LEAST_WRITING
        )

    def is_worded(self, row: Row, own: PageReading) -> bool:
        return any(self._written(line, SQUEEZED) for line in self._key_lines(row, own))

    def is_named(self, row: Row, own: PageReading) -> bool:
        """In a table that has no names, any two cells will do."""
        words = [
            word for line in self._key_lines(row, own) for word in self._written(line, CRAMPED)
        ]
        texts = written_cells(row, own, self.template)
        if not (words and names_in(texts, self.template)):
            return bool(words) and sum(map(bool, texts)) > 1
        return bool(self._name_odds(words).max(0).sum() > 0)

    def holds_a_name(self, line: LineReading, amid_print: bool) -> bool:
        """Amid print, which is misread in every way, only a given name and another will do."""
        capitalised = to_symbols(" ".join(w.text for w in line.words if w.text[0].isupper()))
        words = [word for word in self._written(line) if word in capitalised.split()]
        if not words or sum(any(map(str.isalpha, word.text)) for word in line.words) < 2:
            return False
        odds = self._name_odds(words)
        pairs = [(one, other) for one, other in pairwise(odds.T) if one.max() + other.max() > 0]
        if amid_print:
            return any(max(one[0], other[0]) > SURE_NAME for one, other in pairs)
        return bool(pairs) or odds.max() > LIKELY_NAME

    def _key_lines(self, row: Row, reading: PageReading) -> list[LineReading]:
        cells = (row.cells[column] for column in key_columns(self.template))
        return [reading.lines[number] for cell in cells for number in cell.lines]

    def _written(self, line: LineReading, width: float = 1) -> list[str]:
        """Its words, if most of it is like the page's hand."""
        words = lettered(Lattice.unpack(line.lattice))
        if self.hand.share_of(words, width) <= 0.5:
            return []
        return re.findall(rf"[a-z]{{{SHORTEST_WORD},}}", to_symbols(line.text))

    def _name_odds(self, words: Sequence[str]) -> Floats:
        """Each word's log odds against an ordinary one: as a given name, then as a surname."""
        given, surname, ordinary = (
            self.vocabulary.lexicon(self.template.language, kind).log_chances(words)
            for kind in ("given_names", "surname", "words")
        )
        return np.array([given - ordinary, surname - ordinary])
