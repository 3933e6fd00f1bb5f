"""The index as CSV: the command line's columns, then identity, citation and provenance."""

from collections.abc import Iterator, Sequence

from archive.exports.caveats import MACHINE_ONLY, NEEDS_REVIEW, SINGLE_KEYED, Caveats
from archive.models import Batch, Template, Value
from archive.review.answers import as_typed, not_understood
from archive.review.running_on import as_one, carries_on
from archive.review.values import Row, refresh_stale, rows_of
from recognition.formats.index_csv import index_columns, index_row
from recognition.formats.spreadsheets import csv_lines
from recognition.record_templates import Field

CITATION = ("archive", "call_number", "title", "place", "years")
ALSO_AS_WRITTEN = ("date", "place")


def index_csv(
    template: Template, batches: Sequence[Batch], provenance: bool = False
) -> Iterator[str]:
    """The batches' pages that follow the template. Two pages at most are held in memory."""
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
    for page, rows in _pages(batch, template):
        for number, halves in enumerate(rows, 1):
            yield _cells(page, number, halves, fields, caveats) | citation


def _pages(batch: Batch, template: Template) -> Iterator[tuple[str, list[list[Row]]]]:
    """Each name with its rows. An act is on the page where it starts, with its end beside it."""
    name = ""
    held: list[list[Row]] = []
    for page in batch.pages.filter(version__template=template):
        refresh_stale(batch.pages.filter(pk=page.pk))
        rows = rows_of(page)
        if held and rows and carries_on(held[-1][0], rows[0]):
            held[-1].append(rows.pop(0))
        yield name, held
        name, held = page.name, [[row] for row in rows]
    yield name, held


def _cells(
    page: str, number: int, halves: Sequence[Row], fields: Sequence[Field], caveats: Caveats
) -> dict[str, object]:
    # A page that is still to be read with a changed template lacks the new fields.
    each = [{field.id: row.values.get(field.id, Value()) for field in fields} for row in halves]
    values = {field.id: as_one(field, [own[field.id] for own in each]) for field in fields}
    standard = {field.id: _standard(values[field.id], field) for field in fields}
    named = caveats.of_next_row(*each)
    cells = index_row(page, number, standard, named[NEEDS_REVIEW])
    cells |= {column: "|".join(named[column]) for column in (MACHINE_ONLY, SINGLE_KEYED)}
    cells["record_id"] = str(halves[0].record.uuid)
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
