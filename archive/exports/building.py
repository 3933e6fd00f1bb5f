"""Writing a format to a temporary file, for an errand to store."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from django.core.files import File

from archive.exports.export import Export, Format, Progress
from archive.jobs import errands
from archive.models import Errand

SECONDS_BETWEEN_REPORTS = 0.5


@contextmanager
def built(export: Export, format: Format, progress: Progress) -> Iterator["File[bytes]"]:
    """The file's name is the one to download it under."""
    with TemporaryFile() as file:
        format.write(export, file, progress)
        file.seek(0)
        yield File(file, format.file_name(export.title))


def reporter(errand: Errand) -> Progress:
    due = 0.0

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            errands.report(errand, done, total)
            due = time.monotonic() + SECONDS_BETWEEN_REPORTS

    return report
