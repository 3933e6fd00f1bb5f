from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from archive.catalogue import name_lists
from archive.forms.name_lists import NameListForm
from archive.models import Collection, NameList, Role
from archive.views.access import Request, requires
from recognition.errors import InputError


@requires(Role.ARCHIVIST, Collection)
def lists(request: Request, collection: Collection) -> HttpResponse:
    form = NameListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            read = name_lists.add_list(collection, form.cleaned_data["kind"], file.name, file)
        except InputError as error:
            form.add_error("file", _("%(name)s: %(why)s.") % {"name": file.name, "why": error})
        else:
            messages.success(request, _summary(len(read.counts), read.passed_over))
            return redirect("lists", collection.pk)
    return render(request, "collections/lists.html", {"collection": collection, "form": form})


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


def _summary(names: int, passed_over: list[str]) -> str:
    added = ngettext("Added %d name.", "Added %d names.", names) % names
    if not passed_over:
        return added
    others = ngettext("Passed over %d row:", "Passed over %d rows:", len(passed_over))
    return f"{added} {others % len(passed_over)} {Truncator(' · '.join(passed_over)).chars(200)}"
