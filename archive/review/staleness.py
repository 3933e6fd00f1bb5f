"""Putting off work that touches many pages. The collection's upkeep does it, a slice at a time."""

from django.db.models import QuerySet
from django.utils import timezone

from archive.models import Collection, Page


def read_pages(collection: Collection) -> QuerySet[Page]:
    return Page.objects.filter(batch__collection=collection, read_at__isnull=False)


def mark_stale(collection: Collection, **filters: object) -> None:
    """Have the collection's pages, or those that match, settled again."""
    read_pages(collection).filter(stale=False, **filters).update(stale=True)
    ask_for_upkeep(collection.pk)


def ask_for_upkeep(collection_id: int) -> None:
    now = timezone.now()
    Collection.objects.filter(pk=collection_id, upkeep_at__gt=now).update(upkeep_at=now)
