"""Counting what is on one page, for the tallies."""

from collections import Counter, defaultdict
from collections.abc import Collection as Keys
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Coalesce

from archive.models import (
    BY_PEOPLE,
    UNSETTLED,
    Answer,
    Basis,
    FieldSample,
    Page,
    PageTally,
    RowCount,
    Task,
    Value,
    Way,
)
from archive.review import audit, sampling, staleness, tallies
from archive.review.tallies import Of, entry

ROWS, SAMPLES, HELPERS = "*rows", "*samples", "*helpers"  # parts that are no one field's
HOUR = 3600


def recount(page: Page, keys: Keys[str] | None = None) -> None:
    """Call this with the page locked, after settling all its columns or those of `keys`."""
    assert page.version
    old = PageTally.objects.filter(page=page).first()
    keys = keys if old else None
    kept = {} if keys is None or not old else {k: v for k, v in old.parts.items() if k not in keys}
    parts = kept | _parts(page, keys)
    parts[HELPERS] = _helpers(parts)
    whole = tallies.added(parts.values())
    new = PageTally(
        page_id=page.pk,
        batch_id=page.batch_id,
        template_id=page.version.template_id,
        records=int(whole[entry(Of.ROWS, "records")]),
        to_check=int(sum(whole[entry(Of.OPEN, way)] for way in Way)),
        disputed=int(whole[entry(Of.BASIS, Basis.DISPUTED)]),
        unkeyed=int(whole[entry(Of.UNKEYED, "fields")]),
        lot=page.pk * sampling.GOLDEN % 1,
        parts=parts,
    )
    if not old or _state(old) != _state(new):
        new.save(force_insert=not old)
        tallies.note_change(old, new)
        _weigh_again(page, tallies.added(old.parts.values() if old else ()), whole)


def _state(tally: PageTally) -> tuple[object, ...]:
    return tally.parts, tally.batch_id, tally.template_id


def _helpers(parts: Mapping[str, tallies.Counts]) -> tallies.Counts:
    names = (name for part in parts.values() for name in part if name.startswith(Of.AUTHORS))
    return {name.replace("fields", "pages"): 1 for name in names if name.endswith("fields")}


def _weigh_again(page: Page, before: tallies.Counts, now: tallies.Counts) -> None:
    """The audit weighs a wrong value by its dittos, on its own page, which cannot be locked now."""
    changed = (name for name in {*before, *now} if before.get(name) != now.get(name))
    sources = [int(name.split()[1]) for name in changed if name.startswith(Of.REPEATED)]
    wrong = FieldSample.objects.filter(field__in=sources, wrong=True)
    if pages := list(wrong.values_list("field__record__page", flat=True)):
        mark = partial(staleness.mark_stale, page.collection, pk__in=pages)
        transaction.on_commit(mark, robust=True)


def forget(page: Page) -> None:
    """Call this in the transaction that deletes a page from a batch that stays."""
    page.lock()
    tally = PageTally.objects.filter(page=page)
    tallies.note_change(tally.first(), None)
    tally.delete()


def _parts(page: Page, keys: Keys[str] | None) -> dict[str, tallies.Counts]:
    here = Q(field__record__page=page) & (Q() if keys is None else Q(field__key__in=keys))
    tasks = list(page.tasks.filter(state=Task.State.OPEN).values_list("field", "way"))
    asked: dict[int | None, str] = {field: way for field, way in tasks if way != Way.KNOWN}
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    for key, counted in _of_columns(page, here, asked):
        columns[key][counted] += 1
    sampled = audit.count_fields(page, {field for field, way in tasks if way != Way.SUGGESTION})
    parts = {**columns, SAMPLES: sampled}
    if keys is None:
        parts[ROWS] = {**_of_rows(page, asked.get(None)), **audit.count_rows(page)}
    return parts


def _of_rows(page: Page, way: str | None) -> Counter[str]:
    counts = Counter(_of_task(way, "rows") if way else ())
    counts[entry(Of.PAGES, "read")] = 1
    counts[entry(Of.ROWS, "records")] = page.records.filter(removed=False).count()
    for row in RowCount.objects.filter(sample__page=page).values_list("author", "withdrawn"):
        counts.update([entry(Of.ANSWERS, "rows"), _of_author(*row)])
    return counts


def _of_columns(page: Page, here: Q, asked: Mapping[int | None, str]) -> Iterator[tuple[str, str]]:
    """Each thing that is counted, with its field's id."""
    values = _values(here)
    pks, finished = {value.pk for value in values}, set()
    enabled, headed = {field.id for field in page.definition.enabled_fields}, set()
    for value in values:
        indexed = not value.removed and value.key in enabled and value.key not in headed
        if indexed and value.key in page.definition.heading_ids:
            headed.add(value.key)
        if not value.removed and value.basis not in UNSETTLED:
            finished.add(value.pk)
        if value.source and value.source not in pks:
            yield value.key, entry(Of.REPEATED, value.source)
        yield from ((value.key, each) for each in _of_value(value, asked.get(value.pk), indexed))
    yield from _of_answers(here, finished)


class _Value(NamedTuple):
    pk: int
    key: str
    removed: bool
    basis: str
    answer: int | None
    source: int | None
    machine_right: bool | None
    model_version: str | None
    since: datetime | None  # the time of acceptance is not kept, so that of the reading stands in


def _values(here: Q) -> list[_Value]:
    rows = Value.objects.filter(here).order_by("field__record")
    own = ("basis", "answer", "ditto_of", "machine_right", "reading__model_version")
    since = Coalesce("answer__created_at", "reading__created_at")
    place = ("pk", "field__key", "field__record__removed")
    return [_Value(*row) for row in rows.values_list(*place, *own, since)]


def _of_value(value: _Value, way: str | None, indexed: bool) -> Iterator[str]:
    if way:
        doubted = "second" if value.answer else "first"
        yield from _of_task(way, doubted if value.basis == Basis.DOUBTED else "audit")
    if value.answer and value.machine_right is not None:
        yield entry(Of.JUDGED, value.model_version)
    if not indexed:
        return
    yield entry(Of.BASIS, value.basis)
    if not value.answer:
        yield entry(Of.UNKEYED, "fields")
    if value.since and value.basis not in UNSETTLED:
        by = "people" if value.basis in BY_PEOPLE else "machine"
        yield entry(Of.FINISHED, by, int(value.since.timestamp()) // HOUR * HOUR)


def _of_answers(here: Q, finished: set[int]) -> Iterator[tuple[str, str]]:
    once = set()
    columns = ("field", "field__key", "author", "way", "withdrawn", "late")
    for field, key, author, way, withdrawn, late in Answer.objects.filter(here).values_list(
        *columns
    ):
        yield key, entry(Of.ANSWERS, way)
        yield key, _of_author(author, withdrawn)
        if way != Way.IMPORTED:
            once.add((field, key, entry(Of.AUTHORS, author, "fields")))
        if field in finished and not (late or withdrawn or way == Way.KNOWN):
            once.add((field, key, entry(Of.AUTHORS, author, "finished")))
    yield from ((key, counted) for _field, key, counted in once)


def _of_task(way: str, kind: str) -> tuple[str, str]:
    own_kind = way in (Way.ARBITRATION, Way.SUGGESTION)
    return entry(Of.OPEN, way), entry(Of.TASKS, way if own_kind else kind)


def _of_author(author: int | None, withdrawn: bool) -> str:
    return entry(Of.AUTHORS, author, "withdrawn" if withdrawn else "standing")
