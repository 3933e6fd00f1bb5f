"""How a collection's fields stand, and when they were finished."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from archive.catalogue.progress import Progress
from archive.dashboard import plots
from archive.models import CHECKED, UNCHECKED, Basis, Collection
from archive.review import tallies
from archive.review.cells import TINTS
from archive.review.numbers import figure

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


def over_time(collection: Collection) -> plots.Chart | None:
    """To the hour. An accepted field counts from when it was read."""
    hours: dict[str, dict[int, int]] = {"people": {}, "machine": {}}
    for name, count in tallies.totals(collection.batches.all(), tallies.Of.FINISHED).items():
        by, hour = name.split()
        hours[by][int(hour)] = count
    if not hours["people"]:
        return None
    first = datetime.fromtimestamp(min(hours["people"]), UTC) - timedelta(hours=1)  # from nothing
    span = timezone.now() - first
    times = [first + span * step / STEPS for step in range(STEPS + 1)]
    people, accepted = (_running_count(counts, times) for counts in hours.values())
    both = [sum(pair) for pair in zip(people, accepted, strict=True)]
    x, y = _time_axis(times), plots.Axis.up_to(both[-1])
    layers = [(_("accepted unseen"), "accepted", both), (_("settled by people"), "plain", people)]
    series = [
        plots.Series(label, tone, plots.line(x, y, [(0, 0), *enumerate(counts), (STEPS, 0)]))
        for label, tone, counts in layers
    ]
    return plots.Chart(x, y, series)


def _running_count(by_hour: Mapping[int, int], times: Sequence[datetime]) -> list[int]:
    ends = [time.timestamp() for time in times]
    return [sum(count for hour, count in by_hour.items() if hour <= end) for end in ends]


def _time_axis(times: Sequence[datetime]) -> plots.Axis:
    form = _("D H:i") if times[-1] - times[0] < BY_THE_HOUR else _("j M y")
    ticks = [
        plots.Tick(100 * step / STEPS, date_format(timezone.localtime(times[step]), form))
        for step in (0, STEPS // 2, STEPS)
    ]
    return plots.Axis(STEPS, ticks)
