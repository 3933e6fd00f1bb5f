"""An act that runs over a page is on the page where it starts."""

from collections.abc import Iterable, Iterator

from django.db.models import Q
from msgspec.structs import replace

from archive.exports.index import ActEnd, Cell, IndexPage
from archive.models import Content, Page
from archive.review.running_on import carries_on
from archive.review.values import rows_of
from recognition.record_templates import Field

Loose = tuple[IndexPage, bool, bool]  # with whether it may end an act, and may leave one open


def with_acts_joined(pages: Iterable[Loose]) -> Iterator[IndexPage]:
    held, left_open = None, False
    for page, unopened, unclosed in pages:
        if held and left_open and unopened and _is_one_act(held, page):
            held, page = _passed_back(held, page)
        if held:
            yield held
        held, left_open = page, unclosed and bool(page.records)
    if held:
        yield held


def _is_one_act(first: IndexPage, second: IndexPage) -> bool:
    starts = rows_of(Page(pk=first.pk), Q(field__record=first.records[-1].pk))
    ends = rows_of(Page(pk=second.pk), Q(field__record=second.records[0].pk))
    return bool(starts and ends) and carries_on(starts[0], ends[0])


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
    return cell.content == Content.TEXT, cell.content != Content.BLANK, cell.keyed
