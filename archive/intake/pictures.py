"""The JPEG copies of a page that browsers are shown. The original is never sent."""

import functools
import threading
import uuid
from io import BytesIO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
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
    name = uuid.uuid4().hex  # caches go by it
    page.image.save(f"{name}.jpg", ContentFile(_jpeg(upright, VIEW_SIDE)), save=False)
    page.thumbnail.save(
        f"{name}-small.jpg", ContentFile(_jpeg(upright, THUMBNAIL_SIDE)), save=False
    )


def save_pictures(page: Page) -> None:
    """Call this in a transaction. The files that they replace go once it commits."""
    before = Page.objects.values_list("image", "thumbnail").get(pk=page.pk)
    page.save(update_fields=["width", "height", "image", "thumbnail"])
    for name in set(before) - {"", page.image.name, page.thumbnail.name}:
        transaction.on_commit(functools.partial(default_storage.delete, name), robust=True)


def view_of(page: Page) -> Image.Image:
    """The upright page as browsers get it, which may be smaller than `page.width`."""
    with _decoding:  # a page's first crops are asked for together
        return _decoded(str(page.image.name))


def crop(page: Page, box: Box) -> bytes:
    view = view_of(page)
    scale = view.width / page.width
    part = Box.between(*(edge * scale for edge in (box.x, box.y, box.right, box.bottom)))
    return _jpeg(view.crop((part.x, part.y, part.right, part.bottom)), CROP_SIDE)


@functools.lru_cache(maxsize=PAGES_KEPT_DECODED)
def _decoded(name: str) -> Image.Image:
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
