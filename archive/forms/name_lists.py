from django import forms
from django.utils.translation import gettext_lazy as _

from archive.models import NameList
from recognition.formats.name_lists import MOST_MEGABYTES, MOST_NAMES


class NameListForm(forms.Form):
    kind = forms.ChoiceField(label=_("It lists"), choices=NameList.Kind.choices)
    file = forms.FileField(
        label=_("File"),
        max_length=255,
        widget=forms.FileInput(attrs={"accept": ".txt,.csv,.tsv"}),
        help_text=_(
            "Text or CSV in UTF-8, one name a row, with counts if you have them."
            " At most %(names)s names and %(size)d MB."
        )
        % {"names": f"{MOST_NAMES:,}", "size": MOST_MEGABYTES},
    )
