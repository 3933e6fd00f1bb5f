from django import forms


class RetryForm(forms.Form):
    job = forms.IntegerField(required=False, min_value=1)
    errand = forms.IntegerField(required=False, min_value=1)
