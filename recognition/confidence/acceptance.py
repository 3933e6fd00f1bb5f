"""Which of a page's readings may pass unseen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from recognition.confidence.calibration import Calibration, accepted
from recognition.entities.carrying import Outcome
from recognition.record_templates import Field, RecordTemplate
from recognition.results import PageResult, Record


def judged_pages(
    outcomes: Iterable[Outcome], template: RecordTemplate, calibration: Calibration, target: float
) -> Iterator[Outcome]:
    for scan, page in outcomes:
        if isinstance(page, PageResult):
            page = replace(page, records=judged(page.records, template, calibration, target))
        yield scan, page


def judged(
    records: Sequence[Record], template: RecordTemplate, calibration: Calibration, target: float
) -> tuple[Record, ...]:
    """With `accepted` set. A ditto at the top of the page still depends on the page before."""
    columns = {
        field.id: accepted(_errors(records, field, calibration), target)
        for field in template.enabled_fields
        if calibration.knows(field.id, field.type)
    }
    return tuple(
        replace(
            record,
            fields={
                name: replace(reading, accepted=name in columns and columns[name][row])
                for name, reading in record.fields.items()
            },
        )
        for row, record in enumerate(records)
    )


def _errors(records: Sequence[Record], field: Field, calibration: Calibration) -> list[float]:
    """A ditto adds its own risk to its source's, so it is never accepted without it."""
    signals = [() if each.unexplained else each.fields[field.id].signals for each in records]
    errors = calibration.errors(field.id, field.type, signals)
    for row, record in enumerate(records[1:], 1):
        if record.fields[field.id].ditto:
            errors[row] = max(errors[row - 1], 1 - (1 - errors[row]) * (1 - errors[row - 1]))
    return errors
