from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from archive.accounts import invitations
from archive.forms.accounts import JoinForm
from archive.models import User
from recognition.errors import InputError


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.usable().filter(token=token).first()
    if invitation is None:
        return render(request, "accounts/link_dead.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    form = None if user else JoinForm(request.POST or None)
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "accounts/join.html", {"invitation": invitation, "form": form})
    joiner = form.save(commit=False) if form else user
    assert joiner is not None
    try:
        invitations.accept(invitation, joiner)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("home")
    login(request, joiner)
    return redirect(invitation.collection or "home")


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is changed.")
