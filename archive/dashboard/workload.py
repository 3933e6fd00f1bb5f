"""What waits for people, and what they have been spared."""

from dataclasses import dataclass
from itertools import islice

from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from archive.catalogue.progress import Progress
from archive.dashboard import plots
from archive.models import Basis, Collection, Field, PageTally, Way
from archive.review import queue, routing, tallies
from archive.review.numbers import figure
from archive.review.tallies import Of

DOUBLE_KEYING = 200  # keyings per 100 fields, before any arbitration
MOST_LISTED = 12
KINDS = {
    "first": _("A first answer"),
    "second": _("A second person"),
    "arbitration": _("An arbitrator"),
    "suggestion": _("A decision on a reader’s suggestion"),
    "audit": _("An audit answer"),
    "rows": _("A count of missed rows"),
}


@dataclass(frozen=True)
class Work:
    keyings: int
    finished: int

    @property
    def per_hundred(self) -> float:
        return 100 * self.keyings / self.finished

    @property
    def saved(self) -> float:
        """As a share of double keying. It is negative where there was more work."""
        return 1 - self.per_hundred / DOUBLE_KEYING

    @property
    def plot(self) -> plots.Bars:
        own, usual = self.per_hundred, DOUBLE_KEYING
        return plots.bars(
            [
                plots.Bar(str(_("This collection")), figure(own), own),
                plots.Bar(str(_("Double keying, at least")), figure(usual), usual, "faint"),
            ]
        )


def work(collection: Collection, progress: Progress) -> Work | None:
    """An uploaded index is left out on both sides, since its keying was done elsewhere."""
    by_way = tallies.totals(collection.batches.all(), Of.ANSWERS)
    finished = progress.finished - progress.count([Basis.IMPORTED])
    return Work(by_way.total() - by_way[Way.IMPORTED], finished) if finished else None


def waiting(collection: Collection) -> dict[str, int]:
    """Open tasks, by their kind."""
    by_kind = tallies.totals(collection.batches.all(), Of.TASKS)
    return {kind: by_kind[kind] for kind in KINDS if by_kind[kind] or kind != Way.SUGGESTION}


def plot(waiting: dict[str, int]) -> plots.Bars:
    return plots.bars(
        [plots.Bar(str(KINDS[kind]), figure(n), n, "middle") for kind, n in waiting.items()]
    )


def disputed(collection: Collection) -> list[Field]:
    pages = PageTally.objects.filter(batch__in=collection.batches.all(), disputed__gt=0)
    first = list(pages.order_by("page").values_list("page", flat=True)[:MOST_LISTED])
    fields = Field.objects.filter(record__page__in=first, record__removed=False)
    answered_here = fields.filter(value__basis=Basis.DISPUTED, value__answer__field=F("pk"))
    in_use = (
        f
        for f in _in_full(answered_here).iterator(MOST_LISTED)
        if f.definition in f.record.page.definition.enabled_fields
    )
    return list(islice(in_use, MOST_LISTED))


def for_an_arbitrator(collection: Collection) -> list[Field]:
    pressing = queue.open_tasks(collection).filter(priority__lt=routing.TIER)
    tasks = pressing.filter(way=Way.ARBITRATION, field__isnull=False)
    first = tasks.order_by("priority").values_list("field", flat=True)[:MOST_LISTED]
    return list(_in_full(Field.objects.filter(pk__in=list(first))))


def _in_full(fields: QuerySet[Field]) -> QuerySet[Field]:
    related = ("value", "record__page__version", "record__page__batch")
    return fields.select_related(*related).order_by("pk")
