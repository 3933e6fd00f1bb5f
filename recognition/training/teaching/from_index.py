"""Labels from an index that has no boxes: its rows are paired with the records that were read."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from recognition.entities.date_grammar import spellings_of
from recognition.entities.decoders import as_name
from recognition.entities.listed import listed
from recognition.formats.index_csv import IndexRow
from recognition.handwriting.alignment import log_fits, unspaced
from recognition.handwriting.lattice import to_symbols
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import FieldReading, PageResult, Record
from recognition.text import fold
from recognition.training.teaching.examples import Label
from recognition.training.teaching.writings import Wording, Writing, labels_of, writings_of

LEAST_LIKENESS = 0.5
NAME_WEIGHT = 3  # in pairing: rows differ by their names, and share much else
SLACK = 1e-2  # the chance that the reader is wrong where it is sure
LEFT_OUT = 0.01  # the chance that a field which carries down is not written


def index_labels(
    page: PageResult, index: Sequence[IndexRow], template: RecordTemplate
) -> list[Label]:
    found = list(writings_of(page, template))
    return labels_of(
        [
            _wording(writing, found[number][0], row, template)
            for number, row in _paired([record for record, _ in found], index, template)
            for writing in found[number][1]
        ]
    )


def is_known(row: IndexRow, name: str) -> bool:
    """`Sm?th` and `[illegible]` are as unsure as the cells that the row says are."""
    return name not in row.unsure and not set(row.values[name]) & set("?_[]")


def _paired(
    records: Sequence[Record], index: Sequence[IndexRow], template: RecordTemplate
) -> list[tuple[int, IndexRow]]:
    """The most alike first, whatever their order: an index may be sorted otherwise, or partial."""
    if not (records and index):
        return []
    likeness, weights = np.zeros((len(records), len(index))), np.zeros(len(index))
    for field in (f for f in template.enabled_fields if f.id not in template.heading_ids):
        read = [fold(record.fields[field.id].standard) for record in records]
        keyed = [fold(row.values[field.id]) for row in index]
        weight = np.array(list(map(bool, keyed))) * (NAME_WEIGHT if field.type in NAME_TYPES else 1)
        likeness += weight * process.cdist(read, keyed, scorer=Levenshtein.normalized_similarity)
        weights += weight
    likeness /= np.maximum(weights, 1)
    pairs = []
    while likeness.max() > LEAST_LIKENESS:
        record, row = np.unravel_index(likeness.argmax(), likeness.shape)
        likeness[record] = likeness[:, row] = 0
        pairs.append((int(record), index[int(row)]))
    return sorted(pairs, key=lambda pair: pair[0])


def _wording(writing: Writing, record: Record, row: IndexRow, template: RecordTemplate) -> Wording:
    """The likeliest way in which the clerk wrote the row's values. The machine's fill its gaps."""
    if not set(writing.fields) <= set(record.fields):
        return Wording(writing, ())
    known = [is_known(row, name) and bool(row.values[name]) for name in writing.fields]
    options = [
        _spellings(row.values[name], record.fields[name], template.field(name), template)
        if trusted
        else {record.fields[name].written: 1.0}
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
