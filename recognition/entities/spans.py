"""Share a cell's writing out among the fields that it holds, such as a surname and given names."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product, repeat

import numpy as np

from recognition.handwriting.lattice import BLANK, SPACE, Lattice, Span
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import Candidate, Effort, search, shares
from recognition.handwriting.words import between_spaces

FAINTEST_SPACE = 0.02
UNSPACED_CAPITAL = 0.2
CUTS_TRIED = 4
# Log odds.
FIELD_LEFT_EMPTY = -5.0
FURTHER_SURNAME = -2.5
LONGEST_ODDS = 4.5  # a cut this much less likely than the best is not tried
DASH = 2.5
FOR_EACH_FRAME_OF_GAP, WIDEST_GAP = 0.3, 14
Split = list[Span | None]
Scorer = Callable[[Sequence[Span]], list[float]]  # the log score of each span as one field


def read_surnames(spans: Sequence[Span], lexicon: Lexicon, effort: Effort) -> list[list[Candidate]]:
    """Each is searched as a whole, because a gap inside a surname is seldom meant."""
    return [
        _best(
            Candidate(c.symbols, c.frames, c.score + FURTHER_SURNAME * c.symbols.count(" "))
            for c in found
        )
        for found in search(spans, lexicon, effort)
    ]


def read_phrases(spans: Sequence[Span], lexicon: Lexicon, effort: Effort) -> list[list[Candidate]]:
    """The best combinations of each word's readings."""
    parts = [between_spaces(span) for span in spans]
    words = list(dict.fromkeys(word for own in parts for word in own))
    found = dict(zip(words, search(words, lexicon, effort), strict=True))
    read = []
    for own in parts:
        phrases = found[own[0]] if own else [Candidate("", (), 0)]
        for word in own[1:]:
            pairs = sorted(product(phrases, found[word]), key=lambda p: -p[0].score - p[1].score)
            phrases = [_followed(*pair, word.start - 1) for pair in pairs[: effort.kept]]
        read.append(phrases)
    return read


def _best(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _followed(phrase: Candidate, word: Candidate, space: int) -> Candidate:
    score = phrase.score + word.score
    if phrase.symbols and word.symbols:
        return Candidate(
            f"{phrase.symbols} {word.symbols}", (*phrase.frames, space, *word.frames), score
        )
    return Candidate(phrase.symbols + word.symbols, phrase.frames + word.frames, score)


def split_cells(
    lattices: Sequence[Lattice], scorers: Sequence[Scorer], first_left_empty: Sequence[float]
) -> list[tuple[Split, float]]:
    """For each cell, one span for each field, and the chance that the cuts are right."""
    if len(scorers) == 1:
        return [([Span(lattice, 0, len(lattice.log_probs))], 1.0) for lattice in lattices]
    cells = [
        _ways(lattice, len(scorers), odds)
        for lattice, odds in zip(lattices, first_left_empty, strict=True)
    ]
    open_ = [ways for ways in cells if len(ways) > 1]
    scores: list[dict[Span | None, float]] = []
    for field, scorer in enumerate(scorers):
        spans = list(dict.fromkeys(s for ways in open_ for _, way in ways if (s := way[field])))
        scores.append(dict(zip(spans, scorer(spans), strict=True)))
    chosen = []
    for ways in cells:
        chances = shares([odds + sum(map(dict.get, scores, way, repeat(0))) for odds, way in ways])
        chosen.append((ways[chances.argmax()][1], float(chances.max())))
    return chosen


def _ways(lattice: Lattice, fields: int, first_left_empty: float) -> list[tuple[float, Split]]:
    """Each likely way of cutting a cell, with its log odds."""
    whole = len(lattice.log_probs)
    cuts = [*_cuts(lattice, fields), (whole, whole, 0.0)]

    def ways(field: int, start: int) -> list[tuple[float, Split]]:
        if start >= whole:
            return [(FIELD_LEFT_EMPTY * (fields - field), [None] * (fields - field))]
        if field == fields:
            return []
        empty = FIELD_LEFT_EMPTY if field else first_left_empty
        found: list[tuple[float, Split]] = [
            (empty + odds, [None, *spans]) for odds, spans in ways(field + 1, start)
        ]
        for stop, resume, own in cuts if field < fields - 1 else cuts[-1:]:
            uncut = stop == whole and field < fields - 1
            if stop > start and not (uncut and cuts[0][2] > LONGEST_ODDS):
                span = Span(lattice, start, stop)
                found += [(own + odds, [span, *spans]) for odds, spans in ways(field + 1, resume)]
        return found

    found = ways(0, 0)
    least = max(odds for odds, _ in found) - 2.5 * LONGEST_ODDS
    return [way for way in found if way[0] > least]


def _cuts(lattice: Lattice, fields: int) -> list[tuple[int, int, float]]:
    """Gaps between letters: where each starts and ends, and the log odds that it parts fields."""
    probs = lattice.folded
    letters = np.flatnonzero(probs[:, BLANK] + probs[:, SPACE] < 0.5).tolist()
    cuts = []
    for before, after in zip(letters, letters[1:], strict=False):
        spaced = 1 - float(np.prod(1 - probs[before + 1 : after, SPACE]))
        spaced = max(spaced, UNSPACED_CAPITAL * lattice.capitals[after, probs[after].argmax()])
        if spaced > FAINTEST_SPACE and after > before + 1:
            odds = math.log(spaced) + FOR_EACH_FRAME_OF_GAP * min(after - before, WIDEST_GAP)
            odds += DASH * bool(lattice.marks(before, after).strip(" '"))
            middle = before + 1 + int(probs[before + 1 : after, SPACE].argmax())
            cuts.append((middle, middle + 1, odds - 1))
    cuts.sort(key=lambda cut: -cut[2])
    least = cuts[: fields - 1][-1][2] - LONGEST_ODDS if cuts else 0
    return [cut for cut in cuts[: CUTS_TRIED * (fields - 1)] if cut[2] > least]
