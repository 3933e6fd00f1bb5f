"""What waits for people, and what they have been spared."""

from dataclasses import dataclass

from django.db.models import Case, Count, QuerySet, When
from django.db.models import Value as Constant
from django.utils.translation import gettext_lazy as _

from archive.catalogue.progress import Progress, work_left
from archive.dashboard import plots
from archive.dashboard.numbers import figure
from archive.models import Basis, Collection, Field, RowCount, Value, Way

DOUBLE_KEYING = 200  # keyings per 100 fields, before any arbitration
MOST_LISTED = 12
KINDS = {
    "first": _("A first answer"),
    "second": _("A second person"),
    "arbitration": _("An arbitrator"),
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
    answers = collection.answers.exclude(way=Way.IMPORTED).count()
    counts = RowCount.objects.filter(task__collection=collection).count()
    finished = progress.finished - progress.count([Basis.IMPORTED])
    return Work(answers + counts, finished) if finished else None


def waiting(collection: Collection) -> dict[str, int]:
    """Open tasks, by their kind."""
    kind = Case(
        When(way=Way.ARBITRATION, then=Constant("arbitration")),
        When(field=None, then=Constant("rows")),
        When(field__value__basis=Basis.DOUBTED, field__value__answer=None, then=Constant("first")),
        When(field__value__basis=Basis.DOUBTED, then=Constant("second")),
        default=Constant("audit"),
    )
    tasks = work_left().filter(collection=collection).annotate(kind=kind)
    return dict.fromkeys(KINDS, 0) | dict(tasks.values_list("kind").annotate(Count("pk")))


def plot(waiting: dict[str, int]) -> plots.Bars:
    return plots.bars(
        [plots.Bar(str(KINDS[kind]), figure(n), n, "middle") for kind, n in waiting.items()]
    )


def disputed(values: QuerySet[Value]) -> QuerySet[Field]:
    return _listed(Field.objects.filter(value__in=values.filter(basis=Basis.DISPUTED)))


def for_an_arbitrator(collection: Collection) -> QuerySet[Field]:
    tasks = work_left().filter(collection=collection, way=Way.ARBITRATION)
    return _listed(Field.objects.filter(tasks__in=tasks))


def _listed(fields: QuerySet[Field]) -> QuerySet[Field]:
    related = ("value", "record__page__version", "record__page__batch")
    return fields.select_related(*related).order_by("pk")[:MOST_LISTED]
