from collections import Counter
from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from xlsxwriter.utility import xl_col_to_name

from archive.catalogue.page_templates import templates_in
from archive.imports.indexes import MOST_MEGABYTES, MOST_ROWS, Preview
from archive.models import Batch
from recognition.formats.index_columns import DOUBTS, PARTS, Matching, name_pairs
from recognition.record_templates import RecordTemplate

PART_NAMES = {
    "day": _("day"),
    "month": _("month"),
    "year": _("year"),
    "given_names": _("given names"),
    "surname": _("surname"),
}
DOUBT_NAMES = (
    _("List of unsure fields"),
    _("List of fields to review"),
    _("List of unchecked fields"),
)


class LimitedFile(forms.FileField):
    def __init__(self, megabytes: int, **options: Any) -> None:
        super().__init__(max_length=255, **options)
        self.megabytes = megabytes

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value.size > self.megabytes * 2**20:
            text = _("%(name)s is over %(size)d MB, so split it.")
            raise forms.ValidationError(text % {"name": value.name, "size": self.megabytes})


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(LimitedFile):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class IndexForm(forms.Form):
    file = LimitedFile(
        MOST_MEGABYTES,
        label=_("Index file"),
        widget=forms.FileInput({"accept": ".xlsx,.csv,.tsv,.txt"}),
        help_text=_("XLSX, or CSV in UTF-8: at most %(rows)s rows and %(size)d MB.")
        % {"rows": f"{MOST_ROWS:,}", "size": MOST_MEGABYTES},
    )

    def __init__(self, data: Any, files: Any, batch: Batch) -> None:
        super().__init__(data, files)
        self.templates = templates_in(Batch.objects.filter(pk=batch.pk))
        if len(self.templates) > 1:
            self.fields["template"] = forms.ModelChoiceField(
                self.templates, label=_("Record template"), initial=batch.template
            )

    def clean(self) -> None:
        if not self.cleaned_data.setdefault("template", self.templates.first()):
            raise forms.ValidationError(_("This batch has no record template yet."))


class TranscriptsForm(forms.Form):
    transcripts = SeveralFiles(
        settings.MAX_UPLOAD_BYTES // 2**20,
        label=_("PAGE or ALTO files"),
        widget=SeveralFilesInput({"accept": ".xml,.zip"}),
        help_text=_("An export’s ZIP as it is, or up to %d XML files.")
        % settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    )
    checked = forms.BooleanField(
        label=_("A person has checked this text, so fill fields from it too"), required=False
    )


class SheetForm(forms.Form):
    """Which part of the file the columns are then guessed from."""

    def __init__(self, asked: Any, previews: list[Preview], template: RecordTemplate) -> None:
        def known(number: int) -> tuple[int, int]:
            preview = previews[number]
            return len({"", *preview.guess(preview.header, template)}), preview.length

        sheets = {str(number): number for number in range(len(previews))}
        self.number = sheets.get(asked.get("sheet"), max(sheets.values(), key=known))
        self.preview = previews[self.number]
        lines = {"0": 0} | {str(line): line for line, _cells in self.preview.rows}
        same_sheet = asked.get("shown") == str(self.number)  # or the header was another sheet's
        self.line = lines.get(asked.get("header") if same_sheet else "", self.preview.header)
        super().__init__(initial={"sheet": self.number, "header": self.line})
        if len(previews) > 1:
            names = [(number, preview.name) for number, preview in enumerate(previews)]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=names)
        rows = [
            (line, f"{line}: {' · '.join(filter(None, cells))[:70]}")
            for line, cells in self.preview.rows
        ]
        self.fields["header"] = forms.ChoiceField(
            label=_("Header row"), choices=[(0, _("None")), *rows]
        )


class MatchingForm(forms.Form):
    day_first = forms.NullBooleanField(
        label=_("Dates in figures"),
        widget=forms.Select(
            choices=[
                ("", _("As the file’s other dates show")),
                ("true", _("Day first: 8/4 is 8 April")),
                ("false", _("Month first: 8/4 is August 4")),
            ]
        ),
        required=False,
    )
    surname_first = forms.NullBooleanField(
        label=_("Whole names in one column"),
        widget=forms.Select(
            choices=[
                ("", _("A comma or capitals show the surname")),
                ("true", _("Surname first: Roux Anne")),
                ("false", _("Surname last: Anne Roux")),
            ]
        ),
        required=False,
    )

    def __init__(self, data: Any, preview: Preview, header: int, template: RecordTemplate) -> None:
        super().__init__(data)
        self.preview, self.header, self.template = preview, header, template
        self.targets = dict(_targets(template))
        guessed = preview.guess(header, template)
        for at, heading in enumerate(preview.heading_cells(header)):
            if heading or preview.samples(header, at):
                self.fields[f"column_{at}"] = forms.ChoiceField(
                    label=heading or _("Column %s") % xl_col_to_name(at),
                    choices=list(self.targets.items()),
                    initial=guessed[at],
                    required=False,
                    help_text=" · ".join(preview.samples(header, at)),
                )
        if not name_pairs(template):
            del self.fields["surname_first"]
        if not self._date_ids():
            del self.fields["day_first"]

    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("column_")]

    def matching(self) -> Matching:
        width, sent = len(self.preview.heading_cells(self.header)), self.cleaned_data
        columns = [sent.get(f"column_{at}", "") for at in range(width)]
        return Matching(self.header, columns, sent.get("day_first"), sent.get("surname_first"))

    def clean(self) -> None:
        matching = self.matching()
        if "page" not in matching.columns:
            self.add_error(None, _("Say which column names the page."))
        if matching.filled.isdisjoint(field.id for field in self.template.enabled_fields):
            self.add_error(None, _("Match at least one column to a field."))
        single = {"row", *self._date_ids()}
        for target, uses in Counter(matching.columns).items():
            if uses > 1 and target.partition(":")[0] in single:
                self.add_error(None, _("Only one column can be “%s”.") % self.targets[target])
        doubtful = self.preview.ambiguous_date and self._date_ids() & set(matching.columns)
        if doubtful and matching.day_first is None:
            text = _("%s could be read either way, and no other date shows which. Choose one.")
            self.add_error("day_first", text % self.preview.ambiguous_date)

    def _date_ids(self) -> set[str]:
        return {field.id for field in self.template.enabled_fields if field.type == "date"}


def _targets(template: RecordTemplate) -> Iterator[tuple[str, Any]]:
    yield from {"": _("Not used"), "page": _("Page name"), "row": _("Row on the page")}.items()
    for field in template.enabled_fields:
        yield field.id, field.shown_label
        for part in PARTS.get(field.type, ()):
            yield f"{field.id}:{part}", f"{field.shown_label}: {PART_NAMES[part]}"
    for surname, given in name_pairs(template):
        yield f"{surname.id}+{given.id}", f"{surname.shown_label} + {given.shown_label}"
    yield from zip(DOUBTS, DOUBT_NAMES, strict=True)
