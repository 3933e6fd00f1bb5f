"""Decode scans. Every page that Kinscribe shows or reads comes through here."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from recognition import pdfs
from recognition.arrays import Grey
from recognition.errors import InputError
from recognition.language import gettext
from recognition.results import Layout

MAX_PIXELS = 200_000_000
MAX_PAGES = 10_000  # in one file
Image.MAX_IMAGE_PIXELS = None  # Pillow's own cap would be a second limit, and a lower one
pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

_KINDS = (JpegImageFile, PngImageFile, TiffImageFile, WebPImageFile, Jpeg2KImageFile)
_FORMATS = [str(kind.format) for kind in (*_KINDS, pi_heif.HeifImageFile)]
# The decoders have no common exception for a damaged file.
_DAMAGE = (
    OSError,
    EOFError,
    SyntaxError,
    ValueError,
    TypeError,
    LookupError,
    RuntimeError,
    OverflowError,
    struct.error,
)
_TIFF_PREVIEW_OR_MASK = 0b101  # bits of NewSubfileType
_TIFF_WHITE_IS_ZERO = 0
_OBLONG = (1.05, 4.5)  # a fax's pixels; anything further from square is a wrong tag


def count_pages(file: Path | BinaryIO) -> int:
    """Reads headers only, so a page that is counted may still fail to open."""
    with _stream(file) as stream:
        if pdfs.is_pdf(stream):
            pages = pdfs.count_pages(stream)
        else:
            with _opened(stream) as image:
                pages = sum(1 for _ in islice(_page_frames(image), MAX_PAGES + 1))
    if pages > MAX_PAGES:
        raise InputError(
            gettext("it has more pages than the limit of {limit:,}").format(limit=MAX_PAGES)
        )
    return pages


def open_page(file: Path | BinaryIO, frame: int = 0) -> Image.Image:
    """One page, counted from 0, in mode L or RGB and turned as its EXIF data says."""
    return _decode(file, frame, grey=False)


def open_grey(file: Path | BinaryIO, frame: int = 0) -> Grey:
    """`to_grey(open_page(file, frame))`, without the work of decoding colour."""
    return to_grey(_decode(file, frame, grey=True))


def to_grey(image: Image.Image) -> Grey:
    return np.array(image if image.mode == "L" else image.convert("L"))


def upright(image: Image.Image, layout: Layout) -> Image.Image:
    """The page as the layout's coordinates see it."""
    if layout.turns % 4:
        image = image.rotate(90 * layout.turns, expand=True)
    return ImageOps.invert(image) if layout.negative else image


@contextmanager
def _stream(file: Path | BinaryIO) -> Iterator[BinaryIO]:
    try:
        source = file.open("rb") if isinstance(file, Path) else nullcontext(file)
    except OSError as error:
        raise InputError(
            gettext("it cannot be opened: {why}").format(why=error.strerror)
        ) from error
    with source as stream:
        yield stream


@contextmanager
def _opened(stream: BinaryIO) -> Iterator[Image.Image]:
    try:
        with Image.open(stream, formats=_FORMATS) as image:
            yield image
    except UnidentifiedImageError as error:
        stream.seek(0)
        raise InputError(
            gettext(
                "it is not a JPEG, PNG, TIFF, JPEG 2000, WebP, HEIC, PDF or ZIP file, "
                "or it is damaged"
            )
            if stream.read(1)
            else gettext("it is empty")
        ) from error
    except _DAMAGE as error:
        raise InputError(
            gettext("it is damaged or cut short: {error}").format(error=error)
        ) from error


def _page_frames(image: Image.Image) -> Iterator[int]:
    """Only a TIFF has pages: the other frames of other images are previews or animation."""
    if not isinstance(image, TiffImageFile):
        yield image.tell()
        return
    found = False
    for frame in count():
        try:
            image.seek(frame)
        except EOFError:
            break
        if not image.tag_v2.get(Tag.NewSubfileType, 0) & _TIFF_PREVIEW_OR_MASK:
            found = True
            yield frame
    if not found:
        yield 0


def _decode(file: Path | BinaryIO, frame: int, grey: bool) -> Image.Image:
    with _stream(file) as stream:
        if pdfs.is_pdf(stream):
            return pdfs.render(stream, frame, _check_size)
        with _opened(stream) as image:
            page = _picture(image, frame, grey)
    page.info.clear()  # a profile or orientation of the original is wrong for these pixels
    return page


def _picture(image: Image.Image, frame: int, grey: bool) -> Image.Image:
    place = next(islice(_page_frames(image), frame, None), None)
    if place is None:
        raise InputError(gettext("it has no page {number}").format(number=frame + 1))
    image.seek(place)
    across, down = _stretch(image)
    _check_size(round(image.width * across), round(image.height * down))
    if grey:
        image.draft("L", None)
    image.load()
    with suppress(*_DAMAGE):  # broken EXIF data is no reason to refuse a good picture
        ImageOps.exif_transpose(image, in_place=True)
    page = _flattened(image, "L" if grey or Image.getmodebase(image.mode) == "L" else "RGB")
    if across != down:
        page = page.resize((round(page.width * across), round(page.height * down)))
    return page


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            gettext(
                "it is {width:,} x {height:,} pixels, over the limit of {limit:g} megapixels"
            ).format(width=width, height=height, limit=MAX_PIXELS / 1000000.0)
        )


def _stretch(image: Image.Image) -> tuple[float, float]:
    """What makes a fax's pixels square, across and down the page as its orientation turns it."""
    if not isinstance(image, TiffImageFile):
        return 1, 1
    try:
        across, down = (float(image.tag_v2[tag]) for tag in (Tag.XResolution, Tag.YResolution))
        stretch = max(across, down) / across, max(across, down) / down
    except (*_DAMAGE, ZeroDivisionError):
        return 1, 1
    if not _OBLONG[0] < max(stretch) < _OBLONG[1]:
        return 1, 1
    return stretch[::-1] if image.tag_v2.get(Tag.Orientation) in (5, 6, 7, 8) else stretch


def _flattened(image: Image.Image, mode: str) -> Image.Image:
    """Eight bits a channel, with whatever is transparent laid on white."""
    if image.mode.startswith(("I", "F")):
        return _rescaled(image)
    if image.mode == "LAB":
        image = image.convert("RGB")
    if not image.has_transparency_data:
        return image.convert(mode)
    if "A" not in image.getbands():
        image = image.convert("RGBA")
    page, alpha = image.convert(mode), image.getchannel("A")
    if alpha.getextrema() != (255, 255):
        page.paste("white", mask=ImageOps.invert(alpha))
    return page


def _rescaled(image: Image.Image) -> Image.Image:
    """Pillow would clip deep greys to white. Scanners also put 12 or 14 bits into 16-bit files."""
    levels = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
    brightest = float(levels.max())
    white = 1 if image.mode == "F" and brightest < 2 else 2 ** int(brightest).bit_length() - 1
    levels *= 255 / (white if image.mode == "F" else max(white, 255))
    pixels = levels.round(out=levels).clip(0, 255, out=levels).astype(np.uint8)
    inverted = (
        isinstance(image, TiffImageFile)
        and image.tag_v2.get(Tag.PhotometricInterpretation) == _TIFF_WHITE_IS_ZERO
    )
    return Image.fromarray(255 - pixels if inverted else pixels)
