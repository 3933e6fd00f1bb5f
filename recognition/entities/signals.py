"""What a calibration judges a reading by.

Stored calibrations weigh signals by their place: a new one goes last, and none changes its meaning.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from recognition.entities.decoders import lexicon_kind
from recognition.handwriting.lattice import SPACE, Span, to_symbols
from recognition.record_templates import NAME_TYPES, Field
from recognition.results import Box, FieldReading
from recognition.vocabulary import Vocabulary

SUREST = 1e-4
SURE = 4.0  # log odds
RAREST = 30.0  # nats
FAMILIAR = 3  # taught words with an initial that halve the doubt about it
WORDED = (*NAME_TYPES, "place", "text")


class Signals(NamedTuple):
    """All but the first are 0 where they do not apply, and seldom over 3."""

    log_odds: float  # of the decoder's own confidence
    excess: float = 0  # how far that is above SURE, where more of it means less
    blur: float = 0  # the chance that the reader gives to letters other than its best
    edits: float = 0  # from the reader's free reading to the decoded one
    rarity: float = 0  # of the rarest word, by the lexicon
    new_initial: float = 0  # a name's capital was seldom taught in this hand
    apart: float = 0  # in a sorted column, it starts unlike both its neighbours
    blank: float = 0
    ditto: float = 0


def first_reading(
    written: str, standard: str, confidence: float, box: Box, alternatives: tuple[str, ...] = ()
) -> FieldReading:
    """With the signals that the decoder's own confidence gives."""
    chance = min(max(confidence, SUREST), 1 - SUREST)
    log_odds = round(math.log(chance / (1 - chance)), 2)
    signals = (log_odds, round(max(log_odds - SURE, 0.0), 2))
    return FieldReading(written, standard, round(confidence, 4), box, alternatives, signals=signals)


def with_signals(
    column: Sequence[FieldReading],
    spans: Sequence[Span | None],
    field: Field,
    language: str,
    vocabulary: Vocabulary,
) -> list[FieldReading]:
    """A ditto's signals judge only that it is one."""
    texts = ["" if each.ditto else to_symbols(each.written) for each in column]
    rarities = _rarities(texts, field, language, vocabulary)
    gaps = _apart(texts) if field.sorted and field.type in NAME_TYPES else [0.0] * len(texts)
    found = []
    for reading, span, text, rarity, apart in zip(
        column, spans, texts, rarities, gaps, strict=True
    ):
        if reading.signals:
            signals = Signals(*reading.signals)._replace(
                blur=_blur(span) if span else 0,
                edits=_edits(span, text) if span else 0,
                rarity=rarity,
                new_initial=_new_initial(text, vocabulary) if field.type in NAME_TYPES else 0,
                apart=apart,
                blank=not reading.written,
                ditto=reading.ditto,
            )
            reading = replace(reading, signals=tuple(round(float(each), 2) for each in signals))
        found.append(reading)
    return found


def _blur(span: Span) -> float:
    letters = span.folded[:, SPACE + 1 :]
    return math.log1p(10 * max(0, letters.sum() - letters.max(1).sum()))


def _edits(span: Span, text: str) -> float:
    free = to_symbols(span.text)
    return math.log1p(Levenshtein.distance(free.replace(" ", ""), text.replace(" ", "")))


def _rarities(texts: list[str], field: Field, language: str, vocabulary: Vocabulary) -> list[float]:
    words = list({word for text in texts for word in text.split()})
    if field.type not in WORDED or not words:
        return [0.0] * len(texts)
    chances = vocabulary.lexicon(language, lexicon_kind(field.type)).log_chances(words)
    costs = dict(zip(words, (-chances).clip(0, RAREST).tolist(), strict=True))
    return [max((costs[word] for word in text.split()), default=0) / 10 for text in texts]


def _new_initial(text: str, vocabulary: Vocabulary) -> float:
    counts = [vocabulary.initials.get(word[0], 0) for word in text.split()]
    return FAMILIAR / (FAMILIAR + min(counts)) if counts else 0


def _apart(texts: list[str]) -> list[float]:
    rows = [row for row, text in enumerate(texts) if text]
    gaps = [0.0] * len(texts)
    for place, row in enumerate(rows):
        neighbours = [*rows[max(0, place - 1) : place], *rows[place + 1 : place + 2]]
        shared = (len(commonprefix([texts[row], texts[other]])) for other in neighbours)
        gaps[row] = 2 / (1 + max(shared, default=0))
    return gaps
