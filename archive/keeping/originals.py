"""Checking that each original is still the file that was uploaded."""

from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from archive.models import Upload
from archive.storage.checksums import digest_of

AT_ONCE = 500


def originals() -> QuerySet[Upload]:
    """A file that could not be had has a row, and nothing to check."""
    return Upload.objects.exclude(file="").exclude(sha256="")


def checksum(name: str) -> str:
    with default_storage.open(name) as file:
        return digest_of(file)


def check_all() -> Iterator[tuple[Upload, str | None]]:
    """Each original and what is wrong with it. No query stays open while files are read."""
    rows, last = originals().select_related("batch__collection").order_by("pk"), 0
    while uploads := list(rows.filter(pk__gt=last)[:AT_ONCE]):
        yield from ((upload, _fault(upload)) for upload in uploads)
        last = uploads[-1].pk


def _fault(upload: Upload) -> str | None:
    try:
        return None if checksum(str(upload.file.name)) == upload.sha256 else "has changed"
    except FileNotFoundError:
        return "is missing" if originals().filter(pk=upload.pk).exists() else None
    except OSError as error:
        return f"cannot be read: {error.strerror or error}"
