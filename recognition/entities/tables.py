"""Records from a table's rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec

from recognition.entities.agreement import reconciled
from recognition.entities.body import LEAST_WRITING, body_rows, names_in, written_cells
from recognition.entities.cells import Place, column_places
from recognition.entities.decoders import decoder_for
from recognition.entities.dittos import with_scrawls
from recognition.entities.guesses import Decoder, Guess
from recognition.entities.signals import first_reading, with_signals
from recognition.entities.values import is_ditto
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import Box, FieldReading, Layout, PageReading, Record, Row
from recognition.vocabulary import Vocabulary

SURE_INK = 0.7


def table_records(
    layout: Layout, reading: PageReading, template: RecordTemplate, vocabulary: Vocabulary
) -> tuple[Record, ...]:
    rows = body_rows(layout, reading, template)
    if not rows:
        return () if layout.body else whole_page(layout, reading, template)
    decoders = {
        name: decoder_for(template.field(name), template, vocabulary)
        for column in template.columns
        for name in column.fields
        if not column.tick
    }
    places: dict[str, list[Place]] = {}
    for number, column in enumerate(template.columns):
        if column.is_read:
            for tiers, names in template.fields_by_tiers(number).items():
                cells = [row.cells[number].part(tiers) for row in rows]
                sharing = [template.field(name) for name in names]
                places |= column_places(
                    cells, sharing, template.language, layout, reading, decoders
                )
    guesses = [
        reconciled(row, template.agreements, vocabulary)
        for row in _guesses(places, decoders, template)
    ]
    guesses = guesses or [{} for _ in rows]
    records: list[Record] = []
    above: Mapping[str, FieldReading] = {}
    for number, row in enumerate(rows):
        fields = {
            field.id: _ticked(field, row, template)
            if field.type == "ticks"
            else _field(field, places[field.id][number], guesses[number][field.id], above)
            for field in template.enabled_fields
            if field.id in places or field.type == "ticks"
        }
        explained = not row.struck and _explains(fields, row, reading, template)
        records.append(Record(fields, Box.around(cell.box for cell in row.cells), not explained))
        above = fields if explained or not above else above
    return _with_signals(records, places, template, vocabulary)


def whole_page(
    layout: Layout, reading: PageReading, template: RecordTemplate
) -> tuple[Record, ...]:
    """Writing with no table in it goes to a person."""
    written = [
        line.box for line, read in zip(layout.lines, reading.lines, strict=True) if read.words
    ]
    if not written:
        return ()
    box = Box.around(written)
    return (
        Record({f.id: FieldReading("", "", 0, box) for f in template.enabled_fields}, box, True),
    )


def _with_signals(
    records: Sequence[Record],
    places: Mapping[str, Sequence[Place]],
    template: RecordTemplate,
    vocabulary: Vocabulary,
) -> tuple[Record, ...]:
    """A row that no record explains gets none, so that a person must look at it."""
    rows = [row for row, record in enumerate(records) if not record.unexplained]
    fields = [{n: replace(f, signals=()) for n, f in record.fields.items()} for record in records]
    for name in records[0].fields:
        column = [records[row].fields[name] for row in rows]
        spans = [places[name][row].span if name in places else None for row in rows]
        found = with_signals(column, spans, template.field(name), template.language, vocabulary)
        for row, reading in zip(rows, found, strict=True):
            fields[row][name] = reading
    return tuple(replace(record, fields=own) for record, own in zip(records, fields, strict=True))


def _guesses(
    places: Mapping[str, Sequence[Place]], decoders: Mapping[str, Decoder], template: RecordTemplate
) -> list[dict[str, Guess]]:
    """Columns that hold the same kind of value, such as three birthplaces, are read as one."""
    alike: dict[Field, list[str]] = {}
    for name in places:
        kind = msgspec.structs.replace(
            template.field(name), id="", label="", instructions="", on_lines=(), after=""
        )
        alike.setdefault(template.field(name) if kind.sorted else kind, []).append(name)
    columns = {}
    for names in alike.values():
        spans = [
            p.span for name in names for p in places[name] if p.span and not is_ditto(p.span.text)
        ]
        read = dict(zip(spans, decoders[names[0]].read(spans), strict=True))
        for name in names:
            guesses = [read[p.span] if p.span in read else _unread(p) for p in places[name]]
            scrawls = [p.span.text if p.span and p.inked > SURE_INK else "" for p in places[name]]
            columns[name] = with_scrawls(guesses, scrawls, template.field(name), template.language)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _unread(place: Place) -> Guess:
    """A ditto or a blank."""
    return Guess(place.span.text if place.span else '"' * place.dittoed, "", 1)


def _field(
    field: Field, place: Place, guess: Guess, above: Mapping[str, FieldReading]
) -> FieldReading:
    confidence = min(guess.confidence * place.certainty, 1)
    if not guess.written:
        confidence *= 1 - 0.9 * place.inked  # ink that reads as nothing is unread, not blank
    if not guess.written.strip("- ") and not field.carries_down:
        # A dash may mean `none` as well as `the same`, so a person should say.
        return first_reading("", "", confidence / (2 if guess.written else 1), place.box)
    if guess.written and not is_ditto(guess.written):
        return first_reading(
            guess.written, guess.standard, confidence, place.box, guess.alternatives
        )
    source = above.get(field.id, FieldReading("", "", 0, place.box))
    mark = first_reading(guess.written or '"', source.standard, confidence, place.box)
    return replace(mark, confidence=round(source.confidence * confidence, 4), ditto=True)


def _ticked(field: Field, row: Row, template: RecordTemplate) -> FieldReading:
    cells = [
        (column.tick, cell)
        for cell, column in zip(row.cells, template.columns, strict=True)
        if field.id in column.fields
    ]
    value, best = max(cells, key=lambda pair: pair[1].marked)
    confidence = math.prod(max(cell.marked, 1 - cell.marked) for _, cell in cells)
    others = tuple(tick for tick, cell in cells if cell.marked > 0.5 and tick != value)
    value = value if best.marked > 0.5 else ""
    box = Box.around(cell.box for _, cell in cells)
    return first_reading(value, value, confidence / (1 + len(others)), box, others)


def _explains(
    fields: Mapping[str, FieldReading], row: Row, reading: PageReading, template: RecordTemplate
) -> bool:
    """A record has two things written or more, and a name among them if the table has names."""
    written = [name for name in fields if not template.field(name).printed]
    understood = [name for name in written if fields[name].standard and not fields[name].ditto]
    if row.ruled and (names := names_in(written_cells(row, reading, template), template)):
        others = any(template.field(name).type not in NAME_TYPES for name in understood)
        return len("".join(names)) >= LEAST_WRITING - 1 and (others or len(written) < 4)
    return len(understood) >= min(2, len(written))
