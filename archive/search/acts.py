"""An act that runs over a page is two records, but one hit and one public page."""

from django.db.models import Q

from archive.models import Page, Record
from archive.review.dittos import page_before, with_records
from archive.review.running_on import carries_on
from archive.review.values import rows_of


def halves(record: Record) -> list[Record]:
    """In order. Most acts are whole in one record."""
    if not (other := _beside(record)):
        return [record]
    both = [other, record] if record.unopened else [record, other]
    rows = [row for half in both for row in rows_of(half.page, Q(field__record=half))]
    return both if len(rows) == len(both) and carries_on(*rows) else [record]


def _beside(record: Record) -> Record | None:
    if not (record.unopened or record.unclosed):
        return None
    page = page_before(record.page) if record.unopened else page_after(record.page)
    records = Record.objects.filter(page=page, removed=False)
    return records.last() if record.unopened else records.first()


def page_after(page: Page) -> Page | None:
    """The next that has records."""
    return with_records(page.batch).filter(position__gt=page.position).first()
