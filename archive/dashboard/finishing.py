"""How a collection's fields stand, and when they were finished."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from archive.catalogue.progress import Progress
from archive.dashboard import plots
from archive.dashboard.numbers import figure
from archive.models import BY_PEOPLE, CHECKED, UNCHECKED, Basis, Collection, Value
from archive.review.cells import TINTS

STEPS = 30
BY_THE_HOUR = timedelta(days=2)


def by_basis(progress: Progress) -> plots.Bars:
    order = (*CHECKED, *UNCHECKED, Basis.ACCEPTED, Basis.DISPUTED, Basis.DOUBTED)
    return plots.bars(
        [
            plots.Bar(str(basis.label), figure(count), count, TINTS.get(basis, "faint"))
            for basis in order
            if (count := progress.count([basis]))
        ],
        plots.Axis(progress.fields or 1, ()),
    )


def over_time(collection: Collection, values: QuerySet[Value]) -> plots.Chart | None:
    """The time of acceptance is not kept, so an accepted field counts from when it was read."""
    first = collection.answers.aggregate(first=Min("created_at"))["first"]
    if not first:
        return None
    span = timezone.now() - first
    times = [first + span * step / STEPS for step in range(STEPS + 1)]
    people = _running_count(values.filter(basis__in=BY_PEOPLE), "answer", times)
    accepted = _running_count(values.filter(basis=Basis.ACCEPTED), "reading", times)
    both = [sum(pair) for pair in zip(people, accepted, strict=True)]
    x, y = _time_axis(times), plots.Axis.up_to(both[-1])
    layers = [(_("accepted unseen"), "accepted", both), (_("settled by people"), "plain", people)]
    series = [
        plots.Series(label, tone, plots.line(x, y, [(0, 0), *enumerate(counts), (STEPS, 0)]))
        for label, tone, counts in layers
    ]
    return plots.Chart(x, y, series) if both[-1] else None


def _running_count(values: QuerySet[Value], dated_by: str, times: Sequence[datetime]) -> list[int]:
    counts = {
        f"by_{step}": Count("pk", filter=Q(**{f"{dated_by}__created_at__lte": time}))
        for step, time in enumerate(times)
    }
    return list(values.aggregate(**counts).values())


def _time_axis(times: Sequence[datetime]) -> plots.Axis:
    form = _("D H:i") if times[-1] - times[0] < BY_THE_HOUR else _("j M y")
    ticks = [
        plots.Tick(100 * step / STEPS, date_format(timezone.localtime(times[step]), form))
        for step in (0, STEPS // 2, STEPS)
    ]
    return plots.Axis(STEPS, ticks)
