"""The parts of a page that strangers are not shown."""

from archive.models import Page, Record
from recognition.results import Box

LINES_A_PAGE = 30  # a passage's letters reach no further out of its box than one line's do
REACH = 0.2  # of a line's height


def withdrawn_parts(page: Page) -> list[Box]:
    """A record stays withdrawn when it is removed from the index."""
    if not (withdrawn := page.records.filter(withdrawn=True).prefetch_related("fields")):
        return []
    others = [record.box for record in page.records.filter(withdrawn=False, removed=False)]
    return [_widened(page, _written(page, record), others) for record in withdrawn]


def _written(page: Page, record: Record) -> Box:
    heading = page.definition.heading_ids
    return Box.around([record.box, *(f.box for f in record.fields.all() if f.key not in heading)])


def _widened(page: Page, box: Box, others: list[Box]) -> Box:
    """To the edge or the next record, since margins and other columns name people too."""
    level = [other for other in others if other.y < box.bottom and box.y < other.bottom]
    left = max((other.right for other in level if other.right <= box.x), default=0)
    right = min((other.x for other in level if other.x >= box.right), default=page.width)
    reach = REACH * min(box.h, page.height / LINES_A_PAGE)
    return Box.between(left, box.y - reach, right, box.bottom + reach)
