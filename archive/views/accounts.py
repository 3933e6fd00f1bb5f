from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy as _

from archive.accounts import invitations
from archive.accounts.sign_up import open_collections
from archive.accounts.terms import Consent
from archive.catalogue import team
from archive.forms.accounts import ConsentForm, JoinForm
from archive.models import Collection, Role, User
from recognition.errors import InputError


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
    try:
        admit(joiner, terms.consent() if terms else None)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")
    login(request, joiner, "django.contrib.auth.backends.ModelBackend")
    return redirect(collection or "home")


def _signed_in(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def _is_member(request: HttpRequest, collection: Collection) -> bool:
    return collection.memberships.filter(user=request.user.pk).exists()


def collections_to_join(request: HttpRequest) -> dict[str, Any]:
    """A context processor. It costs nothing on the screens that do not list them."""
    return {"open_collections": SimpleLazyObject(lambda: open_collections(_signed_in(request)))}


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is changed.")
