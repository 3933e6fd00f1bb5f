"""How much of the page a volunteer sees around a field."""

from dataclasses import dataclass

from archive.models import Field, Page
from recognition.results import Box


@dataclass(frozen=True)
class Frame:
    picture: Box  # all that is sent; it fills whatever room is left around the views
    row: Box
    context: Box  # the row, with a little of its neighbours
    close_up: Box  # for narrow screens
    outline: Box  # clear of the writing


def frame(field: Field) -> Frame:
    page, row = field.record.page, Box.around([field.record.box, field.box])
    return Frame(
        picture=_with_margin(page, row, row.h * 2, max(row.h * 1.5, row.w / 5)),
        row=_with_margin(page, row, row.h * 2, row.h * 0.1),
        context=_with_margin(page, row, row.h * 0.6, row.h * 0.6),
        close_up=_with_margin(page, field.box, row.h * 0.6, row.h * 0.5),
        outline=_with_margin(page, field.box, row.h * 0.12, row.h * 0.08),
    )


def _with_margin(page: Page, box: Box, across: float, down: float) -> Box:
    right, bottom = min(page.width, box.right + across), min(page.height, box.bottom + down)
    return Box.between(box.x - across, box.y - down, right, bottom)
