from dataclasses import fields
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget
from django.utils.translation import gettext_lazy as _

from archive.exports.export import Export, Format
from archive.exports.formats import CSV, FORMATS
from archive.exports.selection import Options, Selection
from archive.models import Template

USUAL = {"csv", "xlsx", "gedcom551", "gedcom7"}


def _box(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[(name, each.label) for name, each in FORMATS.items()],
        widget=forms.RadioSelect,
    )
    template = forms.ModelChoiceField(
        Template.objects.none(), label=_("Template"), required=False, empty_label=_("All of them")
    )
    checked_only = _box(_("Only records whose every field a person has settled"))
    public_only = _box(_("Leave out what is withdrawn from the public"))
    every_page = _box(_("List blank and unread pages too, with each page’s status"))
    as_written = _box(_("Add every field as it is written"))
    confidence = _box(_("Add the machine’s confidence"))
    provenance = _box(_("Add how each field was settled, and by whom"))
    address = forms.URLField(
        label=_("The address at which you will serve it"),
        required=False,
        assume_scheme="https",
        max_length=300,
    )

    def __init__(self, selection: Selection, data: Any = None, last: str | None = None) -> None:
        super().__init__(data, initial={"format": last if last in FORMATS else CSV.name})
        self.selection, self.templates = selection, selection.templates
        choice: Any = self.fields["template"]
        choice.queryset = Template.objects.filter(pk__in=[each.pk for each in self.templates])

    def usual_formats(self) -> list[tuple[BoundWidget, Format]]:
        return self._formats(usual=True)

    def other_formats(self) -> list[tuple[BoundWidget, Format]]:
        return self._formats(usual=False)

    def shows_other_formats(self) -> bool:
        return self["format"].value() not in USUAL

    def _formats(self, usual: bool) -> list[tuple[BoundWidget, Format]]:
        offered = zip(self["format"], FORMATS.values(), strict=True)
        return [(radio, each) for radio, each in offered if (each.name in USUAL) == usual]

    def chosen(self) -> tuple[Export, Format]:
        said = self.cleaned_data
        selection = Selection(self.selection.collection, self.selection.batch_ids, said["template"])
        options = Options(**{option.name: said[option.name] for option in fields(Options)})
        return Export(selection, options), FORMATS[said["format"]]
