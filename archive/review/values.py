"""The values that stand on a page."""

from dataclasses import dataclass
from itertools import groupby

from archive.models import Answer, Basis, Content, Page, Record, Value
from archive.review.routing import route


@dataclass(frozen=True)
class Row:
    record: Record
    values: dict[str, Value]  # by field id, switched on or not


def rows_of(page: Page) -> list[Row]:
    """The page's records in order, less the removed ones."""
    values = (
        Value.objects.filter(field__record__page=page, field__record__removed=False)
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
    _carry_dittos_down(page)
    route(page)


def _carry_dittos_down(page: Page) -> None:
    sources: dict[str, Value] = {}
    changed = []
    for row in rows_of(page):
        for key, value in row.values.items():
            if value.content == Content.DITTO:
                source = sources.get(key)
                standard = source.standard if source else ""
                if (value.ditto_of, value.standard) != (source, standard):
                    value.ditto_of, value.standard = source, standard
                    changed.append(value)
            elif value.content != Content.BLANK and (value.answer or not row.record.unexplained):
                sources[key] = value
    Value.objects.bulk_update(changed, ["ditto_of", "standard"])
