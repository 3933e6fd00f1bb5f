from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.models import Batch, Collection
from recognition.errors import InputError
from recognition.record_templates import Field, RecordTemplate
from recognition.template_files import MAX_BYTES, load_template, preset_names, read_template


def presets() -> list[tuple[str, str]]:
    return [(name, load_template(name).shown_title) for name in preset_names()]


class CollectionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Collection
        fields = ["title", "description"]
        widgets = {"description": forms.Textarea({"rows": 3})}
        help_texts = {
            "title": _("A register or a series, such as “Births, 1903–1912”."),
            "description": _("Volunteers see this when they join."),
        }


class TemplateFileField(forms.FileField):
    widget = forms.FileInput({"accept": ".toml"})

    def clean(self, data: Any, initial: Any = None) -> RecordTemplate | None:
        file = super().clean(data, initial)
        try:
            return read_template(file.name, file.read(MAX_BYTES + 1)) if file else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class TemplateFileForm(forms.Form):
    file = TemplateFileField(label=_("Template file"))


class TemplateChoiceForm(forms.Form):
    preset = forms.ChoiceField(
        label=_("Record template"),
        choices=lambda: [("", _("My own: design it on a scan")), *presets()],
        required=False,
        help_text=_("It says which fields a record has, and where they are on the page."),
    )
    file = TemplateFileField(label=_("Or a template file of your own"), required=False)

    def definition(self) -> RecordTemplate | None:
        own: RecordTemplate | None = self.cleaned_data["file"]
        preset = self.cleaned_data["preset"]
        return own or (load_template(preset) if preset else None)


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
            "title": _("As it is to be cited, such as “Census of 1895, book 12”."),
            "first_year": _("The years help the machine with dates."),
            "last_year": _("For a single year, give it in both."),
        }

    def __init__(self, data: Any, batch: Batch) -> None:
        super().__init__(data, instance=batch)
        templates = batch.collection.templates.order_by("pk")
        if batch.pk or not templates:
            del self.fields["template"]  # from now on its pages have templates of their own
        else:
            self.fields["template"] = forms.ModelChoiceField(
                templates,
                label=_("Record template"),
                required=False,
                empty_label=_("A new one: design it on these scans"),
            )
            self.initial["template"] = templates[0]
