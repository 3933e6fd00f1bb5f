"""The values that stand on a page."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet

from archive.models import Collection, Field, Page, Record, UnindexedPage, Value
from archive.models.sharing import giving_way
from archive.review import staleness
from archive.review.counting import recount
from archive.review.dittos import carry_down
from archive.review.missed_rows import settle_rows
from archive.review.repeating import Reach
from archive.review.settling import settle
from archive.review.stored import Stored

FETCHED_AT_ONCE = 10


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
    settle(Stored(page), _collection_now(page))
    later = carry_down(page)
    settle_rows(stored := Stored(page))
    for each in (stored, *map(Stored, later)):
        recount(each)
    UnindexedPage.note(page)


def refresh_field(field: Field, collection: Collection | None = None) -> None:
    """Call this with the page locked, after an answer. Any `collection` was loaded since."""
    page, key = field.record.page, field.key
    changed = [stored := Stored(page, key)]
    if reach := settle(stored, collection or _collection_now(page)):
        UnindexedPage.note(page)
    if reach >= Reach.DITTOS:
        later = carry_down(page, [key], onwards=reach == Reach.NEXT_PAGE)
        changed = [Stored(each, key) for each in (page, *later)]
    field.value = changed[0].values[field.pk]
    for each in changed:
        recount(each)
    staleness.ask_for_upkeep(page.batch.collection_id)


def _collection_now(page: Page) -> Collection:
    return Collection._base_manager.get(pk=page.batch.collection_id)


def refresh_stale(pages: QuerySet[Page], seconds: float = math.inf, polite: bool = False) -> bool:
    """Says whether all were done in the time."""
    end = time.monotonic() + seconds
    stale = pages.filter(stale=True).select_related("batch", "version").order_by("pk")
    while some := list(stale[:FETCHED_AT_ONCE]):
        for page in some:
            if time.monotonic() > end:
                return False
            with giving_way(polite), transaction.atomic(), suppress(Page.DoesNotExist):
                page.lock()
                refresh(page)
    return True
