"""The audit's findings, as plots."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from archive.dashboard import plots
from archive.review.audit import FEWEST_SAMPLES, Audit, is_enough
from archive.review.numbers import figure, percent
from recognition.scoring.intervals import Interval

FEWEST_PAGES = 3  # counted for missed rows


def plots_of(audit: Audit, target: float) -> dict[str, plots.Bars]:
    """The target is for the fields accepted unseen, so only they are judged by it."""
    rates = [replace(audit.overall, label=_("All fields")), *audit.fields.values()]
    accepted = [_bar(own.label, own.accepted, target) for own in rates]
    finished = [_bar(own.label, own.finished) for own in rates]
    whole = [
        _bar(_("Records with any wrong name"), audit.records),
        _bar(_("Rows missed"), audit.rows_missed, fewest=FEWEST_PAGES),
    ]
    axis = _axis(accepted + finished, target)
    return {
        "accepted": plots.bars(accepted, axis, target),
        "finished": plots.bars(finished, axis),
        "whole": plots.bars(whole, _axis(whole, target)),
    }


def _axis(bars: list[plots.Bar], target: float) -> plots.Axis:
    highs = [bar.between[1] for bar in bars if bar.between]
    return plots.Axis.up_to(max([1.5 * target, *highs]), percent, least_step=0.001)


def _bar(
    label: str, found: Interval | None, target: float | None = None, fewest: int = FEWEST_SAMPLES
) -> plots.Bar:
    if not found:
        return plots.Bar(label, _("not measured"), None)
    samples = ngettext("%s sample", "%s samples", found.samples) % figure(found.samples)
    if not is_enough(found, fewest):
        return plots.Bar(label, _("too few to say: %s") % samples, None)
    tone, verdict = _verdict(found, target)
    span = {"rate": percent(found.rate), "low": percent(found.low), "high": percent(found.high)}
    text = " · ".join(filter(None, [_("%(rate)s (%(low)s to %(high)s)") % span, samples, verdict]))
    return plots.Bar(label, text, found.rate, tone, (found.low, found.high))


def _verdict(found: Interval, target: float | None) -> tuple[str, str]:
    if target is not None and found.high <= target:
        return "checked", _("within the target")
    if target is not None and found.low > target:
        return "disputed", _("misses the target")
    return "plain", ""
