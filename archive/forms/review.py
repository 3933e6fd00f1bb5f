from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.models import Page
from recognition.results import Box

MAX_TEXT = 1000


class TextForm(forms.Form):
    text = forms.CharField(max_length=MAX_TEXT, required=False)
    seen = forms.IntegerField(required=False)


class BoxForm(forms.Form):
    x = forms.IntegerField(min_value=0)
    y = forms.IntegerField(min_value=0)
    w = forms.IntegerField(min_value=1)
    h = forms.IntegerField(min_value=1)

    def __init__(self, data: Any, page: Page) -> None:
        super().__init__(data)
        self.page = page

    def clean(self) -> None:
        if not self.errors:
            box = Box(**self.cleaned_data)
            if box.right > self.page.width or box.bottom > self.page.height:
                raise forms.ValidationError(_("The box must lie inside the page."))
