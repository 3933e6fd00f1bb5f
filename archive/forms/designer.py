from typing import Any

from django import forms
from django.utils.translation import gettext as _

from recognition.errors import InputError
from recognition.record_templates import RecordTemplate
from recognition.template_files import checked_template


class DraftForm(forms.Form):
    """A record template as the designer sends it."""

    draft = forms.JSONField()
    turn = forms.IntegerField(min_value=0, max_value=10**6, required=False)
    confirmed = forms.BooleanField(required=False)

    def clean_draft(self) -> RecordTemplate:
        data: Any = self.cleaned_data["draft"]
        if not isinstance(data, dict):
            raise forms.ValidationError(_("That is not a record template."))
        try:
            return checked_template(data)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
