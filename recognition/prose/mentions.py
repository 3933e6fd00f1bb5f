"""Runs of words with one tag."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean

from recognition.handwriting.lattice import Span
from recognition.prose.tokens import Token, span_of
from recognition.record_templates import Field
from recognition.results import TaggedWord
from recognition.tagging.tags import Tag

NAMES = ("name", "surname")


@dataclass(frozen=True)
class Text:
    """An act's words with their tags."""

    tokens: Sequence[Token]
    tags: Sequence[Tag]

    def words(self) -> tuple[TaggedWord, ...]:
        pairs = zip(self.tokens, self.tags, strict=True)
        return tuple(TaggedWord(t.word.text, t.box, tag.category, tag.person) for t, tag in pairs)

    def mentions(
        self, categories: Collection[str], persons: Collection[str] = ()
    ) -> list["Mention"]:
        """Neighbouring words of one person join, whichever of the categories they have."""

        def key(place: int) -> str | None:
            tag = self.tags[place]
            fits = tag.category in categories and (not persons or tag.person in persons)
            return tag.person if fits else None

        runs = (list(run) for own, run in groupby(range(len(self.tags)), key) if own is not None)
        return [Mention(self, run[0], run[-1] + 1) for run in runs]

    def filling(self, field: Field) -> list["Mention"]:
        """Those of the first of the field's persons who has any, or else of them all."""
        if field.many or not field.persons:
            return self.mentions(field.categories, field.persons)
        return next(filter(None, (self.mentions(field.categories, [p]) for p in field.persons)), [])


@dataclass(frozen=True)
class Mention:
    text: Text
    start: int
    stop: int

    @property
    def tokens(self) -> Sequence[Token]:
        return self.text.tokens[self.start : self.stop]

    @property
    def tags(self) -> Sequence[Tag]:
        return self.text.tags[self.start : self.stop]

    @property
    def person(self) -> str:
        return self.tags[0].person

    @property
    def confidence(self) -> float:
        return fmean(tag.confidence for tag in self.tags)

    @cached_property
    def span(self) -> Span:
        return span_of(self.tokens)

    def widened(self, words: int) -> "Mention":
        return Mention(
            self.text, max(self.start - words, 0), min(self.stop + words, len(self.text.tags))
        )

    def parts(self) -> Iterator["Mention"]:
        """One for each category in it."""
        for _, run in groupby(range(self.start, self.stop), lambda n: self.text.tags[n].category):
            places = list(run)
            yield Mention(self.text, places[0], places[-1] + 1)

    def listed(self) -> Iterator["Mention"]:
        """Cut after each comma."""
        start = self.start
        for place, token in enumerate(self.tokens, self.start + 1):
            if token.word.text.endswith((",", ";")) or place == self.stop:
                yield Mention(self.text, start, place)
                start = place
