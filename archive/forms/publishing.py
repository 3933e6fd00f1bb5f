import re
from typing import Any

from django import forms
from django.db.models import Q
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from archive.models import Batch, Collection, Page, Record
from archive.publishing.records import Shown
from archive.review.suggestions import MAX_COMMENT, MAX_TEXT

LONGEST_EMBARGO = 200
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class PublishForm(forms.Form):
    published = forms.BooleanField(label=_("Publish this collection"), required=False)
    embargo_years = forms.IntegerField(
        label=_("Embargo, in years"),
        min_value=0,
        max_value=LONGEST_EMBARGO,
        help_text=_(
            "Counted from each batch’s last year. With 0 nothing is hidden, not even a batch"
            " whose years are not given."
        ),
    )


class WithdrawRecordForm(forms.Form):
    record = forms.CharField(
        label=_("The record’s address"),
        max_length=500,
        help_text=_("Paste the address of its public page, or its record_id from an export."),
    )

    def __init__(self, data: Any, collection: Collection) -> None:
        super().__init__(data)
        self.records = Record.objects.filter(page__batch__collection=collection)

    def clean_record(self) -> Record:
        found = UUID.search(self.cleaned_data["record"].lower())
        if not (record := found and self.records.filter(uuid=found[0]).first()):
            raise forms.ValidationError(_("That is no record of this collection."))
        return record


class LongSelect(forms.Select):
    """Django's own renders two templates for each option."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            ((key, " selected" * (str(key) == str(value)), label) for key, label in self.choices),
        )
        own = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, own, options)


class WithdrawPageForm(forms.Form):
    batch = forms.ModelChoiceField(
        Batch.objects.none(), label=_("Batch"), empty_label=None, widget=LongSelect
    )
    page = forms.CharField(label=_("The page’s name or folio"), max_length=510)

    def __init__(self, data: Any, collection: Collection) -> None:
        super().__init__(data)
        self.fields["batch"].queryset = collection.batches.order_by("pk")  # type: ignore[attr-defined]

    def clean_page(self) -> Page:
        name, batch = self.cleaned_data["page"], self.cleaned_data.get("batch")
        pages = Page.objects.filter(Q(name=name) | Q(folio=name), batch=batch)[:2]
        if not pages:
            raise forms.ValidationError(_("The batch has no such page."))
        if len(pages) > 1:
            raise forms.ValidationError(_("More than one page has that name or folio."))
        return pages[0]


class SuggestionForm(forms.Form):
    field = forms.TypedChoiceField(label=_("Field"), coerce=int)
    text = forms.CharField(label=_("What the page says"), max_length=MAX_TEXT)
    comment = forms.CharField(
        label=_("How you know"),
        max_length=MAX_COMMENT,
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, data: Any, shown: Shown) -> None:
        super().__init__(data)
        choices = [(e.cell.field_id, e.field.shown_label) for e in shown.entries if e.cell]
        self.fields["field"].choices = [each for each in choices if each[0]]  # type: ignore[attr-defined]
