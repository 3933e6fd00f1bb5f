"""The values that stand on a page."""

import math
import time
from dataclasses import dataclass
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet

from archive.models import Field, Page, Record, UnindexedPage, Value
from archive.review import staleness
from archive.review.counting import recount
from archive.review.dittos import carry_down
from archive.review.missed_rows import settle_rows
from archive.review.settling import settle


@dataclass(frozen=True)
class Row:
    record: Record
    values: dict[str, Value]  # by field id, switched on or not


def rows_of(page: Page, only: Q | None = None) -> list[Row]:
    """The page's records in order, less the removed ones, with all their values or `only` some."""
    values = (
        Value.objects.filter(field__record__page=page, field__record__removed=False)
        .filter(only or Q())
        .select_related("field__record", "reading", "answer__author", "ditto_of")
        .order_by("field__record__position", "field__record_id")
    )
    return [
        Row(record, {value.field.key: value for value in cells})
        for record, cells in groupby(values, key=lambda value: value.field.record)
    ]


def refresh(page: Page) -> None:
    """Call this with the page locked, after any change to its readings or rows."""
    Page.objects.filter(pk=page.pk, stale=True).update(stale=False)
    settle(page)
    carry_down(page)
    settle_rows(page)
    recount(page)
    UnindexedPage.note(page)


def refresh_field(field: Field) -> None:
    """Call this with the page locked, after an answer."""
    page = field.record.page
    if settle(page, [field.key]):
        carry_down(page)
        UnindexedPage.note(page)
    recount(page, [field.key])
    staleness.ask_for_upkeep(page.batch.collection_id)


def refresh_stale(pages: QuerySet[Page], seconds: float = math.inf) -> bool:
    """Says whether all were done in the time."""
    end = time.monotonic() + seconds
    while page := pages.filter(stale=True).order_by("pk").first():
        if time.monotonic() > end:
            return False
        with transaction.atomic():
            page.lock()
            refresh(page)
    return True
