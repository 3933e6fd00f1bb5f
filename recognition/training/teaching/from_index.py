"""Answers from an index that has no boxes: its rows are paired with the records that were read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from recognition.entities.values import standardise
from recognition.formats.index_csv import IndexRow
from recognition.record_templates import RecordTemplate
from recognition.results import Record
from recognition.scoring.pairing import likenesses
from recognition.training.teaching.answers import KeyedRow

LEAST_LIKENESS = 0.5


def keyed_rows(
    records: Sequence[Record], index: Sequence[IndexRow], template: RecordTemplate
) -> list[KeyedRow]:
    pairs = _paired(records, index, template)
    if template.kind == "prose" and len(records) == len(index) == 1:
        pairs = {0: 0}
    pairs |= _left_between(pairs, len(records), len(index))
    return [_keyed(records[record], index[row], template) for record, row in sorted(pairs.items())]


def _keyed(record: Record, row: IndexRow, template: RecordTemplate) -> KeyedRow:
    values = {
        name: text if field.type == "date" else standardise(text, field, template) or text
        for name, text in row.values.items()
        if name not in row.unsure and (field := template.field(name))
    }
    # An index does not mark dittos, so one whose source is on another page cannot be judged.
    adrift = {name for name, read in record.fields.items() if read.ditto and not read.standard}
    blind = frozenset(values) - row.needs_review - row.machine_only - adrift
    return KeyedRow(record.box, values, frozenset(), blind)


def _paired(
    records: Sequence[Record], index: Sequence[IndexRow], template: RecordTemplate
) -> dict[int, int]:
    """The most alike first, whatever their order: an index may be sorted otherwise, or partial."""
    if not (records and index):
        return {}
    read = [{name: f.standard for name, f in record.fields.items()} for record in records]
    likeness = likenesses(read, [row.values for row in index], template)[0].T
    pairs = {}
    while likeness.max() > LEAST_LIKENESS:
        record, row = np.unravel_index(likeness.argmax(), likeness.shape)
        likeness[record] = likeness[:, row] = 0
        pairs[int(record)] = int(row)
    return pairs


def _left_between(pairs: dict[int, int], records: int, rows: int) -> dict[int, int]:
    """Rows too badly read to be alike are paired by their place, or they would never count."""
    found: dict[int, int] = {}
    bounds = [(-1, -1), *sorted(pairs.items()), (records, rows)] if pairs else []
    for (record, row), (next_record, next_row) in pairwise(bounds):
        between = range(row + 1, next_row)
        if next_record - record == next_row - row and set(between).isdisjoint(pairs.values()):
            found |= zip(range(record + 1, next_record), between, strict=True)
    return found
