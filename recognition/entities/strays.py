"""Unexplained records for the writing in and around a table that none of its rows holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from recognition.entities.body import body_rows, key_columns
from recognition.entities.suspects import Suspicion
from recognition.entities.tables import table_records
from recognition.layout.blocks import blocks_of
from recognition.record_templates import RecordTemplate
from recognition.results import (
    Box,
    FieldReading,
    Layout,
    LineReading,
    PageReading,
    Record,
    Row,
    lines_in,
)
from recognition.vocabulary import Vocabulary

# In row heights.
HEADING = 1.7  # how far above the first row it starts
LEADING = 0.8
NOTE_SPACING = 2


@dataclass(frozen=True, order=True)
class _Place:
    row: int  # the nearest, by its place among the page's
    drop: float  # below it, in row heights
    outside: bool  # above its table's first row, or below the last

    @property
    def above(self) -> float:
        return -self.drop if self.outside else 0


def with_strays(
    records: Sequence[Record],
    layout: Layout,
    reading: PageReading,
    template: RecordTemplate,
    vocabulary: Vocabulary,
) -> tuple[Record, ...]:
    """In reading order. The strays are read apart, so they change no other record."""
    rows = body_rows(layout, reading, template)
    if not (rows or layout.body):  # the whole page goes to a person already
        return tuple(records)
    page = Suspicion(rows, layout, reading, template, vocabulary)
    strays = list(_extra_rows(page))
    strays += _notes(page, [record.box for _, record in strays])
    places = [_Place(layout.rows.index(row), 0, False) for row in rows]
    merged = sorted([*zip(places, records, strict=True), *strays], key=lambda pair: pair[0])
    return tuple(_dittos_resolved(record for _, record in merged))


def _extra_rows(page: Suspicion) -> Iterator[tuple[_Place, Record]]:
    key = key_columns(page.template)[0]
    names = [stray.row.cells[key].box for stray in page.layout.strays if stray.row]
    for stray, lines in zip(page.layout.strays, page.reading.strays, strict=True):
        if not stray.row:
            continue
        own = replace(page.reading, lines=lines)
        alone = replace(page.layout, lines=stray.lines, rows=(stray.row,))
        name = stray.row.cells[key].box
        place = _place(name, page.layout.rows)
        suspect = _may_be_a_row(stray.row, own, place, _is_crowded(name, names), page)
        if suspect and body_rows(alone, own, page.template):
            (draft,) = table_records(alone, own, page.template, page.vocabulary)
            fields = {name: replace(field, signals=()) for name, field in draft.fields.items()}
            yield place, Record(fields, draft.box, unexplained=True)


def _is_crowded(name: Box, names: Sequence[Box]) -> bool:
    """Small print has several lines to the height of a row."""
    return sum(not name.gap_to(o) and abs(o.y - name.y) < LEADING * name.h for o in names) > 2


def _may_be_a_row(
    row: Row, own: PageReading, place: _Place, crowded: bool, page: Suspicion
) -> bool:
    """Between rows nothing is printed. A heading has names of its own, such as the clerk's."""
    echoes = page.echoes(row, own)
    if echoes > 1 or not place.outside:
        return echoes > 1 or page.is_worded(row, own)
    if place.above > HEADING:
        return bool(echoes) and not page.layout.entries and page.is_named(row, own)
    return not crowded and (page.is_worded if echoes else page.is_named)(row, own)


def _notes(page: Suspicion, taken: Sequence[Box]) -> list[tuple[_Place, Record]]:
    """One for each block of lines that name someone, beside the table or below it."""
    rows = page.layout.rows
    tables = [
        Box.around(cell.box for row in own for cell in row.cells)
        for _, own in groupby(rows, lambda row: row.table)
    ]
    boxes = []
    for box, line in _loose_lines(page.layout, page.reading):
        x, y = box.middle
        under = [table for table in tables if table.x < x < table.right]
        known = any(y < table.y for table in under) or any(other.holds(x, y) for other in taken)
        if len(line.words) > 1 and not known and page.holds_a_name(line, bool(under)):
            boxes.append(box)
    blocks = blocks_of(boxes, NOTE_SPACING * rows[0].cells[0].box.h)
    notes = [Box.around(boxes[number] for number in block) for block in blocks]
    return [(_place(box, rows), Record({}, box, unexplained=True)) for box in notes]


def _loose_lines(layout: Layout, reading: PageReading) -> Iterator[tuple[Box, LineReading]]:
    held = {row.across for row in layout.rows} | lines_in(layout.rows)
    for number, (line, read) in enumerate(zip(layout.lines, reading.lines, strict=True)):
        if number not in held:
            yield line.box, read
    for stray, lines in zip(layout.strays, reading.strays, strict=True):
        if not stray.row:
            yield stray.box, lines[0]


def _place(box: Box, rows: Sequence[Row]) -> _Place:
    x, y = box.middle
    cells = [min((c.box for c in row.cells), key=lambda b: abs(b.middle[0] - x)) for row in rows]
    aside = [max(cell.x - x, x - cell.right, 0) for cell in cells]
    table = rows[aside.index(min(aside))].table
    own = [number for number, row in enumerate(rows) if row.table == table]
    nearest = min(own, key=lambda number: abs(cells[number].middle[1] - y))
    drop = (y - cells[nearest].middle[1]) / cells[nearest].h
    return _Place(nearest, drop, nearest == (own[-1] if drop > 0 else own[0]))


def _dittos_resolved(records: Iterable[Record]) -> Iterator[Record]:
    """A stray takes from the record above it, and gives to none."""
    above: dict[str, FieldReading] = {}
    for record in records:
        if not record.unexplained:
            above = record.fields
        carried = {
            name: replace(field, standard=above[name].standard)
            for name, field in record.fields.items()
            if field.ditto and not field.standard and name in above
        }
        yield replace(record, fields=record.fields | carried)
