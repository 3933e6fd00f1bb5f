"""Searching records, and spotting words."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from archive.forms.review import BoxForm
from archive.forms.search import SearchForm, StretchForm, WordForm
from archive.models import Collection, Page, Role
from archive.search import finding, spotting
from archive.search.hits import hits
from archive.search.visibility import Viewer
from archive.views.access import Request, requires
from archive.views.parsing import cleaned
from recognition.results import Box

HITS_A_PAGE = 20


@login_not_required
@never_cache
def search(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET if any(request.GET.values()) else None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        only = form.cleaned_data["collection"]
        context["viewer"] = viewer = Viewer(request.user, only)
        if only in viewer.collections:
            context["only"] = Collection.objects.get(pk=only)
        found = finding.search(viewer, form.query())
        shown = Paginator(found.matches, HITS_A_PAGE).get_page(request.GET.get("page"))
        context |= {"found": found, "shown": shown, "hits": hits(viewer, list(shown))}
    return render(request, "search/records.html", context)


@never_cache
@requires(Role.VOLUNTEER, Collection)
def typed_word(request: Request, collection: Collection) -> HttpResponse:
    asked = cleaned(WordForm(request.GET))
    look = spotting.typed(asked["word"]) if asked["word"] else None
    return _words(request, collection, look, asked)


@never_cache
@requires(Role.VOLUNTEER, Page)
def like_word(request: Request, page: Page) -> HttpResponse:
    box = Box(**cleaned(BoxForm(request.GET, page)))
    look = spotting.pictured(Viewer(request.user), page, box)
    asked = cleaned(StretchForm(request.GET)) | {"no_word": not look}
    return _words(request, page.collection, look, asked)


def _words(
    request: Request, collection: Collection, look: spotting.Look | None, asked: dict[str, Any]
) -> HttpResponse:
    viewer = Viewer(request.user, collection.pk)
    spotted = spotting.spot(viewer, look, asked["start"] or 0) if look else None
    context = asked | {"collection": collection, "look": look, "spotted": spotted}
    return render(request, "search/words.html", context)
