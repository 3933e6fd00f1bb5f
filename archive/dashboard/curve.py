"""The work and the error that each target would give, by the machine's own expectation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from django.db.models import F

from archive.dashboard import plots
from archive.models import Basis, Collection, Page, PageTally, TemplateVersion, Value
from archive.review import tallies
from archive.review.acceptance import acceptable
from archive.review.numbers import percent

TARGETS = [n / 1000 for n in (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200)]
MOST_PAGES, MOST_VALUES = 100, 2000  # in the sample, which is of whole pages
Effect = tuple[float, float]  # work and error


@dataclass(frozen=True)
class Stop:
    target: float
    work: float  # the share of the unkeyed fields that would go to people
    error: float  # expected among the others
    fields: float  # that would go to people
    place: tuple[float, float]

    @property
    def per_cent(self) -> float:
        return round(100 * self.target, 4)


@dataclass(frozen=True)
class Curve:
    unkeyed: int
    chart: plots.Chart
    stops: Sequence[Stop]
    position: int  # of the collection's own target

    @property
    def current(self) -> Stop:
        return self.stops[self.position]


@dataclass
class _Column:
    errors: dict[int, float] = field(default_factory=dict)
    sources: dict[int, int] = field(default_factory=dict)
    accepted: set[int] = field(default_factory=set)


def expected_curve(collection: Collection) -> Curve | None:
    """Of the fields that nobody has keyed. None, until any of them can be judged."""
    pages, target = _sample(collection), collection.target_error
    if not (columns := _columns(pages)):
        return None
    sampled = sum(each.unkeyed for each in pages)
    effects = {each: _effect(columns, sampled, each) for each in sorted({*TARGETS, target})}
    unkeyed = tallies.totals(collection.batches.all(), tallies.Of.UNKEYED).total()
    return _plotted(effects, unkeyed, target)


def _sample(collection: Collection) -> list[PageTally]:
    # With the batch as a sum, the database goes by the lots, and stops when it has enough.
    unkeyed = PageTally.objects.filter(unkeyed__gt=0).alias(of=F("batch") + 0)
    drawn = unkeyed.filter(of__in=collection.batches.all()).order_by("lot")
    pages = list(drawn.defer("parts")[:MOST_PAGES])
    before = accumulate((each.unkeyed for each in pages), initial=0)
    return [page for page, values in zip(pages, before, strict=False) if values < MOST_VALUES]


def _columns(pages: Sequence[PageTally]) -> list[_Column]:
    """What may be accepted at all: nothing on a starter page is. A heading counts once."""
    pks = [each.pk for each in pages]
    versions = TemplateVersion.objects.filter(
        pk__in=Page.objects.filter(pk__in=pks).values("version")
    )
    headings = {key for version in versions for key in version.definition.heading_ids}
    judged = Value.objects.filter(
        field__record__page__in=pks,
        field__record__page__starter=False,
        field__record__removed=False,
        answer=None,
    )
    columns: dict[tuple[int, str], _Column] = defaultdict(_Column)
    for pk, page, key, basis, error, source in judged.values_list(
        "pk", "field__record__page", "field__key", "basis", "error", "ditto_of"
    ):
        if error is None or (key in headings and (page, key) in columns):
            continue
        column = columns[page, key]
        column.errors[pk] = error
        if source:
            column.sources[pk] = source
        if basis == Basis.ACCEPTED:
            column.accepted.add(pk)
    return list(columns.values())


def _effect(columns: Sequence[_Column], sampled: int, target: float) -> Effect:
    errors = [
        column.errors[pk]
        for column in columns
        for pk in acceptable(column.errors, column.sources, target, column.accepted)
    ]
    return 1 - len(errors) / sampled, sum(errors) / max(len(errors), 1)


def _plotted(effects: dict[float, Effect], unkeyed: int, current: float) -> Curve:
    x = plots.Axis(1, [plots.Tick(25 * n, percent(n / 4)) for n in range(5)])
    y = plots.Axis.up_to(max(error for _work, error in effects.values()), percent, least_step=0.001)
    chart = plots.Chart(x, y, [plots.Series("", "plain", plots.line(x, y, effects.values()))])
    stops = [
        Stop(target, work, error, work * unkeyed, plots.point(x, y, work, error))
        for target, (work, error) in effects.items()
    ]
    return Curve(unkeyed, chart, stops, list(effects).index(current))
