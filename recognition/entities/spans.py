"""Share a cell's writing out among the fields that it holds, such as a surname and given names."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from recognition.handwriting.lattice import BLANK, SPACE, Lattice
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import THOROUGH, Candidate, search
from recognition.handwriting.words import between_spaces

FAINTEST_SPACE = 0.02
CUTS_TRIED = 4
# Log odds.
FIELD_LEFT_EMPTY = -5.0
FURTHER_SURNAME = -2.5
LONGEST_ODDS = 4.5  # a cut this much less likely than the best is not tried
DASH = 2.5
FOR_EACH_FRAME_OF_GAP, WIDEST_GAP = 0.3, 14
CANDIDATES_KEPT = 10


@dataclass(frozen=True)
class Span:
    lattice: Lattice
    start: int
    stop: int

    @property
    def text(self) -> str:
        return self.lattice.best_path(self.start, self.stop).strip()

    @property
    def folded(self) -> np.ndarray:
        return self.lattice.folded[self.start : self.stop]


@functools.lru_cache(maxsize=4096)
def _search(span: Span, lexicon: Lexicon) -> list[Candidate]:
    return search(span.lattice, span.start, span.stop, lexicon, THOROUGH)[:CANDIDATES_KEPT]


def read_surname(span: Span, lexicon: Lexicon) -> list[Candidate]:
    """Searched as a whole, because a gap inside a surname is seldom meant."""
    found = [
        Candidate(c.symbols, c.frames, c.score + FURTHER_SURNAME * c.symbols.count(" "))
        for c in _search(span, lexicon)
    ]
    return sorted(found, key=lambda candidate: -candidate.score)


def read_phrase(span: Span, lexicon: Lexicon) -> list[Candidate]:
    """The best combinations of each word's readings."""
    phrases = [Candidate("", (), 0)]
    for start, stop in between_spaces(span.lattice):
        start, stop = max(start, span.start), min(stop, span.stop)
        if start < stop:
            words = _search(Span(span.lattice, start, stop), lexicon)
            longer = [_followed(phrase, word, start - 1) for phrase in phrases for word in words]
            phrases = sorted(longer, key=lambda candidate: -candidate.score)[:CANDIDATES_KEPT]
    return phrases


def _followed(phrase: Candidate, word: Candidate, space: int) -> Candidate:
    score = phrase.score + word.score
    if phrase.symbols and word.symbols:
        return Candidate(
            f"{phrase.symbols} {word.symbols}", (*phrase.frames, space, *word.frames), score
        )
    return Candidate(phrase.symbols + word.symbols, phrase.frames + word.frames, score)


def split_cell(
    lattice: Lattice, scorers: Sequence[Callable[[Span], float]], first_left_empty: float
) -> tuple[list[Span | None], float]:
    """One span for each field, and the chance that the cuts are right.

    A scorer gives the log score of a span as its field.
    """
    whole = len(lattice.log_probs)
    if len(scorers) == 1:
        return [Span(lattice, 0, whole)], 1.0
    cuts = [*_cuts(lattice, len(scorers)), (whole, whole, 0.0)]

    def ways(field: int, start: int) -> list[tuple[float, list[Span | None]]]:
        if start >= whole:
            left = len(scorers) - field
            return [(FIELD_LEFT_EMPTY * left, [None] * left)]
        if field == len(scorers):
            return []
        empty = FIELD_LEFT_EMPTY if field else first_left_empty
        found: list[tuple[float, list[Span | None]]] = [
            (empty + score, [None, *spans]) for score, spans in ways(field + 1, start)
        ]
        for stop, resume, odds in cuts if field < len(scorers) - 1 else cuts[-1:]:
            uncut = stop == whole and field < len(scorers) - 1
            if uncut and cuts[0][2] > LONGEST_ODDS:
                continue
            if stop > start and (rests := ways(field + 1, resume)):
                span = Span(lattice, start, stop)
                own = odds + scorers[field](span)
                found += [(own + score, [span, *spans]) for score, spans in rests]
        return found

    options = ways(0, 0)
    best, spans = max(options, key=lambda option: option[0])
    return spans, 1 / sum(math.exp(score - best) for score, _ in options)


def _cuts(lattice: Lattice, fields: int) -> list[tuple[int, int, float]]:
    """Gaps between letters: where each starts and ends, and the log odds that it parts fields."""
    probs = lattice.folded
    letters = np.flatnonzero(probs[:, BLANK] + probs[:, SPACE] < 0.5).tolist()
    cuts = []
    for before, after in zip(letters, letters[1:], strict=False):
        spaced = 1 - float(np.prod(1 - probs[before + 1 : after, SPACE]))
        if spaced > FAINTEST_SPACE:
            odds = math.log(spaced) + FOR_EACH_FRAME_OF_GAP * min(after - before, WIDEST_GAP)
            odds += DASH * bool(lattice.marks(before, after).strip(" '"))
            middle = before + 1 + int(probs[before + 1 : after, SPACE].argmax())
            cuts.append((middle, middle + 1, odds - 1))
    cuts.sort(key=lambda cut: -cut[2])
    least = cuts[: fields - 1][-1][2] - LONGEST_ODDS if cuts else 0
    return [cut for cut in cuts[: CUTS_TRIED * (fields - 1)] if cut[2] > least]
