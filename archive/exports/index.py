"""The index as CSV: the command line's columns, then identity, citation and provenance."""

from collections.abc import Iterator, Sequence

from archive.exports.caveats import MACHINE_ONLY, NEEDS_REVIEW, SINGLE_KEYED, Caveats
from archive.models import Batch, Template, Value
from archive.review.answers import as_typed, not_understood
from archive.review.values import Row, refresh_stale, rows_of
from recognition.formats.index_csv import index_columns, index_row
from recognition.formats.spreadsheets import csv_lines
from recognition.record_templates import Field

CITATION = ("archive", "call_number", "title", "place", "years")
ALSO_AS_WRITTEN = ("date", "place")


def index_csv(
    template: Template, batches: Sequence[Batch], provenance: bool = False
) -> Iterator[str]:
    """The batches' pages that follow the template. One page at a time is held in memory."""
    fields = template.current.definition.enabled_fields
    columns = [
        *index_columns(template.current.definition),
        MACHINE_ONLY,
        SINGLE_KEYED,
        *(f"{field.id}_as_written" for field in fields if field.type in ALSO_AS_WRITTEN),
        *(f"batch_{part}" for part in CITATION),
        "record_id",
    ]
    if provenance:
        columns += [f"{f.id}_{part}" for f in fields for part in ("confidence", "basis", "by")]
    rows = (
        {column: cells[column] for column in columns}
        for batch in batches
        for cells in _batch_rows(batch, template)
    )
    return csv_lines(columns, rows, bom=True)


def _batch_rows(batch: Batch, template: Template) -> Iterator[dict[str, object]]:
    fields = template.current.definition.enabled_fields
    citation = {f"batch_{part}": getattr(batch, part) for part in CITATION}
    caveats = Caveats()
    for page in batch.pages.filter(version__template=template):
        refresh_stale(batch.pages.filter(pk=page.pk))
        for number, row in enumerate(rows_of(page), 1):
            yield _cells(page.name, number, row, fields, caveats) | citation


def _cells(
    page: str, number: int, row: Row, fields: Sequence[Field], caveats: Caveats
) -> dict[str, object]:
    # A page that is still to be read with a changed template lacks the new fields.
    values = {field.id: row.values.get(field.id, Value()) for field in fields}
    standard = {field.id: _standard(values[field.id], field) for field in fields}
    named = caveats.of_next_row(values)
    cells = index_row(page, number, standard, named[NEEDS_REVIEW])
    cells |= {column: "|".join(named[column]) for column in (MACHINE_ONLY, SINGLE_KEYED)}
    cells["record_id"] = str(row.record.uuid)
    for key, value in values.items():
        cells[f"{key}_as_written"] = as_typed(value)
        cells[f"{key}_confidence"] = "" if value.answer else round(value.confidence, 3)
        cells[f"{key}_basis"] = value.basis
        cells[f"{key}_by"] = str(value.answer.author or "") if value.answer else ""
    return cells


def _standard(value: Value, field: Field) -> str:
    """Text that the type cannot take is kept as written. A date has another column for that."""
    meant = value.ditto_of or value
    return meant.written if not_understood(meant) and field.type != "date" else value.standard
