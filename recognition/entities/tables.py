"""Records from a table's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz import fuzz

from recognition.entities.decoders import Decoder, Guess, decoder_for
from recognition.entities.spans import FIELD_LEFT_EMPTY, Span, split_cell
from recognition.entities.values import is_ditto
from recognition.handwriting.lattice import Lattice
from recognition.record_templates import RecordTemplate
from recognition.results import Box, FieldReading, Layout, PageReading, Record, Row
from recognition.text import fold
from recognition.vocabulary import Vocabulary

HEADING_ROWS = 5
HEADING_LIKENESS = 68
INDENT = 1.5  # in line sizes, past which a cell's first field may have been left out
UNSEEN_WRITING = 0.5  # the confidence that a field is empty because nothing was found in it


@dataclass(frozen=True)
class Place:
    """Where one field of one row is written."""

    box: Box
    span: Span | None = None
    certainty: float = UNSEEN_WRITING


def table_records(
    layout: Layout, reading: PageReading, template: RecordTemplate, vocabulary: Vocabulary
) -> tuple[Record, ...]:
    rows = body_rows(layout, reading, template)
    if not rows:
        return _whole_page(layout, reading, template)
    decoders = {field.id: decoder_for(field, template, vocabulary) for field in template.fields}
    places = [_places(row, layout, reading, template, decoders) for row in rows]
    columns = {
        field.id: _read_column(
            [row[field.id] for row in places], decoders[field.id], field.carries_down
        )
        for field in template.enabled_fields
    }
    records = []
    for number, row in enumerate(rows):
        fields = {name: column[number] for name, column in columns.items()}
        understood = sum(bool(field.standard) and not field.ditto for field in fields.values())
        box = Box.around(cell.box for cell in row.cells)
        records.append(Record(fields, box, unexplained=understood < min(2, len(fields))))
    return tuple(records)


def body_rows(layout: Layout, reading: PageReading, template: RecordTemplate) -> list[Row]:
    """The rows with something to read, below each table's printed heading."""
    body = []
    for table in sorted({row.table for row in layout.rows}):
        rows = [row for row in layout.rows if row.table == table]
        texts = [
            ["" if c.line is None else fold(reading.lines[c.line].text) for c in row.cells]
            for row in rows
        ]
        headings = [
            n for n, cells in enumerate(texts[:HEADING_ROWS]) if _is_heading(cells, template)
        ]
        first = max(headings, default=-1) + 1
        body += [
            row
            for row, cells in zip(rows[first:], texts[first:], strict=True)
            if len("".join(cells)) > 2
        ]
    return body


def _is_heading(cells: list[str], template: RecordTemplate) -> bool:
    """A heading may be printed on several lines, so a part of one counts."""
    headings = [fold(column.heading) for column in template.columns]
    return not any(character.isdigit() for character in "".join(cells)[-2:]) and any(
        len(text) > 3
        and (fuzz.ratio(text, heading) > HEADING_LIKENESS or f" {text} " in f" {heading} ")
        for text, heading in zip(cells, headings, strict=True)
    )


def _whole_page(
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


def _places(
    row: Row,
    layout: Layout,
    reading: PageReading,
    template: RecordTemplate,
    decoders: Mapping[str, Decoder],
) -> dict[str, Place]:
    places = {}
    for cell, column in zip(row.cells, template.columns, strict=True):
        places |= dict.fromkeys(column.fields, Place(cell.box))
        if cell.line is None or not column.fields:
            continue
        line, lattice = layout.lines[cell.line], Lattice.unpack(reading.lines[cell.line].lattice)
        indented = line.box.x - cell.box.x > INDENT * line.size
        dittoed = is_ditto(lattice.best_path().strip()[:1])
        left_empty = (
            1.0 if dittoed and indented else -1.0 if dittoed or indented else FIELD_LEFT_EMPTY - 3
        )
        spans, certainty = split_cell(
            lattice, [decoders[name].score for name in column.fields], left_empty
        )
        for name, span in zip(column.fields, spans, strict=True):
            if span:
                left = max(lattice.x_at(span.start - 1), line.box.x)
                right = min(lattice.x_at(span.stop + 1), line.box.right)
                places[name] = Place(line.box_between(min(left, right - 1), right), span, certainty)
    return places


def _read_column(
    places: Sequence[Place], decoder: Decoder, carries_down: bool
) -> list[FieldReading]:
    """In a sorted column, as clerks keep them, an empty place means the same as above."""
    spans = [place.span for place in places if place.span and not is_ditto(place.span.text)]
    guesses = dict(zip(spans, decoder.read(spans), strict=True))
    column: list[FieldReading] = []
    for place in places:
        guess = guesses.get(place.span) if place.span else Guess(confidence=1)
        if guess is None or (carries_down and not guess.written and column):
            above = column[-1] if column else FieldReading("", "", 0, place.box)
            mark = place.span.text if place.span and guess is None else '"'
            confidence = round(above.confidence * place.certainty, 4)
            column.append(
                replace(
                    above,
                    written=mark,
                    confidence=confidence,
                    box=place.box,
                    alternatives=(),
                    ditto=True,
                )
            )
        else:
            confidence = round(float(np.clip(guess.confidence * place.certainty, 0, 1)), 4)
            column.append(
                FieldReading(
                    guess.written, guess.standard, confidence, place.box, guess.alternatives
                )
            )
    return column
