"""A collection's record templates and their versions. No change touches a reading or an answer."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from archive.catalogue.page_templates import start_reading
from archive.jobs import dispatch
from archive.models import Batch, Collection, Job, Page, Template, TemplateVersion, User
from archive.review.values import refresh
from recognition.errors import InputError
from recognition.record_templates import Field, RecordTemplate
from recognition.template_changes import Changes, as_read, compare
from recognition.template_files import checked_template


@dataclass(frozen=True)
class Impact:
    changes: Changes
    pages: int  # to be read again
    answers: Counter[str]  # by field id

    @property
    def answers_kept(self) -> int:
        return self.answers.total()

    @property
    def added(self) -> list[tuple[Field, int]]:
        """A field that an earlier version had comes back with its answers."""
        return [(field, self.answers[field.id]) for field in self.changes.added]

    @property
    def removed(self) -> list[tuple[Field, int]]:
        return [(field, self.answers[field.id]) for field in self.changes.removed]


@transaction.atomic
def add_template(
    collection: Collection,
    definition: RecordTemplate,
    author: User,
    sample: Page | None = None,
    batch: Batch | None = None,
) -> Template:
    """Pages that fitted nothing are tried on it, and so is `batch` if that has no template."""
    template = Template.objects.create(collection=collection)
    template.versions.create(data=msgspec.to_builtins(definition), author=author, sample=sample)
    _restart_pages_in_hand(collection)
    dispatch.read_again(_pages(collection).exclude(misfit=""))
    if batch:
        start_reading(batch, template)
    return template


def impact(template: Template, after: RecordTemplate) -> Impact:
    changes = compare(template.current.definition, after)
    answers = template.collection.answers.filter(field__record__page__version__template=template)
    return Impact(
        changes,
        _outdated(template, after).count() if changes.reads_differently else 0,
        Counter(dict(answers.values_list("field__key").annotate(Count("pk")))),
    )


@transaction.atomic
def revise(
    before: TemplateVersion, after: RecordTemplate, author: User, sample: Page | None = None
) -> None:
    """Add a version, if `before` is still the current one."""
    template = Template.objects.select_for_update().get(pk=before.template_id)
    if template.current != before:
        raise InputError(
            _("Someone changed this template after you opened it. Open it again to see how.")
        )
    if after == before.definition:
        return
    changes = compare(before.definition, after)
    if changes.reads_differently:
        _restart_pages_in_hand(template.collection)
        dispatch.read_again(_outdated(template, after))
    version = template.versions.create(
        data=msgspec.to_builtins(after), author=author, sample=sample
    )
    Page.objects.filter(version__in=_reading_alike(template, after)).update(version=version)
    if changes.switched or changes.reads_differently:
        for page in version.pages.filter(batch__deleted=False):
            page.lock()
            refresh(page)


def revise_fields(
    template: Template, changes: Mapping[str, Mapping[str, Any]], author: User
) -> None:
    """The changes are given by field id."""
    before = template.current
    fields = [{**field, **changes.get(field["id"], {})} for field in before.data["fields"]]
    revise(before, checked_template(before.data | {"fields": fields}), author, before.sample)


def catch_up(batch: Batch) -> None:
    """Read again the pages whose template changed while their batch was in the bin."""
    _restart_pages_in_hand(batch.collection, batch=batch)
    for template in batch.collection.templates.all():
        outdated = _outdated(template, template.current.definition)
        dispatch.read_again(outdated.filter(batch=batch))


def _pages(collection: Collection) -> QuerySet[Page]:
    return Page.objects.filter(batch__collection=collection, holds_no_records=False)


def _restart_pages_in_hand(collection: Collection, **only: Batch) -> None:
    """So that no page goes on with one stage's result from before the change."""
    dispatch.read_again(_pages(collection).filter(job__state__in=Job.BUSY, **only))


def _reading_alike(template: Template, definition: RecordTemplate) -> list[TemplateVersion]:
    wanted = as_read(definition)
    return [each for each in template.versions.all() if as_read(each.definition) == wanted]


def _outdated(template: Template, after: RecordTemplate) -> QuerySet[Page]:
    """The pages read in another way, and those that may fit now."""
    differently = Q(version__template=template) & ~Q(version__in=_reading_alike(template, after))
    return _pages(template.collection).filter(differently | ~Q(misfit=""))
