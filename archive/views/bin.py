"""Deleting a batch or a collection, and bringing it back."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.keeping import bin
from archive.models import Batch, Collection, Page, Role
from archive.models.deletions import KEPT_FOR
from archive.views.access import Request, requires


def contents(request: Request) -> HttpResponse:
    deletions = bin.undoable(request.user).select_related("collection", "hidden", "author")
    context = {"deletions": deletions.order_by("-pk"), "days": KEPT_FOR.days}
    return render(request, "keeping/bin.html", context)


@requires(Role.ARCHIVIST, Batch)
def delete_batch(request: Request, batch: Batch) -> HttpResponse:
    if request.method != "POST":
        return _ask(request, batch, batch.collection, batch.pages.count())
    bin.delete_batch(batch, request.user)
    return _deleted(request, batch)


@requires(Role.ARCHIVIST, Collection)
def delete_collection(request: Request, collection: Collection) -> HttpResponse:
    if request.method != "POST":
        pages = Page.objects.filter(batch__collection=collection).count()
        return _ask(request, collection, collection, pages)
    bin.delete_collection(collection, request.user)
    return _deleted(request, collection)


def _ask(
    request: Request, subject: Batch | Collection, collection: Collection, pages: int
) -> HttpResponse:
    context = {"subject": subject, "collection": collection, "pages": pages, "days": KEPT_FOR.days}
    return render(request, "keeping/delete.html", context)


def _deleted(request: Request, subject: Batch | Collection) -> HttpResponse:
    messages.success(request, _("“%s” is in the bin.") % subject)
    return redirect("bin")


@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    subject = bin.undo(get_object_or_404(bin.undoable(request.user), pk=pk))
    messages.success(request, _("“%s” is back.") % subject)
    return redirect(subject)
