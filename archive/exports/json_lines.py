"""The index as JSON Lines: one record a line, with all that is known of it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from archive.exports.export import Export, Progress, unreported
from archive.exports.index import Cell, IndexPage, IndexRecord
from archive.exports.table import CITATION


def json_lines(export: Export, progress: Progress = unreported) -> Iterator[bytes]:
    encoder, named = msgspec.json.Encoder(), export.options.provenance
    for page in export.pages(progress):
        lines = record_objects(page, named)
        if export.options.every_page and not lines:
            lines = [{"record_id": None, **_place(page)}]
        if lines:
            yield encoder.encode_lines(lines)


def record_objects(page: IndexPage, named: bool = False) -> list[dict[str, Any]]:
    """`named` adds who settled each field."""
    place = _place(page)
    return [_record(page, record, named) | place for record in page.records]


def _place(page: IndexPage) -> dict[str, Any]:
    return {
        "page": {"id": page.pk, "name": page.name, "folio": page.folio, "status": page.status},
        "batch": {"id": page.batch.pk, **{part: getattr(page.batch, part) for part in CITATION}},
        "template": page.template.title if page.template else None,
    }


def _record(page: IndexPage, record: IndexRecord, named: bool) -> dict[str, Any]:
    return {
        "record_id": record.uuid,
        "row": record.row,
        "kind": page.kind_of(record) or None,
        "withdrawn": record.withdrawn,
        "box": record.box,
        "fields": {key: _field(cell, named) for key, cell in record.cells.items()},
    }


def _field(cell: Cell, named: bool) -> dict[str, Any]:
    field = {
        "value": cell.standard,
        "as_written": cell.written,
        "content": cell.content,
        "basis": cell.basis,
        "confidence": None if cell.confidence is None else round(cell.confidence, 3),
        "needs_review": cell.needs_review,
        "machine_only": cell.machine_only,
        "single_keyed": cell.single_keyed,
        "page_id": cell.page_id,
        "box": cell.box,
    }
    return field | {"by": cell.author} if named else field
