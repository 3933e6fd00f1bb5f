"""Finding the template that a page fits."""

from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from archive.models import Page, Template
from archive.processing.merging import has_peoples_work
from recognition.results import PageResult, Record


def fits(records: Sequence[Record]) -> bool:
    """A blank page fits anything."""
    return not records or not all(record.unexplained for record in records)


def best_fit(
    templates: Sequence[Template], read: Callable[[Template], PageResult]
) -> tuple[Template, PageResult] | None:
    """The one under which most is read surely."""
    tried = [(template, read(template)) for template in templates]
    fitting = [pair for pair in tried if pair[1].records and fits(pair[1].records)]
    return max(fitting, key=lambda pair: _worth(pair[1].records), default=None)


def alternatives(page: Page, tried: Template) -> list[Template]:
    """A page that people have worked on changes its template only at a person's word."""
    if has_peoples_work(page):
        return []
    return list(page.collection.templates.exclude(pk=tried.pk).order_by("pk"))


def why_not(page: Page, tried: Sequence[Template], result: PageResult) -> str:
    names = ", ".join(f"“{template}”" for template in tried)
    if tried[0].current.definition.kind == "table" and not result.layout.rows:
        reason = _("The columns of “%s” were not found on it.") % tried[0]
    else:
        reason = _("None of its writing reads as a record of “%s”.") % tried[0]
    if len(tried) > 1:
        reason += " " + _("Tried: %s.") % names
    if page.read_at:
        reason += " " + _("It keeps its earlier records and answers meanwhile.")
    return reason


def _worth(records: Sequence[Record]) -> float:
    explained = (record for record in records if not record.unexplained)
    return sum(f.confidence for record in explained for f in record.fields.values() if f.standard)
