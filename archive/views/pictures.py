"""Scans and crops. Strangers are given them with what is withdrawn painted over."""

import hashlib
from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import cache_control

from archive.accounts.embargo import is_stranger
from archive.forms.review import BoxForm
from archive.intake.pictures import crop
from archive.models import Page, Role
from archive.publishing.painting import painted
from archive.search.masks import withdrawn_parts
from archive.search.visibility import Viewer
from archive.views.access import PUBLIC_SECONDS, Request, for_any_site, requires
from archive.views.parsing import cleaned
from recognition.results import Box

# A page may be turned or split. Its crops then have other addresses, but it has not.
asked_for_each_time = cache_control(private=True, no_cache=True)


@requires(Role.VOLUNTEER, Page)
@asked_for_each_time
def scan(request: Request, page: Page) -> HttpResponseBase:
    return _whole(request, page, page.image, is_stranger(request.membership))


@requires(Role.ARBITRATOR, Page)
@asked_for_each_time
def thumbnail(request: Request, page: Page) -> HttpResponseBase:
    return _whole(request, page, page.thumbnail, stranger=False)


@requires(Role.VOLUNTEER, Page)
@cache_control(private=True, max_age=PUBLIC_SECONDS)
def part(request: Request, page: Page) -> HttpResponseBase:
    return _part(request, page, is_stranger(request.membership))


@login_not_required
@for_any_site
def public_scan(request: HttpRequest, pk: int) -> HttpResponseBase:
    page = get_object_or_404(Viewer(None).pages(), pk=pk)
    return _whole(request, page, page.image, stranger=True)


@login_not_required
@for_any_site
def public_part(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _part(request, get_object_or_404(Viewer(None).pages(), pk=pk), stranger=True)


def _whole(request: HttpRequest, page: Page, file: FieldFile, stranger: bool) -> HttpResponseBase:
    def read() -> bytes:
        with file.open():
            return bytes(file.read())

    return _picture(request, page, Box(0, 0, page.width, page.height), read, stranger)


def _part(request: HttpRequest, page: Page, stranger: bool) -> HttpResponseBase:
    box = Box(**cleaned(BoxForm(request.GET, page)))
    return _picture(request, page, box, lambda: crop(page, box), stranger)


def _picture(
    request: HttpRequest, page: Page, box: Box, jpeg: Callable[[], bytes], stranger: bool
) -> HttpResponseBase:
    if not page.image:
        raise Http404
    hidden = withdrawn_parts(page) if stranger else []
    etag = f'"{hashlib.sha256(f"{page.image.name} {hidden}".encode()).hexdigest()}"'
    response = get_conditional_response(request, etag) or HttpResponse(
        painted(jpeg(), box, hidden), content_type="image/jpeg"
    )
    response["ETag"] = etag
    return response
