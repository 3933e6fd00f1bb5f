"""Adding, removing and re-boxing a page's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import F, Q

from archive.models import Field, Page, Record, RowChange, User, Value
from archive.review.values import refresh
from recognition import record_templates
from recognition.results import Box


@transaction.atomic
def add_row(page: Page, box: Box, author: User) -> Record:
    page.lock()
    position = position_for(box, list(page.records.filter(removed=False)))
    page.records.filter(position__gte=position).update(position=F("position") + 1)
    record = page.records.create(position=position, **asdict(box))
    add_empty_fields(record, page.definition.fields)
    _note(record, RowChange.Kind.ADDED, author)
    refresh(page)
    return record


def add_empty_fields(record: Record, fields: Iterable[record_templates.Field]) -> None:
    """Each goes in its column; a heading's, where the other rows have it."""
    cells = _cells(record.page.definition, record.box)
    others = Field.objects.filter(record__page=record.page, record__removed=False)
    for field in fields:
        box = cells.get(field.id) or (others.filter(key=field.id).first() or record).box
        Value.objects.create(field=record.fields.create(key=field.id, **asdict(box)))


def drop(records: Iterable[Record], author: User | None = None) -> None:
    """Remove rows until a reading of the page finds them again. Call it with the page locked."""
    for record in records:
        Record.objects.filter(pk=record.pk).update(removed=True)
        _note(record, RowChange.Kind.DROPPED, author)


@transaction.atomic
def set_removed(record: Record, removed: bool, author: User) -> None:
    record.page.lock()
    if Record.objects.filter(pk=record.pk, removed=not removed).update(removed=removed):
        _note(record, RowChange.Kind.REMOVED if removed else RowChange.Kind.RESTORED, author)
        refresh(record.page)


@transaction.atomic
def rebox_row(record: Record, box: Box, author: User) -> None:
    """The row's fields move and stretch with it, but for the page's heading."""
    record.page.lock()
    record.refresh_from_db(fields=["x", "y", "w", "h"])
    _note(record, RowChange.Kind.REBOXED, author)
    for field in record.fields.exclude(key__in=record.page.definition.heading_ids):
        _move(field, _stretched(field.box, record.box, box))
    _move(record, box)
    fault_boxes(
        record,
        [
            field.id
            for field in record.page.definition.fields
            if field.id not in record.page.definition.heading_ids
        ],
    )


@transaction.atomic
def rebox_field(field: Field, box: Box, author: User) -> None:
    """The row grows to hold the field. A heading's field moves in every row instead."""
    record = field.record
    record.page.lock()
    record.refresh_from_db(fields=["x", "y", "w", "h"])
    _note(record, RowChange.Kind.REBOXED, author, field)
    if field.key in record.page.definition.heading_ids:
        Field.objects.filter(record__page=record.page, key=field.key).update(**asdict(box))
    else:
        _move(field, box)
        _move(record, Box.around([record.box, box]))
    fault_boxes(record, [field.key])


def fault_boxes(record: Record, keys: Sequence[str]) -> None:
    """What was read in a wrong box is not accepted unseen. Call it with the page locked."""
    heading = record.page.definition.heading_ids
    values = Value.objects.filter(field__record__page=record.page, field__key__in=keys)
    values.filter(Q(field__record=record) | Q(field__key__in=heading)).update(suspect=True)
    refresh(record.page)


def _move(region: Record | Field, box: Box) -> None:
    region.box = box
    region.save(update_fields=["x", "y", "w", "h"])


def _note(
    record: Record, kind: RowChange.Kind, author: User | None, field: Field | None = None
) -> None:
    record.changes.create(kind=kind, author=author, field=field, **asdict((field or record).box))


def position_for(box: Box, records: list[Record]) -> int:
    """Rows run down each table, and tables from left to right."""
    across, down = box.middle
    earlier = [
        record.position
        for record in records
        if record.box.right < across or (record.x <= across and record.y + record.h / 2 <= down)
    ]
    return max(earlier, default=0) + 1


def _cells(template: record_templates.RecordTemplate, row: Box) -> dict[str, Box]:
    unit = row.w / (sum(column.width for column in template.columns) or 1)
    cells: dict[str, Box] = {}
    left = float(row.x)
    for column in template.columns:
        right = left + column.width * unit
        cells |= dict.fromkeys(column.fields, Box.between(left, row.y, right, row.bottom))
        left = right
    return cells


def _stretched(part: Box, old: Box, new: Box) -> Box:
    def x(edge: int) -> float:
        return new.x + min(1, max(0, (edge - old.x) / old.w)) * new.w

    def y(edge: int) -> float:
        return new.y + min(1, max(0, (edge - old.y) / old.h)) * new.h

    return Box.between(x(part.x), y(part.y), x(part.right), y(part.bottom))
