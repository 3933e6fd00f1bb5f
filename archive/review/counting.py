"""Counting what is on one page, for the tallies."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

from django.db import transaction

from archive.models import (
    BY_PEOPLE,
    UNSETTLED,
    Answer,
    Basis,
    FieldSample,
    Page,
    PageTally,
    RowCount,
    Value,
    Way,
)
from archive.models.prepared import first
from archive.review import audit, sampling, staleness, tallies
from archive.review.stored import Stored
from archive.review.tallies import Of, entry
from recognition.record_templates import RecordTemplate

ROWS, SAMPLES, HELPERS = "*rows", "*samples", "*helpers"  # parts that are no one field's
HOUR = 3600


def recount(stored: Stored) -> None:
    """Call this after settling the columns."""
    page = stored.page
    assert page.version
    old = first(stored.tallies)
    if old and stored.key:
        parts = {key: part for key, part in old.parts.items() if key != stored.key} | _parts(stored)
    else:
        parts = _parts(Stored(page) if stored.key else stored)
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
        _weigh_again(page, tallies.note_change(old, new))


def _state(tally: PageTally) -> tuple[object, ...]:
    return tally.parts, tally.batch_id, tally.template_id


def _helpers(parts: Mapping[str, tallies.Counts]) -> tallies.Counts:
    names = (name for part in parts.values() for name in part if name.startswith(Of.AUTHORS))
    return {name.replace("fields", "pages"): 1 for name in names if name.endswith("fields")}


def _weigh_again(page: Page, changed: Iterable[str]) -> None:
    """The audit weighs a wrong value by its dittos, on its own page, which cannot be locked now."""
    sources = [int(name.split()[1]) for name in changed if name.startswith(Of.REPEATED)]
    if not sources:
        return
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


def _parts(stored: Stored) -> dict[str, tallies.Counts]:
    page, tasks = stored.page, stored.tasks
    asked = {task.field: task.way for task in tasks if task.way != Way.KNOWN}
    answers = defaultdict(list)
    for answer in stored.answers:
        answers[stored.values[answer.field_id].field.key].append(answer)
    parts: dict[str, tallies.Counts] = {}
    for key, column in stored.columns.items():
        counted = _of_column(page.definition, column, answers[key], asked)
        if counts := Counter(counted):
            parts[key] = counts
    parts[SAMPLES] = audit.count_fields(page, {t.field for t in tasks if t.way != Way.SUGGESTION})
    if not stored.key:
        parts[ROWS] = {**_of_rows(page, asked.get(None)), **audit.count_rows(page)}
    return parts


def _of_rows(page: Page, way: str | None) -> Counter[str]:
    counts = Counter(_of_task(way, "rows") if way else ())
    counts[entry(Of.PAGES, "read")] = 1
    counts[entry(Of.ROWS, "records")] = page.records.filter(removed=False).count()
    for row in RowCount.objects.filter(sample__page=page).values_list("author", "withdrawn"):
        counts.update([entry(Of.ANSWERS, "rows"), _of_author(*row)])
    return counts


def _of_column(
    template: RecordTemplate,
    column: Sequence[Value],
    answers: Sequence[Answer],
    asked: Mapping[int | None, str],
) -> Iterator[str]:
    key, pks = column[0].field.key, {value.pk for value in column}
    in_use = [value for value in column if not value.field.record.removed]
    for value in column:
        yield from _of_value(value, asked.get(value.pk))
        if value.ditto_of_id and value.ditto_of_id not in pks:
            yield entry(Of.REPEATED, value.ditto_of_id)
    if any(field.id == key for field in template.enabled_fields):
        times = {answer.pk: answer.created_at for answer in answers}
        for value in in_use[:1] if key in template.heading_ids else in_use:
            yield from _of_indexed(value, times)
    yield from _of_answers(answers, {value.pk for value in in_use if value.basis not in UNSETTLED})


def _of_value(value: Value, way: str | None) -> Iterator[str]:
    if way:
        doubted = "second" if value.answer_id else "first"
        yield from _of_task(way, doubted if value.basis == Basis.DOUBTED else "audit")
    if value.answer_id and value.reading and value.machine_right is not None:
        yield entry(Of.JUDGED, value.reading.model_version)


def _of_indexed(value: Value, answered: Mapping[int, datetime]) -> Iterator[str]:
    yield entry(Of.BASIS, value.basis)
    if not value.answer_id:
        yield entry(Of.UNKEYED, "fields")
    # The time of acceptance is not kept, so that of the reading stands in.
    read = value.reading.created_at if value.reading else None
    since = answered[value.answer_id] if value.answer_id else read
    if since and value.basis not in UNSETTLED:
        by = "people" if value.basis in BY_PEOPLE else "machine"
        yield entry(Of.FINISHED, by, int(since.timestamp()) // HOUR * HOUR)


def _of_answers(answers: Sequence[Answer], finished: set[int]) -> Iterator[str]:
    once = set()
    for answer in answers:
        field, author = answer.field_id, answer.author_id
        yield entry(Of.ANSWERS, answer.way)
        yield _of_author(author, answer.withdrawn)
        if answer.way != Way.IMPORTED:
            once.add((field, entry(Of.AUTHORS, author, "fields")))
        if field in finished and not (answer.late or answer.withdrawn or answer.way == Way.KNOWN):
            once.add((field, entry(Of.AUTHORS, author, "finished")))
    yield from (counted for _field, counted in once)


def _of_task(way: str, kind: str) -> tuple[str, str]:
    own_kind = way in (Way.ARBITRATION, Way.SUGGESTION)
    return entry(Of.OPEN, way), entry(Of.TASKS, way if own_kind else kind)


def _of_author(author: int | None, withdrawn: bool) -> str:
    return entry(Of.AUTHORS, author, "withdrawn" if withdrawn else "standing")
