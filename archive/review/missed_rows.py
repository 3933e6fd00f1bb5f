"""The audit of whole pages: a person counts the rows that the index lacks."""

from django.db import transaction
from django.utils.translation import gettext as _

from archive.models import Collection, Membership, Note, Page, PageSample, RowCount, Task, User, Way
from archive.review import queue, sampling
from archive.review.counting import recount
from archive.review.routing import END_OF_PAGE, Request, route_rows
from archive.review.stored import Stored
from archive.review.teams import team_of


def draw_page(page: Page, model_version: str) -> None:
    """Call this once, when the page is first read."""
    share = Collection._base_manager.get(pk=page.batch.collection_id).audit_share
    chance = sampling.page_chance(share)
    if sampling.lot(page.pk, "rows") < chance:
        PageSample.objects.create(page=page, chance=chance, model_version=model_version)


@transaction.atomic
def count_rows(task: Task, missed: int, author: User) -> RowCount:
    """Sending the same count again changes nothing; another one corrects it."""
    page = task.page
    page.lock()
    sample = PageSample.objects.get(page=page)
    member = Membership.objects.get(collection=task.collection_id, user=author)
    earlier = task.counts.filter(author=author).last()
    if earlier and earlier.missed == missed:
        return earlier
    correcting = bool(earlier and earlier == sample.counts.filter(late=False).last())
    count = sample.counts.create(
        task=task,
        author=author,
        rows=page.records.filter(removed=False).count(),
        missed=missed,
        late=not (queue.close(task, member) or correcting),
    )
    if missed:
        text = _("Rows that the index lacks: %d.") % missed
        page.notes.create(collection=task.collection, author=author, kind=Note.Kind.ROW, text=text)
    settle_rows(stored := Stored(page))
    recount(stored)
    return count


def settle_rows(stored: Stored) -> None:
    """A count of none agrees with the machine. Any other goes to an arbitrator, if there is one."""
    page = stored.page
    sample = PageSample.objects.filter(page=page).first()
    if not sample:
        return
    standing = sample.counts.filter(late=False, withdrawn=False).order_by("pk")
    counts = list({count.task_id: count for count in standing}.values())
    request = None if counts else Request(Way.BLIND, frozenset(), END_OF_PAGE)
    sample.rows, sample.missed = (counts[0].rows, counts[0].missed) if counts else (0, None)
    if len(counts) > 1:  # rows that were added in between had been missed too
        sample.missed = counts[-1].missed + max(0, counts[-1].rows - sample.rows)
    elif sample.missed:
        authors = frozenset(count.author_id for count in counts if count.author_id)
        if team_of(page.batch.collection_id).without(authors).arbitrators:
            request = Request(Way.ARBITRATION, authors, END_OF_PAGE, pressing=True)
    sample.save(update_fields=["rows", "missed"])
    route_rows(stored, None if page.holds_no_records else request)
