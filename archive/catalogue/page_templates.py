"""Which record template each page follows, where that is for a person to say."""

from django.db import transaction
from django.db.models import Q, QuerySet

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
    this = Page.objects.filter(pk=page.pk)
    dispatch.read_again(this)
    this.update(chosen_template=template, holds_no_records=False, misfit="")


@transaction.atomic
def mark_as_holding_no_records(page: Page, author: User) -> None:
    """Choosing a template undoes it, and brings back any rows with their answers."""
    Job.objects.filter(page=page).update(state=Job.State.DONE, reason="")
    page.lock()
    Page.objects.filter(pk=page.pk).update(chosen_template=None, holds_no_records=True, misfit="")
    page.holds_no_records = True
    if page.version:
        rows.drop(page.records.filter(removed=False), author)
        refresh(page)
