"""The API as a whole, and how it says no."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from archive.api import catalogue, exports, records
from archive.api.access import Token
from archive.api.reference import Reference

api = NinjaAPI(title="Kinscribe", version="1", urls_namespace="api", auth=Token(), docs=Reference())
for part in (catalogue, records, exports):
    api.add_router("", part.router)


def _problem(status: int, words: str) -> HttpResponse:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"error": words}, status=status, headers=challenge)


@api.exception_handler(HttpError)
def _refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    no_token = "Send a token from your account page, as `Authorization: Bearer TOKEN`."
    return _problem(error.status_code, no_token if error.status_code == 401 else error.message)


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _problem(422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors))


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return _problem(403, "Your role does not allow this.")


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    return _problem(404, "There is no such thing, or it is not yours to see.")
