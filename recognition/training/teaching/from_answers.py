"""Labels from keyed values, which are standard: the page has what the clerk wrote."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from recognition.entities.date_grammar import spellings_of
from recognition.entities.decoders import as_name
from recognition.entities.listed import listed
from recognition.handwriting.alignment import log_fits, unspaced
from recognition.handwriting.lattice import to_symbols
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import FieldReading, PageResult, Record
from recognition.text import fold
from recognition.training.teaching.answers import KeyedRow, is_legible, record_at
from recognition.training.teaching.examples import Label
from recognition.training.teaching.writings import Wording, Writing, labels_of, writings_of

SLACK = 1e-2  # the chance that the reader is wrong where it is sure
LEFT_OUT = 0.01  # the chance that a field which carries down is not written


def keyed_labels(
    page: PageResult, rows: Sequence[KeyedRow], template: RecordTemplate
) -> list[Label]:
    found = list(writings_of(page, template))
    records = [record for record, _ in found]
    return labels_of(
        [
            _wording(writing, records[number], row, template)
            for row in rows
            if (number := record_at(row.box, records)) is not None
            for writing in found[number][1]
            if not row.values.keys().isdisjoint(writing.fields)
        ]
    )


def _wording(writing: Writing, record: Record, row: KeyedRow, template: RecordTemplate) -> Wording:
    """The likeliest way in which the clerk wrote the row's values. The machine's fill its gaps."""
    if not set(writing.fields) <= set(record.fields):
        return Wording(writing, ())
    known = [
        is_legible(row.values.get(name, "")) and name not in row.dittos for name in writing.fields
    ]
    options = [
        _spellings(row.values[name], record.fields[name], template.field(name), template)
        if trusted
        else {_placeholder(record.fields[name], name in row.dittos): 1.0}
        for name, trusted in zip(writing.fields, known, strict=True)
    ]
    ways = [way for way in product(*options) if to_symbols(" ".join(way))]
    if not ways:
        return Wording(writing, ())
    fits = log_fits(
        unspaced(writing.lattice.folded, SLACK), [to_symbols(" ".join(way)) for way in ways]
    )
    priors = [math.prod(own[text] for own, text in zip(options, way, strict=True)) for way in ways]
    best = ways[int((fits + np.log(priors)).argmax())]
    return Wording(
        writing,
        [
            [(word, trusted) for word in text.split()]
            for text, trusted in zip(best, known, strict=True)
        ],
    )


def _placeholder(reading: FieldReading, ditto: bool) -> str:
    return "" if ditto and not reading.ditto else reading.written


def _spellings(
    value: str, reading: FieldReading, field: Field, template: RecordTemplate
) -> dict[str, float]:
    """An index has standard values, and often names in capitals; the page has what was written."""
    if field.type in NAME_TYPES:
        ways = {as_name(value.lower()) if value.isupper() or value.islower() else value: 1.0}
    elif fold(value) == fold(reading.standard) and not reading.ditto:
        ways = {reading.written: 1.0}
    elif field.type == "date":
        ways = spellings_of(value, template.language, template.years)
    elif field.type == "place":
        places = listed(template.language, "places")
        ways = {text: 1.0 for text, place in places.items() if place.standard == value} | {value: 1}
    else:
        ways = {value: 1.0}
    return ways | {"": LEFT_OUT} if field.carries_down else ways
