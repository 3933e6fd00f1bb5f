"""Signing in, and what to do without the password."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.accounts import resets
from archive.accounts.limits import Limit, client_address
from archive.forms.accounts import ForgottenForm
from archive.models import Membership, Role
from archive.views.access import Request, requires
from archive.views.accounts import sign_in_as, too_many
from archive.views.parsing import refusal_shown
from recognition.errors import InputError

# From one address, which a whole room may share.
SIGN_INS = Limit("sign-in", 600, timedelta(minutes=15))
REQUESTS = Limit("reset", 30, timedelta(minutes=15))


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not SIGN_INS.allows(client_address(request)):
            return too_many(request)
        return super().post(request, *args, **kwargs)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None) if settings.EMAIL_HOST else None
    if not (form and form.is_valid()):
        return render(request, "accounts/forgotten.html", {"form": form})
    if not REQUESTS.allows(client_address(request)):
        return too_many(request)
    resets.send_links(form.cleaned_data["email"])
    messages.success(request, _("If an account has that address, a link is on its way to it."))
    return redirect("sign-in")


@never_cache
@login_not_required
def reset(request: HttpRequest, token: str) -> HttpResponse:
    link = resets.find(token)
    if link is None:
        return render(request, "accounts/link_dead.html", status=404)
    form = SetPasswordForm(link.user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form, "owner": link.user})
    try:
        resets.use(link, form.cleaned_data["new_password1"])
    except InputError:
        return render(request, "accounts/link_dead.html", status=404)
    sign_in_as(request, link.user)
    messages.success(request, _("Your password is changed."))
    return redirect("home")


@never_cache
@require_POST
@requires(Role.ARCHIVIST, Membership)
def issue(request: Request, member: Membership) -> HttpResponse:
    with refusal_shown(request):
        url = resets.issue(member.user, request.user)
        context = {"collection": member.collection, "owner": member.user, "url": url}
        return render(request, "accounts/reset_link.html", context)
    return redirect("people", member.collection_id)
