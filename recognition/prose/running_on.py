"""Acts that run over a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from recognition.entities.carrying import Outcome, adjoin
from recognition.errors import InputError
from recognition.record_templates import NAME_TYPES, Field, RecordTemplate
from recognition.results import FieldReading, Record
from recognition.scans import BadFile
from recognition.text import fold

SAME_NAME = 0.6


def with_acts_joined(
    outcomes: Iterable[Outcome], bad: Sequence[BadFile], template: RecordTemplate
) -> Iterator[Outcome]:
    """The same pages in the same order. An act is on the page where it starts."""
    held: list[Outcome] = []
    for outcome in outcomes:
        *done, last = _passed_back(held[0], outcome, bad, template) if held else [outcome]
        yield from done
        held = [last]
    yield from held


def _passed_back(
    first: Outcome, second: Outcome, bad: Sequence[BadFile], template: RecordTemplate
) -> list[Outcome]:
    (scan, page), (next_scan, after) = first, second
    if isinstance(page, InputError) or isinstance(after, InputError):
        return [first, second]
    meet = page.records and after.records and adjoin(scan, next_scan, bad)
    whole = joined(page.records[-1], after.records[0], template) if meet else None
    if whole is None:
        return [first, second]
    return [
        (scan, replace(page, records=(*page.records[:-1], whole))),
        (next_scan, replace(after, records=after.records[1:])),
    ]


def joined(start: Record, end: Record, template: RecordTemplate) -> Record | None:
    """None unless the one stops short, the other starts short, and they are of the same people."""
    pairs = [(f, start.fields[f.id], end.fields[f.id]) for f in template.enabled_fields]
    clashes = (clash(field, first.standard, second.standard) for field, first, second in pairs)
    if not (start.unclosed and end.unopened) or any(clashes):
        return None
    fields = {field.id: _merged(field, first, second) for field, first, second in pairs}
    unexplained = start.unexplained and end.unexplained
    return replace(start, fields=fields, unexplained=unexplained, unclosed=end.unclosed)


def clash(field: Field, first: str, second: str) -> bool:
    """Whether two standard values cannot be of one act."""
    if field.many or not (first and second):
        return False
    if field.type in NAME_TYPES:
        return Indel.normalized_similarity(fold(first), fold(second)) < SAME_NAME
    return field.type == "date" and field.persons[:1] == ("act",) and first != second


def _merged(field: Field, first: FieldReading, second: FieldReading) -> FieldReading:
    """Half an act is tagged less surely than a whole one, so none of it passes unseen."""
    if field.many and first.standard and second.standard:
        written = f"{first.written}; {second.written}"
        first = replace(first, written=written, standard=written)
    surer = not field.categories and second.confidence > first.confidence
    return replace(second if surer or not first.standard else first, accepted=False)
