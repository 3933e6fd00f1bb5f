import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from archive.catalogue.page_templates import templates_in
from archive.models import Batch
from recognition.errors import InputError
from recognition.formats.index_csv import Index, read_index
from recognition.record_templates import RecordTemplate

MOST_MEGABYTES = 5
MOST_ROWS = 10_000


class HeadStartForm(forms.Form):
    """Cleans to the `template` and the whole `index`, so that a bad file stores nothing."""

    file = forms.FileField(
        label=_("Index file"),
        max_length=255,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt"}),
        help_text=_(
            "CSV in UTF-8: at most %(rows)s rows and %(size)d MB. A long one takes a minute."
        )
        % {"rows": f"{MOST_ROWS:,}", "size": MOST_MEGABYTES},
    )

    def __init__(self, data: Any, files: Any, batch: Batch) -> None:
        super().__init__(data, files)
        self.batch = batch
        self.templates = templates_in(Batch.objects.filter(pk=batch.pk))
        if len(self.templates) > 1:
            self.fields["template"] = forms.ModelChoiceField(
                self.templates, label=_("Record template"), initial=batch.template
            )

    def clean(self) -> None:
        if self.errors:
            return
        file = self.cleaned_data["file"]
        template = self.cleaned_data.setdefault("template", self.templates.first())
        if not template:
            raise forms.ValidationError(_("This batch has no record template yet."))
        try:
            definition = self.batch.in_its_years(template.current.definition)
            self.cleaned_data["index"] = _read(file, definition)
        except InputError as error:
            text = _("%(name)s: %(why)s. Nothing was stored.")
            self.add_error("file", text % {"name": file.name, "why": error})


def _read(file: "UploadedFile[bytes]", template: RecordTemplate) -> Index:
    if (file.size or 0) > MOST_MEGABYTES * 1024**2:
        raise InputError(_("it is over %d MB, so split it") % MOST_MEGABYTES)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "index.csv")
        path.write_bytes(file.read())
        try:
            index = read_index(path, template)
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{path}: ")) from error
    rows = sum(map(len, index.values()))
    if not rows:
        raise InputError(_("it has no rows under its header"))
    if rows > MOST_ROWS:
        raise InputError(_("it has over %s rows, so split it") % f"{MOST_ROWS:,}")
    return index
