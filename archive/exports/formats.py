"""Every format, by name, in the order in which they are offered."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from archive.exports.csv_file import for_programs, for_spreadsheets
from archive.exports.documents.formats import DOCUMENTS
from archive.exports.export import Export, Format, Progress, spooled
from archive.exports.json_lines import json_lines
from archive.exports.workbook import write_workbook


def _summary(export: Export, progress: Progress) -> Iterator[bytes]:
    yield export.summary.text.encode()


CSV = Format(
    name="csv",
    label=_("CSV for spreadsheets"),
    help=_("One row for each record. A spreadsheet will not take 3/12 for a date."),
    extension="csv",
    content_type="text/csv; charset=utf-8",
    write=spooled(for_spreadsheets),
    stream=for_spreadsheets,
)
PLAIN_CSV = Format(
    name="plain-csv",
    label=_("CSV for programs"),
    help=_("The same rows with nothing added to any value. Do not open it in a spreadsheet."),
    extension="csv",
    content_type="text/csv; charset=utf-8",
    write=spooled(for_programs),
    stream=for_programs,
)
JSON_LINES = Format(
    name="jsonl",
    label=_("JSON Lines"),
    help=_("One record a line, with each field’s place on the page and how it was settled."),
    extension="jsonl",
    content_type="application/jsonl",
    write=spooled(json_lines),
    stream=json_lines,
)
XLSX = Format(
    name="xlsx",
    label=_("Excel workbook"),
    help=_("One row for each record, and a sheet that says how much is checked."),
    extension="xlsx",
    content_type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    write=write_workbook,
)
SUMMARY = Format(
    name="summary",
    label=_("Summary"),
    help=_("How much is checked, the audited error and the credits, to send with a CSV."),
    extension="txt",
    content_type="text/plain; charset=utf-8",
    write=spooled(_summary),
    stream=_summary,
)
FORMATS = {each.name: each for each in [CSV, XLSX, PLAIN_CSV, JSON_LINES, *DOCUMENTS, SUMMARY]}
