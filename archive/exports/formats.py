"""Every format, by name, in the order in which they are offered."""

from django.utils.translation import gettext_lazy as _

from archive.exports.csv_file import for_programs, for_spreadsheets
from archive.exports.documents.formats import DOCUMENTS
from archive.exports.export import Format, spooled
from archive.exports.json_lines import json_lines

CSV = Format(
    name="csv",
    label=_("CSV for spreadsheets"),
    help=_("One row for each record. Excel and LibreOffice show each value as it is."),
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
FORMATS = {each.name: each for each in [CSV, PLAIN_CSV, JSON_LINES, *DOCUMENTS]}
