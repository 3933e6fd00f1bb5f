from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from archive.catalogue import correspondence
from archive.forms.notes import ReplyForm
from archive.models import Collection, Note, Role
from archive.review.framing import frame
from archive.review.notes import close_note
from archive.views.access import Request, requires
from recognition.errors import InputError

NOTES_A_SCREEN = 20


@requires(Role.ARBITRATOR, Collection)
def inbox(request: Request, collection: Collection) -> HttpResponse:
    waiting = Paginator(correspondence.waiting(collection), NOTES_A_SCREEN)
    closed = Paginator(correspondence.closed(collection), NOTES_A_SCREEN)
    screen = waiting.get_page(request.GET.get("screen"))
    context = {
        "collection": collection,
        "screen": screen,
        "waiting": [_shown(note, ReplyForm(note)) for note in screen],
        "closed": closed.get_page(request.GET.get("closed")),
    }
    return render(request, "people/notes.html", context)


@requires(Role.ARBITRATOR, Note)
def close(request: Request, note: Note) -> HttpResponse:
    """A reply that cannot be sent is shown again beside its note, so that it is not lost."""
    form, silently = ReplyForm(note, request.POST or None), "silently" in request.POST
    if silently or form.is_valid():
        try:
            close_note(note, "" if silently else form.cleaned_data["reply"], request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The note is closed."))
            return redirect("notes", note.collection_id)
    context = {"collection": note.collection, "shown": _shown(note, form)}
    return render(request, "people/note.html", context)


def _shown(note: Note, form: ReplyForm) -> dict[str, Any]:
    return {"note": note, "form": form, "frame": frame(note.field) if note.field else None}
