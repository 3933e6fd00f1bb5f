from django import forms
from django.utils.translation import gettext_lazy as _


class UploadForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)
    path = forms.CharField(required=False, strip=False)  # inside the folder that was dropped
    in_folder = forms.BooleanField(required=False)
    stamp = forms.CharField(required=False, max_length=64)


class SourceForm(forms.Form):
    source = forms.CharField(max_length=2000, error_messages={"required": _("Give an address.")})


class MoveForm(forms.Form):
    position = forms.IntegerField(error_messages={"required": _("Give a place in the batch.")})


class RotateForm(forms.Form):
    turns = forms.IntegerField(min_value=1, max_value=3)


class SplitForm(forms.Form):
    percent = forms.FloatField(min_value=0, max_value=100)


class FolioForm(forms.Form):
    folio = forms.CharField(max_length=25, required=False)
    onwards = forms.BooleanField(required=False)
