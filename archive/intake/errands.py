"""Scans that a worker fetches: from a folder on the server, or by a IIIF manifest."""

from collections.abc import Callable

from django.db.models import QuerySet

from archive.intake import fetching, folders, iiif
from archive.jobs import errands
from archive.models import Batch, Errand, User

INTAKES: dict[str, errands.Doing] = {
    folders.KIND: folders.take_folder,
    iiif.KIND: iiif.take_manifest,
}
_CHECKS: dict[str, Callable[[str], object]] = {
    folders.KIND: folders.allowed,
    iiif.KIND: fetching.parsed,
}


def fetches_of(batch: Batch) -> QuerySet[Errand]:
    """Those that are under way, or have failed."""
    return batch.errands.filter(kind__in=INTAKES).exclude(state=Errand.State.DONE).order_by("pk")


def start_fetch(batch: Batch, kind: str, source: str, author: User) -> None:
    """Asking again replaces a try that failed, and adds nothing to one that is under way."""
    _CHECKS[kind](source)
    options = {"source": source}
    same = fetches_of(batch).filter(options=options)
    same.filter(state=Errand.State.FAILED).delete()
    if not same.exists():
        errands.start(
            kind=kind, collection=batch.collection, batch=batch, author=author, options=options
        )
