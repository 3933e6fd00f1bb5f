from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.catalogue.record_templates import read_template_file
from archive.models import Batch, Collection
from recognition.errors import InputError
from recognition.record_templates import Field, RecordTemplate
from recognition.template_files import load_template, preset_names

MAX_TEMPLATE_BYTES = 100_000


def _presets() -> list[tuple[str, str]]:
    return [(name, load_template(name).title) for name in preset_names()]


class CollectionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Collection
        fields = ["title", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}
        help_texts = {
            "title": _("A register or a series, such as “Births, 1903–1912”."),
            "description": _("Volunteers see this when they join."),
        }


class TemplateChoiceForm(forms.Form):
    preset = forms.ChoiceField(
        label=_("Record template"),
        choices=_presets,
        help_text=_("It says which fields a record has, and where they are on the page."),
    )
    file = forms.FileField(
        label=_("Or a template file of your own"),
        required=False,
        widget=forms.FileInput({"accept": ".toml"}),
    )

    def clean_file(self) -> RecordTemplate | None:
        file = self.cleaned_data["file"]
        if not file:
            return None
        if file.size > MAX_TEMPLATE_BYTES:
            raise forms.ValidationError(_("A template file is at most 100 kB."))
        try:
            return read_template_file(file.name, file.read())
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def definition(self) -> RecordTemplate:
        own: RecordTemplate | None = self.cleaned_data["file"]
        return own or load_template(self.cleaned_data["preset"])


class FieldForm(forms.Form):
    label = forms.CharField(label=_("Label"), max_length=100)
    instructions = forms.CharField(
        label=_("Instructions for volunteers"), max_length=500, required=False
    )
    enabled = forms.BooleanField(label=_("Index this field"), required=False)

    def __init__(self, data: Any, field: Field) -> None:
        initial = {name: getattr(field, name) for name in self.base_fields}
        super().__init__(data, initial=initial, prefix=field.id)


class BatchForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Batch
        fields = ["title", "archive", "call_number", "place", "first_year", "last_year", "template"]
        help_texts = {
            "first_year": _("The years help the machine with dates."),
            "last_year": _("Set them before you add scans."),
        }

    def __init__(self, data: Any, batch: Batch) -> None:
        super().__init__(data, instance=batch)
        if batch.pk:
            del self.fields["template"]  # its records have this template's fields
        else:
            self.fields["template"] = forms.ModelChoiceField(
                batch.collection.templates.order_by("pk"),
                label=_("Record template"),
                empty_label=None,
            )
