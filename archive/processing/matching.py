"""Which of a page's records a new reading has found again. Only place counts, never text."""

from collections.abc import Collection, Sequence
from statistics import median

from archive.models import Record, RowChange
from recognition import results
from recognition.results import Box

SAME_PLACE = 0.5
LAST_RESORT = 0.51


def closeness(one: Box, other: Box) -> float:
    """1 for level boxes; under `SAME_PLACE` once either misses the other's middle."""
    if one.shared_width(other) < min(one.w, other.w) / 2:
        return 0
    return max(0, 1 - abs(one.y + one.bottom - other.y - other.bottom) / 2 / min(one.h, other.h))


def same_place(one: Box, other: Box) -> bool:
    return closeness(one, other) > SAME_PLACE


def _shared(one: Box, other: Box) -> float:
    """How much of the smaller lies in the larger."""
    return one.shared_area(other) / min(one.area, other.area)


def match(
    old: Sequence[Record], new: Sequence[results.Record], in_columns: Collection[str]
) -> dict[int, Record]:
    """By place in `new`: the closest pairs first, and removed rows only after the others."""
    pairs = [
        (record.removed, -score, number, place)
        for place, record in enumerate(old)
        for number, score in enumerate(_scores(record, new, in_columns))
        if score > SAME_PLACE
    ]
    matched: dict[int, Record] = {}
    for _removed, _score, number, place in sorted(pairs):
        if number not in matched and old[place] not in matched.values():
            matched[number] = old[place]
    return matched


def _scores(
    record: Record, new: Sequence[results.Record], in_columns: Collection[str]
) -> list[float]:
    """Cells tell rows apart on a skewed page, where the rows' own boxes overlap."""
    if record.page.definition.kind == "prose":  # a lone act may be another one
        return [_shared(record.box, found.box) for found in new]
    if not in_columns:  # forms; where a page has only one, it is that wherever its boxes move
        return [max(_shared(record.box, found.box), LAST_RESORT * (len(new) == 1)) for found in new]
    cells = {field.key: field.box for field in record.fields.all() if field.key in in_columns}
    redrawn = [
        c for c in record.changes.all() if c.kind == RowChange.Kind.REBOXED and not c.field_id
    ]
    first_box = min(redrawn, key=lambda change: change.pk).box if redrawn else None

    def score(found: results.Record) -> float:
        pairs = [(box, found.fields[key].box) for key, box in cells.items() if key in found.fields]
        abreast = [closeness(a, b) for a, b in pairs if a.x < b.right and b.x < a.right]
        now = median(abreast) if abreast else closeness(record.box, found.box)
        was_there = first_box and same_place(first_box, found.box)
        return max(now, LAST_RESORT) if was_there else now

    return [score(found) for found in new]
