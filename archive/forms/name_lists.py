from django import forms
from django.utils.translation import gettext_lazy as _

from archive.forms.head_start import LimitedFile
from archive.models import NameList
from recognition.formats.name_lists import MOST_MEGABYTES, MOST_NAMES


class NameListForm(forms.Form):
    kind = forms.ChoiceField(label=_("It lists"), choices=NameList.Kind.choices)
    file = LimitedFile(
        MOST_MEGABYTES,
        label=_("File"),
        widget=forms.FileInput(attrs={"accept": ".xlsx,.txt,.csv,.tsv"}),
        help_text=_(
            "XLSX, or text or CSV in UTF-8: one name a row, with counts if you have them."
            " At most %(names)s names and %(size)d MB."
        )
        % {"names": f"{MOST_NAMES:,}", "size": MOST_MEGABYTES},
    )
