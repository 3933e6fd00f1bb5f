"""Changing the rules by which a collection's fields are checked."""

from django.db import transaction

from archive.models import Collection
from archive.review import staleness
from archive.review.values import refresh_stale

WHILE_WAITING = 2  # seconds of settling; the collection's upkeep does the rest
FEW_PAGES = 20  # more could not be finished in that time, so the archivist is not kept


def change_review(collection: Collection, **settings: object) -> None:
    """Only what changed is written, since the worker keeps other columns of the same row."""
    changed = [name for name, value in settings.items() if getattr(collection, name) != value]
    if not changed:
        return
    for name in changed:
        setattr(collection, name, settings[name])
    with transaction.atomic():
        collection.save(update_fields=changed)
        staleness.mark_stale(collection)
    if (pages := staleness.read_pages(collection))[: FEW_PAGES + 1].count() <= FEW_PAGES:
        refresh_stale(pages, WHILE_WAITING, polite=True)
