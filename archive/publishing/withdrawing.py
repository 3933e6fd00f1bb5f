"""Keeping one record or page from the public. Members still have it, and nothing is lost."""

from django.db import transaction
from django.db.models import QuerySet

from archive.models import Collection, Page, Record
from archive.review.staleness import mark_stale
from archive.search.acts import halves


@transaction.atomic
def set_record(record: Record, withdrawn: bool) -> None:
    """With the other half of an act that runs over the page."""
    for half in halves(record):
        Record.objects.filter(pk=half.pk).update(withdrawn=withdrawn)
        mark_stale(half.collection, pk=half.page_id)  # who may be asked about it has changed


@transaction.atomic
def set_page(page: Page, withdrawn: bool) -> None:
    """An act that is partly on the page goes whole, and is restored as a record of its own."""
    records = page.records.filter(removed=False)
    for record in {records.first(), records.last()} if withdrawn else ():
        if record and halves(record) != [record]:
            set_record(record, True)
    Page.objects.filter(pk=page.pk).update(withdrawn=withdrawn)
    mark_stale(page.collection, pk=page.pk)


def pages(collection: Collection) -> QuerySet[Page]:
    withdrawn = Page.objects.filter(withdrawn=True, batch__collection=collection)
    return withdrawn.select_related("batch").order_by("batch", "position")


def records(collection: Collection) -> QuerySet[Record]:
    # As a list, so that the database starts from the few that are withdrawn.
    withdrawn = list(Record.objects.filter(withdrawn=True).order_by().values_list("pk", flat=True))
    own = Record.objects.filter(pk__in=withdrawn, page__batch__collection=collection)
    return own.select_related("page__batch").order_by("page__batch", "page__position", "position")
