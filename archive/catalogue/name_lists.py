"""A collection's lists of names and places."""

from django.utils.translation import gettext as _

from archive.jobs import dispatch
from archive.models import Collection, Page
from recognition.errors import InputError

MOST_LISTS = 12


def add_list(collection: Collection, kind: str, name: str, counts: dict[str, float]) -> None:
    """It replaces a list of the same kind and file name."""
    if collection.name_lists.exclude(kind=kind, file_name=name).count() >= MOST_LISTS:
        raise InputError(_("a collection holds at most %d lists, so remove one") % MOST_LISTS)
    collection.name_lists.update_or_create(kind=kind, file_name=name, defaults={"counts": counts})


def read_again(collection: Collection) -> None:
    pages = Page.objects.filter(batch__collection=collection, holds_no_records=False)
    dispatch.read_again(pages.exclude(read_at=None))
