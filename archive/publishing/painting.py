"""Painting over the parts of a picture that are withdrawn."""

from io import BytesIO

from PIL import Image, ImageDraw

from recognition.results import Box


def painted(jpeg: bytes, shown: Box, parts: list[Box]) -> bytes:
    """The boxes are in the page's pixels: where the picture is, and what it must not show."""
    if not parts:
        return jpeg
    image = Image.open(BytesIO(jpeg), formats=["JPEG"])
    across, down = image.width / shown.w, image.height / shown.h
    for part in parts:
        left, right = ((x - shown.x) * across for x in (part.x, part.right))
        top, bottom = ((y - shown.y) * down for y in (part.y, part.bottom))
        ImageDraw.Draw(image).rectangle((left, top, right, bottom), "gray")
    image.save(file := BytesIO(), "JPEG", quality=88)
    return file.getvalue()
