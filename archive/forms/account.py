"""The forms of a person's own account, which share one page."""

from datetime import timedelta

from django import forms
from django.contrib.auth.forms import PasswordChangeForm
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from archive.accounts.limits import Limit
from archive.models import User

GUESSES = Limit("own password", 10, timedelta(minutes=15))


def _count_guess(user: User) -> None:
    """A session left open must not be a way to find out the password."""
    if not GUESSES.allows(str(user.pk)):
        raise forms.ValidationError(_("Wait a quarter of an hour, then try again."))


class PasswordForm(PasswordChangeForm):
    user: User

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(user, data)
        del self.fields["old_password"].widget.attrs["autofocus"]

    def clean_old_password(self) -> str:
        _count_guess(self.user)
        return super().clean_old_password()


class ConfirmedForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> None:
        _count_guess(self.user)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


class EmailForm(ConfirmedForm):
    prefix = "email"
    email = forms.EmailField(
        label=_("E-mail address"),
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    field_order = ["email", "password"]


class LeavingForm(ConfirmedForm):
    prefix = "leaving"


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What the new token is for"), max_length=100)
