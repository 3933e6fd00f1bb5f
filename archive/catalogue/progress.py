"""How far a collection or a batch has got."""

from dataclasses import dataclass

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from archive.models import Batch, Job, Page, Record, Task, Template, Value


@dataclass(frozen=True)
class Progress:
    pages: int
    read: int
    failed: int
    misfits: int
    busy: int
    records: int
    checked: int
    to_check: int

    @property
    def for_people(self) -> int:
        return self.checked + self.to_check

    @property
    def unread(self) -> int:
        return self.pages - self.read


def of_batches(batches: QuerySet[Batch], template: Template | None = None) -> Progress:
    """With a template, of the pages that follow it or are still to be tried on it."""
    records = Record.objects.filter(page__batch__in=batches, removed=False)
    jobs = Job.objects.filter(upload__batch__in=batches)
    if template:
        records = records.filter(page__version__template=template)
        expected = Q(page__version=None, upload__batch__template=template)
        jobs = jobs.filter(Q(page__version__template=template) | expected)
    done = Q(state=Job.State.DONE)
    settled = Q(page__read_at__isnull=False, page__misfit="") | Q(page__holds_no_records=True)
    counts = jobs.aggregate(
        pages=Count("page"),
        read=Count("page", filter=done & settled),
        misfits=Count("page", filter=done & ~Q(page__misfit="")),
        failed=Count("page", filter=Q(state=Job.State.FAILED)),
        busy=Count("pk", filter=Q(state__in=[Job.State.WAITING, Job.State.RUNNING])),
    )
    return Progress(
        **counts,
        records=records.count(),
        checked=Value.objects.filter(field__record__in=records).aggregate(
            n=Count("answer", distinct=True)  # every row shares the heading's answers
        )["n"],
        to_check=Task.objects.filter(field__record__in=records, state=Task.State.OPEN).count(),
    )


def of_batch(batch: Batch) -> Progress:
    return of_batches(Batch.objects.filter(pk=batch.pk))


def pages_with_counts(batch: Batch) -> QuerySet[Page]:
    """Each page with its job, its number of `rows` and its number of fields `to_check`."""
    rows = Record.objects.filter(page=OuterRef("pk"), removed=False).order_by().values("page")
    tasks = Task.objects.filter(field__record__page=OuterRef("pk"), state=Task.State.OPEN).values(
        "field__record__page"
    )
    return batch.pages.select_related("job", "version").annotate(
        rows=Coalesce(Subquery(rows.annotate(n=Count("pk")).values("n")), 0),
        to_check=Coalesce(Subquery(tasks.annotate(n=Count("pk")).values("n")), 0),
    )


def failures(batch: Batch) -> QuerySet[Job]:
    failed = Job.objects.filter(upload__batch=batch, state=Job.State.FAILED)
    return failed.select_related("upload", "page").order_by("pk")
