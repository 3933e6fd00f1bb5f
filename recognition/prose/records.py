"""Records from a page of running text: one for each act, or one for each mention."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from recognition.entities.signals import first_reading, with_signals
from recognition.prose.acts import Act, find_acts
from recognition.prose.fields import ActReader
from recognition.prose.free_text import mention_records
from recognition.prose.kinds import kind_of
from recognition.prose.margins import heading, tag_margin
from recognition.prose.mentions import Text
from recognition.prose.names import Found
from recognition.prose.second_acts import doubted_row, parted
from recognition.prose.splitting import with_names_split
from recognition.prose.tokens import box_of, span_of
from recognition.prose.witness import tag_tokens
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import FieldReading, Layout, PageReading, Record
from recognition.tagging.tagger import Tagger
from recognition.vocabulary import Vocabulary

NOT_SAID = 0.7  # the confidence that a field is blank because no words were tagged for it


def prose_records(
    layout: Layout,
    reading: PageReading,
    template: RecordTemplate,
    vocabulary: Vocabulary,
    tagger: Tagger,
) -> tuple[Record, ...]:
    if template.each_mention:
        return mention_records(layout, reading, template, vocabulary, tagger)
    tagged = partial(_tagged, template=template, vocabulary=vocabulary, tagger=tagger)
    acts = [
        act
        for passage in find_acts(layout, reading, template)
        for act in parted(passage, lambda half: tagged(half).text, template)
    ]
    readers = [tagged(act) for act in acts]
    kinds = [kind_of(reader.text, reader.margin, template) for reader in readers]
    records: list[Record] = []
    for act, reader, (kind, _) in zip(acts, readers, kinds, strict=True):
        alike = [a for a, (own, _) in zip(acts, kinds, strict=True) if own == kind and a is not act]
        records += _records(act, reader, alike, tagged)
    if records[1:] and _is_the_end_of_one(records[0], template):
        records[0] = _unexplained(records[0])
    return tuple(records)


def _tagged(
    act: Act, template: RecordTemplate, vocabulary: Vocabulary, tagger: Tagger
) -> ActReader:
    noted = heading(act.margin)
    tags = tag_tokens([*noted, *act.words], tagger, template)
    text = with_names_split(Text(act.words, tags[len(noted) :]), template.language, vocabulary)
    return ActReader(text, tag_margin(noted, tags, template, vocabulary), template, vocabulary)


def _records(
    act: Act, reader: ActReader, alike: list[Act], tagged: Callable[[Act], ActReader]
) -> list[Record]:
    """An act that may hold another is read whole, and its end is a row for a person to judge."""
    row = doubted_row(act, reader.text, alike, reader.template)
    if row is None:
        return [_record(act, reader)]
    head, tail = act.cut(row)
    whole = _record(replace(act, certainty=head.certainty), reader)
    further = _unexplained(_record(tail, tagged(tail)))
    return [replace(whole, box=head.box), replace(further, words=())]


def _record(act: Act, reader: ActReader) -> Record:
    text, template, box = reader.text, reader.template, act.box
    kind, named = kind_of(text, reader.margin, template)
    fields = {}
    for field in template.enabled_fields:
        if not field.categories:
            confidence = named.confidence * act.certainty
            read = first_reading(named.written, named.standard, confidence, box, named.alternatives)
        elif kind and kind.fields and field.id not in kind.fields:
            read = first_reading("", "", named.confidence * act.certainty, box)
        else:
            read = _reading(reader.read(field), field, reader, act)
        fields[field.id] = read
    record = Record(fields, box, False, text.words(), not act.opened, not act.closed)
    return record if _is_an_act(record, template) else _unexplained(record)


def _reading(found: Found | None, field: Field, reader: ActReader, act: Act) -> FieldReading:
    if found is None:
        said = NOT_SAID if act.closed else NOT_SAID / 2  # the rest may be over the page
        read, span = first_reading("", "", said * act.certainty, act.box), None
    else:
        guess, span = found.guess, span_of(found.tokens) if field.type != "date" else None
        confidence = guess.confidence * found.certainty * act.certainty
        box = box_of(found.tokens)
        read = first_reading(guess.written, guess.standard, confidence, box, guess.alternatives)
    return with_signals([read], [span], field, reader.template.language, reader.vocabulary)[0]


def _is_an_act(record: Record, template: RecordTemplate) -> bool:
    """It names someone, and says something more."""
    tagged = [field for field in template.enabled_fields if field.categories]
    filled = [field for field in tagged if record.fields[field.id].standard]
    named = [any(field.type in NAME_TYPES for field in own) for own in (tagged, filled)]
    return len(filled) >= min(2, len(tagged)) and named[0] == named[1]


def _is_the_end_of_one(record: Record, template: RecordTemplate) -> bool:
    dates = [record.fields[f.id].standard for f in template.enabled_fields if f.type == "date"]
    return record.unopened and bool(dates) and not any(dates)


def _unexplained(record: Record) -> Record:
    fields = {name: replace(field, signals=()) for name, field in record.fields.items()}
    return replace(record, fields=fields, unexplained=True)
