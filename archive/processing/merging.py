"""Laying a reading over what a page already has. What people did stays where they did it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import msgspec

from archive.models import (
    Answer,
    Basis,
    Content,
    Field,
    Page,
    Passage,
    Reading,
    Record,
    RowChange,
    Task,
    Value,
)
from archive.processing.matching import match, same_place
from archive.review import rows
from recognition import results

Kind = RowChange.Kind
PLACE = ["x", "y", "w", "h"]
TO_INHERIT = 0.3  # of the smaller box; neighbouring rows share less


def has_peoples_work(page: Page) -> bool:
    changes = RowChange.objects.filter(record__page=page).exclude(kind=Kind.DROPPED)
    answers = Answer.objects.filter(field__record__page=page)
    return answers.exists() or changes.exists() or page.retags.exists()


def merge_records(page: Page, found: Sequence[results.Record], model_version: str) -> None:
    """Call this with the page locked, and its version set to the one that `found` follows."""
    old = list(page.records.prefetch_related("changes", "fields__value", "fields__answers"))
    hidden = [record.box for record in old if record.withdrawn and not record.removed]
    in_columns = {key for column in page.definition.columns for key in column.fields}
    matched = match(old, found, in_columns)
    records: list[Record] = []
    cells: list[tuple[Field, results.FieldReading]] = []
    for number, read in enumerate(found):
        record = matched.get(number) or Record(page=page)
        cells += _placed_fields(record, read)
        if not record.pk or not _drawn(record):
            record.box = read.box
        record.position, record.unexplained = number + 1, read.unexplained
        record.unopened = read.unopened and read is found[0]
        record.unclosed = read.unclosed and read is found[-1]
        record.removed = bool(record.pk) and _removed_by_a_person(record)
        record.save()
        records.append(record)
    _add_readings(cells, model_version)
    _replace_passages(page, records, found)
    lost = [record for record in old if record not in records]
    _keep_withdrawn(hidden, records)
    _keep_or_drop(lost, page)
    _put_in_order(records, lost)


def _replace_passages(page: Page, records: list[Record], found: Sequence[results.Record]) -> None:
    Passage.objects.filter(record__page=page).delete()
    Passage.objects.bulk_create(
        Passage(record=record, words=msgspec.to_builtins(read.words))
        for record, read in zip(records, found, strict=True)
        if read.words
    )


def _drawn(record: Record, field: Field | None = None) -> bool:
    """Whether a person drew the row's box, or any of its fields', or just this field's."""
    return any(
        change.kind in (Kind.ADDED, Kind.REBOXED)
        and (not field or change.field_id in (None, field.pk))
        for change in record.changes.all()
    )


def _removed_by_a_person(record: Record) -> bool:
    turns = [c for c in record.changes.all() if c.kind in (Kind.REMOVED, Kind.RESTORED)]
    return bool(turns) and max(turns, key=lambda change: change.pk).kind == Kind.REMOVED


def _placed_fields(
    record: Record, found: results.Record
) -> Iterator[tuple[Field, results.FieldReading]]:
    known = {field.key: field for field in record.fields.all()} if record.pk else {}
    for key, read in found.fields.items():
        field = known.get(key) or Field(record=record, key=key, **asdict(read.box))
        if field.pk and not field.value.answer_id and not _drawn(record, field):
            if not same_place(field.box, read.box):
                # Someone may be keying the old place now: that answer must come late.
                field.tasks.filter(state=Task.State.OPEN).update(state=Task.State.WITHDRAWN)
            field.box = read.box
        yield field, read


def _add_readings(cells: list[tuple[Field, results.FieldReading]], model_version: str) -> None:
    known = [field for field, _read in cells if field.pk]
    kept = {field for field, read in cells if field.pk and _keeps_its_reading(field, read)}
    Field.objects.bulk_update(known, PLACE)
    Field.objects.bulk_create(field for field, _read in cells if not field.pk)
    readings = Reading.objects.bulk_create(
        Reading(
            field=field,
            written=read.written,
            standard=read.standard,
            ditto=read.ditto,
            alternatives=list(read.alternatives),
            confidence=read.confidence,
            signals=[round(s, 3) for s in read.signals] if _in_place(field, read) else [],
            model_version=model_version,
        )
        for field, read in cells
    )
    Value.objects.bulk_create(
        (Value(field=new.field, reading=new) for new in readings if new.field not in kept),
        update_conflicts=True,
        unique_fields=["field"],
        update_fields=["reading", "basis", "error"],
    )


def _in_place(field: Field, read: results.FieldReading) -> bool:
    return not field.record.unexplained and same_place(field.box, read.box)


def _keeps_its_reading(field: Field, read: results.FieldReading) -> bool:
    """A model may have learnt a person's answer, so it can be no second witness to it."""
    value = field.value
    same = read.ditto if value.content == Content.DITTO else read.standard == value.standard
    finished = value.basis == Basis.ACCEPTED and same and _in_place(field, read)
    return finished or any(not answer.late for answer in field.answers.all())


def _keep_withdrawn(hidden: list[results.Box], found: list[Record]) -> None:
    """A withdrawn row that is now read as other rows must not become public through them."""
    heirs = [
        record.pk
        for record in found
        for box in hidden
        if record.box.shared_area(box) > TO_INHERIT * min(record.box.area, box.area)
    ]
    Record.objects.filter(pk__in=heirs).update(withdrawn=True)


def _keep_or_drop(lost: list[Record], page: Page) -> None:
    """A row that was not found again stays if a person has worked on it."""
    for record in lost:
        fields = record.fields.all()
        changed = any(change.kind != Kind.DROPPED for change in record.changes.all())
        if changed or any(field.answers.all() for field in fields):
            record.removed = _removed_by_a_person(record)
            record.save(update_fields=["removed"])
        elif not record.removed:
            rows.drop([record])
        keys = {field.key for field in fields}
        rows.add_empty_fields(record, [f for f in page.definition.fields if f.id not in keys])


def _put_in_order(found: list[Record], lost: list[Record]) -> None:
    """The reading's order, with each other row where its box puts it."""
    as_read = [record for record in found if not _drawn(record)] if lost else []
    places = {record: (record.position, 1, 0) for record in found} | {
        record: (rows.position_for(record.box, as_read), 0, record.position) for record in lost
    }
    for position, record in enumerate(sorted(places, key=lambda record: places[record]), 1):
        record.position = position
    Record.objects.bulk_update(places, ["position"])
