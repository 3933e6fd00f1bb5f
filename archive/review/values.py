"""The values that stand on a page."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q

from archive.models import Answer, Basis, Page, Record, Value
from archive.review.dittos import carry_down
from archive.review.headings import share_heading
from archive.review.routing import route


@dataclass(frozen=True)
class Row:
    record: Record
    values: dict[str, Value]  # by field id, switched on or not


def rows_of(page: Page, only: Q | None = None) -> list[Row]:
    """The page's records in order, less the removed ones, with all their values or `only` some."""
    values = (
        Value.objects.filter(field__record__page=page, field__record__removed=False)
        .filter(only or Q())
        .select_related("field__record", "reading", "answer__author", "ditto_of")
        .order_by("field__record__position", "field__record_id")
    )
    return [
        Row(record, {value.field.key: value for value in cells})
        for record, cells in groupby(values, key=lambda value: value.field.record)
    ]


def let_stand(answer: Answer, basis: Basis) -> None:
    Value.objects.filter(field=answer.field).update(
        answer=answer,
        basis=basis,
        content=answer.content,
        written=answer.written,
        standard=answer.standard,
        ditto_of=None,
    )
    refresh(answer.field.record.page)


def refresh(page: Page) -> None:
    """Call this with the page locked, after any change to its values or rows."""
    share_heading(page)
    carry_down(page)
    route(page)
