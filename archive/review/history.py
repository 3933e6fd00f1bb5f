"""Everything that people have done to a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from archive.models import Answer, LineAnswer, Page, Record, RowChange, User, Value, Way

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
    withdrawn: bool = False
    way: str = ""
    field: int | None = None


def history(page: Page) -> list[Entry]:
    """Newest first."""
    entries = [*_answers(page), *_line_answers(page), *_row_changes(page), *_retags(page)]
    return sorted(entries, key=lambda entry: entry.when, reverse=True)


def _answers(page: Page) -> Iterator[Entry]:
    read = Value.objects.filter(field__record__page=page).exclude(reading=None)
    stood = dict(read.values_list("field", "reading__written"))
    labels = {field.id: field.shown_label for field in page.definition.fields}
    answers = Answer.objects.filter(field__record__page=page).exclude(way=Way.KNOWN)
    for answer in answers.select_related("author", "field__record").order_by("pk"):
        text = answer.written or f"({answer.get_content_display().lower()})"
        yield Entry(
            answer.created_at,
            answer.author,
            answer.field.record,
            labels.get(answer.field.key) or answer.field.definition.shown_label,
            # Only an edit replaces what stood. Any other answer is one voice among several.
            stood.get(answer.field_id, "") if answer.way == Way.EDITOR else "",
            text,
            answer.late,
            withdrawn=answer.withdrawn,
            way=answer.get_way_display(),
            field=answer.field_id,
        )
        if not (answer.late or answer.withdrawn):
            stood[answer.field_id] = text


def _line_answers(page: Page) -> Iterator[Entry]:
    stood: dict[int, str] = {}
    answers = LineAnswer.objects.filter(line__page=page).order_by("pk")
    for answer in answers.select_related("author", "line"):
        before, text = stood.get(answer.line_id, answer.line.text), answer.text or _("(blank)")
        what = _("Transcription")
        way = _("From an uploaded transcription") if answer.imported else ""
        yield Entry(
            answer.created_at, answer.author, None, what, before, text, answer.late, way=way
        )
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


def _retags(page: Page) -> Iterator[Entry]:
    for retag in page.retags.select_related("author"):
        tag = (
            f"{retag.category} {retag.person}".replace("_", " ") if retag.category else _("(blank)")
        )
        yield Entry(retag.created_at, retag.author, None, _("Tag"), after=f"{retag.text}: {tag}")
