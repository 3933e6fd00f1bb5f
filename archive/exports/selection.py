"""What to export, and how."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from archive.catalogue.page_templates import templates_in
from archive.models import Batch, Collection, Page, Template


@dataclass(frozen=True)
class Selection:
    collection: Collection
    batch_ids: tuple[int, ...] | None = None  # with none, all of them
    template: Template | None = None  # only the pages that follow it, or are to be tried on it

    @classmethod
    def of_batch(cls, batch: Batch, template: Template | None = None) -> "Selection":
        return cls(batch.collection, (batch.pk,), template)

    @property
    def batches(self) -> QuerySet[Batch]:
        batches = self.collection.batches.order_by("pk")
        return batches if self.batch_ids is None else batches.filter(pk__among=self.batch_ids)

    @property
    def pages(self) -> QuerySet[Page]:
        pages = Page.objects.filter(batch__in=self.batches)
        if not self.template:
            return pages
        expected = Q(version=None, batch__template=self.template)
        return pages.filter(Q(version__template=self.template) | expected)

    @property
    def templates(self) -> list[Template]:
        return [self.template] if self.template else list(templates_in(self.batches))

    @property
    def title(self) -> str:
        only = self.batches.first() if self.batch_ids and len(self.batch_ids) == 1 else None
        title = (only or self.collection).title
        one_of_many = self.template and self.collection.templates.count() > 1
        return f"{title}, {self.template}" if one_of_many else title


@dataclass(frozen=True)
class Options:
    as_written: bool = False  # of every field: dates and places have it anyway
    confidence: bool = False
    provenance: bool = False  # how each field was settled, and by whom
    every_page: bool = False  # a row for each page that has no record, and each page's status
    checked_only: bool = False  # records whose every field a person has settled
    public_only: bool = False  # less the records and pages that are withdrawn
    address: str = ""  # where a IIIF export will be served
