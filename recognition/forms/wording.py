"""Read a form's names and places again, a word at a time, by what the rest of the form says.

A name's last word is a surname, which a child shares with its father, and places recur.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from recognition.entities.decoders import WordDecoder
from recognition.entities.guesses import ALTERNATIVES, Guess
from recognition.entities.repeats import KIN, SAME_PLACE, Sighting, read_as_one
from recognition.entities.spans import read_phrases
from recognition.entities.values import standardise
from recognition.handwriting.alignment import align, log_fits, unspaced
from recognition.handwriting.lattice import Span, to_symbols
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import QUICK
from recognition.record_templates import Field, RecordTemplate
from recognition.vocabulary import Vocabulary

FATHERS = ({"subject", "father"}, {"groom", "groom_father"}, {"bride", "bride_father"})
SURNAME_FIRST = math.log(0.05)
CLEARLY_WRITTEN = math.log(0.5)  # by the reader alone. No other word has a say in such a one
GENERATIONS = ("jr", "sr", "jun", "sen", "fils", "pere", "hijo")
FEWEST_LETTERS = 3


@dataclass(frozen=True, eq=False)
class _Word:
    field: Field
    span: Span
    written: str  # as it was first read
    mark: str  # the space and punctuation that follow it
    kind: str = ""  # of lexicon. With none, the first reading stands


def reworded(
    first: Mapping[Field, tuple[Guess, Span]], template: RecordTemplate, vocabulary: Vocabulary
) -> dict[Field, Guess]:
    """Those of the first guesses that are of full names or free places."""
    wording = _Wording(template, vocabulary)
    words = {field: wording.words(field, *read) for field, read in first.items()}
    everyone = [word for own in words.values() for word in own]
    return {
        field: wording.joined(own, [wording.read(word, everyone) for word in own], first[field][0])
        for field, own in words.items()
        if any(word.kind for word in own)
    }


@dataclass(frozen=True)
class _Wording:
    template: RecordTemplate
    vocabulary: Vocabulary

    def words(self, field: Field, guess: Guess, span: Span) -> list[_Word]:
        free_place = field.type == "place" and not (field.choices or field.word_list)
        if not (field.type == "full_name" or (free_place and self.template.kind == "form")):
            return []
        words = _cut(field, guess.written, span)
        if free_place:
            return [replace(word, kind="place" * _is_spelt(word)) for word in words]
        after = [word for word in words[-1:] if to_symbols(word.written) in GENERATIONS]
        name = words[: len(words) - len(after)]
        return [*self._as_a_name(name), *after] if len(name) > 1 else []

    def _as_a_name(self, words: list[_Word]) -> list[_Word]:
        """A middle name may be of either kind, and the first reading has allowed for both."""
        ends = [words[0].span, words[-1].span]
        given, family = (
            [row[0].score for row in read_phrases(ends, self._lexicon(kind), QUICK)]
            for kind in ("given_names", "surname")
        )
        kinds = ["given_names", *["full_name"] * (len(words) - 2), "surname"]
        if SURNAME_FIRST + family[0] + given[1] > given[0] + family[1]:
            kinds.reverse()
        return [replace(word, kind=kind) for word, kind in zip(words, kinds, strict=True)]

    def _lexicon(self, kind: str) -> Lexicon:
        return self.vocabulary.lexicon(self.template.language, kind)

    def read(self, word: _Word, everyone: list[_Word]) -> Guess:
        if not word.kind:
            return Guess(word.written, confidence=1)
        symbols, lexicon = to_symbols(word.written), self._lexicon(word.kind)
        clear = log_fits(unspaced(word.span.folded), [symbols])[0] > CLEARLY_WRITTEN
        if clear or word.kind not in ("surname", "place") or not _is_spelt(word):
            guess = WordDecoder(word.field, lexicon, str).read([word.span])[0]
        else:
            common = lexicon.common_like(to_symbols(word.span.text))
            sightings = [Sighting.of(word.span, 1), *_echoes(word, everyone)]
            language = self.template.language
            guess, _ = read_as_one(sightings, word.kind, language, self.vocabulary, common)
        if to_symbols(guess.written) == symbols:
            return replace(guess, written=word.written)
        capitals = len(word.written) > 1 and word.written.isupper()
        return replace(guess, written=guess.written.upper()) if capitals else guess

    def joined(self, words: list[_Word], guesses: list[Guess], first: Guess) -> Guess:
        def spelt(texts: list[str]) -> str:
            marked = (text + word.mark for word, text in zip(words, texts, strict=True) if text)
            return "".join(marked).strip()

        best = [guess.written for guess in guesses]
        doubtful = sorted(range(len(best)), key=lambda place: guesses[place].confidence)
        others = [
            spelt([*best[:place], other, *best[place + 1 :]])
            for place in doubtful
            for other in guesses[place].alternatives[:2]
        ]
        written, confidence = spelt(best), math.prod(guess.confidence for guess in guesses)
        rivals = [text for text in dict.fromkeys([first.written, *others]) if text != written]
        if not all(word.kind for word in words):
            confidence = min(confidence, first.confidence)
        standard = standardise(written, words[0].field, self.template) or written
        return Guess(written, standard, confidence, tuple(rivals[:ALTERNATIVES]))


def _cut(field: Field, written: str, span: Span) -> list[_Word]:
    parts = re.findall(r"(\S*\w)(\W*)", written)
    symbols = [to_symbols(text) for text, _mark in parts]
    if not (parts and all(symbols)):
        return []
    frames = align(span.folded, " ".join(symbols))
    spaces = accumulate(len(each) + 1 for each in symbols[:-1])
    cuts = [span.start, *(span.start + frames[after - 1] for after in spaces), span.stop]
    return [
        _Word(field, Span(span.lattice, start, max(stop, start + 1)), *part)
        for part, (start, stop) in zip(parts, pairwise(cuts), strict=True)
    ]


def _is_spelt(word: _Word) -> bool:
    return word.written.isalpha() and len(word.written) >= FEWEST_LETTERS


def _echoes(word: _Word, everyone: list[_Word]) -> list[Sighting]:
    others = [each for each in everyone if each.kind == word.kind and each.field != word.field]
    if word.kind == "place":
        return [Sighting.of(each.span, SAME_PLACE) for each in others]
    kin = (each for each in others if {word.field.whose, each.field.whose} in FATHERS)
    return [Sighting.of(each.span, KIN) for each in kin]
