"""What the page editor shows of a field or a line."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.models import Basis, Content, Line, Page, Record, Value
from archive.review.answers import as_typed, not_understood, standing_answer
from archive.review.values import rows_of
from recognition.results import Box

LOW, HIGH = 0.5, 0.9


@dataclass(frozen=True)
class Cell:
    kind: str
    pk: int
    label: str
    box: Box
    text: str
    seen: int | None  # the answer that stands
    tint: str
    status: str
    note: str = ""  # the standard value, where that is not the text
    warning: bool = False
    alternatives: tuple[str, ...] = ()


def grid(page: Page) -> list[tuple[Record, list[Cell]]]:
    fields = page.definition.enabled_fields
    return [
        (row.record, [_field_cell(row.values[field.id], field.label) for field in fields])
        for row in rows_of(page)
    ]


def transcription(page: Page) -> list[Cell]:
    lines = page.lines.prefetch_related("answers__author")
    return [_line_cell(line, _("Line %d") % number) for number, line in enumerate(lines, 1)]


def _field_cell(value: Value, label: str) -> Cell:
    if value.answer:
        tint, status = "checked", f"{value.get_basis_display()} · {value.answer.author or '–'}"
    else:
        tint, status = _tint(value.confidence), _sureness(value.confidence)
        if value.basis == Basis.ACCEPTED or not value.reading:
            status = value.get_basis_display()
    note, warning = _note(value)
    alternatives = value.reading.alternatives if value.reading else ()
    return Cell(
        kind="field",
        pk=value.pk,
        label=label,
        box=value.field.box,
        text=as_typed(value),
        seen=value.answer_id,
        tint=tint,
        status=status,
        note=note,
        warning=warning,
        alternatives=tuple(alternatives),
    )


def _note(value: Value) -> tuple[str, bool]:
    if value.content == Content.DITTO and not value.ditto_of:
        return _("nothing above to repeat"), True
    if not_understood(value):
        return _("not understood"), True
    if value.content == Content.UNREADABLE:
        return _("unreadable"), False
    return ("" if value.standard == as_typed(value) else value.standard), False


def _line_cell(line: Line, label: str) -> Cell:
    if answer := standing_answer(line):
        status = f"{Basis.EDITED.label} · {answer.author or '–'}"
        return Cell("line", line.pk, label, line.box, answer.text, answer.pk, "checked", status)
    tint, status = _tint(line.confidence), _sureness(line.confidence)
    return Cell("line", line.pk, label, line.box, line.text, None, tint, status)


def _tint(confidence: float) -> str:
    return "low" if confidence < LOW else "middle" if confidence < HIGH else "high"


def _sureness(confidence: float) -> str:
    return _("Not checked · the machine is %d%% sure") % min(99, int(confidence * 100))
