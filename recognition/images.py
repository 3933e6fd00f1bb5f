"""Decode scans. Every page that Kinscribe shows or reads comes through here."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from recognition.arrays import Grey
from recognition.errors import InputError
from recognition.results import Layout

MAX_PIXELS = 200_000_000
Image.MAX_IMAGE_PIXELS = None  # Pillow's own cap would be a second limit, and a lower one

_FORMATS = [
    str(kind.format)
    for kind in (JpegImageFile, PngImageFile, TiffImageFile, WebPImageFile, Jpeg2KImageFile)
]
# Pillow's decoders have no common exception for a damaged file.
_DAMAGE = (OSError, EOFError, SyntaxError, ValueError, TypeError, LookupError, struct.error)
_TIFF_PREVIEW_OR_MASK = 0b101  # bits of NewSubfileType
_TIFF_WHITE_IS_ZERO = 0


def count_pages(file: Path | BinaryIO) -> int:
    """Reads headers only, so a page that is counted may still fail to open."""
    with _opened(file) as image:
        return len(_page_frames(image))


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
def _opened(file: Path | BinaryIO) -> Iterator[Image.Image]:
    try:
        source = file.open("rb") if isinstance(file, Path) else nullcontext(file)
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from error
    with source as stream:
        try:
            with Image.open(stream, formats=_FORMATS) as image:
                yield image
        except UnidentifiedImageError as error:
            stream.seek(0)
            raise InputError(_why_unknown(stream.read(12))) from error
        except _DAMAGE as error:
            raise InputError(f"it is damaged or cut short: {error}") from error


def _why_unknown(start: bytes) -> str:
    if not start:
        return "it is empty"
    if start.startswith(b"%PDF"):
        return "it is a PDF: save its pages as JPEG, PNG or TIFF first"
    if start.startswith(b"PK\x03\x04"):
        return "it is a ZIP archive or an office document: unpack the scans first"
    if start[4:] in (b"ftypheic", b"ftypheix", b"ftypmif1"):
        return "it is a HEIC photo: save it as JPEG first"
    return "it is not a JPEG, PNG, TIFF, WebP or JPEG 2000 image, or it is damaged"


def _page_frames(image: Image.Image) -> list[int]:
    """Only a TIFF has pages: the other frames of a JPEG, PNG or WebP are previews or animation."""
    if not isinstance(image, TiffImageFile):
        return [0]
    frames = []
    for frame in range(image.n_frames):
        image.seek(frame)
        if not image.tag_v2.get(Tag.NewSubfileType, 0) & _TIFF_PREVIEW_OR_MASK:
            frames.append(frame)
    return frames or [0]


def _decode(file: Path | BinaryIO, frame: int, grey: bool) -> Image.Image:
    with _opened(file) as image:
        frames = _page_frames(image)
        if not 0 <= frame < len(frames):
            raise InputError(f"it has no page {frame + 1}")
        image.seek(frames[frame])
        if image.width * image.height > MAX_PIXELS:
            raise InputError(
                f"it is {image.width:,} x {image.height:,} pixels,"
                f" over the limit of {MAX_PIXELS / 1e6:g} megapixels"
            )
        if grey:
            image.draft("L", None)
        image.load()
        with suppress(*_DAMAGE):  # broken EXIF data is no reason to refuse a good picture
            ImageOps.exif_transpose(image, in_place=True)
        page = _flattened(image, "L" if grey or Image.getmodebase(image.mode) == "L" else "RGB")
    page.info.clear()  # a profile or orientation of the original is wrong for these pixels
    return page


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
