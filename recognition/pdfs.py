"""A PDF's pages as pictures, one at a time."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageChops

from recognition.errors import InputError
from recognition.language import gettext

DRAWN_SCALE = 300 / 72  # pixels a point, for a page that is no scan
MOST_DRAWN_PIXELS = 25_000_000
LEAST_SHARE = 0.02  # of the page; a smaller picture is a stamp or a logo
MOST_MARGIN = 4  # times the scan's pixels that its page may take, where that is over the above
_STARTS_OF_OTHERS = (b"\xff\xd8", b"\x89PNG", b"II", b"MM", b"RIFF", b"\0\0\0", b"PK")

_one_at_a_time = threading.Lock()  # PDFium is not thread-safe


class _Picture(NamedTuple):
    width: int
    height: int
    area: float  # in square points


def is_pdf(file: BinaryIO) -> bool:
    """The mark may come after a web server's or a mailer's leavings."""
    file.seek(0)
    start = file.read(1024)
    file.seek(0)
    return b"%PDF-" in start and not start.startswith(_STARTS_OF_OTHERS)


def count_pages(file: BinaryIO) -> int:
    with _opened(file) as document:
        return len(document)


def render(file: BinaryIO, number: int, check_size: Callable[[int, int], None]) -> Image.Image:
    """At the resolution of the scan that the page holds, and turned as the page says."""
    with _opened(file) as document:
        if number >= len(document):
            raise InputError(gettext("it has no page {number}").format(number=number + 1))
        with closing(document[number]) as page:
            width, height = page.get_size()
            pictures = list(_pictures(page))
            for picture in pictures:
                check_size(picture.width, picture.height)
            size = [
                max(1, round(side * _scale(pictures, width * height))) for side in (width, height)
            ]
            check_size(*size)
            return _drawn(page, *size)


@contextmanager
def _opened(file: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    try:
        with _one_at_a_time, closing(pdfium.PdfDocument(file)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(
                gettext("it is a password-protected PDF: save a copy without one")
            ) from error
        raise InputError(
            gettext("it is a PDF that is damaged, cut short or without pages")
        ) from error


def _pictures(page: pdfium.PdfPage) -> Iterator[_Picture]:
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        area, part = 1.0, image
        while part is not None:
            matrix = part.get_matrix()
            area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
            part = part.container
        width, height = image.get_px_size()
        yield _Picture(width, height, area)


def _scale(pictures: list[_Picture], area: float) -> float:
    """A scan may be stored in strips, or as a coarse background under finer ink."""
    drawn = min(DRAWN_SCALE, math.sqrt(MOST_DRAWN_PIXELS / area))
    scans = [picture for picture in pictures if picture.area > LEAST_SHARE * area]
    if not scans:
        return drawn
    finest = max(scan.width * scan.height / scan.area for scan in scans)
    covered = sum(scan.area for scan in scans) / area
    if covered * MOST_MARGIN > 1:
        return math.sqrt(finest)
    return max(drawn, math.sqrt(min(finest, MOST_MARGIN * MOST_DRAWN_PIXELS / area)))


def _drawn(page: pdfium.PdfPage, width: int, height: int) -> Image.Image:
    """`page.render` rounds the size up, and one pixel too many blurs the whole scan."""
    kind, flags = pdfium.raw.FPDFBitmap_BGR, pdfium.raw.FPDF_ANNOT
    with closing(pdfium.PdfBitmap.new_native(width, height, kind)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
        pdfium.raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
        picture: Image.Image = bitmap.to_pil()
    red, *others = picture.split()
    coloured = any(ImageChops.difference(red, other).getbbox() for other in others)
    return picture if coloured else red
