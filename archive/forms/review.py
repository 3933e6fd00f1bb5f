from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.models import Note, Page
from archive.review.queue import Unit
from recognition.results import Box

MAX_TEXT = 1000
MAX_NOTE = 2000


class TextForm(forms.Form):
    text = forms.CharField(max_length=MAX_TEXT, required=False)
    seen = forms.IntegerField(required=False)


class AnswerForm(forms.Form):
    text = forms.CharField(max_length=MAX_TEXT, required=False)
    insists = forms.BooleanField(required=False)
    corrects = forms.BooleanField(required=False)
    earlier = forms.CharField(max_length=MAX_TEXT, required=False)


class HandForm(forms.Form):
    unit = forms.TypedChoiceField(choices=[(unit, unit) for unit in Unit], coerce=Unit)
    have = forms.CharField(required=False)  # the tasks whose cards the browser has already
    afresh = forms.BooleanField(required=False)
    tally = forms.BooleanField(required=False)


class NoteForm(forms.Form):
    kind = forms.ChoiceField(choices=Note.Kind.choices)
    text = forms.CharField(max_length=MAX_NOTE, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("kind") == Note.Kind.NOTE and not self.cleaned_data.get("text"):
            raise forms.ValidationError(_("The note is empty."))


class TypedForm(forms.Form):
    field = forms.CharField(max_length=60, required=False)
    typed = forms.CharField(max_length=MAX_TEXT, required=False, strip=False)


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
