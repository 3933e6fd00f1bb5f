"""Joining, by a link or by open sign-up."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.functional import SimpleLazyObject

from archive.accounts import invitations
from archive.accounts.limits import Limit, client_address
from archive.accounts.sign_up import open_collections
from archive.accounts.terms import Consent
from archive.catalogue import team
from archive.forms.accounts import ConsentForm, JoinForm
from archive.models import Collection, Role, User
from archive.views.parsing import refusal_shown

SIGN_UPS = Limit("sign-up", 200, timedelta(minutes=15))  # from one address: a full room


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.usable().filter(token=token).first()
    if invitation is None:
        return render(request, "accounts/link_dead.html", status=404)
    admit = partial(team.join_by_link, invitation)
    return _join(request, invitation.collection, Role(invitation.role), admit)


@login_not_required
def sign_up(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(open_collections(), pk=pk)
    if _is_member(request, collection):
        return redirect(collection)
    if request.method == "POST" and not SIGN_UPS.allows(client_address(request)):
        return too_many(request)
    return _join(request, collection, Role.VOLUNTEER, partial(team.sign_up, collection))


def _join(
    request: HttpRequest,
    collection: Collection | None,
    role: Role,
    admit: Callable[[User, Consent | None], None],
) -> HttpResponse:
    user, data = _signed_in(request), request.POST if request.method == "POST" else None
    form = None if user else JoinForm(data)
    terms = None
    if collection and not _is_member(request, collection):
        terms = ConsentForm(data, collection)
    if data is None or not all(each.is_valid() for each in (form, terms) if each):
        context = {"joining": collection, "role": role, "form": form, "consent": terms}
        return render(request, "accounts/join.html", context)
    joiner = form.save(commit=False) if form else user
    assert joiner is not None
    with refusal_shown(request):
        admit(joiner, terms.consent() if terms else None)
        sign_in_as(request, joiner)
        return redirect(collection or "home")
    return redirect("home")


def sign_in_as(request: HttpRequest, user: User) -> None:
    login(request, user, "archive.accounts.sessions.Backend")


def too_many(request: HttpRequest) -> HttpResponse:
    return render(request, "429.html", status=429)


def _signed_in(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def _is_member(request: HttpRequest, collection: Collection) -> bool:
    return collection.memberships.filter(user=request.user.pk).exists()


def collections_to_join(request: HttpRequest) -> dict[str, Any]:
    """A context processor. It costs nothing on the screens that do not list them."""
    return {"open_collections": SimpleLazyObject(lambda: open_collections(_signed_in(request)))}
