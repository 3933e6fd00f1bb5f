"""Where an imported cell or line is surely one field, its text is that field's answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz.fuzz import ratio

from archive.imports.answering import imported_answer, why_left
from archive.imports.lines import MOSTLY
from archive.imports.placing import Boxed, Placed
from archive.models import Answer, Page, User, Value
from archive.review.values import refresh, rows_of
from recognition.results import Box
from recognition.text import fold

TOUCHING, ALIKE = 0.25, 70


def take_fields(page: Page, lines: Sequence[Placed], author: User | None) -> int:
    """How many were stored. In running text a line is never a field."""
    if page.definition.kind == "prose":
        return 0
    mode = page.collection.mode
    answers = [
        answer
        for value, text in _sure(page, list(_cells(lines)))
        if not why_left(value, answer := imported_answer(page, value, text, author, mode))
    ]
    if Answer.objects.bulk_create(answers):
        refresh(page)
    return len(answers)


def _cells(lines: Sequence[Placed]) -> Iterator[Placed]:
    for cell, group in groupby(lines, key=lambda line: line.cell):
        parts = list(group)
        if cell is None:
            yield from parts
        else:
            text = " ".join(part.text for part in parts)
            yield Placed(text, Box.around(part.box for part in parts), cell)


def _sure(page: Page, cells: Sequence[Placed]) -> Iterator[tuple[Value, str]]:
    """The two touch each other and nothing else.

    Unless the field has a column to itself, its place is a guess, so the readings must agree too.
    """
    definition = page.definition
    values = {
        value.field.key if value.field.key in definition.heading_ids else value.pk: value
        for row in reversed(rows_of(page))
        for value in row.values.values()
    }
    boxes = Boxed((value, value.field.box) for value in values.values())
    touched = [boxes.at(cell.box, _touches) for cell in cells]
    touches = Counter(value for each in touched for value in each)
    wanted = {field.id for field in definition.enabled_fields if field.type != "ticks"}
    alone = {column.fields[0] for column in definition.columns if len(column.fields) == 1}
    for cell, (value, *others) in ((c, t) for c, t in zip(cells, touched, strict=True) if t):
        field = value.field
        if others or touches[value] > 1 or field.key not in wanted or field.record.unexplained:
            continue
        alike = value.reading and ratio(fold(value.reading.written), fold(cell.text)) >= ALIKE
        inside = cell.box.shared_width(field.box) >= MOSTLY * cell.box.w
        if inside and (alike or field.key in alone and _level(cell.box, field.box)):
            yield value, cell.text


def _touches(one: Box, other: Box) -> bool:
    abreast = other.y < one.middle[1] < other.bottom or one.y < other.middle[1] < one.bottom
    return abreast and one.shared_width(other) >= TOUCHING * min(one.w, other.w)


def _level(one: Box, other: Box) -> bool:
    return abs(one.middle[1] - other.middle[1]) <= other.h / 3
