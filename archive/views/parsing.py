"""Reading a request. An `InputError` that no view shows gets a plain 400, for scripts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.text import capfirst

from recognition.errors import InputError

Row = TypeVar("Row", bound=Model)


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(str(m) for errors in form.errors.values() for m in errors))
    return form.cleaned_data


def named(rows: QuerySet[Row], pk: str | int | None) -> Row | None:
    """The row that an optional parameter names."""
    try:
        return None if pk in (None, "") else get_object_or_404(rows, pk=pk)
    except ValueError:
        raise Http404 from None


@contextmanager
def refusal_shown(request: HttpRequest) -> Iterator[None]:
    """An `InputError` ends the block, and is shown on the next screen."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(capfirst(str(error))))


class InputErrorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, _request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return JsonResponse({"error": str(error)}, status=400)
        return None
