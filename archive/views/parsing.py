"""Input that only the application's own scripts send: a mistake in it gets a plain 400."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404

from recognition.errors import InputError

Row = TypeVar("Row", bound=Model)


def cleaned(form: BaseForm) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(str(m) for messages in form.errors.values() for m in messages))
    return form.cleaned_data


def named(rows: QuerySet[Row], pk: str | None) -> Row | None:
    """The row that an optional parameter names."""
    try:
        return get_object_or_404(rows, pk=pk) if pk else None
    except ValueError:
        raise Http404 from None


class InputErrorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, _request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return JsonResponse({"error": str(error)}, status=400)
        return None
