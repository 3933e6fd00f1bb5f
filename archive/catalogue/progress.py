"""How far a collection or a batch has got."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Coalesce

from archive.models import (
    BY_PEOPLE,
    CHECKED,
    UNCHECKED,
    Basis,
    Batch,
    Job,
    Page,
    Template,
)
from archive.review import tallies
from archive.review.tallies import WHOLE, Of

FINISHED = (*BY_PEOPLE, Basis.ACCEPTED)


@dataclass(frozen=True)
class Progress:
    pages: int
    read: int
    failed: int
    misfits: int
    busy: int
    stale: int
    records: int
    by_basis: Mapping[str, int]  # fields
    to_check: int  # tasks. The audit's are on finished fields, and a disputed field has none.

    def count(self, bases: Iterable[str]) -> int:
        return sum(self.by_basis.get(basis, 0) for basis in bases)

    @property
    def fields(self) -> int:
        return self.count(Basis)

    @property
    def finished(self) -> int:
        return self.count(FINISHED)

    @property
    def checked(self) -> int:
        return self.count(CHECKED)

    @property
    def single_keyed(self) -> int:
        return self.count(UNCHECKED)

    @property
    def accepted(self) -> int:
        return self.count([Basis.ACCEPTED])

    @property
    def disputed(self) -> int:
        return self.count([Basis.DISPUTED])

    @property
    def doubted(self) -> int:
        return self.count([Basis.DOUBTED])

    @property
    def unread(self) -> int:
        return self.pages - self.read

    @property
    def complete(self) -> bool:
        return 0 < self.fields == self.finished and not (self.unread or self.stale)


def of_batches(batches: QuerySet[Batch], template: Template | None = None) -> Progress:
    """With a template, of the pages that follow it or are still to be tried on it."""
    return _progress(_counts(batches, template, apart=False)[WHOLE])


def of_each(batches: QuerySet[Batch]) -> Mapping[int, Progress]:
    """By the batch's id, in as many queries as one batch takes."""
    found = {
        batch: _progress(counts) for batch, counts in _counts(batches, None, apart=True).items()
    }
    return defaultdict(lambda: _progress(Counter()), found)


def _progress(counts: Counter[str]) -> Progress:
    names = ("pages", "read", "failed", "misfits", "busy", "records", "to_check")
    by_basis = {basis.value: counts[basis] for basis in Basis if counts[basis]}
    return Progress(
        **{name: counts[name] for name in names}, stale=counts["unsettled"], by_basis=by_basis
    )


def _counts(
    batches: QuerySet[Batch], template: Template | None, apart: bool
) -> dict[int, Counter[str]]:
    """Pages are counted as if their jobs were done, and then put right by the few that are not."""
    found: dict[int, Counter[str]] = defaultdict(Counter)
    pages = Page.objects.filter(batch__in=batches)
    if template:
        expected = Q(version=None, batch__template=template)
        pages = pages.filter(Q(version__in=template.versions.all()) | expected)
    counted = {"pages": Count("pk"), "unsettled": Count("pk", filter=Q(stale=True))}
    groups = pages.values(group=tallies.group(apart))
    rows: Iterable[Any] = groups.annotate(**counted, **_page_counts("")).order_by()
    for row in rows:
        found[row.pop("group")].update(row)
    for row in _unfinished(batches, template):
        counts = found[row["upload__batch"] if apart else WHOLE]
        counts.subtract({name: row[name] for name in ("read", "misfits")})
        counts.update(failed=row["failed"], busy=row["busy"])
    tallied = tallies.by_batch(batches, [Of.ROWS, Of.BASIS, Of.OPEN], template, apart)
    for batch, counts in found.items():
        records, to_check = tallied[batch, Of.ROWS]["records"], tallied[batch, Of.OPEN].total()
        counts.update(tallied[batch, Of.BASIS], records=records, to_check=to_check)
    return found


def _page_counts(page: str) -> dict[str, Count]:
    fits, marked = Q((f"{page}misfit", "")), Q((f"{page}holds_no_records", True))
    conditions = {
        "read": (Q((f"{page}read_at__isnull", False)) & fits) | marked,
        "misfits": Q((f"{page}misfit__gt", "")),
    }
    return {name: Count("pk", filter=condition) for name, condition in conditions.items()}


def _unfinished(batches: QuerySet[Batch], template: Template | None) -> Iterable[Any]:
    busy, failed = Q(state__in=Job.BUSY), Q(state=Job.State.FAILED)
    # With the batches hidden behind a sum, SQLite starts from the few jobs in these states.
    jobs = Job.objects.filter(busy | failed).alias(batch=F("upload__batch") + 0)
    if template:
        expected = Q(page__version=None, upload__batch__template=template)
        jobs = jobs.filter(Q(page__version__template=template) | expected)
    return (
        jobs.filter(batch__in=batches.values("pk"))
        .values("upload__batch")
        .annotate(busy=Count("pk", filter=busy), failed=Count("page", filter=failed))
        .annotate(**_page_counts("page__"))
    )


def of_batch(batch: Batch) -> Progress:
    return of_batches(Batch.objects.filter(pk=batch.pk))


def with_counts(pages: QuerySet[Page]) -> QuerySet[Page]:
    """Each page with its job, and its numbers of `rows`, tasks `to_check` and fields `disputed`."""
    return pages.select_related("job", "version").annotate(
        rows=Coalesce("tally__records", 0),
        to_check=Coalesce("tally__to_check", 0),
        disputed=Coalesce("tally__disputed", 0),
    )


def failures(batch: Batch) -> QuerySet[Job]:
    failed = Job.objects.filter(upload__batch=batch, state=Job.State.FAILED)
    return failed.select_related("upload", "page").order_by("pk")
