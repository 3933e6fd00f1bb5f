"""What anyone may read of a published collection."""

from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from archive.accounts.limits import Limit, client_address
from archive.exports.documents.iiif import CONTEXT
from archive.exports.selection import Selection
from archive.exports.summary import summarise
from archive.forms.publishing import SuggestionForm
from archive.forms.search import SearchForm
from archive.models import Collection, Field, Page, Record, Role
from archive.publishing import manifests, records
from archive.review.suggestions import suggest
from archive.search.visibility import Viewer
from archive.views.access import for_any_site
from archive.views.collections import BATCHES_A_SCREEN
from recognition.errors import InputError

IIIF_TYPE = f'application/ld+json;profile="{CONTEXT}"'
SUGGESTIONS = Limit("suggestion", 10, timedelta(minutes=15))


@login_not_required
@never_cache
def collection(request: HttpRequest, pk: int) -> HttpResponse:
    published = get_object_or_404(Collection, pk=pk, published=True)
    selection = Selection(published, tuple(Viewer(None, pk).batches))
    scans = Page.objects.filter(batch=OuterRef("pk"), withdrawn=False).exclude(image="")
    batches = selection.batches.filter(Exists(scans)).order_by("first_year", "pk")
    context = {
        "published": published,
        "batches": Paginator(batches, BATCHES_A_SCREEN).get_page(request.GET.get("screen")),
        "summary": summarise(selection),
        "form": SearchForm(initial={"collection": pk}),
    }
    return render(request, "publishing/collection.html", context)


@login_not_required
@never_cache
def record(request: HttpRequest, uuid: UUID) -> HttpResponse:
    viewer = Viewer(request.user, public=True)
    found = get_object_or_404(Record.objects.select_related("page__batch"), uuid=uuid)
    if found.page.batch_id not in viewer.batches:
        raise Http404
    if not (shown := records.shown(viewer, found)):
        withdrawn = found.withdrawn or not found.removed
        return render(request, "publishing/gone.html", {"withdrawn": withdrawn}, status=410)
    if shown.record.uuid != str(uuid):
        return redirect("record", shown.record.uuid)
    form = SuggestionForm(request.POST or None, shown)
    if form.is_valid() and _suggested(request, form):
        return redirect("record", uuid)
    published = shown.page.batch.collection
    archivists = published.memberships.filter(role=Role.ARCHIVIST)
    context = {
        "shown": shown,
        "form": form,
        "published": published,
        "may_withdraw": archivists.filter(user=request.user.pk).exists(),
    }
    return render(request, "publishing/record.html", context)


@login_not_required
@for_any_site
def manifest(request: HttpRequest, pk: int) -> JsonResponse:
    pages = Viewer(None).pages().filter(batch=pk).exclude(image="")
    if not (first := pages.first()):
        raise Http404
    return JsonResponse(manifests.manifest(first.batch, pages), content_type=IIIF_TYPE)


@login_not_required
@for_any_site
def annotations(request: HttpRequest, pk: int) -> JsonResponse:
    viewer = Viewer(request.user, public=True)
    page = get_object_or_404(viewer.pages(), pk=pk)
    return JsonResponse(manifests.annotations(viewer, page), content_type=IIIF_TYPE)


def _suggested(request: HttpRequest, form: SuggestionForm) -> bool:
    """A refusal is put in the form, which keeps what was typed."""
    asked = form.cleaned_data
    try:
        if not SUGGESTIONS.allows(client_address(request)):
            raise InputError(
                _("That is many suggestions at once. Try again in a quarter of an hour.")
            )
        suggest(Field.objects.get(pk=asked["field"]), asked["text"], asked["comment"])
    except InputError as error:
        form.add_error(None, str(error))
        return False
    messages.success(request, _("Thank you. A person will compare it with the page."))
    return True
