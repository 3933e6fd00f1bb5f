"""A person's names, from all that an act says of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from recognition.entities.guesses import Guess
from recognition.entities.repeats import KIN, Sighting, read_as_one
from recognition.prose.mentions import NAMES, Mention, Text
from recognition.prose.splitting import LEXICONS
from recognition.prose.tokens import Token, span_of
from recognition.record_templates import Field
from recognition.vocabulary import Vocabulary

# The chance that a writing is of the name that is being read.
OWN, IN_MARGIN, ANY_WORD = 0.95, 0.8, 0.02
ALIKE = 0.5  # of two readings, for the one to be worth trying as the other


@dataclass(frozen=True)
class Written:
    """Words that may be the name."""

    tokens: Sequence[Token]
    chance: float


def read_together(
    writings: Sequence[Written], kind: str, language: str, vocabulary: Vocabulary
) -> tuple[Guess, Written]:
    sightings = [
        Sighting(span_of(each.tokens), each.chance, sum(len(t.symbols) for t in each.tokens))
        for each in writings
    ]
    guess, best = read_as_one(sightings, kind, language, vocabulary)
    return guess, writings[best]


@dataclass(frozen=True)
class Found:
    guess: Guess
    tokens: Sequence[Token]
    certainty: float  # that these are the field's words


@dataclass(frozen=True)
class Names:
    text: Text
    margin: Text
    language: str
    vocabulary: Vocabulary

    def read(self, field: Field, mentions: Sequence[Mention]) -> Found | None:
        """`mentions` are all of one person."""
        if len(field.categories) == 1:
            return self._part(field.categories[0], field, mentions)
        if not mentions:
            return None
        fullest = max(mentions, key=lambda m: len({tag.category for tag in m.tags}) * m.confidence)
        order = dict.fromkeys(tag.category for tag in fullest.tags)
        ranked = [fullest, *(each for each in mentions if each != fullest)]
        parts = [found for category in order if (found := self._part(category, field, ranked))]
        written = " ".join(part.guess.written for part in parts)
        confidence = math.prod(part.guess.confidence for part in parts)
        others = tuple(
            written.replace(part.guess.written, other, 1)
            for part in reversed(parts)
            for other in part.guess.alternatives[:2]
        )
        return Found(
            Guess(written, written, confidence, others), fullest.tokens, fullest.confidence
        )

    def _part(self, category: str, field: Field, mentions: Sequence[Mention]) -> Found | None:
        own = [p for each in mentions for p in each.parts() if p.tags[0].category == category]
        sightings = [Written(part.tokens, OWN * part.confidence) for part in own]
        if category == "surname" and field.kin:
            kin = self.text.mentions([category], field.kin)
            sightings += [Written(each.tokens, KIN * each.confidence) for each in kin]
        if field.in_margin:
            noted = self.margin.mentions([category])
            if category == "surname":  # word by word, so that a stray one beside it does no harm
                noted = [
                    Mention(self.margin, n, n + 1) for m in noted for n in range(m.start, m.stop)
                ]
            # A marriage's note names two people, so it only confirms what the text says.
            chance = IN_MARGIN if len(field.categories) == 1 else 0.15
            sightings += [Written(each.tokens, chance * each.confidence) for each in noted]
        if not sightings:
            return None
        certainty = 1 - math.prod(1 - each.chance for each in sightings)
        if category == "surname":
            sightings += list(self._echoes(sightings))
        guess, shown = read_together(sightings, LEXICONS[category], self.language, self.vocabulary)
        return Found(guess, shown.tokens, certainty)

    def _echoes(self, sightings: Sequence[Written]) -> Iterator[Written]:
        """Other words that read much the same: a signature, or a cousin among the witnesses."""
        seen = {token for each in sightings for token in each.tokens}
        texts = ["".join(token.symbols for token in each.tokens) for each in sightings]
        for text in (self.text, self.margin):
            for token, tag in zip(text.tokens, text.tags, strict=True):
                named = tag.category in NAMES or token.word.text[0].isupper()
                likeness = max(Indel.normalized_similarity(token.symbols, t) for t in texts)
                if named and likeness >= ALIKE and token not in seen:
                    yield Written([token], ANY_WORD * (5 if tag.category == "surname" else 1))
