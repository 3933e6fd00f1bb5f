"""A person's own account."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.accounts import resets, tokens
from archive.forms.account import EmailForm, LeavingForm, PasswordForm, TokenForm
from archive.keeping.leaving import delete_account
from archive.views.access import Request
from archive.views.parsing import refusal_shown


@never_cache
def account(request: Request, **shown: Any) -> HttpResponse:
    context = {
        "password": PasswordForm(request.user),
        "email": EmailForm(request.user),
        "token": TokenForm(),
        "leaving": LeavingForm(request.user),
        "tokens": request.user.api_tokens.order_by("-pk"),
        "has_mail": bool(settings.EMAIL_HOST),
    }
    return render(request, "accounts/account.html", context | shown)


@require_POST
def change_password(request: Request) -> HttpResponse:
    form = PasswordForm(request.user, request.POST)
    if not form.is_valid():
        return account(request, password=form)
    resets.save_credential(form.save(commit=False), "password")
    update_session_auth_hash(request, request.user)
    messages.success(request, _("Your password is changed."))
    return redirect("account")


@require_POST
def change_email(request: Request) -> HttpResponse:
    form = EmailForm(request.user, request.POST)
    if not form.is_valid():
        return account(request, email=form)
    request.user.email = form.cleaned_data["email"]
    resets.save_credential(request.user, "email")
    messages.success(request, _("Saved."))
    return redirect("account")


@require_POST
def add_token(request: Request) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return account(request, token=form)
    return account(request, secret=tokens.issue(request.user, form.cleaned_data["name"]))


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=pk).delete()
    messages.success(request, _("That token no longer works."))
    return redirect("account")


@require_POST
def leave(request: Request) -> HttpResponse:
    form = LeavingForm(request.user, request.POST)
    if not form.is_valid():
        return account(request, leaving=form)
    with refusal_shown(request):
        delete_account(request.user)
        logout(request)
        messages.success(request, _("Your account is deleted. Thank you for your work."))
        return redirect("home")
    return redirect("account")
