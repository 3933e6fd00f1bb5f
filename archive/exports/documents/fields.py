"""The values that stand in a page's fields, as writing on the page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from archive.exports.documents.lines import SURE
from archive.models import BY_PEOPLE, Basis, Content, Page, Value
from archive.review.values import rows_of
from recognition.record_templates import Field, RecordTemplate
from recognition.results import Box
from recognition.text import fold

LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class Filling:
    """The fields that are written in one place, such as a surname and given names in a cell."""

    box: Box
    values: tuple[tuple[Field, Value], ...]

    @property
    def text(self) -> str:
        return " ".join(value.written for _, value in self.values if value.written)

    @property
    def as_read(self) -> str:
        return " ".join(_read(value) for _, value in self.values)

    @property
    def settled(self) -> bool:
        return all(value.basis in BY_PEOPLE for _, value in self.values)

    @property
    def confidence(self) -> float:
        return min(SURE if v.basis in BY_PEOPLE else v.confidence for _, v in self.values)

    @property
    def literal(self) -> bool:
        """Whether it is fit to teach from: settled, legible, and keyed letter for letter."""
        return self.settled and bool(self.text) and all(_is_literal(*each) for each in self.values)


def _is_literal(field: Field, value: Value) -> bool:
    """A date may be keyed in figures, a choice by its button, and an index's value spelt out."""
    if value.suspect or value.content == Content.UNREADABLE or re.search(r"[?_\[]", value.written):
        return False
    if field.type not in ("date", "choice") and value.basis != Basis.IMPORTED:
        return value.content != Content.DITTO
    return likeness(_read(value), value.written) > LEAST_LIKENESS


def likeness(first: str, second: str) -> float:
    return Levenshtein.normalized_similarity(fold(first), fold(second))


def fillings(page_id: int, template: RecordTemplate) -> Iterator[Filling]:
    """A table's heading comes once, though every row has it."""
    written = {field.id: field for field in template.enabled_fields if field.type != "ticks"}
    shared = [column.fields for column in template.columns]
    alone = [(key,) for key in written if not any(key in keys for keys in shared)]
    for number, row in enumerate(rows_of(Page(pk=page_id))):
        for keys in shared if number and template.kind == "table" else [*alone, *shared]:
            values = [(written[k], row.values[k]) for k in keys if k in written and k in row.values]
            if boxes := [value.field.box for _, value in values if value.written or _read(value)]:
                yield Filling(Box.around(boxes), tuple(values))


def _read(value: Value) -> str:
    return value.reading.written if value.reading else ""
