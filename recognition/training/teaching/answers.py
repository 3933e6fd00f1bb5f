"""What people keyed on a page, and how a model's readings compare with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from recognition.confidence.calibration import Evidence
from recognition.entities.values import comparable
from recognition.record_templates import Field, RecordTemplate
from recognition.results import Box, FieldReading, Layout, Record, TaggedWord
from recognition.scans import Scan

LEAST_OVERLAP = 0.5


@dataclass(frozen=True)
class KeyedRow:
    box: Box  # the record's
    values: dict[str, str]  # standard, dittos resolved, and only those that people settled
    dittos: frozenset[str]
    blind: frozenset[str]  # keyed without sight of the machine's text, so they may be evidence


@dataclass(frozen=True)
class KeyedPage:
    scan: Scan
    template: RecordTemplate
    layout: Layout
    rows: Sequence[KeyedRow]
    learnt: bool  # the base model was taught from it, so it cannot judge a model
    tags: Sequence[TaggedWord] = ()  # that people gave to its running text, the latest first


@dataclass(frozen=True)
class Verdict:
    evidence: Evidence
    blind: bool


def is_legible(value: str) -> bool:
    """`Sm?th` and `[illegible]` teach nothing."""
    return bool(value) and not set(value) & set("?_[]")


def record_at(box: Box, records: Sequence[Record]) -> int | None:
    overlaps = [_overlap(box, record.box) for record in records]
    return overlaps.index(max(overlaps)) if max(overlaps, default=0) > LEAST_OVERLAP else None


def verdicts(page: KeyedPage, records: Sequence[Record]) -> Iterator[Verdict]:
    """One for each keyed value. A value with no record to match was read wrong."""
    places = [record_at(row.box, records) for row in page.rows]
    keyed = dict(zip(places, page.rows, strict=True))
    for field in page.template.enabled_fields:
        own = [pair for pair in zip(places, page.rows, strict=True) if field.id in pair[1].values]
        if field.id in page.template.heading_ids:  # every row repeats the one reading
            own = sorted(own, key=lambda pair: field.id not in pair[1].blind)[:1]
        for place, row in own:
            reading = None if place is None else records[place].fields[field.id]
            above = keyed.get(place - 1) if place else None
            right = reading is not None and _is_right(reading, field, row, above)
            signals = reading.signals if reading else ()
            evidence = Evidence(page.scan.name, field.id, field.type, signals, right)
            yield Verdict(evidence, field.id in row.blind)


def _is_right(reading: FieldReading, field: Field, row: KeyedRow, above: KeyedRow | None) -> bool:
    """A ditto is right if the value is the one above, however that was read."""
    meant = reading.standard
    if reading.ditto and field.id in row.dittos:
        return True
    if reading.ditto and above:
        meant = above.values.get(field.id, meant)
    return comparable(meant, field.type) == comparable(row.values[field.id], field.type)


def _overlap(first: Box, second: Box) -> float:
    return first.shared_area(second) / max(first.area, second.area, 1)
