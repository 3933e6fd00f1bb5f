"""How each type of field is read."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from recognition.entities.alphabetical import in_order
from recognition.entities.choosing import MenuDecoder
from recognition.entities.date_grammar import (
    DITTO,
    WORST_FIT,
    DateEvidence,
    likely_dates,
    share_years,
    weigh_date,
)
from recognition.entities.dates import parse_date
from recognition.entities.guesses import ALTERNATIVES, Decoder, Guess
from recognition.entities.menus import menu_for
from recognition.entities.spans import read_phrases, read_surnames
from recognition.entities.values import standardise
from recognition.handwriting.alignment import align
from recognition.handwriting.lattice import Span
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import QUICK, THOROUGH, Candidate, Effort, shares, spelt_out
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.vocabulary import Vocabulary

FAINTEST_RIVAL = 0.01
PARTICLES = {"de", "du", "des", "del", "d", "la", "le", "van", "von", "der", "di", "da", "dit", "y"}


def decoder_for(field: Field, template: RecordTemplate, vocabulary: Vocabulary) -> Decoder:
    if field.type == "date":
        return DateDecoder(template)
    lexicon = vocabulary.lexicon(template.language, lexicon_kind(field.type))
    standard = partial(standardise, field=field, template=template)
    # A table's narrow cell names a state or a country. A form has room for a whole address.
    free = field.type == "text" or (field.type == "place" and template.kind != "table")
    if field.type in NAME_TYPES or (free and not (field.choices or field.word_list)):
        return WordDecoder(field, lexicon, standard)
    return MenuDecoder(field, menu_for(field, template.language, vocabulary), lexicon, standard)


def lexicon_kind(type: str) -> str:
    return type if type in (*NAME_TYPES, "place") else "words"


@dataclass(frozen=True)
class WordDecoder:
    field: Field
    lexicon: Lexicon
    standardise: Callable[[str], str]

    def score(self, spans: Sequence[Span]) -> list[float]:
        return [row[0].score for row in self._candidates(spans, QUICK)]

    def read(self, column: Sequence[Span]) -> list[Guess]:
        found = self._candidates(column, THOROUGH)
        ranked = [
            list(
                zip([c.symbols for c in row], shares([c.score for c in row]).tolist(), strict=True)
            )
            for row in found
        ]
        rows = [row for row, candidates in enumerate(found) if candidates[0].symbols]
        if self.field.sorted and len(rows) > 1:
            own = [[c.symbols for c in found[row] if c.symbols] for row in rows]
            for row, names in zip(
                rows, in_order([column[row] for row in rows], own, self.lexicon), strict=True
            ):
                ranked[row] = names
        return [self._guess(*each) for each in zip(column, found, ranked, strict=True)]

    def _candidates(self, spans: Sequence[Span], effort: Effort) -> list[list[Candidate]]:
        read = read_surnames if self.field.type == "surname" else read_phrases
        return read(spans, self.lexicon, effort)

    def _guess(self, span: Span, found: list[Candidate], ranked: list[tuple[str, float]]) -> Guess:
        placed = {candidate.symbols: candidate for candidate in found}
        guesses = []
        for name, chance in ranked:
            if chance > FAINTEST_RIVAL * ranked[0][1]:
                written = self._spelt(span, placed.get(name) or _placed(span, name))
                guesses.append(Guess(written, self.standardise(written) or written, chance))
        return Guess.best_of(guesses)

    def _spelt(self, span: Span, candidate: Candidate) -> str:
        text = " ".join(spelt_out(span.lattice, candidate).split())
        return as_name(text) if self.field.type in NAME_TYPES else text


def as_name(text: str) -> str:
    """Case is the reader's weakest guess, and dashes between names only lead the eye."""
    text = re.sub(r"\W{2,}|[^\w'-]", " ", text)
    if sum(letter.isupper() for letter in text) > 0.7 * len(text):
        return text.upper()
    return re.sub(
        r"\w+", lambda word: word[0] if word[0] in PARTICLES else _capitalised(word[0]), text
    )


def _capitalised(word: str) -> str:
    return word if re.fullmatch("Ma?c[A-Z][a-z]+", word) else word.capitalize()


def _placed(span: Span, symbols: str) -> Candidate:
    return Candidate(symbols, tuple(span.start + frame for frame in align(span.folded, symbols)), 0)


@dataclass(frozen=True)
class DateDecoder:
    template: RecordTemplate

    def score(self, spans: Sequence[Span]) -> list[float]:
        return [self._weigh(span).fit + 10 for span in spans]

    def read(self, column: Sequence[Span]) -> list[Guess]:
        guesses = []
        above: tuple[str, ...] = ("", "", "")
        for span, evidence in zip(
            column, share_years([self._weigh(span) for span in column]), strict=True
        ):
            guess, above = self._guess(span, evidence, above)
            guesses.append(guess)
        return guesses

    def _weigh(self, span: Span) -> DateEvidence:
        return weigh_date(span.folded, self.template.language, self.template.years)

    def _guess(
        self, span: Span, evidence: DateEvidence, above: tuple[str, ...]
    ) -> tuple[Guess, tuple[str, ...]]:
        """Also returns the date's parts, for a ditto in the next row."""
        chances: dict[str, float] = {}
        spellings: dict[str, tuple[str, tuple[str, ...]]] = {}
        for parts, chance in likely_dates(evidence) if evidence.fit > WORST_FIT else ():
            meant = tuple(
                old if new == DITTO else new for new, old in zip(parts, above, strict=True)
            )
            if standard := self._standard(" ".join(meant)):
                chances[standard] = chances.get(standard, 0) + chance
                spellings.setdefault(standard, (" ".join(filter(None, parts)), meant))
        if not chances:
            return Guess(span.text, self._standard(span.text)), above
        best, *others = sorted(chances, key=lambda standard: -chances[standard])
        is_a_date = 1 / (1 + math.exp((WORST_FIT + 6 - evidence.fit) / 2))
        alternatives = tuple(
            spellings[other][0] for other in others[:ALTERNATIVES] if chances[other] > 0.01
        )
        written, meant = spellings[best]
        return Guess(written, best, chances[best] * is_a_date, alternatives), meant

    def _standard(self, written: str) -> str:
        return parse_date(written, self.template.language, self.template.years)
