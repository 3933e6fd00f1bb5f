"""Putting a batch's pages in order, the right way up, and marking them."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.catalogue import page_marks, page_templates
from archive.forms.intake import FolioForm, MoveForm, RotateForm, SplitForm
from archive.intake import ordering, reshaping
from archive.models import Batch, Page, Role
from archive.review.values import refresh_stale
from archive.views.access import Request, View, requires
from archive.views.parsing import cleaned, refusal_shown

SETTLING_SECONDS = 0.1  # the upkeep does the rest


@requires(Role.ARCHIVIST, Page)
def arrange(request: Request, page: Page) -> HttpResponse:
    context = {
        "collection": page.collection,
        "page": page,
        "last": ordering.end_of(page.batch) - 1,
        **page.neighbours(page.batch.pages.all()),
    }
    return render(request, "batches/arrange.html", context)


def _change(make: Callable[[Request, Page], str]) -> View:
    """Say what `make` says it did, back on the page's screen."""

    @require_POST
    @requires(Role.ARCHIVIST, Page)
    @wraps(make)
    def view(request: Request, page: Page) -> HttpResponse:
        with refusal_shown(request):
            messages.success(request, make(request, page))
        refresh_stale(page.batch.pages.all(), SETTLING_SECONDS)
        return redirect("arrange", page.pk)

    return view


@_change
def move(request: Request, page: Page) -> str:
    ordering.move(page, cleaned(MoveForm(request.POST))["position"])
    page.refresh_from_db(fields=["position"])
    return _("It is now page %d of the batch.") % page.position


@_change
def rotate(request: Request, page: Page) -> str:
    reshaping.rotate(page, cleaned(RotateForm(request.POST))["turns"])
    return _("It has been turned.")


@_change
def split(request: Request, page: Page) -> str:
    right = reshaping.split(page, cleaned(SplitForm(request.POST))["percent"] / 100)
    return _("The right-hand part is now the page “%s”.") % right


@_change
def folio(request: Request, page: Page) -> str:
    page_marks.give_folio(page, **cleaned(FolioForm(request.POST)))
    return _("The folio is saved.")


@_change
def blank(request: Request, page: Page) -> str:
    page_marks.mark_blank(page, request.user)
    return _("It is marked blank.")


@_change
def bring_back(request: Request, page: Page) -> str:
    page_templates.bring_back(page)
    return _("It will be read again.")


@requires(Role.ARCHIVIST, Page)
def twins(request: Request, page: Page) -> HttpResponse:
    if not (twin := page.twin) or page.holds_no_records or twin.holds_no_records:
        return redirect(page.batch)
    if request.method != "POST":
        context = {"collection": page.collection, "page": page, "pair": [twin, page]}
        return render(request, "batches/twins.html", context)
    chosen = {str(each.pk): each for each in (twin, page)}.get(request.POST.get("set_aside", ""))
    page_marks.decide_twins(page, chosen, request.user)
    following = page_marks.undecided_twins(page.batch).first()
    return redirect("twins", following.pk) if following else redirect(page.batch)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def confirm_blanks(request: Request, batch: Batch) -> HttpResponse:
    shown, ticked = (set(request.POST.getlist(name)) for name in ("shown", "page"))
    page_marks.decide_blanks(batch, shown, ticked, request.user)
    return redirect(batch)
