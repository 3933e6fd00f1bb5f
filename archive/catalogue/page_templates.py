"""Which record template each page follows, where that is for a person to say."""

from django.db import transaction
from django.db.models import Q, QuerySet

from archive.intake.ordering import relink_from
from archive.jobs import dispatch
from archive.models import Batch, Job, Page, Template, User
from archive.review import rows
from archive.review.values import refresh


def templates_in(batches: QuerySet[Batch]) -> QuerySet[Template]:
    followed = Page.objects.filter(batch__in=batches).values("version__template")
    wanted = Q(pk__in=batches.values("template")) | Q(pk__in=followed)
    return Template.objects.filter(wanted).order_by("pk")


def misfits(batch: Batch) -> QuerySet[Page]:
    return batch.pages.exclude(misfit="").filter(job__state=Job.State.DONE)


@transaction.atomic
def start_reading(batch: Batch, template: Template) -> None:
    """Give a template to a batch that has none, and whose pages have been waiting."""
    if Batch.objects.filter(pk=batch.pk, template=None).update(template=template):
        dispatch.read_again(batch.pages.filter(holds_no_records=False, version=None))


@transaction.atomic
def choose_template(page: Page, template: Template) -> None:
    bring_back(page)
    Page.objects.filter(pk=page.pk).update(chosen_template=template, misfit="")


@transaction.atomic
def bring_back(page: Page) -> None:
    """Read it again, which restores the rows and answers of a page that was set aside."""
    this = Page.objects.filter(pk=page.pk)
    dispatch.read_again(this)
    if this.filter(holds_no_records=True).update(holds_no_records=False, blank=False, twin=None):
        relink_from(page.batch, page.position + 1)


@transaction.atomic
def mark_as_holding_no_records(page: Page, author: User) -> None:
    """Its rows are set aside with their answers, until `bring_back`."""
    Job.objects.filter(page=page).update(state=Job.State.DONE, reason="")
    page.lock()
    relink_from(page.batch, page.position + 1)
    Page.objects.filter(pk=page.pk).update(chosen_template=None, holds_no_records=True, misfit="")
    page.holds_no_records = True
    if page.version:
        rows.drop(page.records.filter(removed=False), author)
        refresh(page)
