"""Read each of an act's fields again from the words that are tagged for it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from recognition.entities.decoders import decoder_for
from recognition.entities.guesses import Guess
from recognition.entities.repeats import SAME_PLACE
from recognition.entities.values import standardise
from recognition.prose.dates import read_date
from recognition.prose.mentions import NAMES, Mention, Text
from recognition.prose.names import OWN, Found, Names, Written, read_together
from recognition.prose.tokens import text_of
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.vocabulary import Vocabulary

AROUND_A_DATE = 3  # words on each side, which the tagger may have missed
WITHIN_A_DATE = 8  # words that may come between its parts, such as the hour
OPENING_WORDS, UNTAGGED = 40, 0.7  # where the date is looked for if none is tagged, and how surely
STANDING_IN = 0.6  # the chance that a second choice of person gives the field's value
LOOSE_WORDS = re.compile(r"^d'|( [a-z]{1,3})+$")  # as in `commune d'Auray le`
SEPARATOR = "; "


@dataclass(frozen=True)
class ActReader:
    text: Text
    margin: Text
    template: RecordTemplate
    vocabulary: Vocabulary

    def read(self, field: Field) -> Found | None:
        if field.type == "date":
            return self._date(field)
        mentions = self.text.filling(field)
        if field.many:
            return _listed([found for each in mentions if (found := self._one(field, [each]))])
        return self._one(field, mentions)

    def _one(self, field: Field, mentions: Sequence[Mention]) -> Found | None:
        if field.type in NAME_TYPES and set(field.categories) <= set(NAMES):
            names = Names(self.text, self.margin, self.template.language, self.vocabulary)
            return names.read(field, mentions)
        if not mentions:
            return None
        mention = max(mentions, key=lambda each: each.confidence)
        if field.type == "place" and not (field.choices or field.word_list):
            return self._place(field, mention)
        if field.type == "age":  # in words, with their unit, which no menu lists
            written = text_of(mention.tokens).strip(",.; ")
            confidence = math.prod(token.word.confidence for token in mention.tokens)
            guess = Guess(written, standardise(written, field, self.template), confidence)
        else:
            guess = decoder_for(field, self.template, self.vocabulary).read([mention.span])[0]
        return Found(guess, mention.tokens, mention.confidence)

    def _place(self, field: Field, mention: Mention) -> Found:
        """An act names its own parish again and again, as people's home and birthplace."""
        others = (each for each in self.text.mentions(["place"]) if each.start != mention.start)
        sightings = [Written(mention.tokens, OWN)]
        sightings += [
            Written(each.tokens, SAME_PLACE * (3 if each.person in field.persons else 1))
            for each in others
        ]
        guess, shown = read_together(sightings, "place", self.template.language, self.vocabulary)
        written, standard = (LOOSE_WORDS.sub("", text) for text in (guess.written, guess.standard))
        guess = replace(
            guess, written=written, standard=standardise(standard, field, self.template)
        )
        return Found(guess, shown.tokens, mention.confidence)

    def _date(self, field: Field) -> Found | None:
        for rank, person in enumerate(field.persons or ("",)):
            found = self._act_date if person == "act" else self._date_of(person)
            if found:
                return replace(found, certainty=found.certainty * STANDING_IN**rank)
        return None

    @cached_property
    def _act_date(self) -> Found | None:
        tagged = _joined(self.text.mentions(["date"], ["act"]))[:2]
        if found := self._best_date(tagged, AROUND_A_DATE):
            return found
        opening = Mention(self.text, 0, min(OPENING_WORDS, len(self.text.tokens)))
        found = self._best_date([opening], 0)
        return found and replace(found, certainty=UNTAGGED)

    def _date_of(self, person: str) -> Found | None:
        mentions = self.text.mentions(["date"], [person] if person else [])
        act = self._act_date.guess if self._act_date else Guess()
        return self._best_date(mentions[:3], 1, act)

    def _best_date(
        self, mentions: Sequence[Mention], around: int, act: Guess | None = None
    ) -> Found | None:
        found = (
            Found(read_date(m.widened(around).span, self.template, act), m.tokens, m.confidence)
            for m in mentions
        )
        dated = (each for each in found if each.guess.standard)
        return max(dated, key=lambda each: each.guess.confidence * each.certainty, default=None)


def _joined(mentions: Sequence[Mention]) -> list[Mention]:
    joined: list[Mention] = []
    for each in mentions:
        if joined and each.start - joined[-1].stop <= WITHIN_A_DATE:
            joined[-1] = replace(joined[-1], stop=each.stop)
        else:
            joined.append(each)
    return joined


def _listed(found: Sequence[Found]) -> Found | None:
    """Someone who is named twice is listed once."""
    once = list({each.guess.standard: each for each in found if each.guess.written}.values())
    if not once:
        return None
    written = SEPARATOR.join(each.guess.written for each in once)
    guess = Guess(written, written, math.prod(each.guess.confidence for each in once))
    tokens = [token for each in once for token in each.tokens]
    return Found(guess, tokens, math.prod(each.certainty for each in once))
