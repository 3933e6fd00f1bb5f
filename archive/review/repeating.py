"""What a ditto repeats: the nearest writing above it in its column."""

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter

from archive.models import Content, Value

SAY_NOTHING = (Content.DITTO, Content.BLANK)


def walk(
    column: Iterable[Value],
    above: Value | None = None,
    content_of: Callable[[Value], str | None] = attrgetter("content"),
) -> Iterator[tuple[Value, Value | None]]:
    """Each value from the top down, with what a ditto in its place would repeat.

    A value is looked at only after it has been yielded, so the caller may still change it.
    """
    for value in column:
        yield value, above
        if can_be_repeated(value, content_of(value)):
            above = value


def can_be_repeated(value: Value, content: str | None) -> bool:
    """Writing that reads as no record is passed over, until a person has keyed it."""
    record = value.field.record
    in_a_row = not record.removed and (value.answer_id or not record.unexplained)
    return bool(in_a_row) and content not in SAY_NOTHING


def sources_in(column: Iterable[Value]) -> dict[Value, Value]:
    """For each ditto, what it repeats on this page."""
    return {v: above for v, above in walk(column) if above and v.content == Content.DITTO}
