"""Input that only the application's own scripts send: a mistake in it gets a plain 400."""

from collections.abc import Callable
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse

from recognition.errors import InputError


def cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(str(m) for messages in form.errors.values() for m in messages))
    return form.cleaned_data


class InputErrorMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, _request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return JsonResponse({"error": str(error)}, status=400)
        return None
