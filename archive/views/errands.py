from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from archive.models import Errand, Role
from archive.views.access import Request, requires


@requires(Role.ARCHIVIST, Errand)
def progress(request: Request, errand: Errand) -> HttpResponse:
    """The page that started the errand shows what came of it."""
    if not errand.busy:
        return HttpResponseClientRefresh()
    return render(request, "parts/errand.html", {"errand": errand})
