"""The keying screen, and what its scripts ask for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.forms.review import MAX_NOTE, MAX_TEXT, AnswerForm, HandForm, NoteForm, TypedForm
from archive.keying import examples, hands, spelling
from archive.keying.tokens import token_of
from archive.models import Collection, Page, Role, Task
from archive.models.sharing import in_line
from archive.review import notes, queue, replies
from archive.views.access import Request, Subject, View, requires
from archive.views.parsing import cleaned


def for_scripts(model: type[Subject]) -> Callable[[Callable[[Request, Subject], object]], View]:
    """Answers in JSON. A tab that was opened by someone else counts as signed out."""

    def decorate(view: Callable[[Request, Subject], object]) -> View:
        @wraps(view)
        def answered(request: Request, subject: Subject) -> HttpResponse:
            if request.POST.get("user", str(request.user.pk)) != str(request.user.pk):
                return HttpResponse(status=401)
            body = msgspec.json.encode(view(request, subject) or {})
            return HttpResponse(body, content_type="application/json")

        return never_cache(requires(Role.VOLUNTEER, model)(answered))

    return decorate


def screen(request: Request, collection: Collection, **more: Any) -> HttpResponse:
    context = more | {
        "collection": collection,
        "max_text": MAX_TEXT,
        "max_note": MAX_NOTE,
        "any_task": token_of(0),
        "ahead": queue.AHEAD,
        "lease_seconds": int(queue.LEASE.total_seconds()),
    }
    return render(request, "queue/keying.html", context)


@never_cache
@requires(Role.VOLUNTEER, Collection)
def keying(request: Request, collection: Collection) -> HttpResponse:
    if not request.membership.practised:
        return redirect("practice", collection.pk)
    return screen(request, collection)


@require_POST
@for_scripts(Collection)
@in_line()
def hand(request: Request, collection: Collection) -> hands.Hand:
    asked = cleaned(HandForm(request.POST))
    if asked["afresh"]:
        queue.release(request.membership)
    return hands.deal(request.membership, asked["unit"], set(asked["have"].split()), asked["tally"])


@require_POST
@for_scripts(Task)
@in_line()
def answer(request: Request, task: Task) -> replies.Reply:
    return replies.submit(task, replies.Keyed(**cleaned(AnswerForm(request.POST))), request.user)


@require_POST
@for_scripts(Task)
def skip(request: Request, task: Task) -> None:
    queue.skip(task, request.user)


@require_POST
@for_scripts(Task)
def note(request: Request, task: Task) -> None:
    notes.write_note(task, **cleaned(NoteForm(request.POST)), author=request.user)


@require_POST
@requires(Role.VOLUNTEER, Collection)
def unskip(request: Request, collection: Collection) -> HttpResponse:
    queue.unskip(collection, request.user)
    return redirect("queue", collection.pk)


@for_scripts(Page)
def spellings(request: Request, page: Page) -> object:
    asked = cleaned(TypedForm(request.GET))
    if not page.version:
        raise Http404
    field = next((f for f in page.definition.fields if f.id == asked["field"]), None)
    typed, member = asked["typed"], request.membership
    return {"found": spelling.completions(page, field, typed, member) if field else []}


@for_scripts(Task)
def same_hand(request: Request, task: Task) -> object:
    typed = cleaned(TypedForm(request.GET))["typed"]
    return {"found": examples.examples(task.field, typed, request.membership) if task.field else []}
