"""Which rows of an index are surely which records of a page, whatever their order."""

from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from recognition.arrays import Floats
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.text import fold

Texts = Mapping[str, str]  # by field id
NAME_WEIGHT = 3  # rows differ by their names, and share much else
LEAST_LIKENESS = 0.8
LEAST_NAME_LIKENESS = 0.6  # of each name, since a sibling is alike in all but one
LEAST_LEAD = 0.75  # over any rival, in whole fields that are not names


def sure_pairs(
    records: Sequence[Texts], rows: Sequence[Texts], template: RecordTemplate
) -> dict[int, int]:
    """A record for each row that has one: they are alike, and neither is nearly so to another."""
    if not (records and rows):
        return {}
    if template.kind != "table" and not template.each_mention and len(records) == len(rows) == 1:
        return {0: 0}
    likeness, weights, names_alike = likenesses(records, rows, template)
    return {
        row: record
        for row, record in enumerate(likeness.argmax(axis=1).tolist())
        if names_alike[row, record] >= LEAST_NAME_LIKENESS
        and _is_clear(likeness, row, record, weights[row, 0])
    }


def likenesses(
    records: Sequence[Texts], rows: Sequence[Texts], template: RecordTemplate
) -> tuple[Floats, Floats, Floats]:
    """Rows by records: over the fields that a row gives, their weight, and its least like name."""
    scores, weights = np.zeros((len(rows), len(records))), np.zeros((len(rows), 1))
    names = np.ones(scores.shape)
    for field in (f for f in template.enabled_fields if f.id not in template.heading_ids):
        keyed = np.array([[bool(fold(row.get(field.id, "")))] for row in rows])
        alike, is_name = _alike(rows, records, field), field.type in NAME_TYPES
        weight = keyed * (NAME_WEIGHT if is_name else 1)
        scores, weights = scores + weight * alike, weights + weight
        names = np.minimum(names, np.where(keyed & is_name, alike, 1))
    return scores / np.maximum(weights, 1), weights, names


def _alike(rows: Sequence[Texts], records: Sequence[Texts], field: Field) -> Floats:
    keyed, read = ([fold(each.get(field.id, "")) for each in side] for side in (rows, records))
    return np.asarray(process.cdist(keyed, read, scorer=Levenshtein.normalized_similarity))


def _is_clear(likeness: Floats, row: int, record: int, weight: float) -> bool:
    rivals = [*np.delete(likeness[row], record), *np.delete(likeness[:, record], row)]
    own = likeness[row, record]
    return bool(own >= LEAST_LIKENESS and (own - max(rivals, default=0)) * weight >= LEAST_LEAD)
