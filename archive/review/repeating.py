"""What a ditto repeats: the nearest writing above it in its column."""

from collections.abc import Callable, Container, Iterable, Iterator
from enum import IntEnum
from operator import attrgetter

from archive.models import Content, Value

SAY_NOTHING = (Content.DITTO, Content.BLANK)


class Reach(IntEnum):
    """How far a change of text goes. Each takes in the ones before it."""

    NOTHING = 0
    ITSELF = 1
    DITTOS = 2
    NEXT_PAGE = 3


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


def reach_of(changed: Container[Value], column: Iterable[Value]) -> Reach:
    """A change is repeated down to the next writing."""
    reach, running = Reach.NOTHING, False
    for value in column:
        running = value in changed or (running and not can_be_repeated(value, value.content))
        if running:
            reach = max(reach, Reach.DITTOS if value.content == Content.DITTO else Reach.ITSELF)
    return Reach.NEXT_PAGE if running else reach
