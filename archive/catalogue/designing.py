"""What the template designer asks for. The worker does all the looking at pages."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.jobs import trials
from archive.models import Collection, Page, Template, Trial, User
from recognition import results
from recognition.errors import InputError
from recognition.forms.anchors import propose_anchors
from recognition.record_templates import RecordTemplate
from recognition.template_changes import as_read

OTHER_PAGES = 2


def shown_pages(collection: Collection) -> QuerySet[Page]:
    """Those whose picture is ready."""
    pages = Page.objects.filter(batch__collection=collection).exclude(image="")
    return pages.order_by("batch", "position")


def sample_for(pages: QuerySet[Page], template: Template | None) -> Page | None:
    """For a new template, a page that has none."""
    pages = pages.filter(holds_no_records=False)
    if not template:
        return pages.filter(version=None).first() or pages.first()
    own = pages.filter(pk=template.current.sample_id or 0).first()
    return own or pages.filter(version__template=template).first() or pages.first()


def other_pages(sample: Page, turn: int) -> list[Page]:
    """Pages of its batch that are likely to be of its kind. Each turn gives the next few."""
    pages = (
        sample.batch.pages.exclude(image="").exclude(pk=sample.pk).exclude(holds_no_records=True)
    )
    alike = pages.filter(version__template=sample.version.template if sample.version else None)
    pages = alike if alike.count() >= OTHER_PAGES else pages
    count = pages.count()
    first = pages.filter(position__lt=sample.position).count() + turn * OTHER_PAGES
    return [pages[(first + step) % count] for step in range(min(count, OTHER_PAGES))]


def survey(page: Page, author: User) -> Trial:
    trial = _trial(page, "", author)
    trials.nudge()
    return trial


@transaction.atomic
def preview(pages: Sequence[Page], template: RecordTemplate, author: User) -> list[Trial]:
    """The author's earlier drafts of these pages are no longer wanted."""
    draft = msgspec.json.encode(as_read(template)).decode()
    trials.waiting().filter(author=author, page__in=pages).exclude(draft__in=["", draft]).update(
        started_at=timezone.now(), error=_("A newer draft took its place.")
    )
    asked = [_trial(page, draft, author) for page in pages]
    trials.nudge()
    return asked


def anchored(template: RecordTemplate, sample: Page) -> RecordTemplate:
    """The designer leaves out the anchors whenever the boxes are no longer those they went with."""
    if template.anchors or not template.spots:
        return template
    surveyed = sample.trials.filter(draft="", error="", result__isnull=False).last()
    if surveyed is None:
        raise InputError(_("The sample page has not been looked at yet. Try again in a moment."))
    layout = results.unpack(results.Layout, bytes(surveyed.layout))
    reading = results.unpack(results.PageReading, bytes(surveyed.reading))
    anchors = propose_anchors(layout, _outside_table(layout, reading, template), template.spots)
    return msgspec.structs.replace(template, anchors=anchors)


def _outside_table(
    layout: results.Layout, reading: results.PageReading, template: RecordTemplate
) -> results.PageReading:
    """The survey knew of no table, and a row's neat writing must not pass for print."""
    _left, top, _right, bottom = template.body or (0, 0, 0, 0)
    lines = (
        replace(read, words=()) if top < line.box.y + line.box.h / 2 < bottom else read
        for line, read in zip(layout.lines, reading.lines, strict=True)
    )
    return replace(reading, lines=tuple(lines))


def _trial(page: Page, draft: str, author: User) -> Trial:
    earlier = page.trials.filter(draft=draft, error="", author=author).last()
    return earlier or page.trials.create(draft=draft, author=author)
