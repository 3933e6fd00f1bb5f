"""From the pipeline's frozen results to rows."""

from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from archive.models import Basis, Content, Field, Line, Page, Reading, Record, Stage, Value
from archive.review.values import refresh
from recognition import results
from recognition.results import Layout, PageReading, Stored

_STAGES = {Layout: Stage.LAYOUT, PageReading: Stage.READING}


def store_result(page: Page, result: Layout | PageReading, model_version: str) -> None:
    page.results.create(
        stage=_STAGES[type(result)], model_version=model_version, data=results.pack(result)
    )


def load_result(page: Page, kind: type[Stored]) -> Stored:
    return results.unpack(kind, bytes(page.results.filter(stage=_STAGES[kind]).latest("pk").data))


def store_records(
    page: Page, layout: Layout, reading: PageReading, records: Sequence[results.Record]
) -> None:
    Line.objects.bulk_create(
        Line(page=page, position=n, text=read.text, confidence=read.confidence, **asdict(line.box))
        for n, (line, read) in enumerate(zip(layout.lines, reading.lines, strict=True), 1)
        if read.words
    )
    rows = Record.objects.bulk_create(
        Record(page=page, position=n, unexplained=record.unexplained, **asdict(record.box))
        for n, record in enumerate(records, 1)
    )
    cells = [
        (Field(record=row, key=key, **asdict(read.box)), read)
        for row, record in zip(rows, records, strict=True)
        for key, read in record.fields.items()
    ]
    Field.objects.bulk_create(field for field, _read in cells)
    readings = Reading.objects.bulk_create(
        _reading(field, read, reading.model_version) for field, read in cells
    )
    Value.objects.bulk_create(map(_first_value, readings))
    page.read_at = timezone.now()
    page.save(update_fields=["read_at"])
    refresh(page)


def _reading(field: Field, read: results.FieldReading, model_version: str) -> Reading:
    return Reading(
        field=field,
        written=read.written,
        standard=read.standard,
        ditto=read.ditto,
        alternatives=list(read.alternatives),
        confidence=read.confidence,
        accepted=read.accepted and not field.record.unexplained,
        model_version=model_version,
    )


def _first_value(reading: Reading) -> Value:
    content = Content.TEXT if reading.written or reading.standard else Content.BLANK
    return Value(
        field=reading.field,
        reading=reading,
        content=Content.DITTO if reading.ditto else content,
        written=reading.written,
        standard=reading.standard,
        basis=Basis.ACCEPTED if reading.accepted else Basis.DOUBTED,
    )
