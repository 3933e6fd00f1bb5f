from django.http import HttpResponse
from django.shortcuts import render

from archive.models import Collection, Role
from archive.views.access import Request, requires


@requires(Role.VOLUNTEER, Collection)
def my_work(request: Request, collection: Collection) -> HttpResponse:
    return render(request, "people/my_work.html", {"collection": collection})
