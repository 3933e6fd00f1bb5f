"""Another program's lines, in the pixels of our upright page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Generic, TypeVar

import numpy as np
from django.utils.translation import gettext as _
from rapidfuzz.distance import LCSseq

from archive.models import Line, Page
from archive.review.answers import tidy
from recognition.arrays import Floats
from recognition.errors import InputError
from recognition.formats.xml_lines import TruthLine, TruthPage
from recognition.results import ABOVE_BASELINE, Box

SAME_SHAPE, LEEWAY = 0.03, 0.35
Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Placed:
    text: str
    box: Box
    cell: int | None


class Boxed(Generic[Thing]):
    """Finds what overlaps a box quickly: a census page has over a thousand lines."""

    def __init__(self, things: Iterable[tuple[Thing, Box]]) -> None:
        self.things = list(things)
        edges = [(box.x, box.y, -box.right, -box.bottom) for _thing, box in self.things]
        self.edges = np.array(edges).reshape(-1, 4)

    def at(self, box: Box, fits: Callable[[Box, Box], bool]) -> list[Thing]:
        overlapping = (self.edges < (box.right, box.bottom, -box.x, -box.y)).all(1)
        near = (self.things[at] for at in np.flatnonzero(overlapping))
        return [thing for thing, other in near if fits(box, other)]


def placed_on(page: Page, transcript: TruthPage) -> list[Placed]:
    """Its image may be of another size, and may lie another way up: the text shows which."""
    written = [line for line in transcript.lines if line.text.strip()]
    if not written:
        raise InputError(_("it has no text"))
    if not all(len(line.outline) or len(line.baseline) for line in written):
        raise InputError(_("it does not say where each line is on the page"))
    size = transcript.width or page.width, transcript.height or page.height
    read = list(page.lines.all())
    usual = median([line.h for line in read] or [page.height / 50])
    ways = [
        [
            Placed(tidy(line.text), _box(line, size, turns, page, usual), line.cell)
            for line in written
        ]
        for turns in range(4)
        if _same_shape(size[::-1] if turns % 2 else size, page)
    ]
    if not ways:
        raise InputError(_("its image has another shape than the page: it may have been cropped"))
    likeness = [_likeness(lines, read) for lines in ways]
    # Turned, a table's lines still fall on other lines, so turning must be clearly better.
    return ways[int(np.argmax([1.3 * likeness[0] + 10, *likeness[1:]]))]


def same_line(one: Box, other: Box) -> bool:
    """Programs differ widely in how high they draw a line, so the higher box sets the leeway."""
    level = abs(one.y + one.bottom - other.y - other.bottom) / 2 < LEEWAY * max(one.h, other.h)
    return level and one.shared_width(other) >= min(one.w, other.w) / 2


def _same_shape(size: tuple[float, ...], page: Page) -> bool:
    return abs(size[0] * page.height / (size[1] * page.width) - 1) <= SAME_SHAPE


def _box(line: TruthLine, size: tuple[float, float], turns: int, page: Page, usual: float) -> Box:
    """A line that has only a baseline is given the `usual` height."""
    outlined = len(line.outline) > 2 or not len(line.baseline)
    shares: Floats = (line.outline if outlined else line.baseline) / size
    for _turn in range(turns):
        shares = np.stack([shares[:, 1], 1 - shares[:, 0]], 1)
    (left, top), (right, bottom) = shares.min(0), shares.max(0)
    if not outlined:
        top -= ABOVE_BASELINE * usual / page.height
        bottom += (1 - ABOVE_BASELINE) * usual / page.height
    edges = np.clip([left, top, right, bottom], 0, 1) * ([page.width, page.height] * 2)
    return Box.between(*map(float, edges))


def _likeness(lines: Sequence[Placed], read: Sequence[Line]) -> int:
    """How many letters the machine read alike in the same places."""
    texts = Boxed((line.text, line.box) for line in read)
    return sum(LCSseq.similarity(new.text, " ".join(texts.at(new.box, same_line))) for new in lines)
