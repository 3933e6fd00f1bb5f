"""Every view needs a signed-in user unless it says otherwise, and a role for what it touches."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_cache_control
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from archive.accounts import embargo
from archive.models import Collection, Membership, Role, User
from archive.models.prepared import first, prepared

Subject = TypeVar("Subject", bound=Model)
View = Callable[..., HttpResponseBase]
PUBLIC_SECONDS = 300  # that a cache may go on showing what has since been withdrawn


class Request(HttpRequest):
    """A request as it reaches a view that `requires` a role."""

    user: User
    htmx: HtmxDetails
    membership: Membership


class SignInMiddleware(LoginRequiredMiddleware):
    """Scripts are told that the session has ended, where a browser is sent to sign in."""

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if request.htmx:
            page = urlsplit(request.htmx.current_url or "/").path
            return HttpResponseClientRedirect(redirect_to_login(page).url)
        if request.headers.get("X-Requested-With"):
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


def requires(
    role: Role, model: type[Subject]
) -> Callable[[Callable[[Request, Subject], HttpResponseBase]], View]:
    """Hand the view the object that the URL's `pk` names, if the visitor may `reach` it."""

    def decorate(view: Callable[[Request, Subject], HttpResponseBase]) -> View:
        @wraps(view)
        def checked(request: Request, pk: int) -> HttpResponseBase:
            return view(request, reach(request, role, model, pk=pk))

        return checked

    return decorate


def reach(request: Request, role: Role, model: type[Subject], **lookup: object) -> Subject:
    """Sets `request.membership`. To outsiders the subject does not exist.

    Nor does it to a stranger who signed up, if it is embargoed or withdrawn.
    """
    subject: Subject = _found(_subject(*lookup.values(), model=model, by=tuple(lookup)))
    collection = subject if isinstance(subject, Collection) else cast(Any, subject).collection
    request.membership = _found(_member(collection.pk, request.user.pk))
    request.membership.collection, request.membership.user = collection, request.user
    if request.membership.role < role:
        raise PermissionDenied
    if embargo.hides(request.membership, subject):
        raise Http404
    return subject


def _found(rows: list[Subject]) -> Subject:
    if not (row := first(rows)):
        raise Http404
    return row


@prepared
def _subject(*values: object, model: type[Subject], by: tuple[str, ...]) -> QuerySet[Subject]:
    rows = model._default_manager.filter(**dict(zip(by, values, strict=True)))
    return rows.select_related("collection") if hasattr(model, "collection_id") else rows


@prepared
def _member(collection: int, user: int) -> QuerySet[Membership]:
    return Membership.objects.filter(collection=collection, user=user)


def for_any_site(view: View) -> View:
    """For public answers that viewers on other sites may fetch, and caches may briefly keep."""

    @wraps(view)
    def shared(request: HttpRequest, **named: Any) -> HttpResponseBase:
        response = view(request, **named)
        response["Access-Control-Allow-Origin"] = "*"
        patch_cache_control(response, public=True, max_age=PUBLIC_SECONDS, must_revalidate=True)
        return response

    return shared
