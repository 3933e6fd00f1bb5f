from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.keying.tokens import pk_of
from archive.models.catalogue import YEAR
from archive.search.criteria import Query
from archive.search.sheets import MOST_CROPS, Column
from archive.search.words import words_of

MAX_QUERY = 200
EARLIEST, LATEST = 1000, 2999


class SearchForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_QUERY, required=False)
    place = forms.CharField(label=_("Place"), max_length=MAX_QUERY, required=False)
    first = forms.IntegerField(label=_("From year"), required=False, validators=YEAR)
    last = forms.IntegerField(label=_("To year"), required=False, validators=YEAR)
    collection = forms.IntegerField(
        required=False, min_value=1, max_value=10**9, widget=forms.HiddenInput
    )

    def clean(self) -> None:
        if self.errors:
            return
        query = self.query()
        if not words_of(f"{query.name} {query.place}"):
            raise forms.ValidationError(_("Type a name or a place."))
        if query.years and query.years[0] > query.years[1]:
            raise forms.ValidationError(_("The last year cannot come before the first."))

    def query(self) -> Query:
        asked = self.cleaned_data
        years = asked["first"] or EARLIEST, asked["last"] or LATEST
        return Query(asked["name"], asked["place"], None if years == (EARLIEST, LATEST) else years)


class StretchForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=10**9, required=False)


class WordForm(StretchForm):
    word = forms.CharField(max_length=MAX_QUERY, required=False)


class SheetForm(forms.Form):
    text = forms.CharField(
        label=_("What do the ticked ones say?"),
        max_length=MAX_QUERY,
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        ),
    )
    ticked = forms.Field(
        widget=forms.MultipleHiddenInput,
        error_messages={"required": _("Tick at least one.")},
    )

    def __init__(self, data: Any, column: Column) -> None:
        super().__init__(data)
        self.column = column

    def clean_text(self) -> str:
        if not self.column.allows(text := str(self.cleaned_data["text"])):
            raise forms.ValidationError(
                _("That is not on this field’s list. Leave these to be checked one at a time.")
            )
        return text

    def clean_ticked(self) -> list[int]:
        try:
            return [pk_of(token) for token in self.cleaned_data["ticked"][:MOST_CROPS]]
        except ValueError:
            raise forms.ValidationError(_("This sheet is out of date.")) from None
