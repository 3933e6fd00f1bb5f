"""How much of the page a volunteer sees around a field."""

from dataclasses import dataclass

from archive.models import Field, Page
from recognition.results import Box

WIDEST_ROW = 18  # in its own heights; more would make the writing too small to read
STEPS_A_ROW = 3  # a long row is passed along in jumps, so that most fields share a picture
NARROW = 2  # in row heights; the outline of such a cell would take in its neighbours
SHORTEST_LINE = 8  # in its own heights
BESIDE_A_SPOT = 5  # in the spot's heights, so that its printed label shows


@dataclass(frozen=True)
class Frame:
    picture: Box  # all that is sent; it fills whatever room is left around the views
    row: Box
    context: Box  # the row, with a little of its neighbours
    close_up: Box  # for narrow screens
    outline: Box  # clear of the writing


def frame(field: Field) -> Frame:
    return frame_in_row(field.record.page, field.box, _row(field))


def frame_in_row(page: Page, box: Box, row: Box) -> Frame:
    clear = 0.12 if box.w > NARROW * row.h else -0.1
    line = min(row.h, row.w / SHORTEST_LINE)  # a passage needs no more margin than one of its lines
    return Frame(
        picture=_with_margin(page, row, line * 3, max(line * 2, row.w / 3.5)),
        row=_with_margin(page, row, line * 3, line * 0.1),
        context=_with_margin(page, row, line * 0.6, line * 0.6),
        close_up=_with_margin(page, box, line * 0.6, line * 0.5),
        outline=_with_margin(page, box, min(line, box.w) * clear, line * 0.08),
    )


def snippet(page: Page, box: Box) -> Box:
    """A field alone, to be shown beside another."""
    return _with_margin(page, box, box.h * 0.15, box.h * 0.1)


def _row(field: Field) -> Box:
    """The field's row, or the nearest stretch of a long one, or a spot's own line."""
    page, box = field.record.page, field.box
    if any(spot.field == field.key for spot in page.definition.spots):
        return _with_margin(page, box, box.h * BESIDE_A_SPOT, 0)
    if page.definition.kind == "prose":
        return _lines_of_act(field)
    row = Box.around([field.record.box, box])
    width = max(WIDEST_ROW * row.h, box.w)
    if row.w <= width:
        return row
    step = width / STEPS_A_ROW
    left = row.x + round((box.x + (box.w - width) / 2 - row.x) / step) * step
    left = min(max(left, row.x, box.right - width), row.right - width, box.x)
    return Box.between(left, row.y, left + width, row.bottom)


def _lines_of_act(field: Field) -> Box:
    """The field's lines from side to side. One that was not found has the whole act for its box."""
    act, box = Box.around([field.record.box, field.box]), field.box
    return Box.between(act.x, box.y, act.right, box.bottom)


def _with_margin(page: Page, box: Box, across: float, down: float) -> Box:
    right, bottom = min(page.width, box.right + across), min(page.height, box.bottom + down)
    return Box.between(box.x - across, box.y - down, right, bottom)
