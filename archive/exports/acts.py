"""An act that runs over a page is on the page where it starts."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from archive.exports.index import ActEnd, Cell, IndexPage
from archive.models import Batch, Content
from archive.review.dittos import adjoins, in_the_book, unopened_names
from archive.review.running_on import tell_apart
from recognition.record_templates import Field

# A page, the id of the page whose act its first record may end, and whether it leaves one open.
Loose = tuple[IndexPage, int | None, bool]


def pages_before(batch: Batch, first: int, last: int) -> dict[int, int]:
    """`dittos.page_before`, by id, for all the pages from one position to another."""
    wanted = ("batch", "name", "misfit", "version__template")
    pages = in_the_book(batch).select_related("version").only(*wanted)
    lead = pages.filter(position__lt=first).reverse()[:1]
    unopened = unopened_names(batch)
    pairs = pairwise([*lead, *pages.filter(position__range=(first, last))])
    return {page.pk: before.pk for before, page in pairs if adjoins(before, page, unopened)}


def with_acts_joined(pages: Iterable[Loose]) -> Iterator[IndexPage]:
    held: list[IndexPage] = []  # one that leaves an act open, and the blank pages after it
    for page, ends, left_open in pages:
        if held and ends == held[0].pk and _is_one_act(held[0], page):
            held[0], page = _passed_back(held[0], page)
        if page.records or ends or not held:
            yield from held
            held = []
        if held or left_open:
            held.append(page)
        else:
            yield page
    yield from held


def _is_one_act(first: IndexPage, second: IndexPage) -> bool:
    if not (first.template and first.records and second.records):
        return False
    start, end = first.records[-1].cells, second.records[0].cells
    return not any(tell_apart(f, start[f.id], end[f.id]) for f in first.template.enabled_fields)


def _passed_back(first: IndexPage, second: IndexPage) -> tuple[IndexPage, IndexPage]:
    assert first.template
    (*above, start), (end, *below) = first.records, second.records
    whole = replace(
        start,
        cells={
            field.id: _as_one(field, start.cells[field.id], end.cells[field.id])
            for field in first.template.enabled_fields
        },
        withdrawn=start.withdrawn or end.withdrawn,
        end=ActEnd(second.pk, end.uuid, end.box),
    )
    moved_up = tuple(replace(record, row=record.row - 1) for record in below)
    return replace(first, records=(*above, whole)), replace(second, records=moved_up)


def _as_one(field: Field, start: Cell, end: Cell) -> Cell:
    """A person's text before the machine's, and the start's before the end's."""
    whole = max(start, end, key=_weight)
    if field.many and start.content == end.content == Content.TEXT:
        standard = "; ".join(half.standard or half.written for half in (start, end))
        whole = replace(start, standard=standard, written=f"{start.written}; {end.written}")
    return replace(whole, caveats=start.caveats | end.caveats)


def _weight(cell: Cell) -> tuple[bool, bool, bool]:
    return cell.content == Content.TEXT, cell.content != Content.BLANK, bool(cell.answer_id)
