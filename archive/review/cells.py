"""What the page editor shows of a field or a line."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _

from archive.models import CHECKED, UNCHECKED, Basis, Content, Line, Page, Record, Value, Way
from archive.review.answers import as_typed, not_understood, standing_answer
from archive.review.values import Row, rows_of
from recognition.entities.values import allowed_values
from recognition.record_templates import Field, RecordTemplate
from recognition.results import Box

LOW, HIGH = 0.5, 0.9
MOST_COLUMNS_BESIDE_THE_SCAN = 5
TINTS: dict[str, str] = {
    **dict.fromkeys(CHECKED, "checked"),
    **dict.fromkeys(UNCHECKED, "single"),
    Basis.ACCEPTED: "accepted",
    Basis.DISPUTED: "disputed",
}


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
    confirmed: bool = False  # so that confirming it again would add nothing
    note: str = ""  # the standard value, where that is not the text
    warning: bool = False
    alternatives: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Grid:
    heading: list[Cell]  # shown once, though every row has it
    columns: list[Field]
    rows: list[tuple[Record, list[Cell]]]

    @property
    def wide(self) -> bool:
        return len(self.columns) > MOST_COLUMNS_BESIDE_THE_SCAN


def grid(page: Page) -> Grid:
    template, rows = page.definition, rows_of(page)
    columns = [f for f in template.enabled_fields if f.id not in template.heading_ids]
    heading = [f for f in template.enabled_fields if f not in columns]
    return Grid(
        _cells(rows[0], heading, template) if rows else [],
        columns,
        [(row.record, _cells(row, columns, template)) for row in rows],
    )


def around(page: Page, record: Record, key: str) -> list[Cell]:
    """A field's row, and its column, down which a change may have carried."""
    template = page.definition
    rows = rows_of(page, only=Q(field__record=record) | Q(field__key=key))
    return [cell for row in rows for cell in _cells(row, template.enabled_fields, template)]


def _cells(row: Row, fields: Iterable[Field], template: RecordTemplate) -> list[Cell]:
    return [
        _field_cell(row.values[field.id], field.shown_label, allowed_values(field, template))
        for field in fields
        if field.id in row.values
    ]


def transcription(page: Page) -> list[Cell]:
    lines = page.lines.prefetch_related("answers__author")
    return [_line_cell(line, _("Line %d") % number) for number, line in enumerate(lines, 1)]


def _field_cell(value: Value, label: str, choices: tuple[str, ...]) -> Cell:
    note, warning = _note(value, choices)
    alternatives = value.reading.alternatives if value.reading else ()
    return Cell(
        kind="field",
        pk=value.pk,
        label=label,
        box=value.field.box,
        text=as_typed(value),
        seen=value.answer_id,
        tint=tint_of(value),
        status=status_of(value),
        confirmed=_is_confirmed(value),
        note=note,
        warning=warning,
        alternatives=tuple(alternatives),
        choices=choices,
    )


def tint_of(value: Value) -> str:
    return TINTS.get(value.basis) or ("waiting" if value.answer else _tint(value.confidence))


def status_of(value: Value) -> str:
    parts = [value.get_basis_display()]
    if value.answer and value.basis == Basis.DOUBTED:
        parts.append(_("keyed by %s, and waiting for someone else") % (value.answer.author or "–"))
    elif value.answer and value.basis != Basis.DISPUTED:
        parts.append(str(value.answer.author or "–"))
    elif value.reading and not value.answer:
        parts.append(_sureness(value.confidence, calibrated=value.error is not None))
    if value.ditto_of and value.ditto_of.basis not in CHECKED:
        parts.append(_("what it repeats is not checked"))
    return " · ".join(parts)


def _is_confirmed(value: Value) -> bool:
    edited_own = value.basis in UNCHECKED and value.answer and value.answer.way == Way.EDITOR
    return value.basis in CHECKED or bool(edited_own)


def _note(value: Value, choices: tuple[str, ...]) -> tuple[str, bool]:
    if value.content == Content.DITTO and not value.ditto_of_id:
        return _("nothing above to repeat"), True
    if not_understood(value):
        return _("not one of %s") % ", ".join(choices) if choices else _("not understood"), True
    if value.content == Content.UNREADABLE:
        return _("unreadable"), False
    return ("" if value.standard == as_typed(value) else value.standard), False


def _line_cell(line: Line, label: str) -> Cell:
    if answer := standing_answer(line):
        how = _("From an uploaded transcription") if answer.imported else Basis.EDITED.label
        status = f"{how} · {answer.author or '–'}"
        text, seen = answer.text, answer.pk
        return Cell("line", line.pk, label, line.box, text, seen, "checked", status, confirmed=True)
    status = f"{Basis.DOUBTED.label} · {_sureness(line.confidence, calibrated=False)}"
    return Cell("line", line.pk, label, line.box, line.text, None, _tint(line.confidence), status)


def _tint(confidence: float) -> str:
    return "low" if confidence < LOW else "middle" if confidence < HIGH else "high"


def _sureness(confidence: float, calibrated: bool) -> str:
    if calibrated:
        return _("%s%% likely to be right") % min(99.9, int(confidence * 1000) / 10)
    return _("the machine is %d%% sure, uncalibrated") % min(99, int(confidence * 100))
