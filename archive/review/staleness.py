"""Putting off work that touches many pages. The collection's upkeep does it, a slice at a time."""

from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from archive.models import Collection, Page
from archive.models.prepared import prepared

MARKED_AT_ONCE = 500


def read_pages(collection: Collection) -> QuerySet[Page]:
    return Page.objects.filter(batch__collection=collection, read_at__isnull=False)


def mark_stale(collection: Collection, *conditions: Q, **filters: object) -> None:
    """Have the collection's pages, or those that match, settled again. Hold no page's lock.

    Pages are locked in the order in which dittos are carried down, so that neither waits for ever.
    """
    pages = read_pages(collection)
    in_order = ("batch", "position", "pk")
    pks = list(
        pages.filter(*conditions, **filters).order_by(*in_order).values_list("pk", flat=True)
    )
    for start in range(0, len(pks), MARKED_AT_ONCE):
        some = Page.objects.filter(pk__in=pks[start : start + MARKED_AT_ONCE]).order_by(*in_order)
        with transaction.atomic(savepoint=False):
            locked = some.select_for_update(no_key=True).values("pk")
            Page.objects.filter(pk__in=locked).update(stale=True)
    ask_for_upkeep(collection.pk)
    # An upkeep that began meanwhile cannot have seen the marks.
    transaction.on_commit(partial(ask_for_upkeep, collection.pk), robust=True)


@transaction.atomic(savepoint=False)
def ask_for_upkeep(collection_id: int) -> None:
    """It waits for nobody: whoever has the collection's row is asking too, or is the upkeep."""
    if _resting(collection_id, now := timezone.now()):
        Collection.objects.filter(pk=collection_id).update(upkeep_at=now)


@prepared
def _resting(collection: int, now: datetime) -> QuerySet[Collection, tuple[int]]:
    resting = Collection.objects.filter(pk=collection, upkeep_at__gt=now).order_by()
    return resting.select_for_update(skip_locked=True, no_key=True).values_list("pk")
