"""Reading a collection's counts in a time that does not depend on how many records it has."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache

from django.db import transaction
from django.db.models import F, QuerySet, Sum, Value

from archive.models import BY_PEOPLE, Batch, Collection, PageTally, Tally, Template

FOLDED_AT_ONCE = 900
WHOLE = 0  # in place of a batch's id
Counts = Mapping[str, float]  # by `entry`


class Of(StrEnum):
    """What is counted, and by what name."""

    ROWS = "rows"  # "records"
    PAGES = "pages"  # "read"
    BASIS = "basis"  # the fields that are switched on, a heading once a page: by their basis
    TASKS = "tasks"  # open ones: by their kind
    OPEN = "open"  # open tasks again: by their way
    FINISHED = "finished"  # fields: by "people" or "machine", and the hour
    ANSWERS = "answers"  # by their way
    AUTHORS = "authors"  # by id, and "standing", "withdrawn", "fields", "finished" or "pages"
    JUDGED = "judged"  # readings that a blind answer has judged: by their model's version
    UNKEYED = "unkeyed"  # "fields"
    REPEATED = "repeated"  # dittos: by their source on an earlier page. Kept for each page only.
    AUDIT = "audit"  # see `review.audit`


@lru_cache(maxsize=4096, typed=True)
def entry(subject: Of, *name: object) -> str:
    return " ".join(map(str, [subject, *name]))


def sums(
    batches: QuerySet[Batch], subject: Of, template: Template | None = None
) -> dict[str, float]:
    """By name. With a template, of the pages that follow it."""
    rows = _rows(batches, [subject], template).values_list("name").annotate(Sum("amount"))
    return {name: amount for name, amount in rows if amount}


def totals(batches: QuerySet[Batch], subject: Of, template: Template | None = None) -> Counter[str]:
    return Counter({name: round(n) for name, n in sums(batches, subject, template).items()})


def named(batches: QuerySet[Batch], subject: Of, names: Iterable[str]) -> Counter[str]:
    """Some of a subject that has many."""
    rows = _rows(batches, [subject], None).filter(name__in=list(names)).values_list("name")
    return Counter({name: round(amount) for name, amount in rows.annotate(Sum("amount"))})


def by_batch(
    batches: QuerySet[Batch],
    subjects: Iterable[Of],
    template: Template | None = None,
    apart: bool = True,
) -> defaultdict[tuple[int, str], Counter[str]]:
    """By the batch's id, or WHOLE if they are not kept apart, and the subject, in one query."""
    found: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    rows = _rows(batches, subjects, template).values_list(group(apart), "subject", "name")
    for batch, subject, name, amount in rows.annotate(Sum("amount")):
        if amount:
            found[batch, subject][name] = round(amount)
    return found


def group(apart: bool) -> F | Value:
    return F("batch") if apart else Value(WHOLE)


def _rows(
    batches: QuerySet[Batch], subjects: Iterable[Of], template: Template | None
) -> QuerySet[Tally]:
    rows = Tally.objects.filter(batch__in=batches, subject__in=list(subjects))
    return rows.filter(template=template) if template else rows


def added(parts: Iterable[Counts]) -> dict[str, float]:
    whole: dict[str, float] = defaultdict(float)
    for part in parts:
        for key, amount in part.items():
            whole[key] += amount
    return whole


def note_change(old: PageTally | None, new: PageTally | None) -> set[str]:
    """Of one page, whose lock is held. With no `new`, the page is about to be deleted.

    Gives the entries that changed.
    """
    changes: dict[tuple[int, int, str, str], float] = defaultdict(float)
    for tally, other, sign in ((old, new, -1), (new, old, 1)):
        if tally:
            place = tally.batch_id, tally.template_id
            kept = other.parts if other and (other.batch_id, other.template_id) == place else {}
            differing = (part for key, part in tally.parts.items() if part != kept.get(key))
            for key, amount in added(differing).items():
                subject, _space, name = key.partition(" ")
                changes[*place, subject, name] += sign * amount
    _add({key: n for key, n in changes.items() if key[2] != Of.REPEATED}, folded=False)
    return {entry(Of(key[2]), key[3]) for key, amount in changes.items() if amount}


def _add(amounts: Mapping[tuple[int, int, str, str], float], folded: bool) -> None:
    Tally.objects.bulk_create(
        Tally(
            batch_id=batch,
            template_id=template,
            subject=subject,
            name=name,
            amount=amount,
            folded=folded,
        )
        for (batch, template, subject, name), amount in amounts.items()
        if amount
    )


def fold(seconds: float = math.inf) -> bool:
    """Leave one row for each count. Says whether that was done in the time."""
    end = time.monotonic() + seconds
    while _fold_some() == FOLDED_AT_ONCE:
        if time.monotonic() > end:
            return False
    return True


@transaction.atomic
def _fold_some() -> int:
    """Rows that another worker is folding are left to it, and the sums hold either way."""
    columns = ("pk", "batch", "template", "subject", "name", "amount")
    rows = Tally.objects.select_for_update(skip_locked=True).values_list(*columns)
    new = list(rows.filter(folded=False).order_by("pk")[:FOLDED_AT_ONCE])
    batches, subjects, names = ({row[place] for row in new} for place in (1, 3, 4))
    old = list(rows.filter(folded=True, batch__in=batches, subject__in=subjects, name__in=names))
    amounts: dict[tuple[int, int, str, str], float] = defaultdict(float)
    for _pk, batch, template, subject, name, amount in new + old:
        amounts[batch, template, subject, name] += amount
    Tally.objects.filter(pk__in=[row[0] for row in new + old]).delete()
    _add(amounts, folded=True)
    return len(new)


def settled_by_people(collection: Collection) -> int:
    by_basis = totals(collection.batches.all(), Of.BASIS)
    return sum(by_basis[basis] for basis in BY_PEOPLE)
