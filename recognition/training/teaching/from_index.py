"""Labels from an index that has no boxes: its rows are matched to the rows read from the page."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from recognition.entities.date_grammar import spellings_of
from recognition.entities.decoders import as_name
from recognition.entities.spans import Span
from recognition.entities.tables import body_rows
from recognition.entities.values import is_ditto
from recognition.formats.index_csv import IndexRow
from recognition.handwriting.alignment import align, log_fits, unspaced
from recognition.handwriting.lattice import Lattice, to_symbols
from recognition.record_templates import Field, RecordTemplate
from recognition.results import PageResult, Record
from recognition.text import fold
from recognition.training.teaching.examples import Label, matches

LEAST_LIKENESS = 0.5


def index_labels(
    page: PageResult, index: Sequence[IndexRow], template: RecordTemplate
) -> Iterator[Label]:
    rows = body_rows(page.layout, page.reading, template)
    for number, truth in _paired(page.records[: len(rows)], index):
        for cell, column in zip(rows[number].cells, template.columns, strict=True):
            known = all(name in truth.values and name not in truth.unsure for name in column.fields)
            if cell.line is None or not known:
                continue
            lattice = Lattice.unpack(page.reading.lines[cell.line].lattice)
            fields = [name for name in column.fields if not page.records[number].fields[name].ditto]
            parts = [
                _written(truth.values[name], template.field(name), lattice, template)
                for name in fields
            ]
            text = _joined([part for part in parts if to_symbols(part)], lattice)
            if matches(lattice.best_path(), text) and not is_ditto(lattice.best_path()):
                yield Label(
                    page.layout.lines[cell.line], Span(lattice, 0, len(lattice.folded)), text
                )


def _paired(records: Sequence[Record], index: Sequence[IndexRow]) -> list[tuple[int, IndexRow]]:
    """The most alike first, whatever their order: an index may be sorted otherwise, or partial."""
    read = [
        fold(" ".join(field.standard for field in record.fields.values())) for record in records
    ]
    listed = [fold(" ".join(row.values.values())) for row in index]
    likeness = np.array([[Levenshtein.normalized_similarity(a, b) for b in listed] for a in read])
    pairs = []
    while likeness.size and likeness.max() > LEAST_LIKENESS:
        record, row = np.unravel_index(likeness.argmax(), likeness.shape)
        likeness[record] = likeness[:, row] = 0
        pairs.append((int(record), index[row]))
    return sorted(pairs, key=lambda pair: pair[0])


def _written(value: str, field: Field, lattice: Lattice, template: RecordTemplate) -> str:
    """An index has standard dates, and often names in capitals; the page has what the clerk wrote."""
    if field.type != "date":
        return as_name(value.lower()) if value.isupper() or value.islower() else value
    spellings = spellings_of(value, template.language, template.years)
    if not spellings:
        return ""
    fits = log_fits(unspaced(lattice.folded, 1e-2), [to_symbols(text) for text in spellings])
    best = list(spellings)[int((fits + np.log(list(spellings.values()))).argmax())]
    initial = re.search(r"[^\W\d]", lattice.best_path())
    return (
        best
        if initial is None or initial[0].isupper() or " X" in best
        else _either_case(best, lattice)
    )


def _either_case(date: str, lattice: Lattice) -> str:
    """A month keeps its capital unless the reader is sure that it has none."""
    symbols = to_symbols(date)
    letter = re.search(r"\b[a-z]", symbols)
    if letter is None:
        return date
    frame = align(lattice.folded, symbols)[letter.start()]
    seen = lattice.best_path(frame, frame + 1)
    return date.lower() if seen == letter[0] else date


def _joined(parts: list[str], lattice: Lattice) -> str:
    """With whatever the clerk put between the fields, such as a dash."""
    if len(parts) < 2:
        return "".join(parts)
    frames = align(lattice.folded, to_symbols(" ".join(parts)))
    text = parts[0]
    for part in parts[1:]:
        space = len(to_symbols(text))
        between = lattice.marks(frames[space - 1] + 1, frames[space + 1])
        text += (" - " if "-" in between else ", " if "," in between else " ") + part
    return text
