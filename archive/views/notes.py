from django.http import HttpResponse
from django.shortcuts import render

from archive.models import Collection, Role
from archive.views.access import Request, requires


@requires(Role.ARBITRATOR, Collection)
def inbox(request: Request, collection: Collection) -> HttpResponse:
    return render(request, "people/notes.html", {"collection": collection})
