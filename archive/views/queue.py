from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.catalogue import progress
from archive.forms.review import MAX_TEXT, TextForm
from archive.models import Answer, Collection, Role, Task
from archive.review import answers, queue
from archive.review.framing import frame
from archive.views.access import Request, requires
from archive.views.parsing import cleaned


@never_cache
@requires(Role.VOLUNTEER, Collection)
def keying(request: Request, collection: Collection) -> HttpResponse:
    return _next(request, collection)


@never_cache
@requires(Role.VOLUNTEER, Task)
def revisit(request: Request, task: Task) -> HttpResponse:
    own = task.answers.filter(author=request.user).last()
    if own is None:
        return _next(request, task.collection)
    return _show(request, task.collection, task, text=answers.as_typed(own), revisit=True)


@require_POST
@requires(Role.VOLUNTEER, Task)
def answer(request: Request, task: Task) -> HttpResponse:
    text = cleaned(TextForm(request.POST))["text"]
    draft = answers.interpret(task.field, text, request.user)
    queried = draft.written or draft.content
    if (why := answers.objection(draft)) and request.POST.get("queried") != queried:
        return _show(request, task.collection, task, text=text, queried=queried, why=why)
    return _next(request, task.collection, last=answers.answer_task(task, text, request.user))


@require_POST
@requires(Role.VOLUNTEER, Task)
def skip(request: Request, task: Task) -> HttpResponse:
    queue.skip(task, request.user)
    return _next(request, task.collection)


@require_POST
@requires(Role.VOLUNTEER, Task)
def renew(request: Request, task: Task) -> HttpResponse:
    queue.renew(task, request.user)
    return HttpResponse(status=204)


@require_POST
@requires(Role.VOLUNTEER, Collection)
def unskip(request: Request, collection: Collection) -> HttpResponse:
    queue.unskip(collection, request.user)
    return redirect("queue", collection.pk)


def _next(request: Request, collection: Collection, last: Answer | None = None) -> HttpResponse:
    return _show(request, collection, queue.claim(collection, request.user), last=last)


def _show(request: Request, collection: Collection, task: Task | None, **more: Any) -> HttpResponse:
    context = more | {
        "collection": collection,
        "task": task,
        "left": queue.open_tasks(collection).count(),
        "max_text": MAX_TEXT,
    }
    if task:
        context["frame"] = frame(task.field)
        context["choices"] = answers.offered(task.field)
    else:
        context["skipped"] = queue.skipped(collection, request.user).count()
        context["reading"] = progress.of_batches(collection.batches.all()).busy
    return render(request, f"queue/{'_task' if request.htmx else 'keying'}.html", context)
