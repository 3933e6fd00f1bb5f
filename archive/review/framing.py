"""How much of the page a volunteer sees around a field."""

from dataclasses import dataclass

from archive.models import Field, Page
from recognition.results import Box


@dataclass(frozen=True)
class Frame:
    context: Box  # the row, with a little of its neighbours
    close_up: Box  # for narrow screens
    outline: Box  # clear of the writing


def frame(field: Field) -> Frame:
    page, row = field.record.page, Box.around([field.record.box, field.box])
    return Frame(
        context=_with_margin(page, row, row.h * 0.6, row.h * 1.3),
        close_up=_with_margin(page, field.box, row.h * 0.6, row.h * 0.5),
        outline=_with_margin(page, field.box, row.h * 0.12, row.h * 0.08),
    )


def _with_margin(page: Page, box: Box, across: float, down: float) -> Box:
    right, bottom = min(page.width, box.right + across), min(page.height, box.bottom + down)
    return Box.between(box.x - across, box.y - down, right, bottom)
