"""A page's pixels at full resolution, from wherever the originals are kept. For workers only."""

import functools
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from django.core.files.storage import FileSystemStorage, default_storage
from PIL.Image import Image

from archive.models import Page, Stage, Upload
from recognition import images, results
from recognition.results import Layout
from recognition.scans import Scan

COPIES_KEPT = 3


def upright(page: Page) -> Image:
    """As the page's boxes see it."""
    return images.upright(as_scanned(page), layout_of(page))


def as_scanned(page: Page) -> Image:
    """As the pipeline takes it: its part of a split scan, not yet turned."""
    with opened(page.upload) as file:
        scan = images.open_page(file, page.frame)
    return scan.crop(tuple(page.crop)) if page.crop else scan


def saved_scan(page: Page, folder: Path) -> Scan:
    """`as_scanned`, in grey, for work that reads its pages from files."""
    path = folder / f"{page.pk}.png"
    as_scanned(page).convert("L").save(path, compress_level=1)
    return Scan(str(page.pk), path)


def layout_of(page: Page) -> Layout:
    last = page.results.filter(stage=Stage.LAYOUT).order_by("pk").last()
    return results.unpack(Layout, bytes(last.data)) if last else Layout(page.width, page.height)


@contextmanager
def opened(upload: Upload) -> Iterator[BinaryIO]:
    """A remote storage sends the whole file, so the last few are kept for their other pages."""
    name = str(upload.file.name)
    if isinstance(default_storage, FileSystemStorage):
        with default_storage.open(name) as file:
            yield cast(BinaryIO, file.file)
    else:
        with Path(_local_copy(name, upload.sha256).name, "copy").open("rb") as copy:
            yield copy


@functools.lru_cache(maxsize=COPIES_KEPT)
def _local_copy(name: str, _sha256: str) -> "tempfile.TemporaryDirectory[str]":
    """The folder goes when the cache lets go of it."""
    folder = tempfile.TemporaryDirectory(prefix="kinscribe-", ignore_cleanup_errors=True)
    with default_storage.open(name) as file, Path(folder.name, "copy").open("wb") as copy:
        shutil.copyfileobj(file, copy)
    return folder
