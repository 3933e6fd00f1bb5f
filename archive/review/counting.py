"""Counting what is on one page, for the tallies."""

from collections import Counter, defaultdict
from collections.abc import Collection as Keys
from collections.abc import Iterator
from datetime import datetime

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from archive.models import BY_PEOPLE, Answer, Basis, Page, PageTally, Task, Value, Way
from archive.review import audit, sampling, tallies
from archive.review.tallies import Of, entry

WHOLE_PAGE = ""
HOUR = 3600


def recount(page: Page, keys: Keys[str] | None = None) -> None:
    """Call this with the page locked, after settling all its columns or those of `keys`."""
    assert page.version
    old = PageTally.objects.filter(page=page).first()
    keys = keys if old else None
    kept = {} if keys is None or not old else {k: v for k, v in old.parts.items() if k not in keys}
    parts = kept | _parts(page, keys)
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
    if not old or (old.parts, old.batch_id, old.template_id) != (
        parts,
        new.batch_id,
        new.template_id,
    ):
        new.save(force_insert=not old)
        tallies.note_change(old, new)


def forget(page: Page) -> None:
    """Call this in the transaction that deletes a page from a batch that stays."""
    page.lock()
    tally = PageTally.objects.filter(page=page)
    tallies.note_change(tally.first(), None)
    tally.delete()


def _parts(page: Page, keys: Keys[str] | None) -> dict[str, tallies.Counts]:
    here = Q(field__record__page=page) & (Q() if keys is None else Q(field__key__in=keys))
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    tasks = page.tasks.filter(state=Task.State.OPEN).exclude(way=Way.KNOWN)
    asked = list(tasks.values_list("field", "way"))
    for key, counted in (*_values(page, here, dict(asked)), *_answers(here)):
        columns[key][counted] += 1
    whole = Counter({entry(Of.ROWS, "records"): page.records.filter(removed=False).count()})
    for field, way in asked:
        if not field:
            whole.update([entry(Of.OPEN, way), entry(Of.TASKS, _kind(way, "rows"))])
    counted_rows = page.tasks.filter(field=None, counts__isnull=False)
    by_author = counted_rows.values_list("counts__author", "counts__withdrawn")
    for author, withdrawn, count in by_author.annotate(Count("pk")):
        whole[entry(Of.ANSWERS, "rows")] += count
        whole[_of_author(author, withdrawn)] += count
    return {**columns, WHOLE_PAGE: {**whole, **audit.count(page, {field for field, _ in asked})}}


def _values(page: Page, here: Q, asked: dict[int | None, str]) -> Iterator[tuple[str, str]]:
    template = page.definition
    enabled, headed = {field.id for field in template.enabled_fields}, set()
    values = Value.objects.filter(here).order_by("field__record")
    for pk, key, removed, basis, answer, right, version, since in values.values_list(
        "pk",
        "field__key",
        "field__record__removed",
        "basis",
        "answer",
        "machine_right",
        "reading__model_version",
        Coalesce("answer__created_at", "reading__created_at"),
    ):
        if way := asked.get(pk):
            kind = "audit" if basis != Basis.DOUBTED else "second" if answer else "first"
            yield key, entry(Of.OPEN, way)
            yield key, entry(Of.TASKS, _kind(way, kind))
        if answer and right is not None:
            yield key, entry(Of.JUDGED, version)
        if removed or key not in enabled or key in headed:
            continue
        if key in template.heading_ids:
            headed.add(key)
        yield key, entry(Of.BASIS, basis)
        if not answer:
            yield key, entry(Of.UNKEYED, "fields")
        if since and (basis in BY_PEOPLE or basis == Basis.ACCEPTED):
            yield key, entry(Of.FINISHED, "people" if answer else "machine", _hour(since))


def _answers(here: Q) -> Iterator[tuple[str, str]]:
    keyed = set()
    answers = Answer.objects.filter(here)
    for field, key, author, way, withdrawn in answers.values_list(
        "field", "field__key", "author", "way", "withdrawn"
    ):
        yield key, entry(Of.ANSWERS, way)
        yield key, _of_author(author, withdrawn)
        if way != Way.IMPORTED and (field, author) not in keyed:
            keyed.add((field, author))
            yield key, entry(Of.AUTHORS, author, "fields")


def _kind(way: str, otherwise: str) -> str:
    return "arbitration" if way == Way.ARBITRATION else otherwise


def _of_author(author: int | None, withdrawn: bool) -> str:
    return entry(Of.AUTHORS, author, "withdrawn" if withdrawn else "standing")


def _hour(time: datetime) -> int:
    return int(time.timestamp()) // HOUR * HOUR
