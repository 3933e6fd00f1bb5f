"""Keying a sheet of like crops."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from archive.forms.search import SheetForm, StretchForm
from archive.keying.tokens import token_of
from archive.models import Collection, Role
from archive.review.framing import snippet
from archive.search import sheets
from archive.views.access import Request, requires
from archive.views.parsing import cleaned


@never_cache
@requires(Role.VOLUNTEER, Collection)
def alike(request: Request, collection: Collection) -> HttpResponse:
    columns = {column.name: column for column in sheets.columns(request.membership)}
    if not (name := request.GET.get("field")):
        counted = [(column, column.waiting()) for column in columns.values()]
        context = {"collection": collection, "columns": counted, "most": sheets.MOST_COUNTED}
        return render(request, "search/lists.html", context)
    if name not in columns:
        raise Http404
    form = SheetForm(request.POST or None, columns[name])
    if not form.is_valid():
        return _sheet(request, collection, form)
    ticked = form.cleaned_data["ticked"]
    _report(request, sheets.answer_all(form.column, ticked, form.cleaned_data["text"]), len(ticked))
    return redirect(request.get_full_path())


def _sheet(request: Request, collection: Collection, form: SheetForm) -> HttpResponse:
    """After a mistake, only what was ticked is ticked again."""
    passed = cleaned(StretchForm(request.GET))["start"] or 0
    crops = [
        (token_of(task.pk), task.page, snippet(task.page, task.field.box))
        for task in sheets.sheet(form.column, passed)
        if task.field
    ]
    context = {"collection": collection, "form": form, "crops": crops, "passed": passed}
    return render(request, "search/sheet.html", context)


def _report(request: Request, saved: int, ticked: int) -> None:
    if saved:
        text = ngettext("%d answer was saved.", "%d answers were saved.", saved)
        messages.success(request, text % saved)
    if saved < ticked:
        messages.info(request, _("Some were no longer waiting for an answer, and were left out."))
