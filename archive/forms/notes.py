from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from archive.forms.prose import ProseField
from archive.models import Note

LONGEST_REPLY = 2000


class ReplyForm(forms.Form):
    reply = ProseField(LONGEST_REPLY, label=_("Reply"), widget=forms.Textarea({"rows": 2}))

    def __init__(self, note: Note, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id=f"%s-{note.pk}")
