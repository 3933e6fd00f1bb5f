"""A record for each person, place, date or organisation that a text mentions."""

import math
from dataclasses import replace

from recognition.entities.signals import first_reading, with_signals
from recognition.entities.values import standardise
from recognition.prose.mentions import Mention, Text
from recognition.prose.tokens import box_of, page_tokens, text_of
from recognition.prose.witness import tag_tokens
from recognition.record_templates import Field, RecordTemplate
from recognition.results import FieldReading, Layout, PageReading, Record
from recognition.tagging.tagger import Tagger
from recognition.vocabulary import Vocabulary


def mention_records(
    layout: Layout,
    reading: PageReading,
    template: RecordTemplate,
    vocabulary: Vocabulary,
    tagger: Tagger,
) -> tuple[Record, ...]:
    """Each has the words up to the next, so that together they hold the page's text."""
    tokens = page_tokens(layout.lines, reading.lines)
    text = Text(tokens, tag_tokens(tokens, tagger, template))
    found = _mentions(text, template)
    words, cuts = text.words(), [0, *(each.start for _, each in found[1:]), len(tokens)]
    return tuple(
        replace(_record(kind, mention, template, vocabulary), words=words[start:stop])
        for (kind, mention), start, stop in zip(found, cuts, cuts[1:], strict=False)
    )


def _mentions(text: Text, template: RecordTemplate) -> list[tuple[str, Mention]]:
    """With their kinds. A comma parts two people or places, but not a date."""
    wanted = {category for field in template.fields for category in field.categories}
    kinds = {kind.name: set(kind.categories) for kind in template.kinds} or {"": wanted}
    found = [
        (name, each)
        for name, categories in kinds.items()
        for mention in text.mentions(categories)
        for each in ([mention] if "date" in categories else mention.listed())
        if any(token.symbols for token in each.tokens)
    ]
    return sorted(found, key=lambda pair: pair[1].start)


def _record(
    kind: str, mention: Mention, template: RecordTemplate, vocabulary: Vocabulary
) -> Record:
    fields = {}
    for field in template.enabled_fields:
        read = _reading(field, kind, mention, template)
        span = mention.span if field.categories and read.written else None
        fields[field.id] = with_signals([read], [span], field, template.language, vocabulary)[0]
    return Record(fields, box_of(mention.tokens))


def _reading(field: Field, kind: str, mention: Mention, template: RecordTemplate) -> FieldReading:
    box = box_of(mention.tokens)
    if not field.categories:
        return first_reading(kind, kind, mention.confidence, box)
    pairs = zip(mention.tokens, mention.tags, strict=True)
    own = [token for token, tag in pairs if tag.category in field.categories]
    written = text_of(own).strip(",.;: ")
    confidence = mention.confidence * math.prod(token.word.confidence for token in own)
    return first_reading(written, standardise(written, field, template), confidence, box)
