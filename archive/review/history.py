"""Everything that people have done to a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from archive.models import Answer, LineAnswer, Page, Record, RowChange, User, Value

REMOVALS = (RowChange.Kind.REMOVED, RowChange.Kind.DROPPED)


@dataclass(frozen=True)
class Entry:
    when: datetime
    author: User | None
    record: Record | None
    what: str
    before: str = ""
    after: str = ""
    late: bool = False
    restorable: bool = False


def history(page: Page) -> list[Entry]:
    """Newest first."""
    entries = [*_answers(page), *_line_answers(page), *_row_changes(page)]
    return sorted(entries, key=lambda entry: entry.when, reverse=True)


def _answers(page: Page) -> Iterator[Entry]:
    read = Value.objects.filter(field__record__page=page).exclude(reading=None)
    stood = dict(read.values_list("field", "reading__written"))
    labels = {field.id: field.label for field in page.definition.fields}
    answers = Answer.objects.filter(field__record__page=page).order_by("pk")
    for answer in answers.select_related("author", "field__record"):
        label = labels.get(answer.field.key) or answer.field.definition.label
        text = answer.written or f"({answer.get_content_display().lower()})"
        before = stood.get(answer.field_id, "")
        record = answer.field.record
        yield Entry(answer.created_at, answer.author, record, label, before, text, answer.late)
        if not answer.late:
            stood[answer.field_id] = text


def _line_answers(page: Page) -> Iterator[Entry]:
    stood: dict[int, str] = {}
    answers = LineAnswer.objects.filter(line__page=page).order_by("pk")
    for answer in answers.select_related("author", "line"):
        before, text = stood.get(answer.line_id, answer.line.text), answer.text or _("(blank)")
        what = _("Transcription")
        yield Entry(answer.created_at, answer.author, None, what, before, text, answer.late)
        if not answer.late:
            stood[answer.line_id] = text


def _row_changes(page: Page) -> Iterator[Entry]:
    for change in RowChange.objects.filter(record__page=page).select_related("author", "record"):
        yield Entry(
            change.created_at,
            change.author,
            change.record,
            change.get_kind_display(),
            restorable=change.kind in REMOVALS and change.record.removed,
        )
