from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.catalogue import name_lists
from archive.forms.name_lists import NameListForm
from archive.imports import starting
from archive.imports.errands import NAME_LIST
from archive.models import Collection, NameList, Role
from archive.views.access import Request, requires


@requires(Role.ARCHIVIST, Collection)
def lists(request: Request, collection: Collection) -> HttpResponse:
    form = NameListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        file, kind = form.cleaned_data["file"], form.cleaned_data["kind"]
        starting.start_list(collection, request.user, file, kind)
        return redirect("lists", collection.pk)
    latest = collection.errands.filter(kind=NAME_LIST).order_by("pk").last()
    context = {"collection": collection, "form": form, "errand": latest}
    return render(request, "collections/lists.html", context)


@require_POST
@requires(Role.ARCHIVIST, NameList)
def remove(request: Request, name_list: NameList) -> HttpResponse:
    name_list.delete()
    return redirect("lists", name_list.collection_id)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def read_again(request: Request, collection: Collection) -> HttpResponse:
    name_lists.read_again(collection)
    messages.success(request, _("The pages are being read again. Every answer is kept."))
    return redirect(collection)
