"""What each round of teaching gained."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from archive.dashboard import plots
from archive.learning.lessons import FEWEST_ANSWERS, State
from archive.models import Collection, LearntModel
from archive.review.numbers import percent
from archive.review.tallies import settled_by_people


@dataclass(frozen=True)
class Gain:
    number: int
    model: LearntModel
    plot: plots.Bars | None  # until it has been judged


def gains(collection: Collection) -> list[Gain]:
    """Newest first, on one scale."""
    models = list(collection.learnt_models.all())
    worst = [max(m.wrong_before, m.wrong_after) / m.held_back for m in models if m.held_back]
    axis = plots.Axis(max(worst, default=0) or 1, ())
    return [Gain(n, model, _plot(model, axis)) for n, model in enumerate(models, 1)][::-1]


def why_not_teach(collection: Collection) -> str:
    if collection.learnt_models.filter(state__in=[State.WAITING, State.LEARNING]).exists():
        return _("The machine is already learning.")
    if settled_by_people(collection) < FEWEST_ANSWERS:
        return _("Teaching needs at least %d fields that people settled.") % FEWEST_ANSWERS
    return ""


def _plot(model: LearntModel, axis: plots.Axis) -> plots.Bars | None:
    if not model.held_back:
        return None
    before, after = model.wrong_before / model.held_back, model.wrong_after / model.held_back
    rows = [
        plots.Bar(_("Wrong before"), percent(before), before, "faint"),
        plots.Bar(_("Wrong after"), percent(after), after),
    ]
    return plots.bars(rows, axis)
