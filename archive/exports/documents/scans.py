"""The upright copy of a page that goes into a document. A very large scan's copy is smaller."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils.translation import gettext as _
from PIL import Image

from archive.exports.export import Export, Progress
from archive.exports.index import IndexPage
from archive.models import Page, Record
from archive.models.pages import SECOND_SCAN
from recognition.errors import InputError
from recognition.results import Box


@dataclass(frozen=True, slots=True)
class Scan:
    page_id: int
    name: str
    stored_as: str  # a JPEG
    width: int
    height: int
    grey: bool
    scale: float  # from the page's pixels to its own

    def open(self) -> IO[bytes]:
        return default_storage.open(self.stored_as)

    def box(self, box: Box) -> Box:
        """In its own pixels, and inside it."""
        left, top, right, bottom = (at * self.scale for at in (box.x, box.y, box.right, box.bottom))
        left, top = min(left, self.width - 1), min(top, self.height - 1)
        return Box.between(left, top, min(right, self.width), min(bottom, self.height))


def scan_of(export: Export, page_id: int) -> Scan | None:
    """None for a page that could not be opened, or that shows what the export must leave out."""
    pages = Page.objects.filter(pk=page_id).exclude(image="")
    # A second scan has no records to say whether it shows one that is withdrawn.
    page = (pages.exclude(SECOND_SCAN) if export.options.public_only else pages).first()
    if not page or (export.options.public_only and _shows_withdrawn(page)):
        return None
    name = str(page.image.name)
    with default_storage.open(name) as file, Image.open(file, formats=["JPEG"]) as image:
        scale = image.width / page.width
        return Scan(page.pk, page.name, name, image.width, image.height, image.mode == "L", scale)


def scanned_pages(export: Export, progress: Progress) -> Iterator[tuple[IndexPage, Scan]]:
    found = False
    for page in export.pages(progress, detail=False):
        if scan := scan_of(export, page.pk):
            found = True
            yield page, scan
    if not found:
        raise InputError(_("There is no page to export."))


def _shows_withdrawn(page: Page) -> bool:
    """An act that runs over a page is withdrawn whole."""
    beside = page.neighbours(Page.objects.filter(batch=page.batch_id))
    runs_on = Q(page=beside["previous"], unclosed=True) | Q(page=beside["next"], unopened=True)
    return page.withdrawn or Record.objects.filter(Q(page=page) | runs_on, withdrawn=True).exists()
