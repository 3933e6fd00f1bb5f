"""The work and the error that each target would give, by the machine's own expectation."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, QuerySet

from archive.dashboard import plots
from archive.dashboard.numbers import percent
from archive.models import Basis, Value
from archive.review.acceptance import acceptable

TARGETS = [n / 1000 for n in (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200)]
MOST_PAGES, MOST_VALUES = 100, 6000  # in the sample, which is of whole pages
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


def expected_curve(values: QuerySet[Value], target: float) -> Curve | None:
    """Of the fields that nobody has keyed. None, until any of them can be judged."""
    unkeyed = values.filter(answer=None).annotate(page=F("field__record__page"))
    counts = dict(unkeyed.values_list("page").annotate(Count("pk")).order_by("page"))
    total = sum(counts.values())
    step = math.ceil(max(len(counts) / MOST_PAGES, total / MOST_VALUES, 1))
    pages = list(counts)[::step]
    columns = _columns(unkeyed.filter(page__in=pages))
    if not columns:
        return None
    sampled = sum(counts[page] for page in pages)
    effects = {each: _effect(columns, sampled, each) for each in sorted({*TARGETS, target})}
    return _plotted(effects, total, target)


def _columns(unkeyed: QuerySet[Value]) -> list[dict[Value, float]]:
    """What may be accepted at all: nothing on a starter page is."""
    judged = unkeyed.filter(error__isnull=False, field__record__page__starter=False)
    columns: dict[tuple[int, str], dict[Value, float]] = defaultdict(dict)
    for pk, page, key, basis, error, source in judged.values_list(
        "pk", "field__record__page", "field__key", "basis", "error", "ditto_of"
    ):
        assert error is not None
        columns[page, key][Value(pk=pk, basis=basis, ditto_of_id=source)] = error
    return list(columns.values())


def _effect(columns: Sequence[dict[Value, float]], sampled: int, target: float) -> Effect:
    errors = []
    for column in columns:
        sources = {value: Value(pk=value.ditto_of_id) for value in column if value.ditto_of_id}
        already = {value for value in column if value.basis == Basis.ACCEPTED}
        errors += [column[value] for value in acceptable(column, sources, target, already)]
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
