from django import forms


class UploadForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)
    path = forms.CharField(required=False, strip=False)  # inside the folder that was dropped
