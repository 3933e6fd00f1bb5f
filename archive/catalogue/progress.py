"""How far a collection or a batch has got."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from archive.models import (
    BY_PEOPLE,
    CHECKED,
    UNCHECKED,
    Basis,
    Batch,
    Job,
    Page,
    Record,
    Task,
    Template,
    TemplateVersion,
    Value,
    Way,
)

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


def of_batches(batches: QuerySet[Batch], template: Template | None = None) -> Progress:
    """With a template, of the pages that follow it or are still to be tried on it."""
    pages = Page.objects.filter(batch__in=batches)
    jobs = Job.objects.filter(upload__batch__in=batches)
    if template:
        pages = pages.filter(version__template=template)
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
        stale=Count("page", filter=Q(page__stale=True)),
    )
    return Progress(
        **counts,
        records=Record.objects.filter(page__in=pages, removed=False).count(),
        by_basis=dict(indexed_values(pages).values_list("basis").annotate(Count("pk"))),
        to_check=work_left().filter(page__in=pages).count(),
    )


def of_batch(batch: Batch) -> Progress:
    return of_batches(Batch.objects.filter(pk=batch.pk))


def indexed_values(pages: QuerySet[Page]) -> QuerySet[Value]:
    """Those of the fields that are switched on, with each page's heading once."""
    records = Record.objects.filter(page__in=pages, removed=False).order_by()
    first_rows = records.values("page").annotate(first=Min("pk")).values("first")
    values = Value.objects.filter(field__record__in=records)
    for version in TemplateVersion.objects.filter(pk__in=pages.values("version")):
        template = version.definition
        on_its_pages = Q(field__record__page__version=version)
        enabled = [field.id for field in template.enabled_fields]
        wanted = Q(field__key__in=enabled)
        if template.heading_ids:
            wanted &= ~Q(field__key__in=template.heading_ids) | Q(field__record__in=first_rows)
        values = values.filter(~on_its_pages | wanted)
    return values


def work_left() -> QuerySet[Task]:
    """Known-answer fields test a person, and finish nothing."""
    return Task.objects.filter(state=Task.State.OPEN).exclude(way=Way.KNOWN)


def with_counts(pages: QuerySet[Page]) -> QuerySet[Page]:
    """Each page with its job, its number of `rows` and `to_check`, and if any is `disputed`."""
    disputed = indexed_values(pages).filter(basis=Basis.DISPUTED)
    return pages.select_related("job", "version").annotate(
        rows=_count_on_page(Record.objects.filter(removed=False)),
        to_check=_count_on_page(work_left()),
        disputed=Q(pk__in=disputed.values("field__record__page")),
    )


def _count_on_page(rows: QuerySet[Record] | QuerySet[Task]) -> Coalesce:
    own = rows.filter(page=OuterRef("pk")).order_by().values("page")
    return Coalesce(Subquery(own.annotate(n=Count("pk")).values("n")), 0)


def failures(batch: Batch) -> QuerySet[Job]:
    failed = Job.objects.filter(upload__batch=batch, state=Job.State.FAILED)
    return failed.select_related("upload", "page").order_by("pk")
