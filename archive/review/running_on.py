"""An act that runs over a page is two records, each keyed on its own page, but one exported row.

Nothing links them in the database, so pages may be read in any order, and again.
"""

from typing import Protocol

from archive.models import Content, Page
from archive.review.dittos import page_before
from archive.review.values import Row, rows_of
from recognition.prose.running_on import clash
from recognition.record_templates import Field


class Said(Protocol):
    """A value, or an export's copy of one."""

    @property
    def content(self) -> str: ...
    @property
    def written(self) -> str: ...
    @property
    def standard(self) -> str: ...
    @property
    def answer_id(self) -> int | None: ...


def carries_on(start: Row, end: Row) -> bool:
    """Of one page's last row and a later one's first, by the values that stand now."""
    if not (start.record.unclosed and end.record.unopened) or start.record.unopened:
        return False
    page = end.record.page
    shared = [f for f in page.definition.enabled_fields if f.id in start.values.keys() & end.values]
    apart = (tell_apart(field, start.values[field.id], end.values[field.id]) for field in shared)
    return page_before(page) == start.record.page and not any(apart)


def page_continued(page: Page) -> Page | None:
    """That of the act which this page's first record ends."""
    before = page_before(page) if page.records.filter(unopened=True).exists() else None
    starts, ends = (rows_of(before), rows_of(page)) if before else ([], [])
    return before if starts and ends and carries_on(starts[-1], ends[0]) else None


def tell_apart(field: Field, first: Said, second: Said) -> bool:
    """One row has no room for two different answers."""
    answers = {
        value.standard or value.written
        for value in (first, second)
        if value.answer_id and value.content == Content.TEXT
    }
    return (len(answers) > 1 and not field.many) or clash(field, first.standard, second.standard)
