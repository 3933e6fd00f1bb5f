"""The JPEG copies of a page that browsers are shown. The original is never sent."""

import functools
import threading
from io import BytesIO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from archive.models import Page
from recognition.results import Box

VIEW_SIDE = 5000
THUMBNAIL_SIDE = 480
CROP_SIDE = 2000
PAGES_KEPT_DECODED = 6  # a grey page takes 25 MB at most, and a coloured one 100 MB

_decoding = threading.Lock()


def write_pictures(page: Page, upright: Image.Image) -> None:
    """Writes the files and sets the page's fields; saving the page is left to the caller."""
    page.width, page.height = upright.size
    page.image.save(f"{page.pk}.jpg", ContentFile(_jpeg(upright, VIEW_SIDE)), save=False)
    page.thumbnail.save(
        f"{page.pk}-small.jpg", ContentFile(_jpeg(upright, THUMBNAIL_SIDE)), save=False
    )


def crop(page: Page, box: Box) -> bytes:
    with _decoding:  # a page's first crops are asked for together
        view = _decoded(str(page.image.name), page.read_at)
    scale = view.width / page.width
    part = Box.between(*(edge * scale for edge in (box.x, box.y, box.right, box.bottom)))
    return _jpeg(view.crop((part.x, part.y, part.right, part.bottom)), CROP_SIDE)


@functools.lru_cache(maxsize=PAGES_KEPT_DECODED)
def _decoded(name: str, _read_at: object) -> Image.Image:
    """A file's name may be used again once a page has been turned and read again."""
    with default_storage.open(name) as file:
        view = Image.open(file, formats=["JPEG"])
        view.load()
        return view


def _jpeg(image: Image.Image, longest_side: int) -> bytes:
    image = image.copy()
    image.thumbnail((longest_side, longest_side))
    file = BytesIO()
    image.save(file, "JPEG", quality=88)
    return file.getvalue()
