from hashlib import sha256
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from archive.accounts.terms import Consent, terms_of
from archive.forms.prose import ProseField
from archive.models import Collection, Role, User

LONGEST_TERMS = 5000
USERNAME_RULE = _("Use letters and figures, with a dot or a hyphen in place of a space.")


class JoinForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": _("E-mail address")}
        help_texts = {
            "username": _("It is shown beside your work. No spaces."),
            "email": _("Only for a link if you forget your password."),
        }
        error_messages = {"username": {"invalid": USERNAME_RULE}}

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        # The browser stops the commonest slip, since a form sent back has lost its passwords.
        self.fields["username"].widget.attrs.update(pattern=r"\s*\S+\s*", title=USERNAME_RULE)
        if not settings.EMAIL_HOST:
            del self.fields["email"]


class ForgottenForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"), widget=forms.EmailInput({"autocomplete": "email"})
    )


class CreditForm(forms.Form):
    credited = forms.BooleanField(
        label=_("Credit me by my username when the index is published"), required=False
    )


class ConsentForm(CreditForm):
    accepted = forms.BooleanField(
        label=_("I accept these terms"),
        error_messages={"required": _("To join, accept the terms of contribution.")},
    )
    field_order = ["accepted", "credited"]

    def __init__(self, data: QueryDict | None, collection: Collection) -> None:
        super().__init__(data)
        self.terms = terms_of(collection)
        self.fingerprint = sha256(self.terms.encode()).hexdigest()

    def clean(self) -> dict[str, Any]:
        if self.data.get("shown") != self.fingerprint:
            raise forms.ValidationError(_("The terms have just changed. Please read them again."))
        return self.cleaned_data

    def consent(self) -> Consent:
        return Consent(self.terms, self.cleaned_data["credited"])


class JoiningForm(forms.ModelForm):  # type: ignore[type-arg]
    """How people join a collection."""

    terms = ProseField(
        LONGEST_TERMS,
        label=_("Terms of contribution"),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    class Meta:
        model = Collection
        fields = ["open_sign_up", "terms"]
        labels = {"open_sign_up": _("Anyone may sign up as a volunteer")}
        help_texts = {
            "open_sign_up": _(
                "The collection’s title and description are then public, and whoever signs up "
                "can see its scans."
            )
        }

    def save(self, commit: bool = True) -> Collection:
        # The background work writes to the same row.
        collection: Collection = super().save(commit=False)
        if commit:
            collection.save(update_fields=self.Meta.fields)
        return collection


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda role: Role(int(role)))
