"""Which language a visitor gets: the one that they chose, or else their browser's."""

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import translation

REMEMBERED_SECONDS = 365 * 24 * 3600


class LanguageMiddleware(LocaleMiddleware):
    """`?language=fr` on any address chooses, so the switch needs no form and can be linked to."""

    def process_request(self, request: HttpRequest) -> None:
        if request.path_info.startswith("/api/"):
            translation.activate(settings.LANGUAGE_CODE)
        else:
            translation.activate(_chosen(request) or translation.get_language_from_request(request))

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if chosen := _chosen(request):
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME, chosen, REMEMBERED_SECONDS, samesite="Lax"
            )
        return super().process_response(request, response)


def _chosen(request: HttpRequest) -> str | None:
    asked = request.GET.get("language")
    return asked if asked in dict(settings.LANGUAGES) else None
